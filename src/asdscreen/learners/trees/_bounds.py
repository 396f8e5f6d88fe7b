"""The lowest and highest score that trees can give, when each feature lies within a range."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from asdscreen.core import Floats, Ints
from asdscreen.learners._features import Encoding, Features
from asdscreen.learners._jit import entry, read_only
from asdscreen.learners.trees._rows import distinct_rows

LEAF = -1


@dataclass(frozen=True, eq=False)
class TreeBounds:
    """Either kind of tree, laid out as a `BranchingTree`, with a root for each.

    `links` has each node's column, first child and number of children, and `numbers` its threshold
    and value.
    """

    roots: Ints
    links: Ints
    numbers: Floats
    is_logistic: bool
    encoding: Encoding | None
    n_features: int

    @cached_property
    def source(self) -> Ints:
        """The feature that each column, after any `encoding`, came from."""
        features, encoding = np.arange(self.n_features), self.encoding
        if encoding is None:
            return features
        indicators = features[encoding.is_category].repeat([*map(len, encoding.levels)])
        return np.r_[features[~encoding.is_category], indicators]

    def thresholds(self, feature: int) -> Floats:
        """Give the values, in order and in its own units, at which a numeric feature is cut."""
        column = np.argmax(self.source == feature)
        cuts = self.numbers[0, self.links[0] == column]
        if self.encoding:
            cuts = cuts * self.encoding.spread[column] + self.encoding.centre[column]
        return np.unique(cuts)

    def between(self, least: Features, most: Features) -> tuple[Floats, Ints]:
        """Give each row's two bounds, and the feature whose range most often spanned a split.

        Each tree adds its lowest or highest reachable leaf, so no one filling need reach a bound.
        """
        low, high = least.values, most.values
        if encoding := self.encoding:
            is_undecided = (low < high)[:, self.source] & encoding.is_category[self.source]
            low, high = encoding.transform(low), encoding.transform(high)
            low[is_undecided], high[is_undecided] = 0, 1
        ends, which = distinct_rows(np.hstack([low, high]))
        sums, n_undecided = (
            np.zeros((len(ends), 2)),
            np.zeros((len(ends), len(self.source)), np.int64),
        )
        _add_extreme_leaves(
            read_only(ends, float),
            read_only(self.roots, np.int64),
            read_only(self.links, np.int64),
            read_only(self.numbers, float),
            np.empty(self.links.shape[1], np.int64),
            sums,
            n_undecided,
        )
        bounds = expit(sums) if self.is_logistic else sums / len(self.roots)
        return bounds[which], self.source[n_undecided.argmax(axis=1)][which]


@entry
def _add_extreme_leaves(
    ends: Floats,
    roots: Ints,
    links: Ints,
    numbers: Floats,
    nodes: Ints,
    sums: Floats,
    n_undecided: Ints,
) -> None:
    width = n_undecided.shape[1]
    for root in roots:
        for row in range(len(ends)):
            nodes[0], n_waiting, lowest, highest = root, 1, math.inf, -math.inf
            while n_waiting:
                n_waiting -= 1
                node = nodes[n_waiting]
                while links[0, node] != LEAF:
                    column = links[0, node]
                    low, high, cut = ends[row, column], ends[row, width + column], numbers[0, node]
                    if math.isnan(low):
                        first, last = 0, links[2, node] - 1
                    elif math.isnan(cut):
                        first, last = int(low), int(high)
                    else:
                        first, last = int(low > cut), int(high > cut)
                    n_undecided[row, column] += low < high and first < last
                    for branch in range(first, last):
                        nodes[n_waiting] = links[1, node] + branch
                        n_waiting += 1
                    node = links[1, node] + last
                lowest, highest = min(lowest, numbers[1, node]), max(highest, numbers[1, node])
            sums[row, 0] += lowest
            sums[row, 1] += highest
