"""Starting the server, and leaving nothing behind when it stops."""

import logging
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

import waitress

from asdscreen.core import STOP_SIGNALS, InputError
from asdscreen.web._app import create_app
from asdscreen.web._guard import LOOPBACK, Guard
from asdscreen.web._private_folder import private_folder
from asdscreen.web._workspace import MOST_UPLOADED, Workspace

_THREADS = 16
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Server:
    """A server that is already listening."""

    _waitress: Any
    _guard: Guard

    @property
    def address(self) -> str:
        """The first page. Whoever has this address can see every upload."""
        return self._address(self._guard.token)

    def open_browser(self) -> None:
        # Some browsers hold their caller until they close.
        address = self._address(self._guard.ticket)
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def run(self) -> None:
        """Answer until the process is told to stop."""
        self._waitress.run()

    def _address(self, secret: str) -> str:
        return f"http://{LOOPBACK}:{self._waitress.effective_port}/{secret}/"


@contextmanager
def local_server(port: int) -> Iterator[Server]:
    """Listen on loopback. This takes over the process's signals, logging and temporary files."""
    with _listen(port) as listener, ExitStack() as stack:
        for stop in STOP_SIGNALS:
            stack.callback(signal.signal, stop, signal.signal(stop, _stop))
        folder = stack.enter_context(private_folder())
        # Waitress and Werkzeug spill large pages and uploads into temporary files.
        stack.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(folder)
        # A record or a warning could quote the token, a file's name or an answer.
        logging.captureWarnings(True)
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        guard = Guard(create_app(stack.enter_context(closing(Workspace(folder)))))
        server = waitress.create_server(
            guard,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=MOST_UPLOADED,
            # Held in memory, so that a full disk is met by our code, which can explain it.
            inbuf_overflow=MOST_UPLOADED,
            recv_bytes=_CHUNK,
            ident="asdscreen",
        )
        yield Server(stack.enter_context(closing(server)), guard)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError):
        raise InputError(
            f"Port {port} is in use, or is not one that you may open. Give another with --port, "
            "or --port 0 for any free one.",
            "port",
        ) from None


def _stop(_signal: int, _frame: object) -> None:
    # A second Ctrl-C must not cut the deleting short.
    for stop in STOP_SIGNALS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt
