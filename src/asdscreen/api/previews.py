"""What the library makes of a file or folder before a study, and what it leaves open."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import pandas as pd

from asdscreen import audio
from asdscreen.api._analyses import audit_cohort
from asdscreen.api._reading import (
    read_as,
    read_cohort,
    read_second_file,
    read_table,
    simulate_cohort,
)
from asdscreen.api.sketches import MOST_OFFERED, Sketch, sketch_table, spelt
from asdscreen.cohorts import OutcomeNeed
from asdscreen.core import (
    CRIES,
    AsdscreenError,
    Cohort,
    Column,
    InputError,
    Reading,
    Role,
    counted,
    parse_options,
    quoted,
)

DETECTED = "detected"
"""The choice under `cries` that passes over any label files."""
_FEW = 7


class ColumnRow(TypedDict):
    """A column. It has a role once the file is read."""

    name: str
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
        By option: what the library took, and the values that it can have, with their labels.
    scores
        The name of each total that is judged, and "" for the sum of the items.
    labels
        The folder of the label files that came with recordings, if those are to be used.
    most_folds
        What the smaller group of recorded children allows, unless a column gives the split.
    """

    kind: Literal["demo", "unread", "answers", "cry features", "recordings"]
    source: str | None
    columns: list[ColumnRow]
    found: dict[str, str]
    offered: dict[str, dict[str, str]]
    sketch: Sketch | None
    scores: list[str]
    statements: list[dict[str, str]]
    findings: list[dict[str, str]]
    notes: list[str]
    problem: dict[str, Any] | None
    labels: NotRequired[str]
    most_folds: NotRequired[int]


def preview_demo() -> Preview:
    with _previewing("demo", None) as preview:
        cohort = simulate_cohort()
        preview["sketch"] = sketch_table(cohort.frame, {})
        _add_audit(preview, cohort)
        _add_models(preview, cohort)
    return preview


def preview_table(
    file: str,
    reading: Mapping[str, Any],
    read: Callable[..., Cohort] = read_cohort,
    *,
    offers_models: bool = False,
) -> Preview:
    """`read` may keep the cohort, for the study that follows. Models are slow to import."""
    cohort = None
    with _previewing("unread", file) as preview:
        try:
            cohort = read(file, **reading)
        except InputError as error:
            _add_unsettled(preview, file, reading, read, error)
            raise
        _add_sketch(preview, file, {**reading, "outcome": cohort.outcome.column or None})
        _add_roles(preview, cohort)
        _add_audit(preview, cohort)
        _add_groups(preview, cohort)
        _warn_if_reversed(preview, cohort)
    if offers_models and preview["sketch"]:
        _add_models(preview, cohort)
    return preview


def read_for_items(file: str, **options: Any) -> Cohort:
    """Read as the item analysis does, which needs no outcome."""
    return read_as(file, parse_options("items", options)[0], OutcomeNeed.OPTIONAL)


def read_as_second(first: Cohort, file: str, **options: Any) -> Cohort:
    """Read the people whom a study's model is to be tested on, as that study will."""
    from asdscreen.study import prepare_external

    own = {f"external_{name}": value for name, value in options.items()}
    table = read_second_file(file, first.options)
    external = prepare_external(first, parse_options("study", own)[1], table)
    assert external
    cohort = external.audit.cohort
    is_shared = ~pd.RangeIndex(cohort.n_people).isin(external.people)
    return cohort.without(is_shared, "being in the first file too")


def preview_recordings(folder: str, reading: Mapping[str, Any]) -> Preview:
    with _previewing("recordings", folder) as preview:
        source = _choose_listing(preview, Path(folder), reading.get("listing"))
        options = _some(reading, "person")
        if source.is_file():
            options = _some(reading, "outcome", "person", "encoding", "sheet")
            names = list(read_table(source, **_some(reading, "encoding", "sheet")))
            preview["offered"] |= {key: {n: n for n in names} for key in ("outcome", "person")}
        recordings = audio.list_recordings(source, **options)
        _check_inside(recordings, Path(folder))
        if reading.get("cries") == DETECTED or _has_label_files(recordings, Path(folder)):
            preview["offered"]["cries"] = {}
            if reading.get("cries") != DETECTED:
                preview["labels"] = folder
                marking = _some(reading, "tier", "cry_label", "already_cut") | {"labels": folder}
                recordings = audio.with_labels(recordings, parse_options("cry study", marking)[0])
        _add_models(preview, None)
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
        sketch=None,
        scores=[],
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
    preview["found"] = {
        "outcome": outcome.column or "none",
        "positive": outcome.positive,
        "instrument": cohort.instrument.name if cohort.instrument else "none",
        "person": cohort.person_column or "one row a person",
        "coding": cohort.coding or "not needed",
        "totals": ", ".join(each.name for each in cohort.tests) or "none",
        **{name: getattr(cohort.design, name) or "none" for name in ("site", "family", "weight")},
    }


def _with_role(column: Column, is_feature: bool) -> ColumnRow:
    return ColumnRow(
        name=column.name,
        role=column.role,
        reason=f"kept, although {column.reason}" if column.kept else column.reason,
        is_feature=is_feature,
        changed_by=[] if column.role is Role.OUTCOME else ["keep" if column.exclusion else "drop"],
    )


def _add_sketch(preview: Preview, file: str, reading: Mapping[str, Any]) -> Sketch:
    sketch = preview["sketch"] = sketch_table(file, reading)
    preview["kind"] = "cry features" if sketch["is_of_cries"] else "answers"
    return sketch


def _add_unsettled(
    preview: Preview,
    file: str,
    reading: Mapping[str, Any],
    read: Callable[..., Cohort],
    error: InputError,
) -> None:
    """Offer what can be known of a file that leaves something open."""
    columns = _add_sketch(preview, file, reading)["columns"]
    preview["columns"] = [ColumnRow(name=c["name"], changed_by=["drop", "keep"]) for c in columns]
    is_of_cases = (error.option or "").endswith("positive")
    for each in columns:
        name, values = each["name"], each["values"]
        if name == reading.get("outcome") or (is_of_cases and f"outcome '{name}'" in str(error)):
            preview["found"]["outcome"] = name
            preview["offered"]["positive"] = {value: value for value in values}
            if is_of_cases and values:
                # Any value will do to count and score the groups.
                with suppress(InputError):
                    _add_groups(preview, read(file, **{**reading, "positive": values[:1]}))


def _scores(cohort: Cohort) -> tuple[str, pd.Series] | None:
    """Give the name and each person's value of the sum, or of the total that most people have."""
    frame = cohort.people.frame
    if cohort.sums:
        return "score", pd.Series(cohort.score(cohort.sums[0]), frame.index)
    if not cohort.tests:
        return None
    fullest = frame[[each.name for each in cohort.tests]].count().idxmax()
    return fullest, frame[fullest]


def _add_groups(preview: Preview, cohort: Cohort) -> None:
    """Put beside each of the outcome's values how many people have it, and how they score."""
    if not cohort.has_outcome:
        return
    cohort = cohort.with_any_test or cohort
    outcome, scores = cohort.people.frame[cohort.outcome.column], _scores(cohort)
    counts = outcome.groupby(outcome, observed=True).size().head(MOST_OFFERED)
    means = scores[1].groupby(outcome, observed=True).mean().dropna() if scores else {}
    names = spelt(counts.index, cohort.value_labels.get(cohort.outcome.column, {}))
    preview["offered"]["positive"] = {
        name: f"{name}: {counted(n_people, 'person', 'people')}"
        + (f", mean {scores[0]} {means[value]:.1f}" if scores and value in means else "")
        for name, (value, n_people) in zip(names, counts.items(), strict=True)
    }


def _warn_if_reversed(preview: Preview, cohort: Cohort) -> None:
    cohort = cohort.with_any_test or cohort
    if not (cohort.has_outcome and (scores := _scores(cohort))):
        return
    cases, others = (scores[1][cohort.people.is_case == side].mean() for side in (True, False))
    if cases < others:
        text = (
            f"The people taken as cases, {quoted([cohort.outcome.positive])}, score lower than the "
            f"others: a mean {scores[0]} of {cases:.1f} against {others:.1f}. Check who counts as "
            "a case before you go on."
        )
        said = {"label": "The wrong way round?", "text": text, "tone": "critical"}
        preview["statements"].insert(0, said)


def _add_models(preview: Preview, cohort: Cohort | None) -> None:
    """Offer the models that suit the data. Recordings and unsettled files have no cohort."""
    from asdscreen.learners import CATALOGUE, View

    is_of_answers = preview["kind"] in ("answers", "demo")
    idle = {View.BAGS} if is_of_answers else set()
    if not is_of_answers or (cohort and not cohort.items):
        idle.add(View.POINTS)
    models = {name: each.name for name, each in CATALOGUE.items() if each.view not in idle}
    sums = {each.id: each.title for each in (cohort.scores if cohort else ())}
    has_cutoff = cohort and cohort.sums and cohort.sums[0].cutoff is not None
    preview["offered"] |= {
        "models": {"cutoff": "The published cut-off"} | models if has_cutoff else models,
        "save_model": sums | models,
        "baseline": sums | models,
    }
    if cohort:
        preview["scores"] = [""] * bool(cohort.sums) + [each.name for each in cohort.tests]


def _choose_listing(preview: Preview, folder: Path, chosen: str | None) -> Path:
    """Give what says whose each recording is: a table at the top of the zip, or the folders."""
    tables = {path.name: path for path in sorted(folder.iterdir()) if _lists_recordings(path)}
    if not tables:
        return folder
    preview["offered"]["listing"] = {name: name for name in tables}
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
        preview["offered"]["positive"] = {
            str(value): f"{value}: {counted(n_children, 'child', 'children')}"
            for value, n_children in by_outcome.head(MOST_OFFERED).items()
        }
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
