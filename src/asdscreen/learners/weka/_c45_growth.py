"""Growing C4.5's tree by gain ratio (Quinlan 1993), with the charge on numeric cuts of 1996."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Floats, Ints
from asdscreen.learners._jit import entry, inner, lowest_set_bit
from asdscreen.learners.weka._c45_state import (
    DONE,
    EPSILON,
    GAP,
    LEAF,
    ROOT,
    C45Workspace,
    RankedRows,
    walk_on,
    weigh,
)

_LEAST_BRANCH = 2.0
_MOST_ASKED_OF_A_SIDE = 25.0
_LEAST_GAP = 1e-5
_NEAR_AVERAGE = 1e-3
_NO_SPLIT = -math.inf


class SplitSearch(NamedTuple):
    """Scratch arrays for one node's search. The first three are all zero between uses."""

    by_level: Floats  # level by outcome
    marks: NDArray[np.uint64]  # a bit for each level that occurs, which spares sorting
    marked_words: NDArray[np.uint64]  # a bit for each word of `marks` that is not zero
    level: Ints  # the levels that occur, rising
    weights: Floats  # and their weights by outcome
    gain: Floats  # by feature
    ratio: Floats
    cut: Ints


def _new_search(n_features: int, n_levels: int) -> SplitSearch:
    return SplitSearch(
        by_level=np.zeros((n_levels, 2)),
        marks=np.zeros((n_levels >> 6) + 1, np.uint64),
        marked_words=np.zeros((n_levels >> 12) + 1, np.uint64),
        level=np.empty(n_levels, np.int64),
        weights=np.empty((n_levels, 2)),
        gain=np.empty(n_features),
        ratio=np.empty(n_features),
        cut=np.zeros(n_features, np.int64),
    )


@entry
def grow(data: RankedRows, work: C45Workspace, search: SplitSearch) -> int:
    """Grow the whole tree, and give its number of nodes."""
    node, n_nodes = ROOT, 1
    while node != DONE and not work.is_full[0]:
        controls, cases = work.controls[node], work.cases[node] = weigh(data, work, node)
        feature = LEAF
        if controls + cases >= 2 * _LEAST_BRANCH - EPSILON and min(controls, cases) >= EPSILON:
            feature = _best_feature(data, work, search, node, controls + cases)
        work.feature[node] = feature
        if feature != LEAF:
            work.cut[node], work.first_child[node] = search.cut[feature], n_nodes
            work.n_branches[node] = max(data.n_categories[feature], 2)
            n_nodes += work.n_branches[node]
            if n_nodes > len(work.feature):
                work.is_full[0] = True
                break
        node = walk_on(data, work, node, ROOT)
    return n_nodes


@inner
def _best_feature(
    data: RankedRows, work: C45Workspace, search: SplitSearch, node: int, whole: float
) -> int:
    """Of the splits with at least the average gain, take the one with the best gain ratio."""
    gains, n_averaged = 0.0, 0
    for feature in range(len(data.levels)):
        _tally(data, work, search, node, feature)
        n_levels, controls, cases = _gather(search)
        if data.n_categories[feature]:
            gain, spread = _nominal_split(search, n_levels, controls, cases)
        else:
            gain, spread = _numeric_split(data, search, feature, n_levels, controls, cases, whole)
        split_information = _bits(whole) - spread - _bits(whole - controls - cases)
        search.gain[feature] = gain / whole
        search.ratio[feature] = gain / split_information if split_information > EPSILON else 0.0
        if gain != _NO_SPLIT and data.is_averaged[feature]:
            gains += gain / whole
            n_averaged += 1
    least_gain = gains / n_averaged - _NEAR_AVERAGE if n_averaged else math.inf
    best, best_ratio = LEAF, 0.0
    for feature in range(len(data.levels)):
        if search.gain[feature] >= least_gain and search.ratio[feature] > best_ratio + EPSILON:
            best, best_ratio = feature, search.ratio[feature]
    return best


@inner
def _tally(
    data: RankedRows, work: C45Workspace, search: SplitSearch, node: int, feature: int
) -> None:
    for at in range(work.start[node], work.stop[node]):
        row = np.uint64(work.row[at])
        if data.levels[feature, row] != GAP:
            level = np.uint32(data.levels[feature, row])
            if not search.by_level[level, 0] + search.by_level[level, 1]:
                search.marks[level >> 6] |= np.uint64(1) << np.uint64(level & 63)
                search.marked_words[level >> 12] |= np.uint64(1) << np.uint64(level >> 6 & 63)
            search.by_level[level, 0] += work.fraction[at] * data.counts[row, 0]
            search.by_level[level, 1] += work.fraction[at] * data.counts[row, 1]


@inner
def _gather(search: SplitSearch) -> tuple[int, float, float]:
    """List the tallied levels in order. Give their number, and the controls and cases in all."""
    n_levels, controls, cases = 0, 0.0, 0.0
    for block in range(len(search.marked_words)):
        while search.marked_words[block]:
            word = _take_lowest(search.marked_words, block)
            while search.marks[word]:
                level = search.level[n_levels] = _take_lowest(search.marks, word)
                for side in range(2):
                    search.weights[n_levels, side] = search.by_level[level, side]
                    search.by_level[level, side] = 0.0
                controls += search.weights[n_levels, 0]
                cases += search.weights[n_levels, 1]
                n_levels += 1
    return n_levels, controls, cases


@inner
def _take_lowest(words: NDArray[np.uint64], word: int) -> int:
    bit = lowest_set_bit(words[word])
    words[word] &= words[word] - np.uint64(1)
    return (word << 6) + bit


@inner
def _nominal_split(
    search: SplitSearch, n_levels: int, controls: float, cases: float
) -> tuple[float, float]:
    """Give the gain in bits times weight, and the sum of `_bits` over the branches' weights."""
    gain, spread, n_large = _information(controls, cases), 0.0, 0
    for at in range(n_levels):
        weight = search.weights[at, 0] + search.weights[at, 1]
        gain -= _information(search.weights[at, 0], search.weights[at, 1])
        spread += _bits(weight)
        n_large += weight >= _LEAST_BRANCH - EPSILON
    return gain if n_large >= 2 else _NO_SPLIT, spread


@inner
def _numeric_split(
    data: RankedRows,
    search: SplitSearch,
    feature: int,
    n_levels: int,
    controls: float,
    cases: float,
    whole: float,
) -> tuple[float, float]:
    """Give what `_nominal_split` does for the best cut, which is left in `search.cut`."""
    known, first = controls + cases, data.first_number[feature]
    least = min(max(0.05 * known, _LEAST_BRANCH), _MOST_ASKED_OF_A_SIDE) - EPSILON
    before = _information(controls, cases)
    left_controls = left_cases = best_gain = best_left = 0.0
    n_cuts = below = above = 0
    for at in range(n_levels - 1):
        left_controls += search.weights[at, 0]
        left_cases += search.weights[at, 1]
        left, low, high = left_controls + left_cases, search.level[at], search.level[at + 1]
        is_apart = data.numbers[first + low] + _LEAST_GAP < data.numbers[first + high]
        if is_apart and min(left, known - left) >= least:
            n_cuts += 1
            gain = before - _information(left_controls, left_cases)
            gain -= _information(controls - left_controls, cases - left_cases)
            if gain > best_gain + EPSILON * whole:
                best_gain, best_left, below, above = gain, left, low, high
    gain = best_gain - math.log2(max(n_cuts, 1))
    if gain <= EPSILON * whole:
        return _NO_SPLIT, 0.0
    search.cut[feature] = _up_to_midpoint(data.numbers, first + below, first + above) - first
    return gain, _bits(best_left) + _bits(known - best_left)


@inner
def _up_to_midpoint(numbers: Floats, below: int, above: int) -> int:
    """Find the highest training value that is not past the midpoint of two others."""
    midpoint = (numbers[below] + numbers[above]) / 2
    while above - below > 1:
        middle = (below + above) >> 1
        below, above = (middle, above) if numbers[middle] <= midpoint else (below, middle)
    return below


@inner
def _information(controls: float, cases: float) -> float:
    return _bits(controls + cases) - _bits(controls) - _bits(cases)


@inner
def _bits(weight: float) -> float:
    return weight * math.log2(weight) if weight >= EPSILON else 0.0
