"""The temporary folder of a server's uploads, and clearing those that a killed server left."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = "asdscreen-"
_IN_USE = "page-in-use"
"""A server holds a lock on this file, which the system lets go however the server ends."""


@contextmanager
def private_folder() -> Iterator[Path]:
    for earlier in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        if _is_abandoned(earlier):
            shutil.rmtree(earlier, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        Path(folder, _IN_USE).open("wb", buffering=0) as mark,
    ):
        _lock(mark)
        # Written only now, so that no other server tries the lock before we have it.
        mark.write(b"1")
        yield Path(folder)


def _is_abandoned(folder: Path) -> bool:
    with suppress(OSError):
        # On Windows each user has a temporary folder of their own.
        is_ours = sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
        if is_ours and not folder.is_symlink() and (folder / _IN_USE).stat().st_size:
            with (folder / _IN_USE).open("r+b") as mark:
                _lock(mark)
            return True
    return False


def _lock(file: BinaryIO) -> None:
    """Raise an OSError if the file is locked already."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
