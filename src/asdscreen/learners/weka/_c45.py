"""C4.5 as a scikit-learn estimator."""

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.weka._branching_tree import BranchingTree
from asdscreen.learners.weka._c45_growth import _new_search, grow
from asdscreen.learners.weka._c45_pruning import prune
from asdscreen.learners.weka._c45_state import (
    EPSILON,
    GAP,
    LEAF,
    C45Workspace,
    RankedRows,
    _new_workspace,
)
from asdscreen.learners.weka._estimator import ProbabilisticClassifier, counted_rows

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
            n_grown = grow(data, work, search)
            if not work.is_full[0]:
                prune(data, work, n_grown)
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
    columns[np.isnan(rows.T)] = GAP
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
