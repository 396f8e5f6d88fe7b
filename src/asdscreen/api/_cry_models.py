"""Recordings, or a table of their features, for a cry model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from asdscreen import audio
from asdscreen.api._types import File
from asdscreen.cohorts import shown
from asdscreen.core import (
    CRIES,
    InputError,
    Plan,
    Progress,
    Reading,
    Source,
    Table,
    counted,
)
from asdscreen.screening.models import ChildResults, Model, screen_children
from asdscreen.tables import load_table

if TYPE_CHECKING:
    from asdscreen.screening.validation import External


def screen_cries(
    model: Model, source: File, reading: Reading, plan: Plan, progress: Progress
) -> tuple[ChildResults, pd.DataFrame, tuple[Path | None, ...]]:
    """Give the children's results, their units, and the files that were read."""
    if table := _features_in(model, source, reading):
        child = _children(table, reading.person or "child")
        results = screen_children(model, table, child)
        caveats = _other_units(model, audio.settings_in(table.frame))
        results = replace(results, messages=(*caveats, *results.messages))
        return results, _units(table.frame, child, results), (table.source.path,)
    recordings = audio.list_recordings(
        source,
        person=reading.person,
        outcome="none",
        encoding=reading.encoding,
        sheet=reading.sheet,
    )
    found = audio.extract_features(
        recordings, settings_of(model), jobs=plan.n_jobs, progress=progress
    )
    child = found.units["child"].tolist()
    table = load_table(found.units[list(found.feature_names)]) if child else None
    results = screen_children(model, table, child, found.children_without_cry)
    caveats = _other_units(model, found.settings)
    messages = (*recordings.notes, *caveats, *found.file_faults, *results.messages)
    paths = (*recordings.paths, recordings.source.path)
    results = replace(results, messages=messages, file_faults=found.file_faults)
    return results, _units(found.units, child, results), paths


def external_cries(
    model: Model,
    source: File,
    reading: Reading,
    plan: Plan,
    progress: Progress,
    on_read: Callable[[Source], object],
) -> External:
    from asdscreen.screening.validation import Basis, External
    from asdscreen.study import cries

    notes: tuple[str, ...] = ()
    if table := _features_in(model, source, reading):
        on_read(table.source)
        reading = reading.split_at_commas(table)
    else:
        units = cries.read_units(
            source, reading, plan, settings_of(model), on_read=on_read, progress=progress
        )
        table, reading = units.table, units.reading
        if n_without := len(units.without_cry):
            notes = (
                f"Left out for having no usable cry: {counted(n_without, 'child', 'children')}.",
            )
    cohort, _ = cries.hold_apart(table, reading, months=0)
    caveats = _other_units(model, audio.settings_in(table.frame))
    cohort = replace(cohort, notes=(*cohort.notes, *notes, *caveats))
    return External.of(table, cohort, Reading(), Basis.STATED if reading.positive else Basis.READ)


def _features_in(model: Model, source: File, reading: Reading) -> Table | None:
    """Give the source as a table of units, unless it is recordings or a list of them."""
    if not audio.is_table(source):
        return None
    table = load_table(source, **reading.file_format)
    if sum(map(CRIES.measures, table.frame)) < min(2, len(model.schema.inputs)):
        return None
    trained, found = _trained_with(model), audio.settings_in(table.frame)
    if trained and found and not trained.measures_like(found):
        raise InputError(
            f"{table.source.name}: its features were measured as '{found}', and the model's as "
            f"'{trained}'. Give the recordings instead."
        )
    return table


def _other_units(model: Model, found: audio.CrySettings | None) -> tuple[str, ...]:
    """Warn where cries are measured as the model's were, but were picked out in another way."""
    trained = _trained_with(model)
    if not (trained and found) or trained == found or found.already_cut:
        return ()
    return (
        f"The model learnt from cries that were {_picked(trained)}, and these were "
        f"{_picked(found)}. Its results and figures may not carry over.",
    )


def _picked(settings: audio.CrySettings) -> str:
    if settings.labels:
        return f"{settings.labels} by a user"
    return f"detected by version {settings.method} of the analysis"


def _trained_with(model: Model) -> audio.CrySettings | None:
    analysis = model.schema.cry_analysis
    return audio.settings_in(pd.DataFrame({audio.SETTINGS_COLUMN: [analysis] if analysis else []}))


def settings_of(model: Model) -> audio.CrySettings:
    """Give the settings for new recordings, which come with no label files."""
    if settings := _trained_with(model):
        return replace(settings, labels=None)
    raise InputError(
        "This model learnt from a table that does not say how its recordings were analysed, so it "
        "takes only a table of features that were measured in the same way."
    )


def _children(table: Table, person: str) -> list[str]:
    frame = table.frame
    for name in frame.columns[frame.columns.str.casefold() == person.casefold()]:
        if frame[name].notna().all():
            return [*map(shown, frame[name])]
        problem = f"data row {frame[name].isna().idxmax()} has no '{name}'. Fill it in."
        break
    else:
        problem = f"no column '{person}' says which child each cry is from. Name it with --person."
    raise InputError(f"{table.source.name}: {problem}", "person")


def _units(frame: pd.DataFrame, child: list[str], results: ChildResults) -> pd.DataFrame:
    flagged = [None] * len(child) if results.is_flagged is None else results.is_flagged
    places = frame.filter(["file", "start", "end"]).reset_index(drop=True)
    return places.assign(child=child, flagged=pd.array(flagged, dtype="boolean"))
