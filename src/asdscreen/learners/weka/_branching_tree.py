"""A fitted C4.5 tree: prediction from it, and its rules in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._features import Encoding
from asdscreen.learners._forms import FittedForm
from asdscreen.learners._jit import entry, read_only
from asdscreen.learners.trees._bounds import LEAF, TreeBounds

EPSILON = 1e-6
"""WEKA's tolerance: a smaller weight or difference counts as none."""


@dataclass(frozen=True)
class Branch:
    """One line of a printed tree. The root has no `test`."""

    node: int
    depth: int
    test: str


@dataclass(frozen=True, eq=False)
class BranchingTree(FittedForm):
    """A tree as flat arrays, with one entry a node. The root is first, and children follow parents.

    A leaf's `feature` is -1. A split's `n_branches` children lie together from `first_child`: one
    for each category if `threshold` is NaN, and otherwise one for values up to it and one for the
    rest. A gap goes down them all, in proportion to their `weight` of training rows. `value` is
    the share of cases, which an empty branch takes from its parent.
    """

    tag = "branching-tree"
    gives_probability = takes_codes = True

    feature: Ints
    threshold: Floats
    first_child: Ints
    n_branches: Ints
    weight: Floats
    value: Floats

    @property
    def has_deep_trees(self) -> bool:
        return True

    def score(self, values: Floats) -> Floats:
        """Give each row, coded as in `Features`, its probability of being a case."""
        probability = np.zeros(len(values))
        _add_leaves(
            read_only(values, float),
            read_only(np.array([self.feature, self.first_child, self.n_branches]), np.int64),
            read_only(np.array([self.threshold, self.weight, self.value]), float),
            np.empty(len(self.feature), np.int64),
            np.empty(len(self.feature)),
            probability,
        )
        return probability

    def bounds(self, encoding: Encoding | None, n_features: int) -> TreeBounds:
        links = np.array([self.feature, self.first_child, self.n_branches])
        numbers = np.array([self.threshold, self.value])
        return TreeBounds(np.zeros(1, np.int64), links, numbers, False, encoding, n_features)

    def check(self, n_levels: Ints) -> None:
        nodes = (self.feature.size,)
        require_arrays(
            self, feature=nodes, first_child=nodes, n_branches=nodes, weight=nodes, value=nodes
        )
        require(self.threshold.shape == nodes, "the tree's sizes")
        splits = np.flatnonzero(self.feature != LEAF)
        require_within(self.feature[splits], len(n_levels))
        n_categories = n_levels[self.feature[splits]]
        require(np.isnan(self.threshold[splits]) == (n_categories > 0), "the tree's thresholds")
        n_branches = np.zeros(nodes, np.int64)
        n_branches[splits] = np.where(n_categories > 0, n_categories, 2)
        # Laid out breadth first, every node but the root has one parent, which comes before it.
        first_child = 1 + n_branches.cumsum() - n_branches
        require(self.n_branches == n_branches, "the tree's links")
        require(self.first_child == first_child, "the tree's links")
        require(n_branches.sum() == nodes[0] - 1, "the tree's links")
        require(first_child[splits] > splits, "the tree's links")

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_branches[node])

    def branches(
        self, names: Sequence[str], categories: Sequence[Sequence[str] | None]
    ) -> Iterator[Branch]:
        """Give every node with the test that leads to it, depth first."""
        waiting = [Branch(0, 0, "")]
        while waiting:
            yield (branch := waiting.pop())
            if (feature := self.feature[branch.node]) == LEAF:
                continue
            cut = f"{self.threshold[branch.node]:.10g}"
            tests = [f"= {level}" for level in categories[feature] or ()]
            waiting += [
                Branch(child, branch.depth + 1, f"{names[feature]} {test}")
                for child, test in zip(
                    self.children(branch.node), tests or [f"<= {cut}", f"> {cut}"], strict=True
                )
            ][::-1]


@entry
def _add_leaves(
    values: Floats, links: Ints, numbers: Floats, nodes: Ints, shares: Floats, probability: Floats
) -> None:
    feature, first_child, n_branches = links[0], links[1], links[2]
    threshold, weight, value = numbers[0], numbers[1], numbers[2]
    for row in range(len(values)):
        nodes[0], shares[0], n_waiting = 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            node, share = nodes[n_waiting], shares[n_waiting]
            while feature[node] != LEAF and not math.isnan(values[row, feature[node]]):
                cell, cut = values[row, feature[node]], threshold[node]
                node = first_child[node] + (int(cell) if math.isnan(cut) else int(cell > cut))
            if feature[node] == LEAF:
                probability[row] += share * value[node]
            for child in range(first_child[node], first_child[node] + n_branches[node]):
                if weight[child] >= EPSILON:
                    nodes[n_waiting] = child
                    shares[n_waiting] = share * weight[child] / weight[node]
                    n_waiting += 1
        probability[row] = min(probability[row], 1.0)
