"""Forests and the two kinds of boosting, as ways to weigh rows before a tree and score it after."""

import math
from typing import NamedTuple

import numpy as np

from asdscreen.core import Floats, Ints
from asdscreen.learners._jit import entry, inner
from asdscreen.learners.trees._bounds import LEAF
from asdscreen.learners.trees._ensemble import TreeEnsemble
from asdscreen.learners.trees._grower import (
    Nodes,
    TreeSettings,
    TreeWorkspace,
    grow_tree,
    make_workspace,
)
from asdscreen.learners.trees._random import below
from asdscreen.learners.trees._rows import BinnedRows

ALL_ROWS, BOOTSTRAP, ADAPTIVE, GRADIENT = range(4)

# Real weights and residuals reach the grower as whole numbers that add up to about this.
_WHOLE = 2.0**60
_EPSILON = 2.0**-52
# A binomial draw for a cell of the counts costs about as much as drawing this many rows.
_ROWS_PER_BINOMIAL = 32
_NODE = np.dtype([("feature", "i4"), ("left", "i4"), ("threshold", "f8"), ("value", "f8")])


class EnsembleSettings(NamedTuple):
    """What to grow."""

    method: int
    n_trees: int
    learning_rate: float
    tree: TreeSettings


class _EnsembleState(NamedTuple):
    """What is carried from tree to tree."""

    resamples: Ints  # each tree's counts, if they were drawn beforehand
    sample_weights: Floats  # AdaBoost: the weight of one control and of one case, by row
    tree_weights: Floats  # AdaBoost: each tree's weight in the vote
    log_odds: Floats  # gradient boosting, by row
    probabilities: Floats
    sums: Floats  # gradient boosting: residual and curvature, by node of the latest tree


def grow_ensemble(
    rows: BinnedRows, settings: EnsembleSettings, random: np.random.Generator
) -> TreeEnsemble:
    """Grow all the trees, in one call of compiled code."""
    n_rows, n_distinct = len(rows.cells), len(rows.counts)
    tree_size = 2 * min(n_distinct, 2 ** min(settings.tree.max_depth, 32))
    buffer = np.empty(settings.n_trees * tree_size, _NODE)  # pages that go unwritten take no memory
    roots = np.empty(settings.n_trees, np.int32)
    nodes = Nodes(roots, buffer["feature"], buffer["threshold"], buffer["left"], buffer["value"])
    n_controls, n_cases = rows.counts.sum(axis=0).tolist()
    prior = math.log(max(n_cases, _EPSILON) / max(n_controls, _EPSILON))
    state = _EnsembleState(
        resamples=_draw_resamples(rows, settings, random),
        sample_weights=np.full((n_distinct, 2), 1 / n_rows),
        tree_weights=np.zeros(settings.n_trees),
        log_odds=np.full(n_distinct, prior),
        probabilities=np.empty(n_distinct),
        sums=np.empty((tree_size, 2)),
    )
    work = make_workspace(rows, settings.tree, int(random.integers(2**63)))
    n_trees, n_nodes = _grow_trees(rows, settings, work, state, nodes)

    feature, value = nodes.feature[:n_nodes].copy(), nodes.value[:n_nodes].copy()
    if settings.method == ADAPTIVE and state.tree_weights.any():
        # scikit-learn's scale for turning votes to probabilities.
        value *= 2 / state.tree_weights.sum()
    if settings.method == GRADIENT:
        first_tree = slice(roots[1] if n_trees > 1 else n_nodes)
        value[first_tree] += prior * (feature[first_tree] == LEAF)
    return TreeEnsemble(
        n_features=len(rows.bins),
        link="logistic" if settings.method in (ADAPTIVE, GRADIENT) else "mean",
        roots=roots[:n_trees],
        feature=feature,
        threshold=nodes.threshold[:n_nodes].copy(),
        left=nodes.left[:n_nodes].copy(),
        value=value,
    )


def _draw_resamples(
    rows: BinnedRows, settings: EnsembleSettings, random: np.random.Generator
) -> Ints:
    """Where rows repeat a lot, draw each bootstrap's counts directly: they are multinomial."""
    n_rows = len(rows.cells)
    if settings.method != BOOTSTRAP or n_rows < _ROWS_PER_BINOMIAL * rows.counts.size:
        return np.empty((0, 0, 2), np.int64)
    draws = random.multinomial(n_rows, rows.counts.ravel() / n_rows, size=settings.n_trees)
    return draws.reshape(settings.n_trees, -1, 2)


@entry
def _grow_trees(
    rows: BinnedRows,
    settings: EnsembleSettings,
    work: TreeWorkspace,
    state: _EnsembleState,
    nodes: Nodes,
) -> tuple[int, int]:
    """Return the numbers of trees and of nodes grown."""
    free = np.int64(0).item()  # For a literal zero, the grower would be compiled a second time.
    for tree in range(settings.n_trees):
        if settings.method == ADAPTIVE:
            _weigh_adaptively(rows, work, state.sample_weights)
        elif settings.method == GRADIENT:
            _weigh_residuals(rows, work, state)
        elif len(state.resamples):
            _weigh_by_counts(work, state.resamples[tree])
        elif settings.method == BOOTSTRAP:
            _weigh_by_bootstrap(rows.cells, work)
        else:
            _weigh_by_counts(work, rows.counts)

        root = nodes.roots[tree] = free
        free = grow_tree(rows, settings.tree, work, nodes, root)

        if settings.method == GRADIENT:
            _take_newton_steps(
                rows, work, state, nodes.value[root:free], root, settings.learning_rate
            )
        elif settings.method == ADAPTIVE and not _vote(settings, work, state, nodes, tree, free):
            return tree + 1, free
    return settings.n_trees, free


@inner
def _weigh_by_counts(work: TreeWorkspace, counts: Ints) -> None:
    for row in range(len(counts)):
        work.weights[row] = counts[row, 0] + counts[row, 1]
        work.targets[row] = counts[row, 1]


@inner
def _weigh_by_bootstrap(cells: Ints, work: TreeWorkspace) -> None:
    """Resample the original rows (Breiman 2001)."""
    for row in range(len(work.weights)):
        work.weights[row] = work.targets[row] = 0
    for _ in range(len(cells)):
        cell = cells[np.uint64(below(work.random, len(cells)))]
        work.weights[np.uint64(cell >> 1)] += 1
        work.targets[np.uint64(cell >> 1)] += cell & 1


@inner
def _weigh_adaptively(rows: BinnedRows, work: TreeWorkspace, sample_weights: Floats) -> None:
    """Normalise the sample weights, none so small that it vanishes, and give them to the grower."""
    total = 0.0
    for row in range(len(sample_weights)):
        total += (
            sample_weights[row, 0] * rows.counts[row, 0]
            + sample_weights[row, 1] * rows.counts[row, 1]
        )
    for row in range(len(sample_weights)):
        for outcome in range(2):
            weight = sample_weights[row, outcome] / total if rows.counts[row, outcome] else 0.0
            sample_weights[row, outcome] = weight if weight > _EPSILON else _EPSILON
        cases = work.targets[row] = int(sample_weights[row, 1] * _WHOLE) * rows.counts[row, 1]
        work.weights[row] = cases + int(sample_weights[row, 0] * _WHOLE) * rows.counts[row, 0]


@inner
def _vote(
    settings: EnsembleSettings,
    work: TreeWorkspace,
    state: _EnsembleState,
    nodes: Nodes,
    tree: int,
    end: int,
) -> bool:
    """Weigh the tree, and upweight its errors (SAMME: Zhu et al. 2009). False means stop."""
    wrong = right = 0
    for row in range(len(work.leaves)):
        cases, controls = work.targets[row], work.weights[row] - work.targets[row]
        flagged = nodes.value[work.leaves[row]] > 0.5
        wrong += controls if flagged else cases
        right += cases if flagged else controls
    if wrong == 0:
        alpha = 1.0
    else:
        # A tree that beats chance only by rounding gets no weight.
        alpha = (
            settings.learning_rate * math.log(right / wrong) if right / wrong > 1 + 1e-12 else 0.0
        )
    state.tree_weights[tree] = alpha

    # Shrinking the rows that were right, rather than scaling up the others, cannot overflow.
    shrink = math.exp(-alpha)
    for row in range(len(work.leaves)):
        state.sample_weights[row, np.int64(nodes.value[work.leaves[row]] > 0.5)] *= shrink
    for node in range(nodes.roots[tree], end):
        if nodes.feature[node] == LEAF:
            nodes.value[node] = alpha if nodes.value[node] > 0.5 else -alpha
    return wrong > 0 and alpha > 0


@inner
def _weigh_residuals(rows: BinnedRows, work: TreeWorkspace, state: _EnsembleState) -> None:
    """Make the targets the residuals of the log loss (Friedman 2001, algorithm 5)."""
    scale = _WHOLE / len(rows.cells)
    for row in range(len(work.weights)):
        probability = state.probabilities[row] = 1 / (1 + math.exp(-state.log_odds[row]))
        count = work.weights[row] = rows.counts[row, 0] + rows.counts[row, 1]
        work.targets[row] = int((rows.counts[row, 1] - count * probability) * scale)


@inner
def _take_newton_steps(
    rows: BinnedRows,
    work: TreeWorkspace,
    state: _EnsembleState,
    values: Floats,
    root: int,
    rate: float,
) -> None:
    """Set each leaf of the latest tree to one shrunken Newton step, and move its rows by that."""
    sums = state.sums
    for node in range(len(values)):
        sums[node, 0] = sums[node, 1] = 0.0
    for row in range(len(work.leaves)):
        leaf, probability = np.uint64(work.leaves[row] - root), state.probabilities[row]
        sums[leaf, 0] += rows.counts[row, 1] - work.weights[row] * probability
        sums[leaf, 1] += work.weights[row] * probability * (1 - probability)
    for node in range(len(values)):
        values[node] = rate * sums[node, 0] / sums[node, 1] if sums[node, 1] > 1e-150 else 0.0
    for row in range(len(work.leaves)):
        state.log_odds[row] += values[np.uint64(work.leaves[row] - root)]
