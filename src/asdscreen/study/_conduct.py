"""Running the parts of a study in order."""

from __future__ import annotations

import platform
from dataclasses import dataclass
from enum import Flag, auto
from importlib.metadata import version
from typing import TYPE_CHECKING

from asdscreen.audit import run_audit
from asdscreen.core import Cohort, InputError, Progress, no_progress
from asdscreen.study._description import describe
from asdscreen.study._study import AUDIT, Run, Study

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Splitter
    from asdscreen.features import Ranking
    from asdscreen.learners import Models

_LIBRARIES = ("asdscreen", "numpy", "scipy", "pandas", "scikit-learn", "numba")
_LARGEST_SEED = 2**32 - 1


class Part(Flag):
    """What to run after the audit, which always runs."""

    DESCRIPTION = auto()
    RANKING = auto()
    COMPARISON = auto()


_KINDS = {
    Part.DESCRIPTION: AUDIT,
    Part.RANKING: "Feature ranking",
    Part.COMPARISON: "Model comparison",
}


@dataclass(frozen=True)
class Plan:
    """How to analyse a cohort. None stands for the default."""

    models: Models | None = None
    prepare: tuple[str, ...] | None = None
    factors: int | None = None
    folds: int | None = None
    repeats: int | None = None
    holdout: float | None = None
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.holdout is not None and (self.folds, self.repeats) != (None, None):
            raise InputError(
                "--holdout makes one split, so it cannot go with --folds or --repeats.", "holdout"
            )
        if not 0 <= self.seed <= _LARGEST_SEED:
            raise InputError(f"--seed must be from 0 to {_LARGEST_SEED}, not {self.seed}.", "seed")
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"--jobs must be 1 or more, or -1 for all, not {self.jobs}.", "jobs")


def conduct(
    cohort: Cohort, parts: Part, plan: Plan, command: str, progress: Progress = no_progress
) -> Study:
    # The comparison is first, since it alone can still refuse the cohort.
    comparison = _compare(cohort, plan, progress) if Part.COMPARISON in parts else None
    versions = {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}
    is_random = bool(parts & (Part.RANKING | Part.COMPARISON))
    return Study(
        kind=_KINDS.get(parts, "Study"),
        audit=run_audit(cohort),
        run=Run(command, plan.seed if is_random else None, versions),
        description=describe(cohort) if Part.DESCRIPTION in parts else None,
        ranking=_rank(cohort, plan) if Part.RANKING in parts else None,
        comparison=comparison,
    )


# These import their packages themselves, so that an audit need not load SciPy or scikit-learn.


def _rank(cohort: Cohort, plan: Plan) -> Ranking:
    from asdscreen.features import rank

    return rank(cohort, seed=plan.seed)


def _compare(cohort: Cohort, plan: Plan, progress: Progress) -> Comparison:
    from asdscreen.evaluation import compare
    from asdscreen.learners import choose_learners, with_preparations

    return compare(
        cohort,
        with_preparations(
            choose_learners(cohort, plan.models), cohort, plan.prepare or (), plan.factors
        ),
        _splitter(cohort, plan),
        seed=plan.seed,
        n_jobs=None if plan.jobs == -1 else plan.jobs,
        scheduler=plan.scheduler,
        progress=progress,
    )


def _splitter(cohort: Cohort, plan: Plan) -> Splitter:
    from asdscreen.evaluation import CrossValidation, HoldOut

    if plan.holdout is not None:
        return HoldOut(plan.holdout)
    n_folds = CrossValidation.n_folds if plan.folds is None else plan.folds
    if plan.repeats is None:
        return CrossValidation.for_people(cohort.n_people, n_folds)
    return CrossValidation(n_folds, plan.repeats)
