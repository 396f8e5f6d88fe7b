"""Recordings to a table of cry features."""

import os
import re
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from asdscreen import audio, core, tables
from asdscreen.core import InputError, Progress, no_progress


def cry_settings(
    already_cut: bool = False, band: str | None = None, sets: str | Sequence[str] | None = None
) -> audio.CrySettings:
    """Turn the options, as the command line spells them, into settings."""
    usual = audio.CrySettings()
    edges = re.fullmatch(r"(\d{1,9}) *- *(\d{1,9})", band or f"{usual.low_hz}-{usual.high_hz}")
    if not edges:
        raise InputError(f"--band is '{band}'. Give it in Hz, such as 200-7000.", "band")
    names = sets if isinstance(sets, str) else ",".join(sets or usual.feature_sets)
    return audio.CrySettings(
        already_cut=already_cut,
        low_hz=int(edges[1]),
        high_hz=int(edges[2]),
        feature_sets=tuple(name.strip().lower() for name in names.split(",")),
    )


def extract_cry_features(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    out: str | os.PathLike[str] | None = None,
    already_cut: bool = False,
    band: str | None = None,
    sets: str | Sequence[str] | None = None,
    person: str | None = None,
    outcome: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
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
    already_cut
        Take each file as one cry.
    band
        The frequencies to describe. The default, '200-3400', is what every phone records.
    sets
        Any of 'is09', 'sone' and 'vftd'. The default is all three.
    scheduler
        The address of a trusted Dask scheduler, which is sent the recordings.
    """
    settings = cry_settings(already_cut, band, sets)
    recordings = audio.list_recordings(
        source, person=person, outcome=outcome, encoding=encoding, sheet=sheet
    )
    inputs = [*recordings.paths, *filter(None, [recordings.source.path])]
    target = unfinished = None
    if out is not None:
        target = Path(os.path.expanduser(out))  # noqa: PTH111 (Path's raises for '~x.csv')
        tables.check_table_file(target, inputs, "cry features")
        unfinished = audio.unfinished_folder(target)
    with nullcontext() if scheduler is None else core.connect(scheduler) as cluster:
        found = audio.extract_features(
            recordings,
            settings,
            jobs=jobs,
            executor=cluster,
            resume_folder=unfinished,
            progress=progress,
        )
    if target and unfinished:
        if len(found.units):
            tables.write_table(found.units, target, inputs, "cry features")
        audio.forget_finished(unfinished)
    return found
