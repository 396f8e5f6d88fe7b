"""The analyses. Each takes a path, a DataFrame or a cohort, and each audits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from asdscreen.api._options import (
    Comparing,
    Factoring,
    Splitting,
    Studying,
    refuse_unknown,
    take_plan,
)
from asdscreen.api._reading import Data, Reading, read_as, simulate_cohort
from asdscreen.api._rerun import rerun_command
from asdscreen.api._results import (
    AuditResult,
    CompareResult,
    FactorResult,
    RankResult,
    ShortenResult,
    StudyResult,
)
from asdscreen.audit import Audit, Severity, find_overlap
from asdscreen.core import Progress, no_progress
from asdscreen.study import Part, Study, conduct

_PARTS = {
    "audit": Part.DESCRIPTION,
    "rank": Part.RANKING,
    "factors": Part.FACTORS,
    "compare": Part.COMPARISON,
    "shorten": Part.SHORT_FORMS,
    "study": Part.DESCRIPTION
    | Part.RANKING
    | Part.FACTORS
    | Part.COMPARISON
    | Part.DECISIONS
    | Part.MODEL,
}
_OPTIONS = {
    "audit": Reading,
    "rank": Splitting,
    "shorten": Splitting,
    "factors": Factoring,
    "compare": Comparing,
    "study": Studying,
}


def audit_cohort(data: Data, **reading: Unpack[Reading]) -> AuditResult:
    """Find what would make figures from these data misleading."""
    return AuditResult.of(_run("audit", data, reading))


def audit_cohorts(several: Iterable[Data], **reading: Unpack[Reading]) -> list[AuditResult]:
    """Audit each cohort, and look for people who also occur in an earlier one."""
    results = [audit_cohort(data, **reading) for data in several]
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
    result = run_study(simulate_cohort(), progress=progress, **options)
    plan, _ = take_plan(options)
    return replace(result, run=replace(result.run, command=rerun_command("demo", None, plan)))


def _with_overlaps(result: AuditResult, earlier: Iterable[AuditResult]) -> AuditResult:
    overlaps = (find_overlap(other.cohort, result.cohort).finding for other in earlier)
    findings = (*result.findings, *filter(None, overlaps))
    by_severity = sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
    return replace(result, audit=Audit(result.cohort, tuple(by_severity)))


def _run(
    command: str,
    data: Data,
    options: Mapping[str, Any],
    progress: Progress = no_progress,
    *,
    weka: bool = False,
) -> Study:
    refuse_unknown(options, _OPTIONS[command].__annotations__)
    plan, reading = take_plan(options)
    if weka and options.get("seed") is None:
        plan = replace(plan, seed=1)
    cohort = read_as(data, reading, weka=weka)
    return conduct(cohort, _PARTS[command], plan, rerun_command(command, cohort, plan), progress)
