"""Pruning C4.5's tree by a pessimistic estimate of its errors (Quinlan 1993)."""

import math
from statistics import NormalDist

from asdscreen.learners._jit import entry, inner
from asdscreen.learners.weka._c45_state import (
    DONE,
    EPSILON,
    LEAF,
    ROOT,
    C45Workspace,
    RankedRows,
    enter,
    is_last_child,
    share_out,
    walk_on,
    weigh,
)

_CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - _CONFIDENCE)
_NO_GAIN = 1e-3
_PRUNING_TOLERANCE = 0.1 + EPSILON


@entry
def prune(data: RankedRows, work: C45Workspace, n_nodes: int) -> None:
    """Prune from the leaves up. A split that gives way to one of its branches is pruned again."""
    _collapse(work, n_nodes)
    node = ROOT
    while not work.is_full[0]:
        work.controls[node], work.cases[node] = weigh(data, work, node)
        if work.feature[node] != LEAF:
            node = share_out(data, work, node)
        else:
            work.errors[node] = _pessimistic_errors(work.controls[node], work.cases[node])
            is_raised = False
            while node != ROOT and not is_raised and is_last_child(work, node):
                node = work.parent[node]
                is_raised = _simplify(data, work, node)
            if is_raised:
                continue
            if node == ROOT:
                return
            node += 1
        enter(data, work, node)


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
    while node != DONE:
        if work.feature[node] == LEAF:
            controls, cases = weigh(data, work, node)
            errors += _pessimistic_errors(controls, cases)
        node = walk_on(data, work, node, subtree)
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
