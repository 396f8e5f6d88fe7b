"""ROC curves, AUC and DeLong's variance, all from scores."""

from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats._estimate import Difference, Estimate, Z
from asdscreen.stats._paired import normal_test


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The rates of flagging at each threshold or more, from the highest threshold down."""

    thresholds: Floats
    sensitivity: Floats
    false_positive_rate: Floats


def roc_curve(score: Floats, is_case: Bools) -> RocCurve:
    values, level = np.unique(score, return_inverse=True)
    cases, others = (
        np.r_[0, np.bincount(level[side], minlength=len(values))[::-1].cumsum()]
        for side in (is_case, ~is_case)
    )
    return RocCurve(np.r_[np.inf, values[::-1]], cases / cases[-1], others / others[-1])


def placements(score: Floats, is_case: Bools, fold: Ints | None = None) -> Floats:
    """Give each person the share of their fold's other class that they are rightly ordered with.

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


def flawless_auc_low(n_cases: float, n_others: float) -> float:
    """Give the lower 95% limit for an observed AUC of 1 (Newcombe 2006, method 5)."""
    from scipy.optimize import brentq

    mean_size = (n_cases + n_others) / 2

    def excess(auc: float) -> float:
        spread = 1 + (mean_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return (1 - auc) - Z**2 * auc * spread / (n_cases * n_others)

    return float(brentq(excess, 0, 1))
