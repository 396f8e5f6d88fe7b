"""The stages of a study, and which of them each analysis runs.

Each stage imports its own package, so that an audit need not load SciPy or scikit-learn.
"""

from __future__ import annotations

import platform
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from asdscreen.audit import flag_good_model, run_audit
from asdscreen.cohorts import OutcomeNeed
from asdscreen.core import WEKA, Cohort, InputError, Plan, Progress, Table, no_progress
from asdscreen.study._description import describe
from asdscreen.study._experiment import check_baseline, tabulate
from asdscreen.study._final import fit_final, prepare_external, with_model_to_save, with_validation
from asdscreen.study._printed_tree import print_tree
from asdscreen.study._study import AUDIT, Run, Study

if TYPE_CHECKING:
    from asdscreen.evaluation import Splitter
    from asdscreen.screening.decisions import DecisionPlan

_LIBRARIES = ("asdscreen", "numpy", "scipy", "pandas", "scikit-learn", "numba")

Stage = Callable[[Study, Plan, Progress], Study]
"""Gives the study with one more part."""


@dataclass(frozen=True)
class Analysis:
    """What a command runs after the audit, which always runs. `title` heads its report."""

    title: str
    stages: tuple[Stage, ...]
    outcome: OutcomeNeed = OutcomeNeed.NEEDED


def conduct(
    cohort: Cohort,
    command: str,
    plan: Plan,
    rerun: str,
    progress: Progress = no_progress,
    second_file: Table | None = None,
) -> Study:
    """Run a command's analysis. `rerun` is how to run it again."""
    analysis = ANALYSES[command]
    if _decide in analysis.stages:
        _decision_plan(cohort, plan)  # A bad option is refused before the long work.
    external = prepare_external(cohort, plan, second_file)
    seed = None if analysis.title == AUDIT else plan.seed
    study = Study(analysis.title, run_audit(cohort), Run(rerun, seed, versions()))
    for stage in analysis.stages:
        study = stage(study, plan, progress)
    return with_validation(study, external, plan.seed) if external else study


def versions() -> dict[str, str]:
    """Give the releases on which figures depend."""
    return {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}


def _describe(study: Study, _plan: Plan, _progress: Progress) -> Study:
    return replace(study, description=describe(study.cohort))


def _rank(study: Study, plan: Plan, _progress: Progress) -> Study:
    from asdscreen.features import rank

    return replace(study, ranking=rank(study.cohort, seed=plan.seed))


def _factor(study: Study, plan: Plan, _progress: Progress) -> Study:
    from asdscreen.features import FactorOptions, analyse_structure

    names = ("correlation", "method", "rotation")
    given = {name: getattr(plan, name) for name in names if getattr(plan, name) is not None}
    options = FactorOptions(plan.factors, **given)
    return replace(study, factors=analyse_structure(study.cohort, options, plan.seed))


def _compare(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.evaluation import compare
    from asdscreen.learners import choose_learners, default_preparations, with_preparations
    from asdscreen.study._scorecard import print_scorecard

    cohort = study.cohort
    prepare = plan.prepare or (default_preparations(cohort) if study.factors else ())
    learners = with_preparations(
        choose_learners(cohort, plan.models), cohort, prepare, plan.factors
    )
    learners = with_model_to_save(learners, cohort, plan)
    if plan.keep_estimators:
        learners = tuple(replace(learner, keeps_fits=True) for learner in learners)
    _refuse_idle_options(study, plan, {learner.preparation.id for learner in learners})
    check_baseline(learners, plan.baseline, cohort.source.name)
    comparison = compare(
        cohort,
        learners,
        _splitter(cohort, plan),
        threshold=_flagging_probability(cohort, plan),
        seed=plan.seed,
        n_jobs=plan.n_jobs,
        scheduler=plan.scheduler,
        progress=progress,
    )
    if plan.baseline or comparison.splitter.reports_as_weka:
        study = replace(study, experiment=tabulate({cohort.source.name: comparison}, plan.baseline))
    return replace(
        study,
        audit=flag_good_model(study.audit, comparison),
        comparison=comparison,
        tree=print_tree(cohort, comparison, plan.seed),
        scorecard=print_scorecard(cohort, comparison, plan.seed),
    )


def _refuse_idle_options(study: Study, plan: Plan, prepared: set[str]) -> None:
    if prepared == {"none"} and {name.lower() for name in plan.prepare} - prepared:
        raise InputError(
            "--prepare would change nothing, as none of these models takes prepared features. Add "
            "a classifier such as lr to --models, or leave it out.",
            "models",
        )
    if plan.factors is not None and not study.factors and "factors" not in prepared:
        raise InputError(
            "--factors would change nothing, as no model here takes factors. Add --prepare "
            "factors, or leave it out.",
            "prepare",
        )


def _decide(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.decisions import decide

    assert study.comparison
    asked = _decision_plan(study.cohort, plan)
    decisions = decide(
        study.cohort, study.comparison, asked, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress
    )
    return replace(study, decisions=decisions)


def _shorten(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.short_forms import shorten

    if study.cohort.items and study.cohort.options.features == "all":
        raise InputError("A short form holds items only, so leave out --features all.", "features")
    splitter = _splitter(study.cohort, plan)
    found = shorten(study.cohort, splitter, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress)
    return replace(study, short_forms=found)


def _splitter(cohort: Cohort, plan: Plan) -> Splitter:
    from asdscreen.evaluation import CrossValidation, GivenSplit, HoldOut, OwnSplitter, WekaFolds

    n_folds = CrossValidation.n_folds if plan.folds is None else plan.folds
    if cohort.convention == WEKA:
        if plan.holdout is not None or plan.cv is not None:
            name, spelt = ("holdout", "--holdout") if plan.cv is None else ("cv", "cv")
            raise InputError(f"--weka draws folds, so it cannot go with {spelt}.", name)
        return WekaFolds(n_folds, WekaFolds.n_repeats if plan.repeats is None else plan.repeats)
    if plan.cv is not None:
        return OwnSplitter(plan.cv)
    if plan.holdout is not None:
        return HoldOut(plan.holdout)
    given = [column.name for column in cohort.columns if column.meaning == "split"]
    if given and (plan.folds, plan.repeats) == (None, None):
        return GivenSplit(given[0])
    if plan.repeats is None:
        return CrossValidation.for_people(cohort.n_people, n_folds)
    return CrossValidation(n_folds, plan.repeats)


def _flagging_probability(cohort: Cohort, plan: Plan) -> float | None:
    """Give the probability above which fitted models flag, or None for Youden's index."""
    if plan.threshold is None:
        return cohort.convention.threshold
    given = str(plan.threshold).strip()
    if given.lower() == "youden":
        return None
    with suppress(ValueError):
        if 0 < float(given) < 1:
            return float(given)
    raise InputError(
        f"--threshold is youden or a probability such as 0.5, not '{given}'.", "threshold"
    )


def _decision_plan(cohort: Cohort, plan: Plan) -> DecisionPlan:
    from asdscreen.screening.decisions import DecisionPlan

    return DecisionPlan.of(
        cohort,
        prevalence=plan.prevalence,
        target_sensitivity=plan.target_sensitivity,
        target_specificity=plan.target_specificity,
        subgroup=plan.subgroup,
    )


# Stages that can still refuse an option or the cohort come first.
_WHOLE_STUDY = Analysis("Study", (_factor, _compare, _decide, fit_final, _describe, _rank))
ANALYSES = {
    "audit": Analysis(AUDIT, (_describe,), OutcomeNeed.EXPECTED),
    "rank": Analysis("Feature ranking", (_rank,)),
    "factors": Analysis("Factor analysis", (_factor,), OutcomeNeed.OPTIONAL),
    "compare": Analysis("Model comparison", (_compare,)),
    "shorten": Analysis("Short forms", (_shorten,)),
    "study": _WHOLE_STUDY,
    "demo": _WHOLE_STUDY,
    "cry study": Analysis("Cry study", (_compare, _decide, fit_final, _rank)),
}
