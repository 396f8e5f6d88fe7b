"""Which recordings a file, a folder or a table stands for, and whose they are."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath, PureWindowsPath
from statistics import median_high
from typing import Self

import pandas as pd

from asdscreen.audio._segments import Span
from asdscreen.audio._settings import LabelKind
from asdscreen.core import (
    CRIES,
    InputError,
    Source,
    Table,
    counted,
    file_sha256,
    fingerprint,
    printable,
    quoted,
    suggestion,
    user_path,
)
from asdscreen.tables import load_table

_SOUND_SUFFIXES = {
    *(".3g2", ".3ga", ".3gp", ".3gpp", ".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".au"),
    *(".avi", ".awb", ".bwf", ".caf", ".dss", ".flac", ".flv", ".m2ts", ".m4a", ".m4b", ".m4v"),
    *(".mka", ".mkv", ".mov", ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg", ".mts", ".oga", ".ogg"),
    *(".ogv", ".opus", ".qta", ".w64", ".wav", ".wave", ".weba", ".webm", ".wma", ".wmv", ".wv"),
}
_TABLE_SUFFIXES = {
    *(".arff", ".csv", ".dta", ".ods", ".sav", ".tsv", ".txt", ".xls", ".xlsm", ".xlsx", ".zip"),
    *(".por", ".zsav"),
}
RESUME_SUFFIX = ".cry-units"
_OTHER_SUFFIXES = _TABLE_SUFFIXES | {
    *(".asdmodel", ".aup3", ".db", ".doc", ".docx", ".eaf", ".heic", ".html", ".ini", ".jpeg"),
    *(".jpg", ".json", ".md", ".pdf", ".pkf", ".png", ".rtf", ".svg", ".textgrid", ".xml"),
    RESUME_SUFFIX,
}


@dataclass(frozen=True, eq=False)
class Labels:
    """The cries that label files mark, by the row of each recording that has such a file."""

    spans: Mapping[int, Sequence[Span]]
    kind: LabelKind


@dataclass(frozen=True, eq=False)
class Recordings:
    """Recordings to analyse.

    Attributes
    ----------
    table
        A row for each of `paths`: `file`, `child`, `outcome` if it is known, and any other
        columns of the user's table. `file` and `child` are text.
    notes
        Sentences on how the children and outcomes were determined.
    """

    table: pd.DataFrame
    paths: tuple[Path, ...]
    source: Source
    notes: tuple[str, ...] = ()
    labels: Labels | None = None


def list_recordings(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    person: str | None = None,
    outcome: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Recordings:
    """List one recording, a folder of them, or those that a table names.

    `person` and `outcome` name a table's columns, where their headers do not tell. Either may be
    'none': each file is then a different child, or no outcome is sought in a table.
    """
    if not isinstance(source, pd.DataFrame):
        source = user_path(source)
        if not os.path.exists(source):  # noqa: PTH110 (Path's raises for an overlong name)
            raise InputError(
                printable(f"{source}: there is no such file or folder. Check its name.")
            )
        if not is_table(source):
            options = {"person": person, "outcome": outcome, "encoding": encoding, "sheet": sheet}
            for option, value in options.items():
                if value and value.casefold() != "none":
                    message = f"--{option} is for a table of recordings. Leave it out."
                    raise InputError(message, option)
            return (
                _in_folder(source, is_one_each=bool(person))
                if source.is_dir()
                else _one_recording(source)
            )
    return Recordings(*_read_manifest(source, person, outcome, encoding, sheet))


def is_recording(name: str) -> bool:
    """Whether a file's name is that of a sound or a video."""
    return PurePath(name).suffix.lower() in _SOUND_SUFFIXES


def is_table(source: str | os.PathLike[str] | pd.DataFrame) -> bool:
    """Tell a table from a recording or a folder."""
    if isinstance(source, pd.DataFrame):
        return True
    path = user_path(source)
    return os.path.isfile(path) and path.suffix.lower() in _TABLE_SUFFIXES  # noqa: PTH113


def with_fingerprint(recordings: Recordings) -> Recordings:
    """Hash any manifest and marks, and each recording's contents and path, which names a child."""
    hashes = {}
    for name, path in zip(recordings.table["file"], recordings.paths, strict=True):
        with suppress(OSError):
            hashes[name] = path.is_file() and file_sha256(path)
    source = recordings.source
    marks = [sorted(recordings.labels.spans.items())] if recordings.labels else []
    whole = fingerprint([source.fingerprint, hashes, *marks])
    return replace(recordings, source=replace(source, fingerprint=whole))


def _one_recording(path: Path) -> Recordings:
    table = pd.DataFrame({"file": [_name_text(path.name)], "child": [_name_text(path.stem)]})
    return Recordings(table, (path,), Source(_name_text(path.name), path))


def _name_text(name: str) -> str:
    """Give a file's name as valid text, whatever bytes it has."""
    return os.fsencode(name).decode(errors="backslashreplace")


# A folder, whose subfolders may give each recording's child and outcome


_SUBSETS = {"split": r"(train|test)(ing)?([ _-]?set)?", "sex": r"[mf]|(boy|girl|(fe)?male)s?"}
_AUTISM = re.compile(r"(?<![a-z])(as[dc](?![a-z])|autis)", re.IGNORECASE)
_VISIT = re.compile(
    r"(visit|session|day|week|month|take|time)[\W_]*\d+|[a-z]{3,6}day|[\dt\W_]{6,}", re.IGNORECASE
)
_MOST_GROUPS = 4
_REMEDY = "list the recordings in a table with file, child and outcome columns"


def _in_folder(folder: Path, *, is_one_each: bool) -> Recordings:
    source = Source(_name_text(folder.resolve().name), folder)
    files = [file for file in files_under(folder) if file.suffix.lower() not in _OTHER_SUFFIXES]
    if not files:
        raise InputError(
            printable(f"{source.name}: there is no recording in this folder or beneath it.")
        )
    names = pd.Series([_name_text(file.as_posix()) for file in files])
    is_sound = names.map(is_recording)
    try:
        table, notes = read_folders(
            names, is_sound if is_sound.any() else ~is_sound, has_child_folders=not is_one_each
        )
    except InputError as error:
        raise InputError(printable(f"{source.name}: {error}"), error.option) from None
    paths = tuple(folder / files[row] for row in table.index)
    return Recordings(table.reset_index(drop=True), paths, source, tuple(notes))


def files_under(folder: Path) -> list[Path]:
    """List in order the files that are not hidden, following links but never in a cycle."""
    files = []
    for parent, folders, names in os.walk(folder, onerror=_refuse_unreadable, followlinks=True):
        here = Path(parent).relative_to(folder)
        above = {(folder / step).resolve() for step in (here, *here.parents)}
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__MACOSX", "@eaDir"))
            and Path(parent, name).resolve() not in above
        ]
        files += [here / name for name in names if not name.startswith((".", "~$"))]
    return sorted(files)


def _refuse_unreadable(error: OSError) -> None:
    raise InputError(printable(f"{error.filename}: it cannot be opened ({error.strerror})."))


def read_folders(
    files: pd.Series, is_sound: pd.Series, *, has_child_folders: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Give `file`, `child` and whatever else the folders tell, with notes on how they were read.

    `files` are paths with forward slashes. Those not named as sounds count only where the others
    lie. The usual depth decides, so that one stray recording does not undo the layout.
    """
    folders, depths = files.str.split("/", expand=True), files.str.count("/")
    folders = folders.where(depths.to_numpy()[:, None] > folders.columns.to_numpy())
    levels = folders[is_sound].iloc[:, : median_high(depths[is_sound])]
    layout = _FolderLayout.of(levels, has_child_folders=has_child_folders)
    if has_child_folders and layout.columns and layout.child is None:
        raise InputError(
            f"the folders {quoted(levels[layout.depth - 1].dropna().unique())} have no folder for "
            f"each child. Make those, or {_REMEDY}, or give --person none if each file is a "
            "different child.",
            "person",
        )
    is_placed = depths >= layout.depth
    table = pd.DataFrame({"file": files, "child": files})[is_placed | is_sound]
    notes = [f"The folders are read as {layout}."] if layout.depth else []
    if layout.child is None:
        notes.append("Each file is taken as a different child.")
    else:
        table.loc[is_placed, "child"] = _child_names(
            folders[is_placed], layout.child, layout.columns
        )
    for column in sorted(layout.columns):
        table[column] = folders[layout.columns[column]].where(is_placed)
    if len(strays := files[is_sound & ~is_placed]):
        notes.append(f"Outside those folders, so other children with no outcome: {quoted(strays)}.")
    return table, notes


@dataclass(frozen=True)
class _FolderLayout:
    """The level of folder, counted from the top, that gives each column."""

    columns: dict[str, int]
    child: int | None

    @classmethod
    def of(cls, levels: pd.DataFrame, *, has_child_folders: bool) -> Self:
        """`levels` has a row a recording and a column a level."""
        names = [list(levels[level].dropna().unique()) for level in levels]
        group = next((at for at, each in enumerate(names) if _are_groups(each)), None)
        columns = {
            column: at
            for at, each in enumerate(names)
            for column, pattern in _SUBSETS.items()
            if len(each) > 1 and all(re.fullmatch(pattern, name.lower()) for name in each)
        }
        free = [at for at in range(len(names)) if at not in columns.values()]
        # A folder that holds everything, as a zip unpacks to, says nothing.
        while len(free) > 1 + has_child_folders and len(names[free[0]]) == 1:
            del free[0]
        if group is None and free and (not has_child_folders or _holds_children(levels[free])):
            group = free[0]
        if group is not None:
            columns["outcome"] = group
            sites = [at for at in free if at < group and len(names[at]) > 1]
            free = [at for at in free if at > group]
            if has_child_folders and _are_sites(levels[free], levels[group]):
                sites.append(free.pop(0))
            if sites:
                columns["site"] = sites[0]
        return cls(columns, free[0] if free and has_child_folders else None)

    @property
    def depth(self) -> int:
        return max([*self.columns.values(), -1 if self.child is None else self.child]) + 1

    def __str__(self) -> str:
        by_level = {self.child: "child"} | {at: name for name, at in self.columns.items()}
        return "/".join([*(by_level.get(at, "…") for at in range(self.depth)), "recording"])


def _are_groups(names: list[str]) -> bool:
    """Tell ASD and TD from ASD01 and TD01, which are children."""
    is_numbered = all(re.search(r"\d", name) for name in names)
    return 1 < len(names) <= _MOST_GROUPS and not is_numbered and any(map(_AUTISM.search, names))


def _holds_children(levels: pd.DataFrame) -> bool:
    """Tell a few groups of many children from many children with a few visits each."""
    if levels.shape[1] < 2 or all(map(_VISIT.fullmatch, levels.iloc[:, 1].dropna())):
        return False
    n_inside = levels.iloc[:, 1].groupby(levels.iloc[:, 0]).nunique()
    return len(n_inside) <= max(2, n_inside.max())


def _are_sites(levels: pd.DataFrame, outcome: pd.Series) -> bool:
    """A site, unlike a child, can have both outcomes."""
    return _holds_children(levels) and outcome.groupby(levels.iloc[:, 0]).nunique().max() > 1


def _child_names(folders: pd.DataFrame, level: int, columns: dict[str, int]) -> pd.Series:
    """Name each child by their folder, or with those above it where groups number them alike."""

    def joined(levels: list[int]) -> pd.Series:
        return pd.Series(map("/".join, folders[levels].to_numpy()), folders.index)

    short, whole = folders[level], joined(list(range(level + 1)))
    # One child may have been recorded in two places, but cannot have two outcomes.
    long = joined(sorted([level, *(at for c, at in columns.items() if c in ("outcome", "sex"))]))
    for _, places in whole.drop_duplicates().groupby(long):
        if len(places) > 1:
            raise InputError(
                f"the folders {quoted(places)} may be one child or several. Give each child one "
                f"folder with a name of its own, or {_REMEDY}."
            )
    return short if short.nunique() == long.nunique() else long


# A manifest: a table that names recordings, with their children and outcomes


# Matched against a header's letters in lower case. An earlier pattern wins over a later one.
_HEADERS = {
    "file": (
        "file",
        "(audio|sound|wav|recording|cry)?(file|path|filepath|filename)s?",
        "recording|audio|sound|wav|clip",
    ),
    "child": (
        "child",
        "(child|baby|infant|person|participant|subject|patient|speaker)(id|no|number|code|name)?",
        "child.*id",
        "id",
    ),
    "outcome": ("outcome", "diagnosis|label|class|group|asd|autism"),
}
_OPTIONS = {"child": "person", "outcome": "outcome"}
_ANY_FOLDER = "*"


def names_recordings(table: Table) -> bool:
    """Tell whether a table has a column of recordings' paths."""
    return any(_matching_headers(table, pattern) for pattern in _HEADERS["file"])


def _read_manifest(
    source: Path | pd.DataFrame,
    person: str | None,
    outcome: str | None,
    encoding: str | None,
    sheet: str | None,
) -> tuple[pd.DataFrame, tuple[Path, ...], Source, tuple[str, ...]]:
    """Give the fields of `Recordings`. Paths are relative to the table's own folder."""
    table = load_table(source, encoding=encoding, sheet=sheet)
    given = {"file": None, "child": person, "outcome": outcome}
    found = {role: name for role in given if (name := _find_column(table, role, given[role]))}
    if "file" not in found or table.frame.empty:
        raise _table_error(
            table, "no recording is named. Give their paths in a column called 'file'."
        )
    frame = pd.DataFrame({role: _as_text(table, name) for role, name in found.items()})
    notes = [f"Column '{name}' is the {role}." for role, name in found.items() if name != role]
    if "child" not in found:
        # One child's recordings would fall on both sides of a study's split.
        if "outcome" in found and not person:
            raise _table_error(
                table,
                "no column says whose each recording is. Name it with --person, or give "
                "--person none if each file is a different child.",
                "child",
            )
        frame.insert(1, "child", frame["file"])
        notes.append("Each file is taken as a different child.")
    for role in ("file", "child"):
        for row in frame.index[frame[role].isna()]:
            raise _table_error(
                table, f"data row {row} has no {role}. Fill it in or delete the row."
            )
    if "child" in found:
        # As in a study, a child's name matches in any letter case.
        frame["child"] = frame.groupby(frame["child"].str.lower())["child"].transform("first")
    if "outcome" in found:
        # It is the child's, and is often written on the first of their rows alone.
        frame["outcome"] = frame["outcome"].fillna(
            frame.groupby("child")["outcome"].transform("first")
        )
    folder = table.source.path.parent if table.source.path else Path()
    paths = tuple(map(_FileLocator(folder).find, frame["file"], frame["child"]))
    if moved := _found_elsewhere(folder, frame["file"], paths):
        frame.loc[list(moved), "file"] = list(moved.values())
        notes.append(f"Found, though not quite as written: {counted(len(moved), 'file')}.")
    _check_once_each(table, frame, paths)
    for name in table.frame.columns.drop(list(found.values())):
        frame[_free_name(name, table.frame.columns)] = _labelled(table, name)
    return frame.reset_index(drop=True), paths, table.source, (*table.notes, *notes)


def _matching_headers(table: Table, pattern: str) -> list[str]:
    return [n for n in table.frame if re.fullmatch(pattern, re.sub(r"[\W_]", "", n.casefold()))]


def _find_column(table: Table, role: str, given: str | None) -> str | None:
    names = list(table.frame.columns)
    if given:
        if given.casefold() == "none":
            return None
        for name in sorted(names, key=lambda name: name != given):
            if name.casefold() == given.strip().casefold():
                return name
        raise _table_error(table, f"there is no column '{given}'. {suggestion(given, names)}", role)
    for pattern in _HEADERS[role]:
        matches = _matching_headers(table, pattern)
        if len(matches) > 1:
            remedy = f"Name one with --{_OPTIONS[role]}" if role in _OPTIONS else "Call one 'file'"
            raise _table_error(
                table, f"{quoted(matches)} could each be the {role}. {remedy}.", role
            )
        if matches:
            return matches[0]
    return None


def _labelled(table: Table, name: str) -> pd.Series:
    """Give a column with the labels of an SPSS or Stata file in place of its codes."""
    column, labels = table.frame[name], table.value_labels.get(name)
    if not labels:
        return column
    return column.map(lambda code: labels.get(code, _cell_text(code)), "ignore").astype("str")


def _as_text(table: Table, name: str) -> pd.Series:
    return _labelled(table, name).map(_cell_text, "ignore").astype("str")


def _cell_text(cell: float | str) -> str:
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


def _check_once_each(table: Table, frame: pd.DataFrame, paths: tuple[Path, ...]) -> None:
    repeats = frame.index[pd.Index([path.resolve() for path in paths]).duplicated()]
    if len(repeats):
        raise _table_error(
            table,
            f"data row {repeats[0]} names the same file as an earlier row "
            f"({counted(len(repeats), 'row')} in all). Keep one row for each recording.",
        )


def _free_name(name: str, taken: Collection[str]) -> str:
    """Keep the user's column apart from those that the table of units has anyway."""
    if name in _HEADERS or CRIES.describes(name) or CRIES.measures(name):
        while name in taken:
            name = f"input_{name}"
    return name


def _table_error(table: Table, message: str, role: str = "") -> InputError:
    return InputError(printable(f"{table.source.name}: {message}"), _OPTIONS.get(role))


class _FileLocator:
    """Finds a manifest's files, though their paths were typed on another computer.

    It looks beneath the table's folder, listing only the folders that a path leads through.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listed: dict[Path, dict[str, list[Path]]] = {}

    def find(self, name: str, child: str) -> Path:
        """Give the path as written, unless nothing is there and just one file matches it."""
        written = self._folder / name.replace("\\", "/")
        # Unlike Path's, this test does not raise for a name that is too long.
        if os.path.isfile(written):  # noqa: PTH113
            return written
        for route in _routes(PureWindowsPath(name), child):
            found = [self._folder]
            for step in route:
                found = [
                    path for at in found for path in self._entries(at).get(match_key(step), ())
                ]
            if found := [path for path in found if path.is_file()]:
                return found[0] if len(found) == 1 else written
        return written

    def _entries(self, folder: Path) -> dict[str, list[Path]]:
        """Index a folder's contents by each name that may refer to them."""
        if folder not in self._listed:
            entries = self._listed[folder] = defaultdict(list, {"..": [folder / ".."]})
            with suppress(OSError):
                for path in folder.iterdir():
                    entries[match_key(path.name)].append(path)
                    if is_recording(path.name):
                        entries[match_key(path.stem)].append(path)
                    elif not path.name.startswith("."):
                        entries[_ANY_FOLDER].append(path)
        return self._listed[folder]


def _routes(path: PureWindowsPath, child: str) -> list[tuple[str, ...]]:
    """Give the ways down from the table's folder, the likeliest first."""
    if path.anchor:
        return [path.parts[start:] for start in range(1, len(path.parts))]
    return [(*above, *path.parts) for above in ((), (child,), (_ANY_FOLDER, child), (_ANY_FOLDER,))]


def match_key(name: str) -> str:
    """Windows ignores letter case, and a Mac keeps accents apart from their letters."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _found_elsewhere(folder: Path, files: pd.Series, paths: tuple[Path, ...]) -> dict[int, str]:
    """Give the true path, by row, of each file that is not where the table says."""
    return {
        row: path.relative_to(folder).as_posix()
        for row, file, path in zip(files.index, files, paths, strict=True)
        if path != folder / file.replace("\\", "/")
    }
