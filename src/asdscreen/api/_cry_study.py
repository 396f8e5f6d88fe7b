"""A study of cries."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.api._cry_features import cry_settings
from asdscreen.api._options import take_plan
from asdscreen.api._reading import File, refuse_unknown, split_names
from asdscreen.api._rerun import rerun_command
from asdscreen.api._results import StudyResult
from asdscreen.cohorts import Choices
from asdscreen.core import Origin, Progress, Source, no_progress
from asdscreen.report import check_destination
from asdscreen.study import Plan

if TYPE_CHECKING:
    from asdscreen.study.cries import Cries

_CHOICES = {"outcome", "positive", "outcome_source", "person", "drop"}
_FILE = {"encoding", "sheet"}
_ANALYSIS = {"already_cut", "band", "sets"}
_CRY_PLAN = {"younger_than", "permutations", "name_children"}
_PLAN = {
    name
    for name in Plan.__dataclass_fields__
    if name not in ("correlation", "method", "rotation") and not name.startswith("external")
}


class CryStudyResult(StudyResult):
    """A whole study, with SSI's rules and the audio settings in `cries`."""

    cries: Cries

    @property
    def children(self) -> pd.DataFrame:
        """A row a child, with their identifier and SSI's result, if they have one."""
        return self.cries.children


def run_cry_study(
    source: File,
    *,
    spectrogram: str | os.PathLike[str] | None = None,
    resume_folder: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> CryStudyResult:
    """Audit, rank and compare from cries. Recordings with no cry are named in the log.

    Parameters
    ----------
    source
        A folder arranged as group/child/recording, a table that lists recordings, or a table of
        features from `cry features`.
    spectrogram
        A recording to show in the report. By default it shows a simulated one.
    resume_folder
        Where each recording's features are kept, and looked for first. The caller deletes it.
    options
        `younger_than`, `permutations` and `name_children`; `already_cut`, `band` and `sets`;
        `outcome`, `positive`, `outcome_source`, `person`, `drop`, `encoding` and `sheet`; and
        those of `run_study` that plan a comparison. Each is the command line's of the same name.
    """
    from asdscreen.study import cries

    refuse_unknown(options, _CHOICES | _FILE | _ANALYSIS | _CRY_PLAN | _PLAN)
    plan, given = take_plan({name: value for name, value in options.items() if value is not False})
    for name in given.keys() & {"positive", "drop", "sets"}:
        given[name] = split_names(given[name])
    choices, file, analysis, planned = (
        {name: given[name] for name in names & given.keys()}
        for names in (_CHOICES, _FILE, _ANALYSIS, _CRY_PLAN)
    )
    cry_plan = cries.CryPlan(**planned)
    settings = cry_settings(**analysis) if analysis else None
    shown = (
        cries.make_spectrogram(Path(spectrogram).expanduser(), settings) if spectrogram else None
    )
    units = cries.read_units(
        source if isinstance(source, pd.DataFrame) else Path(source).expanduser(),
        Choices(**choices),
        plan,
        settings,
        resume_folder=Path(resume_folder).expanduser() if resume_folder else None,
        on_read=lambda source: check_destination(_origin(source)),
        progress=progress,
        **file,
    )
    study = cries.conduct_cry_study(
        units,
        plan,
        cry_plan,
        lambda cohort: rerun_command("cry study", replace(cohort, options=given), plan),
        progress,
        shown,
    )
    return CryStudyResult.of(replace(study, origin=_origin(units.table.source)))


def _origin(source: Source) -> Origin:
    return Origin("cry study", (str(source.fingerprint),))
