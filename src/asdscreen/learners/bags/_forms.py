"""Rows grouped by person, and the fitted forms that score a person's rows together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._forms import FittedForm, KernelSum

_NOTHING_FOUND = -1.0
_MOST_STORED_RULES = 1_000


@dataclass(frozen=True, eq=False)
class Bags:
    """Rows in order of `person`, which rises from 0. Nothing here depends on the outcome."""

    values: Floats
    person: Ints

    def __post_init__(self) -> None:
        if self.person[0] != 0 or not np.isin(np.diff(self.person), (0, 1)).all():
            raise ValueError("rows must be in order of person, counted from 0 without gaps")

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.person)

    @cached_property
    def starts(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def spread(self) -> Floats:
        """Each feature's standard deviation over rows, or 1 for a constant."""
        return np.where(np.ptp(self.values, axis=0) > 0, self.values.std(axis=0), 1.0)

    @property
    def peaks(self) -> Floats:
        """A row a tail and a column a person: each feature's maximum, then its negated minimum."""
        return self._furthest_two[0]

    @cached_property
    def spacings(self) -> Floats:
        """A row a person: how far each peak lies beyond their next row, or 0 without one."""
        return (self.peaks - self._furthest_two[1]).T.copy()

    @cached_property
    def _furthest_two(self) -> Floats:
        furthest = np.empty((2, 2 * self.values.shape[1], len(self.sizes)))
        for person, size in enumerate(self.sizes):
            ordered = np.sort(self.values[self.rows_of(person)], axis=0)
            ranks = np.array([0, min(1, size - 1)])
            furthest[..., person] = np.hstack([ordered[-1 - ranks], -ordered[ranks]])
        return furthest

    def rows_of(self, person: int) -> slice:
        return slice(self.starts[person], self.starts[person] + self.sizes[person])

    def largest(self, by_row: Floats) -> Floats:
        return np.maximum.reduceat(by_row, self.starts)

    def share(self, by_row: Bools) -> Floats:
        return np.bincount(self.person, by_row) / self.sizes

    def at_most(self, n_rows: int, is_case: Bools, seed: int) -> Ints:
        """Draw rows in turns, so that each class, and each person in it, keeps a fair part.

        `is_case` has one value a row. The rows come back in their order.
        """
        shuffled = np.random.default_rng(seed).random(len(self.person))
        turn = np.empty(len(shuffled))
        turn[np.lexsort((shuffled, self.person))] = np.arange(len(turn)) - self.starts[self.person]
        for side in (is_case, ~is_case):
            turn[side] = np.argsort(np.argsort(turn[side] + shuffled[side]))
        return np.sort(np.argsort(turn, kind="stable")[:n_rows])


class BagForm(FittedForm):
    """A form that scores all of a person's rows together."""

    takes_bags = True

    def score(self, values: Floats) -> Floats:
        """Score each row as a person who has no other."""
        return self.score_bags(values, np.arange(len(values)))


def peak(rows: Floats) -> Floats:
    """Give how far some rows reach into each tail. No rows reach nowhere."""
    return np.concatenate([rows.max(axis=0, initial=-np.inf), -rows.min(axis=0, initial=np.inf)])


def tail_of(position: int, n_features: int) -> tuple[int, int]:
    """Give the feature and the direction of a position in `peak`."""
    return position % n_features, 1 if position < n_features else -1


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


@dataclass(frozen=True, eq=False)
class KernelVote(BagForm):
    """A fitted RBF support vector machine over rows, and the share of them that flags a person.

    `vectors` are standardised by `centre` and `spread`. A person is flagged above `threshold`.
    """

    tag = "kernel-vote"
    holds_rows = True

    centre: Floats
    spread: Floats
    vectors: Floats
    weights: Floats
    intercept: float
    gamma: float
    threshold: float

    @property
    def flags_above(self) -> float:
        return self.threshold

    def row_margins(self, values: Floats) -> Floats:
        """Give each row's decision value. Above 0, it votes for a flag."""
        machine = KernelSum(self.vectors, self.weights, self.intercept, self.gamma)
        return machine.score((values - self.centre) / self.spread)

    def score_bags(self, values: Floats, person: Ints) -> Floats:
        """Give the share of each person's rows that vote for a flag."""
        return Bags(values, person).share(self.row_margins(values) > 0)

    def flagged_rows(self, values: Floats, person: Ints) -> tuple[Bools, Ints]:
        return self.row_margins(values) > 0, np.full(len(person), -1)

    def check(self, n_levels: Ints) -> None:
        n_vectors = self.weights.size
        require_arrays(self, vectors=(n_vectors, len(n_levels)), weights=(n_vectors,))
        require_arrays(self, centre=n_levels.shape, spread=n_levels.shape)
        require(n_vectors and self.gamma > 0, "the kernels")
        require(self.spread > 0, "the spreads")
