"""A worker's side: it reads a request a line, and writes lines that each change its `Task`."""

import gc
import importlib
import json
import logging
import os
import pkgutil
import shutil
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

from asdscreen.core import AsdscreenError

CANNOT_WRITE = (
    "asdscreen cannot write to its temporary folder, and the disk may be full. Make some room and "
    "try again. Stopping asdscreen deletes the earlier uploads and their results."
)
_SLOW_TO_IMPORT = ("pyreadstat", "scipy.stats", "sklearn.linear_model", "matplotlib.figure")


def serve_requests(private_folder: str, *, imports_ahead: bool) -> None:
    gc.set_threshold(200_000)  # As in the command, and for the same reason.
    # On Windows, a library that loads while standard input is being read can hang.
    pipe = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, requests, private_folder], daemon=True).start()
    logging.getLogger("asdscreen").addHandler(_LogForwarder(logging.WARNING))
    if imports_ahead:
        _import_while_idle(requests)
    while True:
        _run_request(**json.loads(requests.get()))


def progress(stage: str, done: int, total: int) -> None:
    _send(stage=stage, done=done, total=total)


def _import_while_idle(requests: SimpleQueue[str]) -> None:
    """Use the time in which the user chooses a file."""
    for module in _SLOW_TO_IMPORT:
        if requests.empty():
            importlib.import_module(module)


def _listen(pipe: TextIO, requests: SimpleQueue[str], private_folder: str) -> None:
    for request in pipe:
        requests.put(request)
    # A server ends its workers before it stops, so this one was killed and could not clear up.
    shutil.rmtree(private_folder, ignore_errors=True)
    os._exit(1)


def _run_request(function: str, arguments: list[Any], folder: str) -> None:
    try:
        Path(folder).mkdir()
        os.chdir(folder)
        _send(state="done", answer=pkgutil.resolve_name(function)(*arguments))
    except OSError:
        _send(state="failed", problem={"message": CANNOT_WRITE})
    except AsdscreenError as error:
        # The library's remedy for a failed write is another --out, which the page does not have.
        is_of_disk = error.option == "out" and isinstance(error.__cause__, OSError)
        _send(state="failed", problem={"message": CANNOT_WRITE} if is_of_disk else error.as_data())


class _LogForwarder(logging.Handler):
    """Passes on what the command line would say on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        _send(remark=record.getMessage())


def _send(**update: Any) -> None:
    sys.stdout.write(json.dumps(update) + "\n")
    sys.stdout.flush()
