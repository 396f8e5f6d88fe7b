"""What the library makes of a file or folder before a study, and what it leaves open."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import pandas as pd

from asdscreen import audio
from asdscreen.api._analyses import audit_cohort
from asdscreen.api._reading import read_cohort, read_table, simulate_cohort
from asdscreen.core import (
    CRIES,
    AsdscreenError,
    Cohort,
    Column,
    InputError,
    Reading,
    Role,
    counted,
    modality_of_table,
    parse_options,
    quoted,
)
from asdscreen.tables import load_table

DETECTED = "detected"
"""The choice under `cries` that passes over any label files."""
_MOST_OFFERED = 50
_FEW = 7


class ColumnRow(TypedDict):
    """A column. `holds` gives its values if they are few, to tell it by until it has a role."""

    name: str
    holds: NotRequired[str]
    role: NotRequired[str]
    reason: NotRequired[str]
    is_feature: NotRequired[bool]
    changed_by: list[str]
    """The options that could change its role."""


class Preview(TypedDict):
    """It is filled in step by step, until a `problem` stops that.

    Attributes
    ----------
    found, offered
        By option: what the library took, and the values that the file has for it.
    labels
        The folder of the label files that came with recordings, if those are to be used.
    most_folds
        What the smaller group of recorded children allows, unless a column gives the split.
    """

    kind: Literal["demo", "unread", "answers", "cry features", "recordings"]
    source: str | None
    columns: list[ColumnRow]
    found: dict[str, str]
    offered: dict[str, list[str]]
    statements: list[dict[str, str]]
    findings: list[dict[str, str]]
    notes: list[str]
    problem: dict[str, Any] | None
    labels: NotRequired[str]
    most_folds: NotRequired[int]


def preview_demo() -> Preview:
    with _previewing("demo", None) as preview:
        _add_audit(preview, simulate_cohort())
    return preview


def preview_table(
    file: str, reading: Mapping[str, Any], read: Callable[..., Cohort] = read_cohort
) -> Preview:
    """`read` may keep the cohort, for the study that follows."""
    with _previewing("unread", file) as preview:
        try:
            cohort = read(file, **reading)
        except InputError:
            _add_columns(preview, file, reading)
            raise
        preview["kind"] = _kind_of(cohort.frame)
        _add_roles(preview, cohort)
        _add_audit(preview, cohort)
    return preview


def preview_recordings(folder: str, reading: Mapping[str, Any]) -> Preview:
    with _previewing("recordings", folder) as preview:
        source = _choose_listing(preview, Path(folder), reading.get("listing"))
        options = _some(reading, "person")
        if source.is_file():
            options = _some(reading, "outcome", "person", "encoding", "sheet")
            names = list(read_table(source, **_some(reading, "encoding", "sheet")))
            preview["offered"] |= {"outcome": names, "person": names}
        recordings = audio.list_recordings(source, **options)
        _check_inside(recordings, Path(folder))
        if reading.get("cries") == DETECTED or _has_label_files(recordings, Path(folder)):
            preview["offered"]["cries"] = []
            if reading.get("cries") != DETECTED:
                preview["labels"] = folder
                marking = _some(reading, "tier", "cry_label", "already_cut") | {"labels": folder}
                recordings = audio.with_labels(recordings, parse_options("cry study", marking)[0])
        _add_recordings(preview, recordings, tuple(reading.get("positive", ())))
    return preview


@contextmanager
def _previewing(
    kind: Literal["demo", "unread", "recordings"], source: str | None
) -> Iterator[Preview]:
    preview = Preview(
        kind=kind,
        source=source,
        columns=[],
        found={},
        offered={},
        statements=[],
        findings=[],
        notes=[],
        problem=None,
    )
    try:
        yield preview
    except AsdscreenError as error:
        preview["problem"] = error.as_data()


def _some(options: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if name in options}


def _kind_of(frame: pd.DataFrame) -> Literal["answers", "cry features"]:
    return "cry features" if modality_of_table(list(frame)) == CRIES else "answers"


def _add_audit(preview: Preview, cohort: Cohort) -> None:
    audited = audit_cohort(cohort)
    preview["statements"] = audited.summary
    preview["findings"] = [
        {"label": each.severity.capitalize(), "text": each.message, "tone": each.severity}
        for each in audited.findings
    ]
    preview["notes"] = [*cohort.notes]


def _add_roles(preview: Preview, cohort: Cohort) -> None:
    features, outcome = set(cohort.features), cohort.outcome
    columns = [column for column in cohort.columns if not CRIES.measures(column.name)]
    preview["columns"] = [_with_role(column, column.name in features) for column in columns]
    preview["offered"]["positive"] = _values(cohort.frame, cohort.value_labels, outcome.column)
    preview["found"] = {
        "outcome": outcome.column,
        "positive": outcome.positive,
        "instrument": cohort.instrument.name if cohort.instrument else "none",
        "person": next(iter(cohort.named(Role.PERSON)), "one row a person"),
        "coding": cohort.coding or "not needed",
    }


def _with_role(column: Column, is_feature: bool) -> ColumnRow:
    return ColumnRow(
        name=column.name,
        role=column.role,
        reason=f"kept, although {column.reason}" if column.kept else column.reason,
        is_feature=is_feature,
        changed_by=[] if column.role is Role.OUTCOME else ["keep" if column.exclusion else "drop"],
    )


def _add_columns(preview: Preview, file: str, reading: Mapping[str, Any]) -> None:
    table = load_table(file, **_some(reading, "encoding", "sheet", "no_header"))
    preview["kind"] = _kind_of(table.frame)
    for name in (name for name in table.frame if not CRIES.measures(name)):
        values = _values(table.frame, table.value_labels, name)
        holds = ", ".join(values) if len(values) <= _FEW else ""
        preview["columns"].append(ColumnRow(name=name, holds=holds, changed_by=["drop", "keep"]))
        if name == reading.get("outcome"):
            preview["offered"]["positive"] = values


def _values(
    frame: pd.DataFrame, value_labels: Mapping[str, Mapping[float | str, str]], column: str
) -> list[str]:
    """Give a column's values by their labels, or none where there are too many to pick from."""
    labels, values = value_labels.get(column, {}), frame[column].dropna().unique()
    if len(values) > _MOST_OFFERED:
        return []
    return [labels.get(v, v if isinstance(v, str) else f"{v:.15g}") for v in sorted(values)]


def _choose_listing(preview: Preview, folder: Path, chosen: str | None) -> Path:
    """Give what says whose each recording is: a table at the top of the zip, or the folders."""
    tables = {path.name: path for path in sorted(folder.iterdir()) if _lists_recordings(path)}
    if not tables:
        return folder
    preview["offered"]["listing"] = [*tables]
    first = preview["found"]["listing"] = next(iter(tables))
    source = tables.get(chosen or first, folder)
    preview["source"] = str(source)
    return source


def _lists_recordings(path: Path) -> bool:
    """Take any table for a list, but a .txt file only if it reads as one: most are notes."""
    if path.name.startswith(".") or not audio.is_table(path):
        return False
    try:
        audio.list_recordings(path)
    except InputError as error:
        return path.suffix.lower() != ".txt" or error.option is not None
    return True


def _has_label_files(recordings: audio.Recordings, folder: Path) -> bool:
    try:
        return bool(audio.match_label_files(recordings.paths, folder))
    except InputError:  # There are too many, as reading them will say.
        return True


def _check_inside(recordings: audio.Recordings, folder: Path) -> None:
    inside = folder.resolve()
    for row, path in enumerate(recordings.paths, 1):
        if not path.resolve().is_relative_to(inside):
            raise InputError(
                f"{recordings.source.name}: data row {row} names a file outside the zip. Give "
                "each recording's path from the table's own folder, as ASD/child01/monday.m4a.",
                "listing",
            )


def _add_recordings(
    preview: Preview, recordings: audio.Recordings, positive: tuple[str, ...]
) -> None:
    from asdscreen.study.cries import listed_children, most_folds

    table = recordings.table
    children = counted(table["child"].nunique(), "child", "children")
    said = {"The data": f"{counted(len(table), 'recording')} of {children}."}
    if "outcome" in table:
        by_outcome = table.groupby("outcome", observed=True)["child"].nunique()
        preview["offered"]["positive"] = _values(table, {}, "outcome")
        said["The outcome"] = "; ".join(
            f"{quoted([value])} for {counted(n_children, 'child', 'children')}"
            for value, n_children in by_outcome.head(_FEW).items()
        ) + ("." if len(by_outcome) <= _FEW else "; and more.")
    said["The audit"] = "It needs the cries to be measured, so it comes with the results."
    preview["statements"] = [{"label": k, "text": v, "tone": "plain"} for k, v in said.items()]
    preview["notes"] = [*recordings.notes]
    listed = listed_children(recordings, Reading(positive=positive))
    preview["found"]["positive"] = listed.outcome.positive
    if (most := most_folds(listed)) is not None:
        if most < 2:
            raise InputError(
                f"{recordings.source.name}: a study needs two children of each outcome."
            )
        preview["most_folds"] = most
