"""Models that are added up by hand: a scorecard of a few conditions, and a table of weights."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._features import Features, filled
from asdscreen.learners._forms import FittedForm, LogOddsForm


@dataclass(frozen=True)
class Condition:
    """A line of a scorecard, which gives `points` to those who meet it.

    A number is tested for being `value` or more, and a category for being category number `value`.
    `is_negated` gives the points to everyone else instead. A gap counts as `fill`.
    """

    column: int
    value: float
    is_category: bool
    fill: float
    is_negated: bool = False
    points: int = 1

    def is_met(self, values: Floats) -> Bools:
        cells = filled(values[:, self.column], np.array(self.fill))
        return (cells == self.value if self.is_category else cells >= self.value) != self.is_negated


@dataclass(frozen=True)
class Scorecard(FittedForm):
    """Add up the points of the conditions met, and flag a total of `cutoff` or more."""

    tag = "scorecard"
    takes_codes = is_additive = adds_points = True

    conditions: tuple[Condition, ...]
    cutoff: int

    @property
    def flags_above(self) -> float:
        return math.nextafter(self.cutoff, -math.inf)

    def score(self, values: Floats) -> Floats:
        total = np.zeros(len(values))
        for condition in self.conditions:
            total += condition.points * condition.is_met(values)
        return total

    def check(self, n_levels: Ints) -> None:
        require(len(self.conditions) <= len(n_levels), "the conditions")
        require_within([line.column for line in self.conditions], len(n_levels))

    def to_frame(self, features: Features) -> pd.DataFrame:
        """Give each line's `feature`, `condition`, `points` and points `if_blank`."""
        blank = np.full((1, len(features.names)), np.nan)
        rows = [
            (
                features.names[line.column],
                _in_words(line, features.categories[line.column]),
                line.points,
                line.points * int(line.is_met(blank)[0]),
            )
            for line in self.conditions
        ]
        return pd.DataFrame(rows, columns=["feature", "condition", "points", "if_blank"])


def _in_words(line: Condition, categories: tuple[str, ...] | None) -> str:
    if categories is not None:
        return f"is {'not ' * line.is_negated}'{categories[int(line.value)]}'"
    return f"is below {line.value:.12g}" if line.is_negated else f"is {line.value:.12g} or more"


@dataclass(frozen=True, eq=False)
class WeightTable(LogOddsForm):
    """`weights` has a row an item and a column for each of `answers`, which are item points.

    The log odds are `intercept` plus `slope` times the total of a person's weights.
    """

    tag = "answer-weights"
    takes_codes = True

    answers: Floats
    weights: Ints
    intercept: float
    slope: float

    def weigh(self, values: Floats) -> Floats:
        """Give each cell's weight. One between two answers, as a median may be, lies between."""
        columns = zip(values.T, self.weights, strict=True)
        return np.rint([np.interp(cells, self.answers, own) for cells, own in columns]).T

    def margin(self, values: Floats) -> Floats:
        return self.intercept + self.slope * self.weigh(values).sum(axis=1)

    def check(self, n_levels: Ints) -> None:
        n_answers = self.answers.size
        require_arrays(self, answers=(n_answers,), weights=(len(n_levels), n_answers))
        require(
            n_answers and not n_levels.any() and (np.diff(self.answers) > 0).all(), "the answers"
        )
        require(math.isfinite(self.intercept + self.slope), "the log odds")
