"""C4.5 (Quinlan 1993): growing a tree by gain ratio, and pruning it by pessimistic error.

Numeric cuts pay the penalty of Quinlan (1996). The rows of the nodes on the path from the root lie
end to end on one stack. A row with a gap goes down every branch, so each entry holds the fraction
of its row that got this far.
"""

import math
from statistics import NormalDist
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._jit import entry, inner, lowest_set_bit
from asdscreen.learners.trees._bounds import LEAF
from asdscreen.learners.weka._branching_tree import EPSILON, BranchingTree
from asdscreen.learners.weka._estimators import ProbabilisticClassifier, counted_rows

# Not a plain 0, for which Numba would compile every function that it is passed to once more.
_ROOT = cast(int, np.int64(0))
_GAP = -1
_DONE = -1


class RankedRows(NamedTuple):
    """The distinct training rows. A level is a category, or a number's rank among its column's."""

    levels: NDArray[np.int32]  # feature by row
    counts: Floats  # row by outcome: controls, then cases
    n_categories: Ints  # by feature, and 0 for numbers
    is_averaged: Bools  # by feature: whether its gain counts towards the average gain
    numbers: Floats  # each numeric feature's distinct values in turn, rising
    first_number: Ints  # by feature: where in `numbers` its own start


class C45Workspace(NamedTuple):
    """The tree so far, with one entry a node, and the stack."""

    feature: Ints
    cut: Ints  # the highest level that goes down a numeric split's first branch
    first_child: Ints
    n_branches: Ints
    parent: Ints
    start: Ints  # of the node's rows on the stack
    stop: Ints
    controls: Floats
    cases: Floats
    share: Floats  # of the parent's rows without a gap
    errors: Floats  # of the subtree
    row: Ints
    fraction: Floats
    is_full: Bools  # one flag: the workspace was too small, so the result is void


def _new_workspace(n_rows: int, n_nodes: int, n_entries: int) -> C45Workspace:
    """Give a root that holds every row, and space to grow."""
    work = C45Workspace._make(
        [
            *np.zeros((7, n_nodes), np.int64),
            *np.zeros((4, n_nodes)),
            np.empty(n_entries, np.int64),
            np.empty(n_entries),
            np.zeros(1, bool),
        ]
    )
    work.row[:n_rows], work.fraction[:n_rows], work.stop[0] = np.arange(n_rows), 1.0, n_rows
    return work


@inner
def _weigh(data: RankedRows, work: C45Workspace, node: int) -> tuple[float, float]:
    """Give the weight of the controls and of the cases that reach a node."""
    controls = cases = 0.0
    for at in range(work.start[node], work.stop[node]):
        controls += work.fraction[at] * data.counts[work.row[at], 0]
        cases += work.fraction[at] * data.counts[work.row[at], 1]
    return controls, cases


@inner
def _branch(level: int, n_categories: int, cut: int) -> int:
    return level if n_categories or level == _GAP else int(level > cut)


@inner
def _share_out(data: RankedRows, work: C45Workspace, node: int) -> int:
    """Work out the branches' shares from the rows that reach a split, and give its first child."""
    feature, first, n_branches = work.feature[node], work.first_child[node], work.n_branches[node]
    for child in range(first, first + n_branches):
        work.share[child], work.parent[child] = 0.0, node
    known = 0.0
    for at in range(work.start[node], work.stop[node]):
        row = work.row[at]
        branch = _branch(data.levels[feature, row], data.n_categories[feature], work.cut[node])
        if branch != _GAP:
            weight = work.fraction[at] * (data.counts[row, 0] + data.counts[row, 1])
            work.share[first + branch] += weight
            known += weight
    for child in range(first, first + n_branches):
        work.share[child] = work.share[child] / known if known else 1 / n_branches
    return first


@inner
def _enter(data: RankedRows, work: C45Workspace, node: int) -> None:
    """Put a node's rows on the stack after its parent's."""
    parent = work.parent[node]
    feature, ours = work.feature[parent], node - work.first_child[parent]
    top = work.start[node] = work.stop[parent]
    if 2 * top - work.start[parent] > len(work.row):
        work.is_full[0] = True
    elif work.share[node]:
        n_categories, cut, share = data.n_categories[feature], work.cut[parent], work.share[node]
        for at in range(work.start[parent], work.stop[parent]):
            branch = _branch(data.levels[feature, work.row[at]], n_categories, cut)
            work.row[top] = work.row[at]
            work.fraction[top] = work.fraction[at] * (share if branch == _GAP else 1.0)
            top += (branch == ours) | (branch == _GAP)
    work.stop[node] = top


@inner
def _is_last_child(work: C45Workspace, node: int) -> bool:
    parent = work.parent[node]
    return node + 1 == work.first_child[parent] + work.n_branches[parent]


@inner
def _walk_on(data: RankedRows, work: C45Workspace, node: int, root: int) -> int:
    """Enter the next node under `root`, depth first."""
    if work.feature[node] != LEAF:
        node = _share_out(data, work, node)
    else:
        while node != root and _is_last_child(work, node):
            node = work.parent[node]
        if node == root:
            return _DONE
        node += 1
    _enter(data, work, node)
    return node


# Growth.

_LEAST_BRANCH = 2.0
_MOST_ASKED_OF_A_SIDE = 25.0
_LEAST_GAP = 1e-5
_NEAR_AVERAGE = 1e-3
_NO_SPLIT = -math.inf
# Weights are whole unless rows have gaps, and logarithms would take most of a search.
_WHOLE_BITS = np.array([0.0, *(n * math.log2(n) for n in range(1, 1024))])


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
def _grow(data: RankedRows, work: C45Workspace, search: SplitSearch) -> int:
    """Grow the whole tree, and give its number of nodes."""
    node, n_nodes = _ROOT, 1
    while node != _DONE and not work.is_full[0]:
        controls, cases = work.controls[node], work.cases[node] = _weigh(data, work, node)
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
        node = _walk_on(data, work, node, _ROOT)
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
        if data.levels[feature, row] != _GAP:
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
    if 0 <= weight < len(_WHOLE_BITS) and weight == int(weight):
        return _WHOLE_BITS[int(weight)]
    return weight * math.log2(weight) if weight >= EPSILON else 0.0


# Pruning.

_CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - _CONFIDENCE)
_NO_GAIN = 1e-3
_PRUNING_TOLERANCE = 0.1 + EPSILON


@entry
def _prune(data: RankedRows, work: C45Workspace, n_nodes: int) -> None:
    """Prune from the leaves up. A split that gives way to one of its branches is pruned again."""
    _collapse(work, n_nodes)
    node = _ROOT
    while not work.is_full[0]:
        work.controls[node], work.cases[node] = _weigh(data, work, node)
        if work.feature[node] != LEAF:
            node = _share_out(data, work, node)
        else:
            work.errors[node] = _pessimistic_errors(work.controls[node], work.cases[node])
            is_raised = False
            while node != _ROOT and not is_raised and _is_last_child(work, node):
                node = work.parent[node]
                is_raised = _simplify(data, work, node)
            if is_raised:
                continue
            if node == _ROOT:
                return
            node += 1
        _enter(data, work, node)


@inner
def _collapse(work: C45Workspace, n_nodes: int) -> None:
    """Make a leaf of each subtree that makes no fewer training errors than a leaf would."""
    for node in range(n_nodes - 1, -1, -1):
        as_leaf = min(work.controls[node], work.cases[node])
        work.errors[node] = as_leaf if work.feature[node] == LEAF else _errors_below(work, node)
        if work.errors[node] >= as_leaf - _NO_GAIN:
            work.feature[node] = LEAF


@inner
def _errors_below(work: C45Workspace, node: int) -> float:
    errors = 0.0
    for branch in range(work.n_branches[node]):
        errors += work.errors[work.first_child[node] + branch]
    return errors


@inner
def _simplify(data: RankedRows, work: C45Workspace, node: int) -> bool:
    """Keep a split, make it a leaf or raise its heaviest branch. Say whether it was the last."""
    heaviest, most = work.first_child[node], 0.0
    for child in range(work.first_child[node], work.first_child[node] + work.n_branches[node]):
        if work.controls[child] + work.cases[child] >= most - EPSILON:
            heaviest, most = child, work.controls[child] + work.cases[child]
    as_leaf = _pessimistic_errors(work.controls[node], work.cases[node])
    as_branch = _errors_with_rows_of(data, work, heaviest, node)
    work.errors[node] = _errors_below(work, node)
    if as_leaf <= min(work.errors[node], as_branch) + _PRUNING_TOLERANCE:
        work.feature[node], work.errors[node] = LEAF, as_leaf
        return False
    if as_branch > work.errors[node] + _PRUNING_TOLERANCE:
        return False
    work.feature[node], work.cut[node] = work.feature[heaviest], work.cut[heaviest]
    work.first_child[node] = work.first_child[heaviest]
    work.n_branches[node] = work.n_branches[heaviest]
    return True


@inner
def _errors_with_rows_of(data: RankedRows, work: C45Workspace, subtree: int, other: int) -> float:
    work.start[subtree], work.stop[subtree] = work.start[other], work.stop[other]
    errors, node = 0.0, subtree
    while node != _DONE:
        if work.feature[node] == LEAF:
            controls, cases = _weigh(data, work, node)
            errors += _pessimistic_errors(controls, cases)
        node = _walk_on(data, work, node, subtree)
    return errors


@inner
def _pessimistic_errors(controls: float, cases: float) -> float:
    """Give the upper confidence limit of a leaf's errors."""
    weight, errors = controls + cases, min(controls, cases)
    if weight < EPSILON:
        return 0.0
    if errors >= 1:
        return _upper_limit(weight, errors)
    if_none = weight * (1 - _CONFIDENCE ** (1 / weight))
    return if_none + errors * (_upper_limit(weight, 1.0) - if_none)


@inner
def _upper_limit(weight: float, errors: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, shrinkage = (errors + 0.5) / weight, _Z * _Z / weight
    margin = math.sqrt(shrinkage * (rate * (1 - rate) + shrinkage / 4))
    return weight * (rate + shrinkage / 2 + margin) / (1 + shrinkage)


# The estimator.

_MANY_CATEGORIES_A_ROW = 0.3


class C45(ProbabilisticClassifier):
    """A pruned C4.5 tree (Quinlan 1993), as WEKA's J48 grows it at its defaults."""

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> BranchingTree:
        data = _ranked(*counted_rows(values, is_case), n_levels)
        n_features, n_rows = data.levels.shape
        search = _new_search(n_features, int(data.levels.max()) + 1)
        n_nodes, n_entries = 2 * n_rows + int(n_levels.sum()), 8 * n_rows
        # Compiled code cannot allocate, so a tree that outgrows its workspace is grown again.
        while True:
            work = _new_workspace(n_rows, n_nodes, n_entries)
            n_grown = _grow(data, work, search)
            if not work.is_full[0]:
                _prune(data, work, n_grown)
            if not work.is_full[0]:
                return _finished(data, work)
            n_nodes, n_entries = (
                (4 * n_nodes, n_entries) if n_grown > n_nodes else (n_nodes, 4 * n_entries)
            )


def _ranked(rows: Floats, counts: Floats, n_categories: Ints) -> RankedRows:
    columns, is_number = rows.T.copy(), n_categories == 0
    numbers = columns[is_number]
    order = np.argsort(numbers, axis=1)
    rising = np.take_along_axis(numbers, order, axis=1)
    is_new = np.diff(rising, axis=1, prepend=-np.inf) > 0
    np.put_along_axis(numbers, order, is_new.cumsum(axis=1) - 1, axis=1)
    columns[is_number] = numbers
    columns[np.isnan(rows.T)] = _GAP
    n_numbers = np.zeros(len(columns), np.int64)
    n_numbers[is_number] = is_new.sum(axis=1)
    has_many = n_categories >= _MANY_CATEGORIES_A_ROW * counts.sum() - EPSILON
    return RankedRows(
        levels=columns.astype(np.int32),
        counts=counts,
        n_categories=n_categories,
        is_averaged=~has_many | has_many.all(),
        numbers=rising[is_new],
        first_number=n_numbers.cumsum() - n_numbers,
    )


def _finished(data: RankedRows, work: C45Workspace) -> BranchingTree:
    """Gather the nodes that pruning left, breadth first."""
    kept = [0]
    for node in kept:
        if work.feature[node] != LEAF:
            kept += range(work.first_child[node], work.first_child[node] + work.n_branches[node])
    nodes = np.array(kept)
    feature = work.feature[nodes]
    n_branches = np.where(feature == LEAF, 0, work.n_branches[nodes])
    is_cut = (feature != LEAF) & (data.n_categories[feature] == 0)
    threshold = np.full(len(nodes), np.nan)
    threshold[is_cut] = data.numbers[(data.first_number[feature] + work.cut[nodes])[is_cut]]
    weight = work.controls[nodes] + work.cases[nodes]
    labelled_by = np.where(weight < EPSILON, work.parent[nodes], nodes)
    value = work.cases[labelled_by] / (work.controls[labelled_by] + work.cases[labelled_by])
    first_child = 1 + n_branches.cumsum() - n_branches
    return BranchingTree(feature, threshold, first_child, n_branches, weight, value)
