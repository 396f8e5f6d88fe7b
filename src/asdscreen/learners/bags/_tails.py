"""Exclusive clusters, sought in each feature's two tails and judged by person.

Clustering on all features at once loses a one-feature signal among a hundred others. Here a
cluster is the cases whose furthest row lies beyond the comparison group's on one feature. Some
tail always has a few by chance, so a cluster needs evidence that allows for all the tails tried.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from asdscreen.core import Bools, Floats
from asdscreen.learners.bags._bags import Bags, peak, tail_of
from asdscreen.learners.bags._rules import ThresholdRule, ThresholdRules

MOST_RULES = 5
FEWEST_PEOPLE = 3
MOST_EXCEPTIONS = 0.03
"""The share of the comparison group that all rules together may pass over."""
_LEAST_RATIO = 10
_CHANCE = 0.02
_TAIL_SIZE = 15
_HEAVY_TAIL = 4
_LEAST_SCALE = 0.25


@dataclass(frozen=True)
class _Cluster:
    evidence: float
    tail: int
    n_exceptions: int
    cut: float
    scale: float


def find_rules(bags: Bags, is_case: Bools) -> ThresholdRules:
    """Take the best cluster, set its rows aside and look again. `is_case` has a value a person."""
    n_features = bags.values.shape[1]
    growth, usual_size = _growth(bags, ~is_case), bags.sizes[~is_case].mean()
    # Whoever gave more rows than is usual had more chances of an extreme one.
    size_adjustment = np.outer(growth, np.log(bags.sizes / usual_size).clip(min=0))
    others = _descending((bags.peaks - size_adjustment)[:, ~is_case])
    least_scale = _LEAST_SCALE * np.tile(bags.spread, 2)
    allowance = int(MOST_EXCEPTIONS * others.shape[1])
    is_uncovered = np.ones(len(bags.person), dtype=bool)
    rules: list[ThresholdRule] = []
    while len(rules) < MOST_RULES:
        cases = _descending(_peaks_among(bags, is_uncovered, is_case) - size_adjustment[:, is_case])
        options = sorted({0, allowance // 3, allowance})
        clusters = (_best_cluster(cases, others, n, least_scale) for n in options)
        best = max(clusters, key=lambda cluster: cluster.evidence)
        if best.evidence <= np.log(2 * n_features * len(options) / _CHANCE):
            break
        feature, direction = tail_of(best.tail, n_features)
        for_one_row = direction * (best.cut - growth[best.tail] * np.log(usual_size))
        rules.append(ThresholdRule(feature, direction, for_one_row, growth[best.tail], best.scale))
        allowance -= best.n_exceptions
        is_uncovered &= direction * bags.values[:, feature] <= others[best.tail, best.n_exceptions]
    return ThresholdRules.of(rules)


def _descending(peaks: Floats) -> Floats:
    return np.sort(peaks, axis=1)[:, ::-1]


def _best_cluster(
    cases: Floats, others: Floats, n_exceptions: int, least_scale: Floats
) -> _Cluster:
    """Weigh the furthest 1, 2, 3... cases of every tail against the comparison group's edge."""
    tail = others[:, n_exceptions : n_exceptions + _TAIL_SIZE + 1]
    edge, n_excesses = tail[:, 0], max(tail.shape[1] - 1, 1)
    excess = (tail - tail[:, -1:]).sum(axis=1) / n_excesses
    scale = np.maximum(excess, least_scale)
    tails, ranks = np.nonzero(cases[:, FEWEST_PEOPLE - 1 :] > edge[:, None])
    size = ranks + FEWEST_PEOPLE
    gap = cases[tails, size - 1] - edge[tails]
    # In an exponential tail, size * gap / scale is about exponential (Renyi 1953). Acoustic tails
    # are heavier and the scale is estimated, so it is judged as Lomax. Tied values, such as
    # yes-or-no answers, say nothing of a scale.
    shape = min(n_excesses, _HEAVY_TAIL)
    by_gap = shape * np.log1p(size * gap / scale[tails] / shape) * (excess[tails] > 0)
    by_count = _count_evidence(cases.shape[1], others.shape[1], n_exceptions)
    evidence = by_count[size] + by_gap
    if not len(evidence):
        return _Cluster(-np.inf, 0, 0, 0, 0)
    best = evidence.argmax()
    at = tails[best]
    return _Cluster(evidence[best], at, n_exceptions, edge[at] + gap[best] / 2, scale[at])


def _count_evidence(n_cases: int, n_others: int, n_exceptions: int) -> Floats:
    """Give the log likelihood ratio of the two-by-two table for 0, 1, 2... cases in a cluster."""

    def fit(part: Floats | int, whole: float) -> Floats:
        return xlogy(part, part / whole) + xlogy(whole - part, 1 - part / whole)

    size = np.arange(n_cases + 1.0)
    together = fit(size + n_exceptions, n_cases + n_others)
    ratio = fit(size, n_cases) + fit(n_exceptions, n_others) - together
    return np.where(size / n_cases >= _LEAST_RATIO * n_exceptions / n_others, ratio, -np.inf)


def _growth(bags: Bags, is_other: Bools) -> Floats:
    """Measure how fast a person's furthest value grows with the log of their number of rows.

    Leaving out one of n rows loses the spacing between the furthest two, once in n times. So
    the mean spacing is that slope, however alike a person's rows are.
    """
    has_spacing = is_other & (bags.sizes > 1)
    if not has_spacing.any():
        return np.tile(bags.spread, 2)
    return bags.spacings[:, has_spacing].mean(axis=1)


def _peaks_among(bags: Bags, is_uncovered: Bools, is_case: Bools) -> Floats:
    peaks = bags.peaks.copy()
    for person in np.flatnonzero(is_case & (bags.share(is_uncovered) < 1)).tolist():
        rows = bags.rows_of(person)
        peaks[:, person] = peak(bags.values[rows][is_uncovered[rows]])
    return peaks[:, is_case]
