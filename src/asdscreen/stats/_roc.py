"""ROC curves, Youden's threshold, AUC and DeLong's variance, all from scores."""

from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats._intervals import Difference, Estimate, Z
from asdscreen.stats._significance import normal_test

# With fewer in a class, DeLong's 95% interval has a coverage as low as 80%.
_FEWEST_FOR_DELONG = 30
_NEARLY_ZERO = 1e-12
_MOST_POINTS = 400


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


def roc_curve(score: Floats, is_case: Bools) -> RocCurve:
    values, level = np.unique(score, return_inverse=True)
    cases, others = (
        np.r_[0, np.bincount(level[side], minlength=len(values))[::-1].cumsum()]
        for side in (is_case, ~is_case)
    )
    return RocCurve(np.r_[np.inf, values[::-1]], cases / cases[-1], others / others[-1])


class ScoreCounts:
    """Counts of others and cases at each distinct score, from which a fold is cheaply left out."""

    def __init__(self, score: Floats, is_case: Bools) -> None:
        self._values, level = np.unique(score, return_inverse=True)
        self._cell = level + len(self._values) * is_case
        self._counts = self._count(self._cell)

    def youden_threshold(self, without: slice = slice(0), *, in_points: bool = False) -> float:
        """Give the threshold that maximises Youden's (1950) index; of ties, the more sensitive.

        It lies halfway to the next score down, so that unseen scores go to the nearer side. With
        `in_points`, whole scores get a whole threshold.
        """
        counts = self._counts - self._count(self._cell[without])
        held = np.flatnonzero(counts[0] + counts[1])
        values, (others, cases) = self._values[held], counts[:, held]
        # In integers, so that ties are exact.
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

    def _count(self, cells: Ints) -> Ints:
        return np.bincount(cells, minlength=2 * len(self._values)).reshape(2, -1)


def placements(score: Floats, is_case: Bools, fold: Ints | None = None) -> Floats:
    """Give placement values: each person's share of concordant pairs within their fold.

    Ties count half. The mean over either class of a fold is that fold's AUC (DeLong, DeLong and
    Clarke-Pearson 1988). A fold with one class gives NaN.
    """
    fold = np.zeros(len(score), dtype=np.int64) if fold is None else fold
    values, level = np.unique(score, return_inverse=True)
    _, tie = np.unique(fold * len(values) + level, return_inverse=True)

    def share_below(side: Bools) -> Floats:
        tied = np.bincount(tie, weights=side)
        in_fold = np.bincount(fold, weights=side)
        below = (tied.cumsum() - tied / 2)[tie] - (in_fold.cumsum() - in_fold)[fold]
        with np.errstate(invalid="ignore"):
            return below / in_fold[fold]

    return np.where(is_case, share_below(~is_case), 1 - share_below(is_case))


def delong_interval(placed: Floats, is_case: Bools, group: Ints) -> Estimate:
    """Give the AUC of one test set with DeLong's interval, from its `placements`."""
    auc = float(placed[is_case].mean())
    margin = Z * _delong_error(placed, is_case, group)
    return Estimate(auc, max(auc - margin, 0.0), min(auc + margin, 1.0))


def delong_test(first: Floats, second: Floats, is_case: Bools, group: Ints) -> Difference:
    """Compare the AUCs of two scores on the same people, from their `placements`."""
    gap = first - second
    return normal_test(float(gap[is_case].mean()), _delong_error(gap, is_case, group))


def _delong_error(placed: Floats, is_case: Bools, group: Ints) -> float:
    # People of one group are not independent, so their deviations are summed (Obuchowski 1997).
    variance = 0.0
    for side in (is_case, ~is_case):
        _, unit = np.unique(group[side], return_inverse=True)
        deviations = np.bincount(unit, weights=placed[side] - placed[side].mean())
        n_units = len(deviations)
        variance += (deviations**2).sum() / side.sum() ** 2 * n_units / max(n_units - 1, 1)
    return float(np.sqrt(variance))


def widened_auc(auc: Estimate, n_cases: float, n_others: float) -> Estimate:
    """Widen an interval from DeLong's variance or a bootstrap where it would be too narrow.

    An AUC of 1 has no sample variance, so the lower limit is capped at Newcombe's for an AUC of 1.
    A small class understates the variance, so the interval then takes in all of Newcombe's.
    """
    is_small = min(n_cases, n_others) < _FEWEST_FOR_DELONG
    low = _newcombe_low(auc.value if is_small else 1.0, n_cases, n_others)
    high = 1 - _newcombe_low(1 - auc.value, n_cases, n_others) if is_small else auc.high
    return Estimate(auc.value, min(auc.low, low), max(auc.high, high))


def _newcombe_low(observed: float, n_cases: float, n_others: float) -> float:
    """Give the lower 95% score limit of an AUC (Newcombe 2006, method 5)."""
    from scipy.optimize import brentq

    if not observed > _NEARLY_ZERO:
        return observed
    mean_size = (n_cases + n_others) / 2

    def excess(auc: float) -> float:
        spread = 1 + (mean_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return (observed - auc) ** 2 - Z**2 * auc * (1 - auc) * spread / (n_cases * n_others)

    # At an AUC of 1 both terms vanish, which is not the root that is sought.
    return float(brentq(excess, 0, min(observed, 1 - _NEARLY_ZERO)))
