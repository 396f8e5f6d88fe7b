"""The analyses. Each takes a path, a DataFrame or a cohort, and each audits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from asdscreen.api._options import (
    Comparing,
    Factoring,
    Splitting,
    Studying,
    take_plan,
)
from asdscreen.api._reading import (
    Data,
    Reading,
    read_as,
    read_second_file,
    refuse_unknown,
    simulate_cohort,
)
from asdscreen.api._rerun import rerun_command
from asdscreen.api._results import (
    AuditResult,
    CompareResult,
    FactorResult,
    RankResult,
    ShortenResult,
    StudyResult,
)
from asdscreen.audit import find_overlap
from asdscreen.cohorts import OutcomeNeed
from asdscreen.core import Cohort, Origin, Progress, no_progress
from asdscreen.report import check_destination, part_names
from asdscreen.study import Part, Plan, Study, conduct
from asdscreen.tables import frame_fingerprint

_WHOLE_STUDY = ~Part.SHORT_FORMS
# Each command's parts, and the options that it takes.
_COMMANDS = {
    "audit": (Part.DESCRIPTION, Reading),
    "rank": (Part.RANKING, Splitting),
    "factors": (Part.FACTORS, Factoring),
    "compare": (Part.COMPARISON, Comparing),
    "shorten": (Part.SHORT_FORMS, Splitting),
    "study": (_WHOLE_STUDY, Studying),
    "demo": (_WHOLE_STUDY, Studying),
}
_OUTCOME_NEEDS = {"audit": OutcomeNeed.EXPECTED, "factors": OutcomeNeed.OPTIONAL}


def audit_cohort(data: Data, **reading: Unpack[Reading]) -> AuditResult:
    """Find what would make figures from these data misleading."""
    return AuditResult.of(_run("audit", data, reading))


def audit_cohorts(several: Iterable[Data], **reading: Unpack[Reading]) -> list[AuditResult]:
    """Audit each cohort, and look for people who also occur in an earlier one."""
    results = [AuditResult.of(study) for study in run_on_each("audit", several, reading)]
    return [_with_overlaps(result, results[:position]) for position, result in enumerate(results)]


def rank_features(data: Data, *, seed: int = 0, **reading: Unpack[Reading]) -> RankResult:
    """Rank items and covariates by chi-squared, ANOVA F and correlation with the outcome."""
    return RankResult.of(_run("rank", data, {**reading, "seed": seed}))


def analyse_factors(data: Data, **options: Unpack[Factoring]) -> FactorResult:
    """Find which items go together, by exploratory factor analysis.

    Parameters
    ----------
    factors
        The number of factors. Parallel analysis picks it unless given.
    correlation
        "pearson", "tetrachoric" or "polychoric". Unless given, it suits each pair of columns.
    method
        "minres" (the default) or "ml".
    rotation
        "varimax" (the default), "oblimin", "promax" or "none".
    seed
        For parallel analysis.
    """
    return FactorResult.of(_run("factors", data, options))


def compare_models(
    data: Data,
    *,
    weka: bool = False,
    progress: Progress = no_progress,
    **options: Unpack[Comparing],
) -> CompareResult:
    """Compare the plain sum and classifiers on people whom they have not seen.

    Parameters
    ----------
    models
        Learner ids and scikit-learn classifiers, or a dict that names the classifiers.
    prepare
        Preparations to compare with the plain features, such as "factors,top-5".
    factors
        The number of factors. Parallel analysis picks it unless given.
    threshold
        Where a fitted model flags: "youden" (the default), or above a probability such as 0.5.
    keep_estimators
        Keep every fold's fitted estimator, for the result's `estimators`.
    weka
        Use WEKA's reading of the file, its folds and its learners, with seed 1 unless given.
    baseline
        A model to mark the others better or worse than.
    folds, repeats
        Of stratified cross-validation: 10 and 10 unless given, with fewer repeats for many people.
    holdout
        Test once on this share of people instead.
    seed
        The same seed gives the same figures, whatever `jobs` is.
    jobs
        The number of threads: one a core unless given.
    scheduler
        The address of a trusted Dask scheduler to run the folds on.
    progress
        Called with a stage's name, the steps done and the steps in all.
    """
    return CompareResult.of(_run("compare", data, options, progress, weka=weka))


def run_study(
    data: Data, *, progress: Progress = no_progress, **options: Unpack[Studying]
) -> StudyResult:
    """Audit, describe, rank, factor and compare, with the options of those functions.

    The result's `model` is the recommended one, or `save_model`, fitted on everyone. `external` is
    a file or DataFrame of other people to test it on.
    """
    return StudyResult.of(_run("study", data, options, progress))


def shorten_form(
    data: Data, *, progress: Progress = no_progress, **options: Unpack[Splitting]
) -> ShortenResult:
    """Find the best form of each length, chosen inside the folds, and the early-stopping rule."""
    return ShortenResult.of(_run("shorten", data, options, progress))


def run_demo(*, progress: Progress = no_progress, **options: Unpack[Studying]) -> StudyResult:
    """Run a study of the built-in simulated cohort."""
    return StudyResult.of(_run("demo", simulate_cohort(), options, progress))


def _with_overlaps(result: AuditResult, earlier: Sequence[AuditResult]) -> AuditResult:
    overlaps = [find_overlap(other.cohort, result.cohort) for other in earlier]
    pairs = [each.pairs for each in overlaps if each.finding]
    return replace(
        result,
        audit=result.audit.adding(
            *(said for each in overlaps for said in (each.finding, each.unresolved))
        ),
        overlap=pd.concat(pairs, ignore_index=True) if pairs else None,
        origin=replace(result.origin, extras=tuple(other.origin.inputs[0] for other in earlier)),
    )


def run_on_each(
    command: str,
    several: Iterable[Data],
    options: Mapping[str, Any],
    progress: Progress = no_progress,
    *,
    weka: bool = False,
) -> list[Study]:
    """Read every file first, so that a fault in the last does not wait for the others' models."""
    parts, known = _COMMANDS[command]
    refuse_unknown(options, known.__annotations__)
    read = [_read_and_plan(command, data, options, weka) for data in several]
    origins = [_origin(command, cohort, plan) for cohort, plan, _ in read]
    if len(read) > 1:
        check_destination(Origin.together(origins), part_names(each.source for each, *_ in read))
    elif read:
        check_destination(origins[0])
    return [
        replace(conduct(cohort, parts, plan, rerun, progress), origin=origin)
        for (cohort, plan, rerun), origin in zip(read, origins, strict=True)
    ]


def _read_and_plan(
    command: str, data: Data, options: Mapping[str, Any], weka: bool
) -> tuple[Cohort, Plan, str]:
    plan, reading = take_plan(options)
    if weka and options.get("seed") is None:
        plan = replace(plan, seed=1)
    cohort = read_as(data, reading, _OUTCOME_NEEDS.get(command, OutcomeNeed.NEEDED), weka=weka)
    if options.get("external") is not None:
        plan = replace(plan, external=read_second_file(options["external"], cohort))
    rerun = rerun_command(command, None if command == "demo" else cohort, plan)
    return cohort, plan, rerun


def _origin(command: str, cohort: Cohort, plan: Plan) -> Origin:
    data = cohort.source.fingerprint or frame_fingerprint(cohort.frame)
    external = (str(plan.external.source.fingerprint),) if plan.external else ()
    return Origin(command, () if command == "demo" else (data,), external)


def _run(
    command: str,
    data: Data,
    options: Mapping[str, Any],
    progress: Progress = no_progress,
    *,
    weka: bool = False,
) -> Study:
    return run_on_each(command, [data], options, progress, weka=weka)[0]
