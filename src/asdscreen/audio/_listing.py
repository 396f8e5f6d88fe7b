"""Which recordings a file, a folder or a table stands for, and whose they are."""

import os
from dataclasses import dataclass
from pathlib import Path
from statistics import multimode

import pandas as pd

from asdscreen.audio._manifest import read_manifest
from asdscreen.core import InputError, Source, printable, quoted

_SOUND_SUFFIXES = {
    *(".3g2", ".3ga", ".3gp", ".3gpp", ".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".au"),
    *(".avi", ".awb", ".bwf", ".caf", ".dss", ".flac", ".flv", ".m2ts", ".m4a", ".m4b", ".m4v"),
    *(".mka", ".mkv", ".mov", ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg", ".mts", ".oga", ".ogg"),
    *(".ogv", ".opus", ".qta", ".w64", ".wav", ".wave", ".weba", ".webm", ".wma", ".wmv", ".wv"),
}
_TABLE_SUFFIXES = {
    *(".arff", ".csv", ".dta", ".ods", ".sav", ".tsv", ".txt", ".xls", ".xlsm", ".xlsx", ".zip"),
    ".zsav",
}
_COMPANION_SUFFIXES = _TABLE_SUFFIXES | {
    *(".db", ".doc", ".docx", ".heic", ".html", ".ini", ".jpeg", ".jpg", ".json", ".md", ".pdf"),
    *(".png", ".svg", ".textgrid", ".xml"),
}
_LAYOUTS = (
    "Each file is taken as a different child.",
    "Each folder is taken as one child.",
    "The folders are read as outcome/child/recording.",
)


@dataclass(frozen=True, eq=False)
class Recordings:
    """Recordings to analyse.

    Attributes
    ----------
    table
        A row for each of `paths`: `file`, `child`, `outcome` if it is known, and any other
        columns of the user's table. `file` and `child` are text.
    notes
        Sentences on how the children and outcomes were told.
    """

    table: pd.DataFrame
    paths: tuple[Path, ...]
    source: Source
    notes: tuple[str, ...] = ()


def list_recordings(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    person: str | None = None,
    outcome: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Recordings:
    """List one recording, a folder of them, or those that a table names.

    `person` and `outcome` name a table's columns, where their headers do not tell.
    """
    if not isinstance(source, pd.DataFrame):
        source = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises for '~x.wav')
        if not os.path.exists(source):  # noqa: PTH110 (Path's raises for an overlong name)
            raise InputError(
                printable(f"{source}: there is no such file or folder. Check its name.")
            )
        if not is_table(source):
            options = {"person": person, "outcome": outcome, "encoding": encoding, "sheet": sheet}
            for option in (name for name, value in options.items() if value):
                raise InputError(f"--{option} is for a table of recordings. Leave it out.", option)
            return _in_folder(source) if source.is_dir() else _alone(source)
    return Recordings(*read_manifest(source, person, outcome, encoding, sheet))


def is_table(source: str | os.PathLike[str] | pd.DataFrame) -> bool:
    """Tell a table from a recording or a folder."""
    if isinstance(source, pd.DataFrame):
        return True
    path = os.path.expanduser(source)  # noqa: PTH111
    return os.path.isfile(path) and Path(path).suffix.lower() in _TABLE_SUFFIXES  # noqa: PTH113


def _alone(path: Path) -> Recordings:
    table = pd.DataFrame({"file": [_text(path.name)], "child": [_text(path.stem)]})
    return Recordings(table, (path,), Source(_text(path.name), path))


def _in_folder(folder: Path) -> Recordings:
    source = Source(_text(folder.resolve().name), folder)
    files = _files_under(folder)
    known = [file for file in files if file.suffix.lower() in _SOUND_SUFFIXES]
    if not files:
        raise InputError(
            printable(f"{source.name}: there is no recording in this folder or beneath it.")
        )
    # The usual depth decides, so that one stray recording does not undo the layout.
    depth = max(multimode(min(len(file.parts) - 1, 2) for file in known or files))
    files = [f for f in files if len(f.parts) > depth or f.suffix.lower() in _SOUND_SUFFIXES]
    names = pd.Series([_text(file.as_posix()) for file in files])
    parts = names.str.split("/")
    is_placed = parts.str.len() > depth
    table, notes = pd.DataFrame({"file": names, "child": names}), [_LAYOUTS[depth]]
    if depth:
        table["child"] = _children(parts[is_placed], depth).combine_first(names)
    if depth == 2:
        table["outcome"] = parts.str[0].where(is_placed)
    if not is_placed.all():
        strays = quoted(names[~is_placed])
        notes.append(f"In no child's folder, so taken as other children with no outcome: {strays}.")
    return Recordings(table, tuple(folder / file for file in files), source, tuple(notes))


def _children(parts: pd.Series, depth: int) -> pd.Series:
    """Name each child by their folder, or with their group's where groups number them alike."""
    short, long = parts.str[depth - 1], parts.str[:depth].str.join("/")
    return short if short.nunique() == long.nunique() else long


def _files_under(folder: Path) -> list[Path]:
    """List in order whatever may be a recording, following links but never in a circle."""
    files = []
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        here = Path(parent).relative_to(folder)
        above = {(folder / step).resolve() for step in (here, *here.parents)}
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__MACOSX", "@eaDir"))
            and Path(parent, name).resolve() not in above
        ]
        files += [here / name for name in names if not name.startswith((".", "~$"))]
    return sorted(file for file in files if file.suffix.lower() not in _COMPANION_SUFFIXES)


def _refuse(error: OSError) -> None:
    raise InputError(printable(f"{error.filename}: it cannot be opened ({error.strerror})."))


def _text(name: str) -> str:
    """Spell a file's name so that it can be written, whatever bytes it has."""
    return os.fsencode(name).decode(errors="backslashreplace")


def is_recording(name: str) -> bool:
    """Whether a file's name is that of a sound or a video."""
    return Path(name).suffix.lower() in _SOUND_SUFFIXES
