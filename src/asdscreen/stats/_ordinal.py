"""The AUC of a few ordered answers, from their counts."""

import numpy as np

from asdscreen.core import Ints
from asdscreen.stats._intervals import Estimate, Z
from asdscreen.stats._roc import widened_auc


def auc_of_counts(others: Ints, cases: Ints) -> Estimate:
    """Give it with DeLong's interval, without sorting the people behind the counts."""
    sizes = np.array([others.sum(), cases.sum()])
    shares = np.array([others, cases]) / sizes[:, None]
    others_below, cases_below = shares.cumsum(axis=1) - shares / 2
    placed = np.array([1 - cases_below, others_below])
    auc = float(np.clip(shares[1] @ others_below, 0, 1))
    margin = Z * float(np.sqrt(((shares * (placed - auc) ** 2).sum(axis=1) / (sizes - 1)).sum()))
    return widened_auc(Estimate(auc, max(auc - margin, 0), min(auc + margin, 1)), *sizes[::-1])
