"""The subset-instance method in its plain form (Khozaei et al. 2020).

The outline is the paper's. The linkage, the sizes and the threshold's place are our reading.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.metrics.pairwise import euclidean_distances

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.bags._bags import Bags, peak, tail_of
from asdscreen.learners.bags._rules import ThresholdRule, ThresholdRules

MOST_CLUSTERED = 2_000
"""Clustering takes the square of the rows in time and memory, so more are sampled."""
FEWEST_ROWS = 10


def cluster_rules(bags: Bags, is_case: Bools, seed: int) -> ThresholdRules:
    """Take exclusive clusters out one by one, with a rule for each. `is_case` has a value a row."""
    rows = bags.at_most(MOST_CLUSTERED, is_case, seed)
    values, is_target = bags.values[rows], is_case[rows]
    distances = euclidean_distances((values - values.mean(axis=0)) / bags.spread)
    edge = peak(bags.values[~is_case])
    left = np.arange(len(rows))
    rules = []
    while is_target[left].sum() >= FEWEST_ROWS:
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
        if len(larger := max(first, second, key=len)) >= FEWEST_ROWS:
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
