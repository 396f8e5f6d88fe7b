"""The fitted form that every tree learner shares, and prediction from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from asdscreen.core import Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._features import Encoding
from asdscreen.learners._forms import FittedForm
from asdscreen.learners._jit import entry, read_only
from asdscreen.learners.trees._bounds import LEAF, TreeBounds
from asdscreen.learners.trees._rows import distinct_rows

_NODES_OF_A_STUMP = 3

Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class TreeEnsemble(FittedForm):
    """Binary trees as flat arrays, with one entry a node.

    From each of `roots`, a row moves to node `left` if its value of `feature` is at most
    `threshold`, and otherwise to `left + 1`, until it meets a leaf, whose `feature` is -1.
    The probability of a case is the mean of the leaves' `value`s, or the logistic function of
    their sum, as `link` says. Children always come after their parent.
    """

    tag = "tree-ensemble"
    gives_probability = True

    n_features: int
    link: Literal["mean", "logistic"]
    roots: Indices
    feature: Indices
    threshold: Floats
    left: Indices
    value: Floats

    @property
    def has_deep_trees(self) -> bool:
        return bool(np.diff(self.roots, append=len(self.feature)).max() > _NODES_OF_A_STUMP)

    def score(self, values: Floats) -> Floats:
        """Give each row of a finite matrix its probability of being a case."""
        if values.shape[1:] != (self.n_features,):
            raise ValueError(f"Expected rows of {self.n_features} features, not {values.shape}.")
        distinct, which = distinct_rows(values)
        sums = np.zeros(len(distinct))
        _add_leaves(
            read_only(distinct, np.float64),
            read_only(self.roots, np.int32),
            read_only(self.feature, np.int32),
            read_only(self.threshold, np.float64),
            read_only(self.left, np.int32),
            read_only(self.value, np.float64),
            sums,
        )
        return (sums / len(self.roots) if self.link == "mean" else expit(sums))[which]

    def bounds(self, encoding: Encoding | None, n_features: int) -> TreeBounds:
        links = np.array([self.feature, self.left, np.full(len(self.left), 2)])
        numbers, is_logistic = np.array([self.threshold, self.value]), self.link == "logistic"
        return TreeBounds(
            self.roots.astype(np.int64), links, numbers, is_logistic, encoding, n_features
        )

    def check(self, n_levels: Ints) -> None:
        nodes, width = (self.feature.size,), len(n_levels)
        require_arrays(self, roots=(self.roots.size,), feature=nodes, left=nodes, value=nodes)
        require(self.threshold.shape == nodes and self.n_features == width, "the trees' sizes")
        splits = np.flatnonzero(self.feature != LEAF)
        left = self.left[splits].astype(np.int64)
        require_within(self.feature[splits], width)
        reached = np.r_[self.roots, left, left + 1]
        require_within(reached, nodes[0])
        require(len(self.roots) and np.bincount(reached).max() == 1, "the trees' links")
        require(left > splits, "the trees' links")
        require(np.isfinite(self.threshold[splits]), "the trees' thresholds")


@entry
def _add_leaves(
    table: Floats,
    roots: Indices,
    feature: Indices,
    threshold: Floats,
    left: Indices,
    value: Floats,
    sums: Floats,
) -> None:
    for root in roots:
        for row in range(len(table)):
            node = np.uint32(root)
            while feature[node] != LEAF:
                goes_right = table[row, np.uint32(feature[node])] > threshold[node]
                node = np.uint32(left[node] + goes_right)
            sums[row] += value[node]
