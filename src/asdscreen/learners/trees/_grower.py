"""The one tree grower: depth first, on weighted distinct rows (Breiman et al. 1984).

Each row has a weight and a weighted target. With cases as the target, least squares picks the same
split as Gini's index, so one criterion serves classes and residuals alike. Both are whole numbers:
sums are then exact, so equal splits tie and pure nodes are seen as pure.

Positions are unsigned in the loops over rows, which spares Numba's test for a negative index.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Floats, Ints
from asdscreen.learners._jit import inner, lowest_set_bit, pick
from asdscreen.learners.trees._bounds import LEAF
from asdscreen.learners.trees._ensemble import Indices
from asdscreen.learners.trees._random import State, below, uniform
from asdscreen.learners.trees._rows import BIN_BITS, MAX_BINS, BinnedRows, bin_of
from asdscreen.learners.trees._screen import Screen, find_ceilings, make_screen

# Stand-ins for a gain, which is never negative.
_NO_SPLIT = -1.0
_CONSTANT = -2.0

Bins = NDArray[np.uint16]


class Node(NamedTuple):
    """The rows in a node, and their sums."""

    members: NDArray[np.uint32]
    weights: Ints  # by row, for the whole table
    targets: Ints
    weight: int
    target: int
    least_weight: int  # that either side may be left with


class Split(NamedTuple):
    """Bins up to `last_bin` go left, and take `weight` and `target` with them."""

    gain: float
    last_bin: int
    threshold: float
    weight: int
    target: int


@inner
def _no_split(reason: float) -> Split:
    """Say that there is no split to be had, and why."""
    return Split(reason, 0, 0.0, 0, 0)


@inner
def _gain(node: Node, weight: int, target: int) -> float:
    """The fall in squared error, times the node's weight (Friedman 2001, equation 35)."""
    rest = node.weight - weight
    if weight < node.least_weight or rest < node.least_weight:
        return _NO_SPLIT
    contrast = float(target) * rest - float(node.target - target) * weight
    return contrast * contrast / (float(weight) * rest)


@inner
def _between(low: float, high: float, share: float) -> float:
    """The point a share of the way up from `low`, kept within [low, high) despite rounding."""
    point = low * (1 - share) + high * share
    return point if low <= point < high else low


@inner
def _split_after(node: Node, bins: Bins, last_bin: int, threshold: float) -> Split:
    weight, target = node.weight, node.target
    for row in node.members:
        # 1 past `last_bin`, else 0. A comparison would be compiled to a jump, at thrice the cost.
        goes_right = (bins[row] + (MAX_BINS - 1 - last_bin)) >> BIN_BITS
        weight -= node.weights[row] * goes_right
        target -= node.targets[row] * goes_right
    gain = _gain(node, weight, target) if 0 < weight < node.weight else _CONSTANT
    return Split(gain, last_bin, threshold, weight, target)


@inner
def _two_valued_split(node: Node, bins: Bins, values: Floats, share: float) -> Split:
    """The only split of a feature with two values, `share` of the way from one to the other."""
    weight, target = node.weight, node.target
    for row in node.members:
        weight -= node.weights[row] * bins[row]
        target -= node.targets[row] * bins[row]
    gain = _gain(node, weight, target) if 0 < weight < node.weight else _CONSTANT
    return Split(gain, 0, _between(values[0], values[1], share), weight, target)


@inner
def _random_split(node: Node, bins: Bins, lowest: Floats, highest: Floats, share: float) -> Split:
    """The split `share` of the way across the node's range (Geurts, Ernst and Wehenkel 2006)."""
    first = last = bins[node.members[0]]
    for row in node.members:
        first = pick(bins[row] < first, bins[row], first)
        last = pick(bins[row] > last, bins[row], last)
    if first == last:
        return _no_split(_CONSTANT)
    threshold = _between(lowest[first], lowest[last], share)
    last_bin = bin_of(threshold, lowest, np.int64(first).item(), last - 1)
    # A threshold inside a shared bin moves to its top, so that the bin's rows stay together.
    top = highest[last_bin]
    return _split_after(node, bins, last_bin, top if threshold < top else threshold)


@inner
def _best_split(
    node: Node, bins: Bins, lowest: Floats, highest: Floats, histogram: Ints, occupied: Ints
) -> Split:
    """The best split, midway between two values that occur in the node.

    Bits mark the occupied bins, and the words that hold such bits, so a node costs time in line
    with its rows however many bins there are. `histogram` and `occupied` start and end as zeros.
    """
    words = _fill_histogram(node, bins, len(lowest), histogram, occupied)
    best_gain, best_bin, next_bin, best_weight, best_target = _CONSTANT, 0, 0, 0, 0
    weight = target = previous = 0
    while words:
        word = lowest_set_bit(words)
        words &= words - 1
        bits, occupied[word] = occupied[word], 0
        while bits:
            bin_ = 64 * word + lowest_set_bit(bits)
            bits &= bits - 1
            gain = _gain(node, weight, target) if weight else _CONSTANT
            if gain > best_gain:
                best_gain, best_bin, next_bin = gain, previous, bin_
                best_weight, best_target = weight, target
            place = np.uint64(bin_)
            weight += histogram[0, place]
            target += histogram[1, place]
            histogram[0, place] = histogram[1, place] = 0
            previous = bin_
    threshold = _between(highest[best_bin], lowest[next_bin], 0.5)
    return Split(best_gain, best_bin, threshold, best_weight, best_target)


@inner
def _fill_histogram(node: Node, bins: Bins, n_bins: int, histogram: Ints, occupied: Ints) -> int:
    """Sum the rows by bin, and return a bit for each word of `occupied` that is in use."""
    words = bits = 0
    for row in node.members:
        bin_ = bins[row]
        histogram[0, bin_] += node.weights[row]
        histogram[1, bin_] += node.targets[row]
        if n_bins <= 64:
            bits |= 1 << (bin_ & 63)
        else:
            occupied[bin_ >> 6] |= 1 << (bin_ & 63)
            words |= 1 << (bin_ >> 6)
    occupied[0] |= bits
    return words | 1


Members = NDArray[np.uint32]


class TreeSettings(NamedTuple):
    """How each tree is grown."""

    max_depth: int
    max_features: int
    least_weight: int
    random_thresholds: bool
    targets_are_cases: bool


class Nodes(NamedTuple):
    """Buffers for the arrays of a `TreeEnsemble`."""

    roots: Indices
    feature: Indices
    threshold: Floats
    left: Indices
    value: Floats


class TreeWorkspace(NamedTuple):
    """What the grower is given for each tree, what it reports, and its scratch arrays."""

    weights: Ints  # given, by row; a row of no weight takes no part
    targets: Ints  # given, by row, already weighted
    leaves: Ints  # reported: the leaf of each row that took part
    random: State
    members: Members  # each node's rows lie together
    spare: Members
    features: Ints  # those known to be constant in a node come first
    pending: Ints  # a stack of the nodes yet to be grown
    histogram: Ints
    occupied: Ints
    screen: Screen


def make_workspace(rows: BinnedRows, settings: TreeSettings, seed: int) -> TreeWorkspace:
    """Allocate all that the trees of one fit need."""
    n_features, n_rows = rows.bins.shape
    return TreeWorkspace(
        weights=np.empty(n_rows, np.int64),
        targets=np.empty(n_rows, np.int64),
        leaves=np.empty(n_rows, np.int64),
        random=np.array([seed], np.uint64),
        members=np.empty(n_rows, np.uint32),
        spare=np.empty(n_rows, np.uint32),
        features=np.arange(n_features, dtype=np.int64),
        pending=np.empty((n_rows, 7), np.int64),
        histogram=np.zeros((2, rows.n_bins.max()), np.int64),
        occupied=np.zeros(MAX_BINS // 64, np.int64),
        screen=make_screen(
            rows, settings.max_features >= n_features and not settings.random_thresholds
        ),
    )


@inner
def grow_tree(
    rows: BinnedRows, settings: TreeSettings, work: TreeWorkspace, nodes: Nodes, root: int
) -> int:
    """Grow a tree from node `root` on, with mean targets as values; return the next free node."""
    n_members = weight = target = 0
    for row in range(len(work.weights)):
        work.members[n_members] = row
        n_members += work.weights[row] > 0
        weight += work.weights[row]
        target += work.targets[row]

    free = root + 1
    n_pending = _push(work.pending, 0, (root, 0, n_members, weight, target, 0, 0))
    while n_pending:
        n_pending -= 1
        index, start, stop, weight, target, depth, n_constant = work.pending[n_pending]
        members = work.members[start:stop]
        node = Node(members, work.weights, work.targets, weight, target, settings.least_weight)
        is_pure = settings.targets_are_cases and (target == 0 or target == weight)
        feature, split = LEAF, _no_split(_NO_SPLIT)
        if not is_pure and depth < settings.max_depth and stop - start > 1:
            feature, split, n_constant = _choose_split(rows, settings, work, node, n_constant)

        nodes.feature[index], nodes.threshold[index] = feature, split.threshold
        if feature == LEAF:
            nodes.left[index], nodes.value[index] = LEAF, target / weight
            for member in members:
                work.leaves[member] = index
            continue
        nodes.left[index], nodes.value[index] = free, 0.0
        middle = start + _partition(members, work.spare, rows.bins[feature], split.last_bin)
        weight, target, depth = weight - split.weight, target - split.target, depth + 1
        right = (free + 1, middle, stop, weight, target, depth, n_constant)
        left = (free, start, middle, split.weight, split.target, depth, n_constant)
        n_pending = _push(work.pending, _push(work.pending, n_pending, right), left)
        free += 2
    return free


@inner
def _push(stack: Ints, height: int, fields: tuple[int, ...]) -> int:
    for place in range(len(fields)):
        stack[height, place] = fields[place]
    return height + 1


@inner
def _choose_split(
    rows: BinnedRows, settings: TreeSettings, work: TreeWorkspace, node: Node, n_constant: int
) -> tuple[int, Split, int]:
    """Return the best feature, its split, and how many features its children know to be constant.

    Features are drawn in random order, which breaks ties at random. As in scikit-learn, a constant
    one uses up one of the `max_features` draws, but drawing goes on until one feature varies.
    """
    features = work.features
    n_features = untried_end = len(features)
    undrawn_constants = n_constant
    best_feature, best_place, best = LEAF, 0, _no_split(_NO_SPLIT)
    n_drawn = 0
    likeliest = find_ceilings(work.screen, node.members, node.weights, node.targets)
    floor = _NO_SPLIT
    if likeliest >= 0:
        bins, lowest = rows.bins[likeliest], rows.lowest[likeliest][: rows.n_bins[likeliest]]
        floor = _best_split(node, bins, lowest, lowest, work.histogram, work.occupied).gain
    first, last = node.members[0], node.members[-1]
    while n_constant < untried_end and (
        n_drawn < settings.max_features or untried_end == n_features
    ):
        n_drawn += 1
        place = n_constant - undrawn_constants + below(work.random, n_features - n_drawn + 1)
        if place < n_constant:
            undrawn_constants -= 1
            continue
        feature = features[place]
        # A feature that cannot win is still searched if it may be constant, as draws depend on it.
        cannot_win = floor > 0 and work.screen.ceiling[feature] < floor
        if cannot_win and rows.bins[feature, first] != rows.bins[feature, last]:
            split = _no_split(_NO_SPLIT)
        else:
            split = _try_feature(rows, settings, work, node, feature)
        if split.gain == _CONSTANT:
            features[place], features[n_constant] = features[n_constant], feature
            n_constant += 1
        else:
            untried_end -= 1
            features[place], features[untried_end] = features[untried_end], feature
        if split.gain > best.gain:
            best_feature, best_place, best = feature, untried_end, split
    if best_feature != LEAF and rows.n_bins[best_feature] == 2:  # so constant in both children
        features[best_place], features[n_constant] = features[n_constant], best_feature
        n_constant += 1
    return best_feature, best, n_constant


@inner
def _try_feature(
    rows: BinnedRows, settings: TreeSettings, work: TreeWorkspace, node: Node, feature: int
) -> Split:
    bins, n_bins = rows.bins[feature], rows.n_bins[feature]
    lowest, highest = rows.lowest[feature][:n_bins], rows.highest[feature]
    share = uniform(work.random) if settings.random_thresholds else 0.5
    if n_bins == 2:
        return _two_valued_split(node, bins, lowest, share)
    if settings.random_thresholds:
        return _random_split(node, bins, lowest, highest, share)
    return _best_split(node, bins, lowest, highest, work.histogram, work.occupied)


@inner
def _partition(members: Members, spare: Members, bins: Bins, last_bin: int) -> int:
    """Put the rows that go left first, keeping their order, and return how many they are."""
    n_left = n_right = np.uint64(0)
    for row in members:
        members[n_left] = spare[n_right] = row
        n_left += np.uint64(bins[row] <= last_bin)
        n_right += np.uint64(bins[row] > last_bin)
    for place in range(n_right):
        members[n_left + np.uint64(place)] = spare[place]
    return len(members[:n_left])
