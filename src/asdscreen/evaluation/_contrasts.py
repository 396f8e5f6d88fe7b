"""Paired tests between models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from asdscreen import stats
from asdscreen.evaluation._predictions import Predictions
from asdscreen.learners import Learner

Metric = Literal["auc", "accuracy"]
METRICS: tuple[Metric, ...] = ("auc", "accuracy")


@dataclass(frozen=True)
class Contrast:
    """A model's figure minus a baseline's. `p_adjusted` is by Holm, within the family tested."""

    learner: Learner
    baseline: Learner
    metric: Metric
    test: str
    difference: stats.Difference
    p_adjusted: float

    @property
    def verdict(self) -> Literal["better", "worse", "no clear difference"]:
        if not self.p_adjusted <= stats.ALPHA:
            return "no clear difference"
        return "better" if self.difference.value > 0 else "worse"


def contrast_family(
    pairs: Sequence[tuple[Predictions, Predictions]], metric: Metric
) -> list[Contrast]:
    """Test each model against its baseline, as one family."""
    tests = [_paired_test(model, baseline, metric) for model, baseline in pairs]
    adjusted = stats.holm(np.array([difference.p for _, difference in tests]))
    return [
        Contrast(model.learner, baseline.learner, metric, name, _possible(difference), float(p))
        for (model, baseline), (name, difference), p in zip(pairs, tests, adjusted, strict=True)
    ]


def _possible(difference: stats.Difference) -> stats.Difference:
    """Cut an interval to what two fractions can differ by, which that of few folds may exceed."""
    return replace(difference, low=max(difference.low, -1.0), high=min(difference.high, 1.0))


def _paired_test(
    model: Predictions, baseline: Predictions, metric: Metric
) -> tuple[str, stats.Difference]:
    trials = model.trials
    if trials.is_hold_out:
        group = trials.people.group[trials.person]
        if metric == "auc":
            difference = stats.delong_test(model.placed, baseline.placed, trials.is_case, group)
            return "DeLong's test", difference
        return "McNemar's exact test", stats.mcnemar_test(model.right, baseline.right, group)
    if metric == "auc":
        gaps = model.fold_auc - baseline.fold_auc
    else:
        gaps = model.fold_accuracy - baseline.fold_accuracy
    difference = stats.corrected_t_test(gaps[~np.isnan(gaps)], trials.test_to_train)
    return "corrected resampled t-test", difference
