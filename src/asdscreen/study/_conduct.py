"""Running the parts of a study in order.

Each step imports its own package, so that an audit need not load SciPy or scikit-learn.
"""

import platform
from collections.abc import Callable
from dataclasses import replace
from enum import Flag, auto
from importlib.metadata import version

from asdscreen.audit import flag_good_model, run_audit
from asdscreen.core import Cohort, InputError, Progress, no_progress
from asdscreen.study._description import describe
from asdscreen.study._experiment import check_baseline, tabulate
from asdscreen.study._final import fit_final, prepare_external, with_model_to_save, with_validation
from asdscreen.study._plan import Plan
from asdscreen.study._printed_tree import print_tree
from asdscreen.study._study import AUDIT, Run, Study

_LIBRARIES = ("asdscreen", "numpy", "scipy", "pandas", "scikit-learn", "numba")


class Part(Flag):
    """What to run after the audit, which always runs."""

    DESCRIPTION = auto()
    RANKING = auto()
    FACTORS = auto()
    COMPARISON = auto()
    DECISIONS = auto()
    MODEL = auto()
    SHORT_FORMS = auto()


_KINDS = {
    Part.DESCRIPTION: AUDIT,
    Part.RANKING: "Feature ranking",
    Part.FACTORS: "Factor analysis",
    Part.COMPARISON: "Model comparison",
    Part.SHORT_FORMS: "Short forms",
}


def conduct(
    cohort: Cohort, parts: Part, plan: Plan, command: str, progress: Progress = no_progress
) -> Study:
    if Part.DECISIONS in parts:
        plan.decision_plan(cohort)  # A bad option is refused before the long work.
    external = prepare_external(cohort, plan)
    seed = None if parts is Part.DESCRIPTION else plan.seed
    study = Study(_KINDS.get(parts, "Study"), run_audit(cohort), Run(command, seed, versions()))
    for part, step in _STEPS.items():
        if part in parts:
            study = step(study, plan, progress)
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
        plan.splitter(cohort),
        threshold=plan.flagging_probability(cohort),
        seed=plan.seed,
        n_jobs=plan.n_jobs,
        scheduler=plan.scheduler,
        progress=progress,
    )
    if plan.baseline or cohort.as_in_weka:
        study = replace(study, experiment=tabulate({cohort.source.name: comparison}, plan.baseline))
    return replace(
        study,
        audit=flag_good_model(study.audit, comparison),
        comparison=comparison,
        tree=print_tree(cohort, comparison, plan.seed),
        scorecard=print_scorecard(cohort, comparison, plan.seed),
    )


def _refuse_idle_options(study: Study, plan: Plan, prepared: set[str]) -> None:
    if prepared == {"none"} and {name.lower() for name in plan.prepare or ()} - prepared:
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
    asked = plan.decision_plan(study.cohort)
    decisions = decide(
        study.cohort, study.comparison, asked, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress
    )
    return replace(study, decisions=decisions)


def _shorten(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.short_forms import shorten

    if study.cohort.items and study.cohort.options.get("features") == "all":
        raise InputError("A short form holds items only, so leave out --features all.", "features")
    splitter = plan.splitter(study.cohort)
    found = shorten(study.cohort, splitter, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress)
    return replace(study, short_forms=found)


# The first two can still refuse an option or the cohort.
_STEPS: dict[Part, Callable[[Study, Plan, Progress], Study]] = {
    Part.FACTORS: _factor,
    Part.COMPARISON: _compare,
    Part.DECISIONS: _decide,
    Part.MODEL: fit_final,
    Part.DESCRIPTION: _describe,
    Part.RANKING: _rank,
    Part.SHORT_FORMS: _shorten,
}
