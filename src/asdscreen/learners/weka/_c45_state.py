"""The arrays that C4.5 works in, and how it walks a tree with the rows that reach each node.

The rows of the nodes on the path from the root lie end to end on one stack. A row with a gap goes
down every branch, so each entry holds the fraction of its row that got this far.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._jit import inner

# Not a plain 0, for which Numba would compile every function that it is passed to once more.
ROOT = cast(int, np.int64(0))
LEAF = -1
GAP = -1
DONE = -1
EPSILON = 1e-6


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
def weigh(data: RankedRows, work: C45Workspace, node: int) -> tuple[float, float]:
    """Give the weight of the controls and of the cases that reach a node."""
    controls = cases = 0.0
    for at in range(work.start[node], work.stop[node]):
        controls += work.fraction[at] * data.counts[work.row[at], 0]
        cases += work.fraction[at] * data.counts[work.row[at], 1]
    return controls, cases


@inner
def _branch(level: int, n_categories: int, cut: int) -> int:
    return level if n_categories or level == GAP else int(level > cut)


@inner
def share_out(data: RankedRows, work: C45Workspace, node: int) -> int:
    """Work out the branches' shares from the rows that reach a split, and give its first child."""
    feature, first, n_branches = work.feature[node], work.first_child[node], work.n_branches[node]
    for child in range(first, first + n_branches):
        work.share[child], work.parent[child] = 0.0, node
    known = 0.0
    for at in range(work.start[node], work.stop[node]):
        row = work.row[at]
        branch = _branch(data.levels[feature, row], data.n_categories[feature], work.cut[node])
        if branch != GAP:
            weight = work.fraction[at] * (data.counts[row, 0] + data.counts[row, 1])
            work.share[first + branch] += weight
            known += weight
    for child in range(first, first + n_branches):
        work.share[child] = work.share[child] / known if known else 1 / n_branches
    return first


@inner
def enter(data: RankedRows, work: C45Workspace, node: int) -> None:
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
            work.fraction[top] = work.fraction[at] * (share if branch == GAP else 1.0)
            top += (branch == ours) | (branch == GAP)
    work.stop[node] = top


@inner
def is_last_child(work: C45Workspace, node: int) -> bool:
    parent = work.parent[node]
    return node + 1 == work.first_child[parent] + work.n_branches[parent]


@inner
def walk_on(data: RankedRows, work: C45Workspace, node: int, root: int) -> int:
    """Enter the next node under `root`, depth first."""
    if work.feature[node] != LEAF:
        node = share_out(data, work, node)
    else:
        while node != root and is_last_child(work, node):
            node = work.parent[node]
        if node == root:
            return DONE
        node += 1
    enter(data, work, node)
    return node
