"""Putting files in place so that a stop at any moment leaves all the old ones or all the new.

Files are written to `new` in a hidden, locked folder, the stage. A file or a folder that does not
exist yet then takes one rename. Replacing files among others, in a folder that must itself stay
where it is, takes three steps:

1. Each old file goes to `old`, and each old or new name becomes a link through `shown` to `old`.
2. One rename turns `shown` to `new`. This is the commit.
3. Each link gives way to the file that it leads to.

Step 3 alone also undoes an error, and finishes the work of a process that was killed. Without
symbolic links, as on Windows, the steps are the same but a file is absent while it would be a link.
"""

import errno
import hashlib
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from asdscreen.core._errors import OutputError

STOP_SIGNALS = [getattr(signal, s) for s in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, s)]
_LOCK, _OLD, _NEW, _SHOWN, _PENDING = "lock", "old", "new", "shown", "pending"


class _Stops:
    """Holds back the signals that end a run, except where stopping is safe."""

    def __init__(self) -> None:
        self._caught: int | None = None
        self._is_safe = False

    @contextmanager
    def held(self) -> Iterator[None]:
        is_main = threading.current_thread() is threading.main_thread()
        with ExitStack() as stack:
            stack.callback(self._obey)
            for stop in STOP_SIGNALS if is_main else ():
                if signal.getsignal(stop) in (signal.SIG_DFL, signal.default_int_handler):
                    stack.callback(signal.signal, stop, signal.signal(stop, self._catch))
            yield

    @contextmanager
    def allowed(self) -> Iterator[None]:
        try:
            self._is_safe = True
            self._obey()
            yield
        finally:
            self._is_safe = False

    def _catch(self, stop: int, _frame: object) -> None:
        self._caught = stop
        if self._is_safe:
            self._obey()

    def _obey(self) -> None:
        if self._caught:
            self._is_safe = False
            is_ctrl_c = self._caught == signal.SIGINT
            raise KeyboardInterrupt if is_ctrl_c else SystemExit(128 + self._caught)


@dataclass(frozen=True)
class StagingFolder:
    """A hidden folder, named after its target so that the next run finds what this one left."""

    path: Path

    @classmethod
    def beside(cls, target: Path) -> "StagingFolder":
        name = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
        return cls(target.parent / f".asdscreen-stage-{name}")

    @classmethod
    def inside(cls, folder: Path) -> "StagingFolder":
        return cls(folder / ".asdscreen-stage")

    @property
    def new(self) -> Path:
        return self.path / _NEW

    @contextmanager
    def taken(self, *, is_private: bool = False) -> Iterator[_Stops]:
        """Have the stage alone, with `new` empty, and leave nothing of it behind."""
        # On Windows 0o700 is an owner-only access list, which files keep when they move out.
        mode = 0o700 if is_private and sys.platform != "win32" else 0o777
        stops = _Stops()
        with stops.held(), _made(self.path), _locked(self.path / _LOCK):
            self._clear()
            if any(each.name != _LOCK for each in self.path.iterdir()):
                raise FileExistsError(errno.EEXIST, f"'{self.path.name}' cannot be emptied")
            try:
                self.new.mkdir(mode)
                yield stops
            finally:
                self._clear()

    def recover(self) -> None:
        """Finish or undo what a killed run left."""
        if os.path.lexists(self.path):
            with self.taken():
                pass

    def swap(self, old: Sequence[str], new: Sequence[str]) -> None:
        """Replace files in the folder that holds the stage. Leaving `taken` completes it."""
        folder, has_links = self.path.parent, _link(self.path / _PENDING, _NEW)
        if has_links:
            (self.path / _SHOWN).symlink_to(_OLD)
        else:
            (self.path / _PENDING).touch()
            (self.path / _SHOWN).touch()
        for name in dict.fromkeys([*old, *new]):
            place, kept = folder / name, self.path / _OLD / name
            place.parent.mkdir(parents=True, exist_ok=True)
            if name in old:
                kept.parent.mkdir(parents=True, exist_ok=True)
                (_duplicate if has_links else Path.rename)(place, kept)
            if has_links:
                (self.path / "link").symlink_to(self._route(name))
                (self.path / "link").replace(place)
        (self.path / _PENDING).replace(self.path / _SHOWN)

    def _route(self, name: str) -> Path:
        return Path(*[".."] * name.count("/"), self.path.name, _SHOWN, name)

    def _clear(self) -> None:
        if os.path.lexists(self.path / _SHOWN):
            try:
                self._settle(_OLD if os.path.lexists(self.path / _PENDING) else _NEW)
                (self.path / _SHOWN).unlink()
            except OSError as error:
                raise OutputError(
                    f"Could not put the results in '{self.path.parent}' in order: "
                    f"{error.strerror or error}. None is lost. Run the command again to finish.",
                    "out",
                ) from error
        with suppress(OSError):  # The results are whole, and the next run clears the rest.
            for each in self.path.iterdir():
                if each.is_dir() and not each.is_symlink():
                    shutil.rmtree(each)
                elif each.name != _LOCK:
                    each.unlink()

    def _settle(self, side: str) -> None:
        """Give each name its file from this side, unless someone has put another there."""
        folder = self.path.parent
        files = (
            Path(parent, name).relative_to(self.path)
            for parent, _, names in os.walk(self.path)
            for name in names
        )
        names = {Path(*file.parts[1:]) for file in files if file.parts[0] in (_OLD, _NEW)}
        # Those at the top come last, so that a report is there only once its tables are.
        for name in sorted(names, key=lambda name: (-len(name.parts), name.suffix == ".html")):
            place, file = folder / name, self.path / side / name
            is_link = place.is_symlink() and place.readlink() == self._route(name.as_posix())
            if file.exists() and (is_link or not os.path.lexists(place)):
                place.parent.mkdir(parents=True, exist_ok=True)
                file.replace(place)
            elif is_link:
                place.unlink()
        for emptied in sorted({up for name in names for up in name.parents[:-1]}, reverse=True):
            with suppress(OSError):
                (folder / emptied).rmdir()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and remove those that are empty afterwards."""
    if folder.is_symlink():
        raise FileExistsError(errno.EEXIST, f"'{folder.name}' is in the way")
    missing = [parent for parent in folder.parents if not os.path.lexists(parent)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        with suppress(OSError):
            for each in (folder, *missing):
                each.rmdir()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a lock that the system frees if the process dies."""
    busy = BlockingIOError(errno.EAGAIN, "another run is writing there")
    if sys.platform == "win32":
        try:
            path.unlink(missing_ok=True)  # Windows deletes no file that is open.
            lock = os.open(path, os.O_CREAT | os.O_EXCL)
        except (PermissionError, FileExistsError):
            raise busy from None
        try:
            yield
        finally:
            os.close(lock)
            with suppress(OSError):
                path.unlink()
    else:
        import fcntl

        with path.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise busy from None
            except OSError:
                pass  # Some network file systems have no locks.
            if not (path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())):
                raise busy
            try:
                yield
            finally:
                with suppress(OSError):
                    path.unlink()


def _link(path: Path, target: str) -> bool:
    """Make a symbolic link where that can be done. Windows cannot rename over one to a folder."""
    if sys.platform != "win32":
        with suppress(OSError):
            path.symlink_to(target)
    return path.is_symlink()


def _duplicate(file: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(file)
    except OSError:
        shutil.copy2(file, copy)
