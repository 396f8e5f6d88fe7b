"""Getting the cry units of a study, from recordings or from a table of features."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pandas as pd

from asdscreen import audio
from asdscreen.core import (
    OPTIONS,
    Cohort,
    InputError,
    Plan,
    Progress,
    Reading,
    Source,
    Table,
    given_in,
    listed,
    no_progress,
    printable,
)
from asdscreen.learners import choose_learners
from asdscreen.study.cries._cohort import children_of, holds_features
from asdscreen.tables import load_table

_OF_RECORDINGS = [name for name, each in OPTIONS.items() if each.heading == OPTIONS["band"].heading]


@dataclass(frozen=True, eq=False)
class CryUnits:
    """A row a unit, and how to read its columns.

    Attributes
    ----------
    settings
        What made the features. None for a table that does not say.
    rejected
        The number of recordings that gave no unit, by cause.
    without_cry
        The `child` and `outcome` (1, 0 or missing) of each child who gave no unit.
    found
        What the recordings gave, unless the units came from a table.
    """

    table: Table
    reading: Reading
    settings: audio.CrySettings | None
    rejected: dict[str, int] = field(default_factory=dict)
    without_cry: pd.DataFrame = field(default_factory=pd.DataFrame)
    found: audio.CryFeatures | None = None


def read_units(
    source: str | os.PathLike[str] | pd.DataFrame,
    reading: Reading,
    plan: Plan,
    settings: audio.CrySettings | None = None,
    *,
    on_read: Callable[[Source], object] = lambda _: None,
    progress: Progress = no_progress,
) -> CryUnits:
    """Read a table of features, or analyse the recordings of a folder or a list.

    `on_read` is given the source, with its fingerprint, before any recording is analysed.
    """
    if audio.is_table(source):
        table = load_table(source, **reading.file_format)
        if holds_features(table):
            given = given_in(reading) | given_in(plan)
            if idle := [OPTIONS[name].flag for name in _OF_RECORDINGS if name in given]:
                raise InputError(
                    f"{table.source.name}: its features are already measured, so leave out "
                    f"{listed(idle, most=len(idle))}, or give the recordings."
                )
            on_read(table.source)
            return CryUnits(table, reading.split_at_commas(table), audio.settings_in(table.frame))
    recordings = audio.list_recordings(
        source,
        person=reading.person,
        outcome=reading.outcome,
        encoding=reading.encoding,
        sheet=reading.sheet,
    )
    recordings = audio.with_fingerprint(audio.with_labels(recordings, reading))
    on_read(recordings.source)
    reading = replace(reading, person=None, outcome=None)
    settings = settings or audio.CrySettings()
    return measure_units(recordings, reading, plan, settings, progress)


def measure_units(
    recordings: audio.Recordings,
    reading: Reading,
    plan: Plan,
    settings: audio.CrySettings,
    progress: Progress = no_progress,
) -> CryUnits:
    """Analyse recordings, having first refused what would make the wait useless."""
    source = recordings.source
    reading = reading.split_at_commas(_as_table(recordings.table, source))
    known = listed_children(recordings, reading)
    if plan.models:
        choose_learners(known, plan.models)
    found = audio.extract_as_planned(recordings, settings, plan, progress)
    for message in found.messages:
        logging.getLogger("asdscreen").warning(printable(message))
    found.require_cries()
    outcomes = pd.Series(known.is_case.astype(float), known.frame.index - 1)
    children = recordings.table[["child"]].assign(outcome=outcomes).drop_duplicates("child")
    return CryUnits(
        replace(_as_table(found.units, source), repairs=(), earlier_notes=recordings.notes),
        reading,
        found.settings,
        found.rejected["cause"].value_counts().to_dict(),
        children[children["child"].isin(found.children_without_cry)],
        found,
    )


def listed_children(recordings: audio.Recordings, reading: Reading) -> Cohort:
    """Settle the children and their outcomes from the list alone, before anything is analysed."""
    source = recordings.source
    if "outcome" not in recordings.table:
        raise InputError(
            f"{source.name}: a study needs each child's outcome. Arrange the recordings as "
            "group/child/recording, or list them in a table with file, child and outcome columns. "
            "For group/recording, with one file a child, give --person none.",
            "outcome",
        )
    return children_of(_as_table(recordings.table, source), replace(reading, drop=()))


def _as_table(frame: pd.DataFrame, source: Source) -> Table:
    return replace(load_table(frame), source=source)
