"""The analyses. Each takes a path, a DataFrame or a cohort, and each audits.

Those that take long call `progress` with a stage's name, the steps done and the steps in all.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.api._options import rerun_command, settings_files, takes_options
from asdscreen.api._reading import read_as, read_second_file, simulate_cohort
from asdscreen.api._results import (
    AuditResult,
    CompareResult,
    ExperimentResult,
    FactorResult,
    ItemResult,
    RankResult,
    ShortenResult,
    from_study,
)
from asdscreen.api._types import Data, File
from asdscreen.audit import find_overlap
from asdscreen.core import (
    Cohort,
    InputError,
    Origin,
    Progress,
    Source,
    Table,
    no_progress,
    parse_options,
)
from asdscreen.report import check_destination, part_names
from asdscreen.study import ANALYSES, Study, conduct, conduct_cry_study, tabulate
from asdscreen.tables import frame_fingerprint

if TYPE_CHECKING:
    from asdscreen.api._models import ScreeningModel
    from asdscreen.screening.decisions import Decisions
    from asdscreen.screening.models import FinalModel
    from asdscreen.screening.validation import Validation
    from asdscreen.study.cries import Cries


class _WholeStudy(AuditResult, RankResult, CompareResult):
    decisions: Decisions = from_study()
    final: FinalModel = from_study()

    @property
    def model(self) -> ScreeningModel:
        """The recommended model, or `save_model`, fitted on everyone."""
        from asdscreen.api._models import ScreeningModel

        if self.final.model is None:
            raise InputError(self.final.withheld, "save_model")
        return ScreeningModel(self.final.model, withheld=self.final.withheld)


class StudyResult(_WholeStudy, FactorResult, ItemResult):
    """A whole study. `validation` is the model's test on the `external` file.

    `items` is None where the file has none.
    """

    validation: Validation | None = from_study()


class CryStudyResult(_WholeStudy):
    """A whole study of cries, with SSI's rules and the audio settings in `cries`."""

    cries: Cries = from_study()

    @property
    def children(self) -> pd.DataFrame:
        """A row a child, with their identifier and SSI's result, if they have one."""
        return self.cries.children


@takes_options("audit")
def audit_cohort(data: Data, **options: Any) -> AuditResult:
    """Find what would make figures from these data misleading."""
    return AuditResult(_run("audit", data, options))


@takes_options("audit")
def audit_cohorts(several: Iterable[Data], **options: Any) -> list[AuditResult]:
    """Audit each cohort, and look for people who also occur in an earlier one."""
    studies = _run_on_each("audit", several, options)
    return [AuditResult(_with_overlaps(each, studies[:at])) for at, each in enumerate(studies)]


@takes_options("rank")
def rank_features(data: Data, **options: Any) -> RankResult:
    """Rank items and covariates by chi-squared, ANOVA F and correlation with the outcome."""
    return RankResult(_run("rank", data, options))


@takes_options("factors")
def analyse_factors(data: Data, **options: Any) -> FactorResult:
    """Find which items go together, by exploratory factor analysis."""
    return FactorResult(_run("factors", data, options))


@takes_options("items")
def analyse_items(data: Data, *, progress: Progress = no_progress, **options: Any) -> ItemResult:
    """Check the items: reliability, a graded-response model, and differences between groups.

    Of several sittings of one form, the first is analysed and the rest are its retests.
    """
    from asdscreen.screening.items import are_sittings

    try:
        return ItemResult(_run("items", data, options, progress))
    except InputError as error:
        if error.option != "items" or not are_sittings(error.choices):
            raise
        options["items"] = error.choices[0]
    return ItemResult(_run("items", data, options, progress))


@takes_options("compare")
def compare_models(
    data: Data, *, progress: Progress = no_progress, **options: Any
) -> CompareResult:
    """Compare the plain sum and classifiers on people whom they have not seen.

    `models` may hold scikit-learn classifiers too, or be a dict that names them.
    """
    return CompareResult(_run("compare", data, options, progress))


@takes_options("compare")
def compare_files(
    several: Iterable[Data], *, progress: Progress = no_progress, **options: Any
) -> ExperimentResult:
    """Compare models on each file against `baseline`, as WEKA's Experimenter does."""
    if isinstance(several, str | os.PathLike | pd.DataFrame) or not (files := list(several)):
        raise InputError("compare_files takes a list of files or DataFrames.")
    studies = _run_on_each("compare", files, options, progress)
    names = [study.cohort.source.name for study in studies]
    uses = Counter(names)
    results = {
        name if uses[name] == 1 else f"{name} ({position})": CompareResult(study)
        for position, (name, study) in enumerate(zip(names, studies, strict=True), start=1)
    }
    comparisons = {name: result.comparison for name, result in results.items()}
    return ExperimentResult(
        tabulate(comparisons, parse_options("compare", options)[1].baseline), results
    )


@takes_options("shorten")
def shorten_form(data: Data, *, progress: Progress = no_progress, **options: Any) -> ShortenResult:
    """Find the best form of each length, chosen inside the folds, and the early-stopping rule."""
    return ShortenResult(_run("shorten", data, options, progress))


@takes_options("study")
def run_study(data: Data, *, progress: Progress = no_progress, **options: Any) -> StudyResult:
    """Audit, describe, rank, factor and compare, and fit the recommended model on everyone."""
    return StudyResult(_run("study", data, options, progress))


@takes_options("demo")
def run_demo(*, progress: Progress = no_progress, **options: Any) -> StudyResult:
    """Run a study of the built-in simulated cohort."""
    return StudyResult(_run("demo", simulate_cohort(), options, progress))


@takes_options("cry study")
def run_cry_study(
    source: File, *, progress: Progress = no_progress, **options: Any
) -> CryStudyResult:
    """Audit, rank and compare from cries. Recordings with no cry are named in the log.

    `source` is a folder arranged as group/child/recording, a table that lists recordings, or a
    table of features from `extract_cry_features`.
    """
    from asdscreen.api._cry_features import cry_settings
    from asdscreen.study import cries

    def origin(read: Source) -> Origin:
        return Origin("cry study", (str(read.fingerprint),))

    reading, plan = parse_options("cry study", options)
    settings = cry_settings(reading)
    file = plan.spectrogram
    shown = cries.make_spectrogram(file, settings, reading) if file else None
    units = cries.read_units(
        source,
        reading,
        plan,
        settings,
        on_read=lambda read: check_destination(origin(read)),
        progress=progress,
    )
    reading = reading.split_at_commas(units.table)
    rerun = rerun_command("cry study", [units.table.source], reading, plan)
    study = conduct_cry_study(units, plan, rerun, progress, shown)
    files = settings_files(reading, plan)
    return CryStudyResult(replace(study, origin=origin(units.table.source), settings=files))


def _run(
    command: str, data: Data, options: Mapping[str, Any], progress: Progress = no_progress
) -> Study:
    return _run_on_each(command, [data], options, progress)[0]


def _run_on_each(
    command: str,
    several: Iterable[Data],
    options: Mapping[str, Any],
    progress: Progress = no_progress,
) -> list[Study]:
    """Read every file first, so that a fault in the last does not wait for the others' models."""
    reading, plan = parse_options(command, options)
    cohorts = [read_as(data, reading, ANALYSES[command].outcome) for data in several]
    second = None if plan.external is None else read_second_file(plan.external, cohorts[0].options)
    origins = [_origin(command, cohort, second) for cohort in cohorts]
    if len(cohorts) > 1:
        check_destination(Origin.together(origins), part_names(each.source for each in cohorts))
    elif cohorts:
        check_destination(origins[0])
    studies = []
    for cohort, origin in zip(cohorts, origins, strict=True):
        rerun = rerun_command(command, [cohort.source] * len(origin.inputs), cohort.options, plan)
        study = conduct(cohort, command, plan, rerun, progress, second)
        studies.append(replace(study, origin=origin, settings=settings_files(cohort.options, plan)))
    return studies


def _origin(command: str, cohort: Cohort, second: Table | None) -> Origin:
    data = cohort.source.fingerprint or frame_fingerprint(cohort.frame)
    extras = (str(second.source.fingerprint),) if second else ()
    return Origin(command, () if command == "demo" else (data,), extras)


def _with_overlaps(study: Study, earlier: Sequence[Study]) -> Study:
    overlaps = [find_overlap(other.cohort, study.cohort) for other in earlier]
    pairs = [each.pairs for each in overlaps if each.finding]
    return replace(
        study,
        audit=study.audit.adding(
            *(said for each in overlaps for said in (each.finding, each.unresolved))
        ),
        overlap=pd.concat(pairs, ignore_index=True) if pairs else None,
        origin=replace(study.origin, extras=tuple(other.origin.inputs[0] for other in earlier)),
    )
