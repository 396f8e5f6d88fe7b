"""A figure with its interval, and a difference with its test."""

from dataclasses import dataclass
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
