"""Estimates with 95% intervals: Wilson's for proportions, and the bootstrap for the rest."""

from dataclasses import dataclass
from functools import cached_property
from math import erfc, hypot, sqrt
from statistics import NormalDist

import numpy as np

from asdscreen.core import Bools, Floats, Ints, Sampling

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
# Past this many groups in a class, random blocks of groups are drawn instead. Totals then have the
# same variance, and the cost no longer grows with the cohort.
_MOST_UNITS = 1_000
_DRAWS_AT_ONCE = 32
"""As many as stay in the processor's cache."""
# Smaller differences between means of fractions are rounding error.
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. All three are NaN when the figure is undefined."""

    value: float
    low: float
    high: float


def beats_chance(auc: Estimate) -> bool:
    return auc.low > 0.5


def runs_backward(auc: Estimate) -> bool:
    """Whether cases clearly score lower than the others."""
    return auc.high < 0.5


UNDEFINED = Estimate(float("nan"), float("nan"), float("nan"))


@dataclass(frozen=True)
class Difference(Estimate):
    """A paired difference, with the two-sided p-value for its being zero."""

    statistic: float
    p: float


def with_spread(estimate: Estimate, sd: float, lowest: float = 0) -> Estimate:
    """Add independent variation to each arm of an interval (Zou and Donner 2008), up to 1."""
    if not sd > 0:
        return estimate
    value = estimate.value
    low, high = (hypot(limit - value, Z * sd) for limit in (estimate.low, estimate.high))
    return Estimate(value, max(value - low, lowest), min(value + high, 1.0))


def complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)


def wilson_interval(count: float, total: float) -> Estimate:
    """Give a proportion with its score interval (Wilson 1927)."""
    if total == 0:
        return UNDEFINED
    share = float(count / total)
    centre = (count + Z**2 / 2) / (total + Z**2)
    margin = Z * np.sqrt(total * share * (1 - share) + Z**2 / 4) / (total + Z**2)
    low, high = np.clip([centre - margin, centre + margin], [0, share], [share, 1])
    return Estimate(share, float(low), float(high))


def share_interval(is_counted: Bools, sampling: Sampling) -> Estimate:
    return ratio_interval(is_counted, np.ones(len(is_counted)), sampling)


def ratio_interval(counted: Floats | Bools, whole: Floats, sampling: Sampling) -> Estimate:
    """Give a share with Wilson's interval at its effective sample size (Korn and Graubard 1998).

    Each row adds a part of a person to the `whole`, and some of that part to those `counted`.
    """
    counted, whole = counted * sampling.weights, whole * sampling.weights
    if not whole.sum() > 0:
        return UNDEFINED
    return interval_at(counted.sum() / whole.sum(), _size(counted, whole, sampling))


def share_size(is_counted: Bools, sampling: Sampling) -> float:
    """Give the effective sample size behind a share."""
    weights = sampling.weights
    return _size(is_counted * weights, weights, sampling) if len(weights) else 0.0


def _size(counted: Floats, whole: Floats, sampling: Sampling) -> float:
    people = whole / sampling.weights
    size = people.sum() ** 2 / (np.bincount(sampling.group, people) ** 2).sum()
    if sampling.is_simple:
        return float(size)
    among, rest = (np.bincount(sampling.cluster, x)[:, None] for x in (counted, whole - counted))
    return float(min(size, design_size(among, rest, sampling.unseen_weight)[0]))


def interval_at(share: float, size: float) -> Estimate:
    wilson = wilson_interval(min(share, 1) * size, size)
    return Estimate(float(share), min(wilson.low, share), max(wilson.high, share))


def design_size(counted: Floats | Ints, rest: Floats | Ints, unseen_weight: float) -> Floats:
    """Give the simple sample that would have each column's variance, from its clusters' totals."""
    whole = counted + rest
    total = whole.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = counted.sum(axis=0) / total
        size = share * (1 - share) * total**2 / ((counted - share * whole) ** 2).sum(axis=0)
        # A share of 0 or 1 shows no variance of its own.
        least = np.fmin(total**2 / (whole**2).sum(axis=0), total / unseen_weight)
    return np.where(share * (1 - share) > NEGLIGIBLE, size, least)


def normal_test(difference: float, error: float) -> Difference:
    z = standardised(difference, error)
    p = erfc(abs(z) / sqrt(2))
    return Difference(difference, difference - Z * error, difference + Z * error, z, p)


def standardised(difference: float, error: float) -> float:
    if abs(difference) < NEGLIGIBLE:
        return 0.0
    return difference / error if error else float(np.copysign(np.inf, difference))


def standardised_difference(gap: float, first_variance: float, second_variance: float) -> float:
    """Give a gap between two groups in their pooled standard deviation (Austin 2009)."""
    spread = sqrt((first_variance + second_variance) / 2)
    return float(gap / spread) if spread > 0 else np.nan


class Bootstrap:
    """Draws of whole groups with replacement, within the class of each one's first member.

    Each statistic is a function of totals, so all its draws are one matrix product.
    """

    def __init__(self, is_case: Bools, group: Ints, n_draws: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        _, first, group = np.unique(group, return_index=True, return_inverse=True)
        unit_of_group = np.empty(len(first), dtype=np.int64)
        sides = is_case[first], ~is_case[first]
        sizes = [min(int(side.sum()), _MOST_UNITS) for side in sides]
        self._counts = np.empty((n_draws, sum(sizes)))
        for side, n_units, before in zip(sides, sizes, (0, sizes[0]), strict=True):
            unit_of_group[side] = before + random.permutation(int(side.sum())) % n_units
            for start in range(0, n_draws, _DRAWS_AT_ONCE):
                block = self._counts[start : start + _DRAWS_AT_ONCE, before : before + n_units]
                drawn = random.integers(n_units, size=block.shape)
                drawn += n_units * np.arange(len(block))[:, None]
                block[:] = np.bincount(drawn.ravel(), minlength=block.size).reshape(block.shape)
        self._unit = unit_of_group[group]

    def totals(self, values: Floats | Bools) -> Floats:
        """Sum one value a person over each draw."""
        return self._counts @ self._by_unit(values)

    def totals_in_and_out(self, values: Floats | Bools) -> Floats:
        """Give two rows: `totals`, and the same over the people whom each draw missed."""
        by_unit = self._by_unit(values)
        return np.array([self._counts @ by_unit, self._is_missed @ by_unit])

    @cached_property
    def _is_missed(self) -> Floats:
        return (self._counts == 0).astype(float)

    def level_totals(self, level: Ints, values: Floats | Bools) -> Floats:
        """Sum one value a person within each level, as an array of draws by levels."""
        n_units, n_levels = self._counts.shape[1], int(level.max()) + 1
        cells = np.bincount(self._unit * n_levels + level, values, n_units * n_levels)
        return self._counts @ cells.reshape(n_units, n_levels)

    def _by_unit(self, values: Floats | Bools) -> Floats:
        return np.bincount(self._unit, weights=values).astype(float, copy=False)


def percentile_interval(value: float, draws: Floats) -> Estimate:
    """Give a value with the middle 95% of its defined draws, widened to hold it."""
    draws = draws[~np.isnan(draws)]
    if np.isnan(value) or not len(draws):
        return UNDEFINED
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
