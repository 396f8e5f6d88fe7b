"""A fitted subset-instance classifier: one-feature threshold rules, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners.bags._bags import BagForm, Bags

_NOTHING_FOUND = -1.0
_MOST_STORED_RULES = 1_000


class ThresholdRule(NamedTuple):
    feature: int
    direction: int
    threshold: float
    growth: float
    scale: float


@dataclass(frozen=True, eq=False)
class ThresholdRules(BagForm):
    """One value a rule in each array. With no rules nothing was found, and nobody is flagged.

    Attributes
    ----------
    direction
        1 where high values are flagged and -1 where low ones are.
    threshold
        In the feature's own units, for a person with one row.
    growth
        For a person with n rows, the threshold lies `growth * ln(n)` further out.
    scale
        The distance past the threshold that scores 1.
    """

    tag = "rules"

    feature: Ints
    direction: Ints
    threshold: Floats
    growth: Floats
    scale: Floats

    @classmethod
    def of(cls, rules: Sequence[ThresholdRule]) -> Self:
        feature, direction, threshold, growth, scale = np.array(rules, float).reshape(-1, 5).T
        return cls(feature.astype(np.int64), direction.astype(np.int64), threshold, growth, scale)

    def __len__(self) -> int:
        return len(self.feature)

    @property
    def has_no_rule(self) -> bool:
        return not len(self)

    def thresholds(self, n_rows: Ints | int) -> Floats:
        """Give each rule's threshold, along the last axis, for people with so many rows."""
        return self.threshold + np.multiply.outer(np.log(n_rows), self.direction * self.growth)

    def row_margins(self, values: Floats, person: Ints) -> Floats:
        """Give how far each row lies past each rule's threshold. Above 0, the rule fires."""
        thresholds = self.thresholds(np.bincount(person)[person])
        return self.direction * (values[:, self.feature] - thresholds) / self.scale

    def score_bags(self, values: Floats, person: Ints) -> Floats:
        """Give each person's largest margin. Above 0, they are flagged."""
        bags = Bags(values, person)
        if self.has_no_rule:
            return np.full(len(bags.sizes), _NOTHING_FOUND)
        return bags.largest(self.row_margins(values, person).max(axis=1))

    def flagged_rows(self, values: Floats, person: Ints) -> tuple[Bools, Ints]:
        if self.has_no_rule:
            return np.zeros(len(person), bool), np.full(len(person), -1)
        margins = self.row_margins(values, person)
        return margins.max(axis=1) > 0, self.feature[margins.argmax(axis=1)]

    def check(self, n_levels: Ints) -> None:
        require_arrays(self, **dict.fromkeys(vars(self), (self.feature.size,)))
        require_within(self.feature, len(n_levels))
        require(len(self) <= _MOST_STORED_RULES and (self.scale > 0).all(), "the rules")
