"""Ceilings on every feature's gain at once, which spare a wide table most of its exact searches.

All features step through their sorted rows together, so the sums compile to vector instructions.
A ceiling allows for all rounding: it decides which features are searched, never which one wins.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Floats, Ints
from asdscreen.learners._jit import inner
from asdscreen.learners.trees._rows import MAX_BINS, BinnedRows

_FEWEST_FEATURES = 64
_LEAST_SHARE = 1 / 16
"""Of the rows. In a smaller node, searching its own rows is quicker than passing over them all."""
_ROUNDING = 2.0**-22

Singles = NDArray[np.float32]


class Screen(NamedTuple):
    """Scratch arrays, but for `order`. That is empty for a table that would gain nothing."""

    order: NDArray[np.uint16]  # rank by feature: the row
    by_row: Singles  # row by two: its centred target and its weight, or zeros outside the node
    by_row_pairs: Ints  # the same memory, to move both at once
    at_rank: Singles  # the same for one rank, by feature
    at_rank_pairs: Ints
    target: Singles  # by feature: the sums so far
    weight: Singles
    highest: Singles
    ceiling: Floats


def make_screen(rows: BinnedRows, searches_all: bool) -> Screen:
    n_features, n_rows = rows.bins.shape
    pays = searches_all and n_features >= _FEWEST_FEATURES and n_rows <= MAX_BINS
    order = np.argsort(rows.bins[:, : n_rows * pays], kind="stable").T.astype(np.uint16, "C")
    by_row, at_rank = np.empty(2 * len(order), np.float32), np.empty(2 * n_features, np.float32)
    target, weight, highest = np.empty((3, n_features), np.float32)
    pairs = (by_row, by_row.view(np.int64), at_rank, at_rank.view(np.int64))
    return Screen(order, *pairs, target, weight, highest, np.empty(n_features))


@inner
def find_ceilings(screen: Screen, members: NDArray[np.uint32], weights: Ints, targets: Ints) -> int:
    """Fill `screen.ceiling` for a node, and give the feature with the highest, or -1 if none."""
    n_rows, n_features = screen.order.shape
    if not n_rows or len(members) < _LEAST_SHARE * n_rows:
        return -1
    whole, least, mean, size = 0.0, np.inf, 0.0, 1.0
    for row in members:
        whole, least = whole + weights[row], min(least, weights[row])
        mean += targets[row]
    mean /= whole
    for row in members:
        size += abs(targets[row] - mean * weights[row]) + _ROUNDING * abs(targets[row])
    for row in range(n_rows):
        screen.by_row_pairs[row] = 0
    for row in members:
        screen.by_row[2 * row] = (targets[row] - mean * weights[row]) / size
        screen.by_row[2 * row + 1] = weights[row] / whole
    for feature in range(n_features):
        screen.target[feature] = screen.weight[feature] = screen.highest[feature] = 0
    slack, narrowest = np.float32(_ROUNDING * n_rows), np.float32(least / whole / 2)
    for rank in range(n_rows - 1):
        order = screen.order[rank]
        for feature in range(n_features):
            screen.at_rank_pairs[feature] = screen.by_row_pairs[order[feature]]
        _step(screen.at_rank, screen.target, screen.weight, screen.highest, slack, narrowest)
    best = 0
    for feature in range(n_features):
        screen.ceiling[feature] = screen.highest[feature] * size * size
        best = feature if screen.highest[feature] > screen.highest[best] else best
    return best


@inner
def _step(
    added: Singles,
    target: Singles,
    weight: Singles,
    highest: Singles,
    slack: np.float32,
    narrowest: np.float32,
) -> None:
    """Move one more row of every feature to the left, and keep the highest gain."""
    for feature in range(len(target)):
        left = target[feature] = target[feature] + added[2 * feature]
        share = weight[feature] = weight[feature] + added[2 * feature + 1]
        contrast, balance = abs(left) + slack, share - share * share - slack
        gain = contrast * contrast / (balance if balance > narrowest else narrowest)
        highest[feature] = gain if gain > highest[feature] else highest[feature]
