"""Shares of people, where one person may fill several rows."""

import numpy as np

from asdscreen.core import Bools, Ints
from asdscreen.stats._confusion import wilson_interval
from asdscreen.stats._estimate import UNDEFINED, Estimate


def effective_size(group: Ints) -> float:
    """Give the number of independent people that these rows are worth (Kish 1965)."""
    return float(len(group) ** 2 / (np.bincount(group) ** 2).sum()) if len(group) else 0.0


def share_interval(is_counted: Bools, group: Ints) -> Estimate:
    """Give a share of rows with Wilson's interval, in which a group's rows count once."""
    if not len(group):
        return UNDEFINED
    share, size = float(is_counted.mean()), effective_size(group)
    wilson = wilson_interval(share * size, size)
    return Estimate(share, min(wilson.low, share), max(wilson.high, share))


def complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)
