"""A fitted subset-instance classifier: one-feature threshold rules, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from asdscreen.core import Floats, Ints
from asdscreen.learners.bags._bags import Bags

_NOTHING_FOUND = -1.0


class Rule(NamedTuple):
    feature: int
    direction: int
    threshold: float
    growth: float
    scale: float


@dataclass(frozen=True, eq=False)
class Rules:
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

    feature: Ints
    direction: Ints
    threshold: Floats
    growth: Floats
    scale: Floats

    @classmethod
    def of(cls, rules: Sequence[Rule]) -> Self:
        feature, direction, threshold, growth, scale = np.array(rules, float).reshape(-1, 5).T
        return cls(feature.astype(np.int64), direction.astype(np.int64), threshold, growth, scale)

    def __len__(self) -> int:
        return len(self.feature)

    def thresholds(self, n_rows: Ints | int) -> Floats:
        """Give each rule's threshold, along the last axis, for people with so many rows."""
        return self.threshold + np.multiply.outer(np.log(n_rows), self.direction * self.growth)

    def margins(self, values: Floats, person: Ints) -> Floats:
        """Give how far each row lies past each rule's threshold. Above 0, the rule fires."""
        thresholds = self.thresholds(np.bincount(person)[person])
        return self.direction * (values[:, self.feature] - thresholds) / self.scale

    def score(self, values: Floats, person: Ints) -> Floats:
        """Give each person's largest margin. Above 0, they are flagged."""
        bags = Bags(values, person)
        if not len(self):
            return np.full(len(bags.sizes), _NOTHING_FOUND)
        return bags.largest(self.margins(values, person).max(axis=1))
