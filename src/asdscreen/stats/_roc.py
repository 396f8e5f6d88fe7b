"""ROC curves, Youden's threshold, AUC and DeLong's variance, all from scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints, Sampling
from asdscreen.stats._intervals import Difference, Estimate, Z, normal_test

# With fewer in a class, DeLong's 95% interval has a coverage as low as 80%.
_FEWEST_FOR_DELONG = 30
_NEARLY_ZERO = 1e-12
_WEIGHTLESS = 1e-7
_MOST_POINTS = 400
_FEWEST_TO_HASH = 20_000
"""So many people's scores mostly repeat, and hashing then beats sorting them all."""


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The rates of flagging at each threshold or more, from the highest threshold down."""

    thresholds: Floats
    sensitivity: Floats
    false_positive_rate: Floats

    def thinned(self) -> Floats:
        """Give rows of false positive rate and sensitivity: all of them, or enough to draw."""
        points = np.column_stack([self.false_positive_rate, self.sensitivity])
        if len(points) <= _MOST_POINTS:
            return points
        # Both ends of each short stretch stay, so that a jump starts and ends where it should.
        is_new = np.diff(np.floor(points.sum(axis=1) * _MOST_POINTS / 4)) > 0
        return points[np.r_[True, is_new] | np.r_[is_new, True]]


def _levels(values: Any) -> tuple[Floats, Ints]:
    """Give the distinct values in order, and which each is."""
    if len(values) < _FEWEST_TO_HASH:
        distinct, level = np.unique(values, return_inverse=True)
    else:
        level, distinct = pd.factorize(values, sort=True, use_na_sentinel=False)
    return distinct, level


def roc_curve(score: Floats, is_case: Bools, weight: Floats | None = None) -> RocCurve:
    values, level = _levels(score)
    cases, others = (
        np.r_[0, np.bincount(level, side if weight is None else side * weight)[::-1].cumsum()]
        for side in (is_case, ~is_case)
    )
    return RocCurve(np.r_[np.inf, values[::-1]], cases / cases[-1], others / others[-1])


class ScoreCounts:
    """Counts of others and cases at each distinct score, from which a fold is cheaply left out."""

    def __init__(self, score: Floats, is_case: Bools, weight: Floats | None = None) -> None:
        self._values, level = _levels(score)
        self._cell = level + len(self._values) * is_case
        self._weight = weight
        self._counts = self._count(slice(None))

    def youden_threshold(self, without: slice = slice(0), *, in_points: bool = False) -> float:
        """Give the threshold that maximises Youden's (1950) index; of ties, the more sensitive.

        It lies halfway to the next score down, so that unseen scores go to the nearer side. With
        `in_points`, whole scores get a whole threshold.
        """
        counts = self._counts - self._count(without)
        held = np.flatnonzero(counts[0] + counts[1] > _WEIGHTLESS)
        values, (others, cases) = self._values[held], counts[:, held]
        # In integers, unless there are weights, so that ties are exact.
        loss = cases * others.sum() - others * cases.sum()
        best = int((loss.cumsum() - loss).argmin())
        threshold = values[max(best - 1, 0) : best + 1].mean()
        if in_points and not (values % 1).any():
            return float(np.ceil(threshold))
        # No number lies between two neighbouring floats.
        return float(threshold if threshold > values[best - 1] else values[best])

    def rates(self, thresholds: Floats) -> Floats:
        """Give the sensitivity and the specificity at each threshold or more, as two columns."""
        below = np.pad(self._counts.cumsum(axis=1), ((0, 0), (1, 0)))
        others, cases = below[:, np.searchsorted(self._values, thresholds)] / below[:, -1:]
        return np.column_stack([1 - cases, others])

    def _count(self, rows: slice) -> Any:
        weight = None if self._weight is None else self._weight[rows]
        return np.bincount(self._cell[rows], weight, 2 * len(self._values)).reshape(2, -1)


def placements(
    score: Floats, is_case: Bools, fold: Ints | None = None, weight: Floats | None = None
) -> Floats:
    """Give placement values: each person's share of concordant pairs within their fold.

    Ties count half. The mean over either class of a fold is that fold's AUC (DeLong, DeLong and
    Clarke-Pearson 1988). A fold with one class gives NaN.
    """
    fold = np.zeros(len(score), dtype=np.int64) if fold is None else fold
    values, level = _levels(score)
    _, tie = _levels(fold * len(values) + level)

    def share_below(side: Bools) -> Floats:
        amount = side if weight is None else side * weight
        tied = np.bincount(tie, weights=amount)
        in_fold = np.bincount(fold, weights=amount)
        below = (tied.cumsum() - tied / 2)[tie] - (in_fold.cumsum() - in_fold)[fold]
        return below / np.where(in_fold > 0, in_fold, np.nan)[fold]

    return np.where(is_case, share_below(~is_case), 1 - share_below(is_case))


def counts_by_outcome(level: Ints, is_case: Bools, n_levels: int = 0) -> Ints:
    """Give a row for each level, with its number of others and of cases."""
    n_levels = max(n_levels, level.max(initial=0) + 1)
    return np.bincount(2 * level + is_case, minlength=2 * n_levels).reshape(-1, 2)


def pair_weights(is_case: Bools, fold: Ints, weight: Floats) -> Floats:
    """Weigh each person by the pairs that they are in, so that folds count by their pairs."""
    in_fold = np.bincount(2 * fold + is_case, weight, 2 * fold.max() + 2)
    return weight * in_fold[2 * fold + ~is_case]


def delong_interval(placed: Floats, is_case: Bools, sampling: Sampling) -> Estimate:
    """Give the AUC of one test set with DeLong's interval, from its `placements`."""
    auc = sampling[is_case].mean(placed[is_case])
    margin = Z * delong_error(placed, is_case, sampling)
    return Estimate(auc, max(auc - margin, 0.0), min(auc + margin, 1.0))


def delong_test(first: Floats, second: Floats, is_case: Bools, sampling: Sampling) -> Difference:
    """Compare the AUCs of two scores on the same people, from their `placements`."""
    gap = first - second
    return normal_test(sampling[is_case].mean(gap[is_case]), delong_error(gap, is_case, sampling))


def delong_error(placed: Floats, is_case: Bools, sampling: Sampling) -> float:
    return float(np.linalg.norm(influence(placed, is_case, sampling)))


def influence(
    placed: Floats, is_case: Bools, sampling: Sampling, level: Ints | None = None
) -> Floats:
    """Give what each cluster adds to an AUC's error. The squares add up to DeLong's variance.

    A cluster's people are not independent, so their deviations are summed (Obuchowski 1997). With
    `level`, the placements are within levels, which count by their pairs and are taken as fixed.
    """
    cluster, weight = sampling.cluster, sampling.weights
    if level is not None:
        weight = pair_weights(is_case, level, weight)
    cell = is_case + (0 if level is None else 2 * level)
    totals, n_people = np.bincount(cell, weight, 2), np.bincount(cell, minlength=2)
    placed = np.where(weight > 0, placed, 0)
    means = np.bincount(cell, weight * placed, 2) / np.where(totals > 0, totals, 1)
    if level is None:
        n_people = np.array(
            [np.count_nonzero(np.bincount(cluster[s])) for s in (~is_case, is_case)]
        )
    unbiased = np.sqrt(n_people / np.maximum(n_people - 1, 1))
    shares = weight / np.bincount(is_case, weight)[is_case.astype(int)]
    return np.bincount(cluster, shares * (placed - means[cell]) * unbiased[cell]).astype(float)


@dataclass(frozen=True, eq=False)
class Area:
    """The AUC of a fixed score, with DeLong's interval widened where that would be too narrow."""

    estimate: Estimate
    influence: Floats
    sizes: tuple[float, float]

    @classmethod
    def of(
        cls, score: Floats, is_case: Bools, sampling: Sampling, repeat: Ints | None = None
    ) -> Self:
        """With `repeat`, people are compared only within each."""
        placed = placements(score, is_case, repeat, sampling.weight)
        auc = sampling[is_case].mean(placed[is_case])
        return cls._from(auc, influence(placed, is_case, sampling), is_case, sampling)

    @classmethod
    def within(cls, level: Ints, score: Floats, is_case: Bools, sampling: Sampling) -> Self | None:
        """Compare only people of one level. None if no level has both cases and others."""
        pairs = pair_weights(is_case, level, sampling.weights)
        if not (is_paired := pairs > 0).any():
            return None
        placed = placements(score, is_case, level, sampling.weight)
        auc = float(np.average(placed[is_paired], weights=pairs[is_paired]))
        moves = influence(placed, is_case, sampling, level)
        return cls._from(auc, moves, is_case[is_paired], sampling[is_paired])

    @classmethod
    def _from(cls, auc: float, moves: Floats, is_case: Bools, sampling: Sampling) -> Self:
        auc, margin = min(max(auc, 0.0), 1.0), Z * float(np.linalg.norm(moves))
        plain = Estimate(auc, max(auc - margin, 0.0), min(auc + margin, 1.0))
        sizes = sampling[is_case].least_size, sampling[~is_case].least_size
        return cls(widened_auc(plain, *sizes, is_skewed=not sampling.is_simple), moves, sizes)

    @property
    def off_the_edge(self) -> tuple[float, float]:
        """The AUC and its variance. One with no variance gets Hanley and McNeil's (1982).

        An AUC of 0 or 1 is first moved half a pair inwards.
        """
        (m, n), variance = self.sizes, float(self.influence @ self.influence)
        auc = float(np.clip(self.estimate.value, 0.5 / (m * n), 1 - 0.5 / (m * n)))
        if variance > _NEARLY_ZERO**2:
            return self.estimate.value, variance
        by_cases, by_others = auc / (2 - auc) - auc**2, 2 * auc**2 / (1 + auc) - auc**2
        return auc, (auc * (1 - auc) + (m - 1) * by_cases + (n - 1) * by_others) / (m * n)


def widened_auc(
    auc: Estimate, n_cases: float, n_others: float, *, is_skewed: bool = False
) -> Estimate:
    """Widen an interval from DeLong's variance or a bootstrap where it would be too narrow.

    An AUC of 1 has no sample variance, so the lower limit is capped at Newcombe's for an AUC of 1.
    A small class understates the variance, so the interval then takes in all of Newcombe's.
    Where a few heavy people or families skew the error, it takes in the logit's interval too.
    """
    if is_skewed and 0 < (value := auc.value) < 1:
        ratio = float(np.exp(-max(value - auc.low, auc.high - value) / (value * (1 - value))))
        ends = value * ratio / (value * ratio + 1 - value), value / (value + (1 - value) * ratio)
        auc = Estimate(value, min(auc.low, ends[0]), max(auc.high, ends[1]))
    is_small = min(n_cases, n_others) < _FEWEST_FOR_DELONG
    low = _newcombe_low(auc.value if is_small else 1.0, n_cases, n_others)
    high = 1 - _newcombe_low(1 - auc.value, n_cases, n_others) if is_small else auc.high
    return Estimate(auc.value, min(auc.low, low), max(auc.high, high))


def _newcombe_low(observed: float, n_cases: float, n_others: float) -> float:
    """Give the lower 95% score limit of an AUC (Newcombe 2006, method 5)."""
    if not observed > _NEARLY_ZERO:
        return observed
    mean_size = (n_cases + n_others) / 2

    def excess(auc: float) -> float:
        spread = 1 + (mean_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return (observed - auc) ** 2 - Z**2 * auc * (1 - auc) * spread / (n_cases * n_others)

    # At an AUC of 1 both terms vanish, which is not the root that is sought.
    low, high = 0.0, min(observed, 1 - _NEARLY_ZERO)
    while high - low > _NEARLY_ZERO:  # By bisection, since an audit should not wait for SciPy.
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) > 0 else (low, middle)
    return low
