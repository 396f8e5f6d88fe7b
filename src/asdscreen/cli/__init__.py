"""The command line. It only parses, calls `api` and shows."""

from asdscreen.cli._main import main

__all__ = ["main"]
