"""Rows grouped by person."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._forms import FittedForm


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
        """How far each peak lies beyond the person's next row, or 0 if they have no other."""
        return self.peaks - self._furthest_two[1]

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
