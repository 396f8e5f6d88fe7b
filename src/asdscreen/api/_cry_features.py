"""Recordings to a table of cry features."""

import os
import re
from dataclasses import replace
from typing import Any

from asdscreen import audio, tables
from asdscreen.api._options import takes_options
from asdscreen.api._types import File
from asdscreen.core import InputError, Progress, Reading, no_progress, parse_options, user_path


def cry_settings(reading: Reading) -> audio.CrySettings | None:
    """Give the settings that the options ask for, or None if they say nothing of the analysis."""
    if not (reading.already_cut or reading.band or reading.sets):
        return None
    usual = audio.CrySettings()
    band = reading.band or f"{usual.low_hz}-{usual.high_hz}"
    if not (edges := re.fullmatch(r"(\d{1,9}) *- *(\d{1,9})", band)):
        raise InputError(f"--band is '{band}'. Give it in Hz, such as 200-7000.", "band")
    return audio.CrySettings(
        already_cut=reading.already_cut,
        low_hz=int(edges[1]),
        high_hz=int(edges[2]),
        feature_sets=tuple(name.lower() for name in reading.sets) or usual.feature_sets,
    )


@takes_options("cry features")
def extract_cry_features(
    source: File,
    *,
    out: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> audio.CryFeatures:
    """Find the cries in recordings and measure each one.

    Parameters
    ----------
    source
        A recording, a folder laid out as outcome/child/recording, or a table with the columns
        `file`, `child` and `outcome`.
    out
        A .csv, .tsv or .xlsx file for the units, if there are any. Until then finished files are
        kept in a folder beside it, so that a stopped run resumes.
    """
    reading, plan = parse_options("cry features", options)
    settings = cry_settings(reading) or audio.CrySettings()
    recordings = audio.list_recordings(
        source,
        person=reading.person,
        outcome=reading.outcome,
        encoding=reading.encoding,
        sheet=reading.sheet,
    )
    recordings = audio.with_labels(recordings, reading)
    inputs = [*recordings.paths, *filter(None, [recordings.source.path])]
    target = unfinished = None
    if out is not None:
        target = user_path(out)
        tables.check_table_file(target, inputs, "cry features")
        unfinished = audio.unfinished_folder(target)
    plan = replace(plan, resume_folder=unfinished)
    found = audio.extract_as_planned(recordings, settings, plan, progress)
    if target and unfinished:
        if len(found.units):
            tables.write_table(found.units, target, inputs, "cry features")
        audio.forget_finished(unfinished)
    return found
