"""A worker's side: it reads an order a line, and writes lines that each change its `Task`."""

import gc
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


def take_orders(private_folder: str) -> None:
    gc.set_threshold(200_000)  # As in the command, and for the same reason.
    # On Windows, a library that loads while standard input is being read can hang.
    pipe = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    orders: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, orders, private_folder], daemon=True).start()
    logging.getLogger("asdscreen").addHandler(_Remarks(logging.WARNING))
    while True:
        _carry_out(**json.loads(orders.get()))


def progress(stage: str, done: int, total: int) -> None:
    _tell(stage=stage, done=done, total=total)


def _listen(pipe: TextIO, orders: SimpleQueue[str], private_folder: str) -> None:
    for order in pipe:
        orders.put(order)
    # A server ends its workers before it stops, so this one was killed and could not clear up.
    shutil.rmtree(private_folder, ignore_errors=True)
    os._exit(1)


def _carry_out(function: str, arguments: list[Any], folder: str) -> None:
    try:
        Path(folder).mkdir()
        os.chdir(folder)
        _tell(state="done", answer=pkgutil.resolve_name(function)(*arguments))
    except OSError:
        _tell(state="failed", problem={"message": CANNOT_WRITE})
    except AsdscreenError as error:
        # The library's remedy for a failed write is another --out, which the page does not have.
        is_of_disk = error.option == "out" and isinstance(error.__cause__, OSError)
        _tell(state="failed", problem={"message": CANNOT_WRITE} if is_of_disk else error.as_data())


class _Remarks(logging.Handler):
    """Passes on what the command line would say on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        _tell(remark=record.getMessage())


def _tell(**news: Any) -> None:
    sys.stdout.write(json.dumps(news) + "\n")
    sys.stdout.flush()
