"""The local page. It only parses, calls `api` and shows."""

from asdscreen.web._server import local_server

__all__ = ["local_server"]
