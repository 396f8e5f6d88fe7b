"""Writing results whole or not at all, and never over a file that is not an earlier result."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from asdscreen.core._errors import OutputError
from asdscreen.core._words import quoted

# Lists the files that we wrote in a folder, with their hashes.
_MANIFEST = ".asdscreen.json"


def new_folder_name(stem: str) -> Path:
    """Give `stem`, or `stem-2` and so on: the first that is not taken in the working folder."""
    names = (Path(stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    """Refuse a folder in which these files cannot be written, or would replace someone else's."""
    with _explained(folder):
        nearest = _nearest_existing(folder)
        if not nearest.is_dir():
            raise OutputError(
                f"'{nearest}' is a file. --out names a folder for the results.", "out"
            )
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise OutputError(f"'{nearest}' is read-only. Name another folder with --out.", "out")
        ours = _earlier_results(folder, inputs)
        in_the_way = [n for n in names if n not in ours and os.path.lexists(folder / n)]
    if in_the_way:
        raise OutputError(
            f"'{folder}' already holds {quoted(in_the_way)}, which is not an untouched result of "
            "an earlier run and will not be replaced. Name another folder with --out.",
            "out",
        )


@contextmanager
def staged_folder(folder: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Give an empty folder to write in, whose files then replace the earlier results in `folder`.

    Other files there are left alone. After any error or interruption `folder` is as it was.
    """
    inputs = tuple(inputs)
    check_folder(folder, (), inputs)
    with _explained(folder):
        # On the same file system, so that moving cannot half succeed.
        stage = _nearest_existing(folder) / f".asdscreen-{uuid.uuid4().hex}"
        try:
            new = stage / "new"
            new.mkdir(parents=True)
            yield new
            hashes = {
                path.relative_to(new).as_posix(): _sha256(path)
                for path in sorted(new.rglob("*"))
                if path.is_file()
            }
            check_folder(folder, hashes, inputs)
            (new / _MANIFEST).write_text(json.dumps(hashes, indent=1), encoding="utf-8")
            if folder.exists():
                _swap(folder, stage, _earlier_results(folder, inputs), [*hashes, _MANIFEST])
            else:
                folder.parent.mkdir(parents=True, exist_ok=True)
                new.rename(folder)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Give a path to write to, whose file then takes the place of `path`.

    Only an empty file or an untouched earlier result is replaced, and never an input. After any
    error or interruption `path` is as it was.
    """
    inputs = tuple(inputs)
    check_file(path, inputs)
    with _explained(path, "file"):
        target = Path(os.path.realpath(path))
        stage = _nearest_existing(target.parent) / f".asdscreen-{uuid.uuid4().hex}"
        try:
            stage.mkdir(mode=0o700)
            new, receipt = stage / path.name, _receipt(stage / path.name)
            yield new
            receipt.write_text(_sha256(new), encoding="ascii")
            check_file(path, inputs)
            if target.exists():
                shutil.copymode(target, new)
            target.parent.mkdir(parents=True, exist_ok=True)
            new.replace(target)
            # Without its receipt the result is still whole; it just won't be replaced.
            with suppress(OSError):
                receipt.replace(_receipt(target))
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def check_file(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that cannot be written, or whose contents would be lost."""
    with _explained(path, "file"):
        fault = _why_not_written(Path(os.path.realpath(path)), inputs)
    if fault:
        raise OutputError(f"'{path}' {fault}. Name another file with --out.", "out")


def _why_not_written(path: Path, inputs: Iterable[Path]) -> str | None:
    nearest = _nearest_existing(path.parent)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        return "is not in a folder that can be written to"
    if not path.exists():
        return None
    if not path.is_file():
        return "is a folder or a device"
    if any(each.exists() and path.samefile(each) for each in inputs):
        return "is being read, and an input is never replaced"
    if not os.access(path, os.W_OK):
        return "is read-only"
    receipt = _receipt(path)
    if path.stat().st_size and not (
        receipt.is_file() and receipt.read_bytes() == _sha256(path).encode()
    ):
        return "exists and is not an untouched result of an earlier run, so it is not replaced"
    return None


def _receipt(path: Path) -> Path:
    """Name the hidden file that holds the hash of a result as we wrote it."""
    return path.with_name(f".{path.name}.asdscreen")


def _swap(folder: Path, stage: Path, old: set[str], new: list[str]) -> None:
    if (folder / _MANIFEST).exists():
        old = old | {_MANIFEST}
    moves = [(folder / name, stage / "old" / name) for name in old]
    moves += [(stage / "new" / name, folder / name) for name in new]
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, source, target)
            source.rename(target)
        undo.pop_all()
    for emptied in {(folder / name).parent for name in old} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def _move_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.rename(source)


def _earlier_results(folder: Path, inputs: Iterable[Path]) -> set[str]:
    """Name the files that we wrote here, that nobody has changed and that are not being read."""
    try:
        hashes = dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return set()
    read = {path.resolve() for path in inputs}
    return {
        name
        for name, digest in hashes.items()
        if (path := (folder / str(name)).resolve()).is_relative_to(folder.resolve())
        and path not in read
        and path.is_file()
        and _sha256(path) == digest
    }


def _nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _explained(path: Path, kind: str = "folder") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"Could not write the results to '{path}': {error.strerror or error}. Nothing there "
            f"was changed. Name another {kind} with --out.",
            "out",
        ) from error
