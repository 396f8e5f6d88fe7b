"""The fitted form that every tree learner shares, and prediction from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from asdscreen.core import Floats
from asdscreen.learners._jit import entry, read_only
from asdscreen.learners.trees._rows import distinct_rows

LEAF = -1

Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class TreeEnsemble:
    """Binary trees as flat arrays, with one entry a node.

    From each of `roots`, a row moves to node `left` if its value of `feature` is at most
    `threshold`, and otherwise to `left + 1`, until it meets a leaf, whose `feature` is -1.
    The probability of a case is the mean of the leaves' `value`s, or the logistic function of
    their sum, as `link` says. Children always come after their parent.
    """

    n_features: int
    link: Literal["mean", "logistic"]
    roots: Indices
    feature: Indices
    threshold: Floats
    left: Indices
    value: Floats

    def probability(self, table: Floats) -> Floats:
        """Give each row of a finite matrix its probability of being a case."""
        if table.shape[1:] != (self.n_features,):
            raise ValueError(f"Expected rows of {self.n_features} features, not {table.shape}.")
        distinct, which = distinct_rows(table)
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
