"""A figure with its interval, and a difference with its test."""

from dataclasses import dataclass
from math import hypot
from statistics import NormalDist

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. All three are NaN when the figure is undefined."""

    value: float
    low: float
    high: float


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
