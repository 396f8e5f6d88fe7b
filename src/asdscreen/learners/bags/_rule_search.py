"""The subset-instance method's two searches for exclusive clusters, and a rule for each.

`cluster_rules` is the plain form (Khozaei et al. 2020). The outline is the paper's. The linkage,
the sizes and the threshold's place are our reading.

Clustering on all features at once loses a one-feature signal among a hundred others. In
`find_rules` a cluster is the cases whose furthest row lies beyond the comparison group's in one
tail of one feature, and it is judged by person. Some tail always has a few by chance, so a cluster
needs evidence that allows for all the tails tried.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import xlogy
from sklearn.metrics.pairwise import euclidean_distances

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.bags._forms import Bags, ThresholdRule, ThresholdRules, peak, tail_of

_MOST_RULES = 5
_FEWEST_PEOPLE = 3
_MOST_EXCEPTIONS = 0.03
"""The share of the comparison group that all rules together may pass over."""
_LEAST_RATIO = 10
_CHANCE = 0.02
_TAIL_SIZE = 15
_HEAVY_TAIL = 4
_LEAST_SCALE = 0.25
_MOST_CLUSTERED = 2_000
"""Clustering takes the square of the rows in time and memory, so more are sampled."""
_FEWEST_ROWS = 10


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
    excess = np.log(bags.sizes / usual_size).clip(min=0)
    others = _descending(bags.peaks.compress(~is_case, axis=1), growth, excess[~is_case])
    least_scale = _LEAST_SCALE * np.tile(bags.spread, 2)
    allowance = int(_MOST_EXCEPTIONS * others.shape[1])
    is_uncovered = np.ones(len(bags.person), dtype=bool)
    rules: list[ThresholdRule] = []
    while len(rules) < _MOST_RULES:
        cases = _descending(_peaks_among(bags, is_uncovered, is_case), growth, excess[is_case])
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


def _descending(peaks: Floats, growth: Floats, excess: Floats) -> Floats:
    """Adjust peaks for their people's numbers of rows, and sort each tail. Both are in place."""
    peaks -= np.outer(growth, excess)
    peaks.sort(axis=1)
    return peaks[:, ::-1]


def _best_cluster(
    cases: Floats, others: Floats, n_exceptions: int, least_scale: Floats
) -> _Cluster:
    """Weigh the furthest 1, 2, 3... cases of every tail against the comparison group's edge."""
    tail = others[:, n_exceptions : n_exceptions + _TAIL_SIZE + 1]
    edge, n_excesses = tail[:, 0], max(tail.shape[1] - 1, 1)
    excess = (tail - tail[:, -1:]).sum(axis=1) / n_excesses
    scale = np.maximum(excess, least_scale)
    reaching = np.flatnonzero(cases[:, _FEWEST_PEOPLE - 1 : _FEWEST_PEOPLE] > edge[:, None])
    among, ranks = np.nonzero(cases[reaching, _FEWEST_PEOPLE - 1 :] > edge[reaching, None])
    tails, size = reaching[among], ranks + _FEWEST_PEOPLE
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
    return bags.spacings[has_spacing].mean(axis=0)


def _peaks_among(bags: Bags, is_uncovered: Bools, is_case: Bools) -> Floats:
    cases = np.flatnonzero(is_case)
    peaks = bags.peaks.take(cases, axis=1)
    for place in np.flatnonzero(bags.share(is_uncovered)[cases] < 1):
        rows = bags.rows_of(cases[place])
        peaks[:, place] = peak(bags.values[rows][is_uncovered[rows]])
    return peaks


def cluster_rules(bags: Bags, is_case: Bools, seed: int) -> ThresholdRules:
    """Take exclusive clusters out one by one, with a rule for each. `is_case` has a value a row."""
    rows = bags.at_most(_MOST_CLUSTERED, is_case, seed)
    values, is_target = bags.values[rows], is_case[rows]
    distances = euclidean_distances((values - values.mean(axis=0)) / bags.spread)
    edge = peak(bags.values[~is_case])
    left = np.arange(len(rows))
    rules = []
    while is_target[left].sum() >= _FEWEST_ROWS:
        tree = linkage(squareform(distances[left][:, left], checks=False), "average")
        cluster = _first_exclusive(tree[:, :2].astype(int).tolist(), is_target[left])
        if not len(cluster):
            break
        if rule := _rule_for(values[left[cluster]], edge, bags.spread):
            rules.append(rule)
        left = np.delete(left, cluster)
    return ThresholdRules.of(rules)


def _first_exclusive(merges: list[list[int]], is_target: Bools) -> Ints:
    """Undo merges from the top until a large enough cluster holds cases' rows alone."""
    members = [[row] if target else [] for row, target in enumerate(is_target)]
    found: list[int] = []
    for pair in merges:
        first, second = (members[node] for node in pair)
        if len(larger := max(first, second, key=len)) >= _FEWEST_ROWS:
            found = larger
        members.append(first + second if first and second else [])
    return np.array(found, dtype=np.int64)


def _rule_for(cluster: Floats, edge: Floats, spread: Floats) -> ThresholdRule | None:
    """Cut where most of a cluster lies beyond every comparison row, if half of it does."""
    past = np.hstack([cluster, -cluster]) - edge
    counts = (past > 0).sum(axis=0)
    gaps = past.min(axis=0, where=past > 0, initial=np.inf)
    tail = int(np.lexsort((-gaps / np.tile(spread, 2), -counts))[0])
    if 2 * counts[tail] < len(cluster):
        return None
    feature, direction = tail_of(tail, len(spread))
    return ThresholdRule(
        feature, direction, direction * (edge[tail] + gaps[tail] / 2), 0, spread[feature]
    )
