"""Learning a decision rule from training people alone."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from asdscreen.core import Bools, Cohort, Floats, Ints
from asdscreen.learners import Learner
from asdscreen.screening.decisions._rule import NO_TARGETS, DecisionRule, Targets
from asdscreen.screening.decisions._scores import held_out_scores
from asdscreen.stats import platt_scaling, roc_curve

# 0.9 of 30 people is 27, whatever floating point says.
_ROUNDING = 1e-12


def fit_rule(
    cohort: Cohort,
    learner: Learner,
    people: Ints | None = None,
    *,
    targets: Targets = NO_TARGETS,
    seed: int = 0,
    n_jobs: int | None = None,
) -> DecisionRule:
    """Learn the rule for a learner that is trained on `people`, or on everyone.

    Raises
    ------
    InputError
        When the rule needs inner folds, and the learner cannot be fitted on them.
    """
    people = np.arange(cohort.n_people) if people is None else people
    [rule] = fit_rules(cohort, learner, [people], targets, seed, n_jobs)
    return rule


def fit_rules(
    cohort: Cohort,
    learner: Learner,
    samples: Sequence[Ints],
    targets: Targets,
    seed: int,
    n_jobs: int | None,
) -> Iterator[DecisionRule]:
    if not needs_fitting(learner, targets):
        return repeat(DecisionRule(), len(samples))
    return (
        DecisionRule(
            None if learner.gives_probability else platt_scaling(score, is_case),
            choose_thresholds(score, is_case, targets) if targets else None,
        )
        for score, is_case in held_out_scores(cohort, learner, samples, seed, n_jobs)
    )


def needs_fitting(learner: Learner, targets: Targets) -> bool:
    return bool(targets) or not learner.gives_probability


def choose_thresholds(score: Floats, is_case: Bools, targets: Targets) -> tuple[float, float]:
    """Give the highest threshold that meets the sensitivity and the lowest for the specificity."""
    curve = roc_curve(score, is_case)
    values = curve.thresholds[1:]
    # Halfway between scores, so that one unseen in training goes to the nearer side.
    halfway = np.maximum((values[:-1] + values[1:]) / 2, np.nextafter(values[1:], np.inf))
    cuts = np.r_[np.inf, halfway, -np.inf]
    chosen = []
    if targets.sensitivity is not None:
        chosen.append(float(cuts[curve.sensitivity >= targets.sensitivity - _ROUNDING][0]))
    if targets.specificity is not None:
        specificity = 1 - curve.false_positive_rate
        chosen.append(float(cuts[specificity >= targets.specificity - _ROUNDING][-1]))
    lower, upper = chosen[0], chosen[-1]
    if lower <= upper:
        return lower, upper
    # They cross, so every threshold between them meets both targets and no band is needed.
    between = cuts[(upper <= cuts) & (cuts <= lower)]
    middle = float(between[len(between) // 2])
    return middle, middle
