"""How the user wants a cohort analysed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from asdscreen.core import Cohort, InputError, Table

if TYPE_CHECKING:
    from asdscreen.evaluation import Splitter
    from asdscreen.learners import Models
    from asdscreen.screening.decisions import DecisionPlan

_LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Plan:
    """How to analyse a cohort. None stands for the default."""

    models: Models | None = None
    prepare: tuple[str, ...] | None = None
    factors: int | None = None
    correlation: str | None = None
    method: str | None = None
    rotation: str | None = None
    prevalence: float | str | None = None
    target_sensitivity: float | str | None = None
    target_specificity: float | str | None = None
    subgroup: tuple[str, ...] | None = None
    threshold: float | str | None = None
    keep_estimators: bool = False
    baseline: str | None = None
    save_model: str | None = None
    external: Table | None = None
    external_outcome: str | None = None
    external_positive: tuple[str, ...] | None = None
    external_coding: str | None = None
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

    @property
    def n_jobs(self) -> int | None:
        return None if self.jobs == -1 else self.jobs

    def flagging_probability(self, cohort: Cohort) -> float | None:
        """Give the probability above which fitted models flag, or None for Youden's index."""
        from asdscreen.evaluation import OWN_BOUNDARY

        if self.threshold is None:
            return OWN_BOUNDARY if cohort.as_in_weka else None
        given = str(self.threshold).strip()
        if given.lower() == "youden":
            return None
        with suppress(ValueError):
            if 0 < float(given) < 1:
                return float(given)
        raise InputError(
            f"--threshold is youden or a probability such as 0.5, not '{given}'.", "threshold"
        )

    def splitter(self, cohort: Cohort) -> Splitter:
        from asdscreen.evaluation import CrossValidation, GivenSplit, HoldOut, WekaFolds

        if cohort.as_in_weka:
            if self.holdout is not None:
                raise InputError("--weka draws folds, so it cannot go with --holdout.", "holdout")
            return WekaFolds(
                WekaFolds.n_folds if self.folds is None else self.folds,
                WekaFolds.n_repeats if self.repeats is None else self.repeats,
            )
        if self.holdout is not None:
            return HoldOut(self.holdout)
        given = [column.name for column in cohort.columns if column.meaning == "split"]
        if given and (self.folds, self.repeats) == (None, None):
            return GivenSplit(given[0])
        n_folds = CrossValidation.n_folds if self.folds is None else self.folds
        if self.repeats is None:
            return CrossValidation.for_people(cohort.n_people, n_folds)
        return CrossValidation(n_folds, self.repeats)

    def decision_plan(self, cohort: Cohort) -> DecisionPlan:
        from asdscreen.screening.decisions import DecisionPlan

        return DecisionPlan.of(
            cohort,
            prevalence=self.prevalence,
            target_sensitivity=self.target_sensitivity,
            target_specificity=self.target_specificity,
            subgroup=self.subgroup,
        )
