"""The search for a node's split on one feature.

Each row has a weight and a weighted target. With cases as the target, least squares picks the same
split as Gini's index (Breiman et al. 1984), so one criterion serves classes and residuals alike.
Both are whole numbers: sums are then exact, so equal splits tie and pure nodes are seen as pure.

Positions are unsigned in the loops over rows, which spares Numba's test for a negative index.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Floats, Ints
from asdscreen.learners._jit import inner, lowest_set_bit, pick
from asdscreen.learners.trees._rows import BIN_BITS, MAX_BINS, bin_of

# Stand-ins for a gain, which is never negative.
NO_SPLIT = -1.0
CONSTANT = -2.0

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
def no_split(reason: float) -> Split:
    """Say that there is no split to be had, and why."""
    return Split(reason, 0, 0.0, 0, 0)


@inner
def _gain(node: Node, weight: int, target: int) -> float:
    """The fall in squared error, times the node's weight (Friedman 2001, equation 35)."""
    rest = node.weight - weight
    if weight < node.least_weight or rest < node.least_weight:
        return NO_SPLIT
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
    gain = _gain(node, weight, target) if 0 < weight < node.weight else CONSTANT
    return Split(gain, last_bin, threshold, weight, target)


@inner
def two_valued_split(node: Node, bins: Bins, values: Floats, share: float) -> Split:
    """The only split of a feature with two values, `share` of the way from one to the other."""
    weight, target = node.weight, node.target
    for row in node.members:
        weight -= node.weights[row] * bins[row]
        target -= node.targets[row] * bins[row]
    gain = _gain(node, weight, target) if 0 < weight < node.weight else CONSTANT
    return Split(gain, 0, _between(values[0], values[1], share), weight, target)


@inner
def random_split(node: Node, bins: Bins, lowest: Floats, highest: Floats, share: float) -> Split:
    """The split `share` of the way across the node's range (Geurts, Ernst and Wehenkel 2006)."""
    first = last = bins[node.members[0]]
    for row in node.members:
        first = pick(bins[row] < first, bins[row], first)
        last = pick(bins[row] > last, bins[row], last)
    if first == last:
        return no_split(CONSTANT)
    threshold = _between(lowest[first], lowest[last], share)
    last_bin = bin_of(threshold, lowest, np.int64(first).item(), last - 1)
    # A threshold inside a shared bin moves to its top, so that the bin's rows stay together.
    top = highest[last_bin]
    return _split_after(node, bins, last_bin, top if threshold < top else threshold)


@inner
def best_split(
    node: Node, bins: Bins, lowest: Floats, highest: Floats, histogram: Ints, occupied: Ints
) -> Split:
    """The best split, midway between two values that occur in the node.

    Bits mark the occupied bins, and the words that hold such bits, so a node costs time in line
    with its rows however many bins there are. `histogram` and `occupied` start and end as zeros.
    """
    words = _fill_histogram(node, bins, len(lowest), histogram, occupied)
    best_gain, best_bin, next_bin, best_weight, best_target = CONSTANT, 0, 0, 0, 0
    weight = target = previous = 0
    while words:
        word = lowest_set_bit(words)
        words &= words - 1
        bits, occupied[word] = occupied[word], 0
        while bits:
            bin_ = 64 * word + lowest_set_bit(bits)
            bits &= bits - 1
            gain = _gain(node, weight, target) if weight else CONSTANT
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
