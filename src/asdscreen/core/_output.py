"""What a result may replace: only an untouched earlier result, and in a folder only its own."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path, PurePath

from asdscreen.core._errors import OutputError
from asdscreen.core._origin import Origin, file_sha256
from asdscreen.core._staging import StagingFolder
from asdscreen.core._words import quoted

RESULTS = "results.json"
MODEL_FILE = "model.asdmodel"
SUGGESTED_INSTRUMENT = "suggested-instrument.toml"
# Gives the origin of the results in a folder, and their files with their hashes.
_MANIFEST = ".asdscreen.json"
_MODEL_SUFFIX = Path(MODEL_FILE).suffix
_HELD = "cannot be replaced while Excel or another program has it open"
_UNREADABLE = (FileNotFoundError, NotADirectoryError, ValueError, TypeError, LookupError)


def new_folder_name(stem: str) -> Path:
    """Give `stem`, or `stem-2` and so on: the first that is not taken in the working folder."""
    names = (Path(stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_folder(folder: Path, origin: Origin, names: Collection[str]) -> None:
    """Refuse a folder in which these files cannot be written, or where anything would be lost."""
    with _explained(folder):
        _stage_for(folder).recover()
        _to_replace(folder, origin, names)


@contextmanager
def staged_folder(folder: Path, origin: Origin) -> Iterator[Path]:
    """Give an empty folder to write in, whose files then replace the earlier results in `folder`.

    Other files there are left alone. After any error `folder` is as it was.
    """
    with _explained(folder):
        stage, target = _stage_for(folder), Path(os.path.realpath(folder))
        if is_there := stage == StagingFolder.inside(folder):
            with suppress(OSError):  # That of a run which was killed just after making the folder.
                StagingFolder.beside(target).recover()
        with stage.taken() as stops:
            with stops.allowed():
                yield stage.new
                files = {
                    path.relative_to(stage.new).as_posix(): file_sha256(path)
                    for path in sorted(stage.new.rglob("*"))
                    if path.is_file()
                }
                old = _to_replace(folder, origin, files)
                _check_no_model_is_lost(folder, old, files)
                manifest = json.dumps({"origin": asdict(origin), "files": files}, indent=1)
                (stage.new / _MANIFEST).write_text(manifest, encoding="utf-8")
            if is_there:
                stage.swap(old, [*files, _MANIFEST])
            else:
                stage.new.rename(target)


def _stage_for(folder: Path) -> StagingFolder:
    nearest = _nearest_existing(folder)
    if not nearest.is_dir():
        raise OutputError(f"'{nearest}' is a file. --out names a folder for the results.", "out")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise OutputError(f"'{nearest}' is read-only. Name another folder with --out.", "out")
    target = Path(os.path.realpath(folder))
    return StagingFolder.inside(folder) if target.exists() else StagingFolder.beside(target)


def _to_replace(folder: Path, origin: Origin, names: Collection[str]) -> list[str]:
    """Name the earlier run's files, having checked that writing `names` loses nothing else."""
    earlier, files, manifests = _earlier_run(folder, names)
    files = {name: sha256 for name, sha256 in files.items() if os.path.lexists(folder / name)}
    if files and (difference := _difference(earlier, origin)):
        raise OutputError(
            f"'{folder}' holds {difference}. Only a rerun of the same command on the same data "
            "replaces results. Name another folder with --out, or delete this one first.",
            "out",
        )
    if held := [name for name in files if _is_held(folder / name)]:
        raise OutputError(
            f"In '{folder}', {quoted(held)} {_HELD}. Close it, or name another folder with --out.",
            "out",
        )
    in_the_way = [n for n, sha256 in files.items() if not _is_untouched(folder / n, sha256)]
    in_the_way += [n for n in names if n not in files and os.path.lexists(folder / n)]
    in_the_way += [
        str(above)
        for above in sorted({up for name in (*files, *names) for up in Path(name).parents[:-1]})
        if (path := folder / above).is_symlink() or path.is_file()
    ]
    if in_the_way:
        raise OutputError(
            f"'{folder}' already holds {quoted(in_the_way)}, which is not an untouched result of "
            "an earlier run and will not be replaced. Name another folder with --out.",
            "out",
        )
    # Reports go first, so that one is there only while its tables are.
    return sorted([*files, *manifests], key=lambda name: not name.endswith(".html"))


def _difference(earlier: Origin | None, origin: Origin) -> str | None:
    if earlier is None:
        return "results that do not say what they were made from"
    made = f"the results of '{earlier.command}'"
    if earlier.command != origin.command:
        return f"{made}, and this is '{origin.command}'"
    if "" in (*earlier.inputs, *earlier.extras):
        return f"{made}, which do not say what they were made from"
    if earlier.inputs != origin.inputs:
        other = {"validate": "model or other data", "reproduce": "choice of papers"}
        if origin.command in other:
            return f"{made} for another {other[origin.command]}"
        return f"{made} on other data, or on these before they were changed"
    if not set(earlier.extras) <= set(origin.extras):
        return f"{made} with a further file, which this run lacks or which has changed"
    return None


def _check_no_model_is_lost(folder: Path, old: Iterable[str], new: Collection[str]) -> None:
    if lost := [name for name in old if name.endswith(_MODEL_SUFFIX) and name not in new]:
        raise OutputError(
            f"'{folder}' holds {quoted(lost)}, and this run saves no model to take its place. "
            "Name another folder with --out, where the report will say why, or name a model "
            "with --save-model.",
            "out",
        )


def _earlier_run(
    folder: Path, names: Iterable[str]
) -> tuple[Origin | None, dict[str, str], list[str]]:
    """Give the origin of the results here, their files' hashes, and the manifests that say so."""
    if os.path.lexists(folder / _MANIFEST):
        return *_read_manifest(folder), [_MANIFEST]
    # Version 0.1.0 gave each file of an audit a folder with a manifest of its own.
    parts = {
        part: _read_manifest(folder / part)
        for part in sorted({name.partition("/")[0] for name in names}, key=_in_number_order)
        if (folder / part / _MANIFEST).is_file()
    }
    origins = [origin for origin, _ in parts.values() if origin and origin.command == "audit"]
    return (
        Origin.together(origins) if origins and len(origins) == len(parts) else None,
        {f"{part}/{n}": sha256 for part, (_, own) in parts.items() for n, sha256 in own.items()},
        [f"{part}/{_MANIFEST}" for part in parts],
    )


def _in_number_order(name: str) -> str:
    return name.partition("-")[0].zfill(9)


def _read_manifest(folder: Path) -> tuple[Origin | None, dict[str, str]]:
    origin, files = None, {}
    with suppress(*_UNREADABLE):
        manifest = dict(json.loads((folder / _MANIFEST).read_bytes()))
        files = {
            name: sha256
            for name, sha256 in dict(manifest.get("files", manifest)).items()
            if not PurePath(name).anchor and ".." not in PurePath(name).parts
        }
        if stated := manifest.get("origin"):
            origin = Origin(stated["command"], tuple(stated["inputs"]), tuple(stated["extras"]))
        else:
            origin = Origin.of_results(json.loads((folder / RESULTS).read_bytes()))
    return origin, files


def _is_untouched(path: Path, sha256: str) -> bool:
    is_plain = path.is_file() and not path.is_symlink() and bool(path.stat().st_mode & 0o200)
    return is_plain and file_sha256(path) == sha256


def _is_held(path: Path) -> bool:
    """Try what replacing needs, harmlessly. Windows renames no file that a program has open."""
    try:
        path.rename(path)
    except PermissionError:
        return True
    return False


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = (), command: str = "") -> Iterator[Path]:
    """Give a path to write to, whose file then takes the place of `path`.

    Only an empty file or an untouched result of the same command is replaced, and never an input.
    After any error `path` is as it was.
    """
    inputs = tuple(inputs)
    check_file(path, inputs, command)
    with _explained(path, "file"):
        target = Path(os.path.realpath(path))
        stage = StagingFolder.beside(target)
        with stage.taken(is_private=True) as stops:
            new = stage.new / path.name
            with stops.allowed():
                yield new
                check_file(path, inputs, command)
                hashes = [file_sha256(new)]
                if target.exists():
                    shutil.copymode(target, new)
                    hashes.append(file_sha256(target))
            # It vouches for both files, since the run may be killed between the two renames.
            # Without its receipt the result is still whole; it just won't be replaced.
            with suppress(OSError):
                _receipt(new).write_text(f"{' '.join(hashes)}\n{command}", encoding="ascii")
                _receipt(new).replace(_receipt(target))
            new.replace(target)


def check_file(path: Path, inputs: Iterable[Path] = (), command: str = "") -> None:
    """Refuse a file that cannot be written, or whose contents would be lost."""
    with _explained(path, "file"):
        fault = _why_not_written(Path(os.path.realpath(path)), inputs, command)
    if fault:
        raise OutputError(f"'{path}' {fault}. Name another file with --out.", "out")


def _why_not_written(path: Path, inputs: Iterable[Path], command: str) -> str | None:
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
    if _is_held(path):
        return _HELD
    if not path.stat().st_size:
        return None
    receipt = _receipt(path)
    text = receipt.read_text("ascii", "replace") if receipt.is_file() else ""
    hashes, _, earlier = text.partition("\n")
    if not hashes or file_sha256(path) not in hashes.split():
        return "exists and is not an untouched result of an earlier run, so it is not replaced"
    if earlier and earlier != command:
        return f"holds the results of '{earlier}', which no other command replaces"
    return None


def _receipt(path: Path) -> Path:
    """Name the hidden file that holds the hash of a result as we wrote it, and the command."""
    return path.with_name(f".{path.name}.asdscreen")


def _nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))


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
