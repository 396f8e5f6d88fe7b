"""The fitted forms of WEKA's naive Bayes and linear learners, which need no compiled code."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr

from asdscreen.core import Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._features import filled
from asdscreen.learners._forms import LogOddsForm

_LEAST_LIKELIHOOD = 1e-75
_NUMBER = -1


@dataclass(frozen=True, eq=False)
class BayesModel(LogOddsForm):
    """Log odds of a case: `prior`, and a term for each known cell.

    `level_odds` has the term of each level of each nominal column in turn. A number is rounded to
    its column's `precision`, and its likelihood is that bin's mass under a normal curve, whose
    `mean` and `sd` have a row for controls and a row for cases.
    """

    tag = "mixed-bayes"
    takes_codes = True

    n_levels: Ints
    prior: float
    level_odds: Floats
    precision: Floats
    mean: Floats
    sd: Floats

    def margin(self, values: Floats) -> Floats:
        nominal = np.append(self.level_odds, 0)[level_places(values, self.n_levels)]
        gap = rounded(values[:, self.n_levels == 0], self.precision)[:, None] - self.mean
        half = self.precision / 2
        mass = ndtr((gap + half) / self.sd) - ndtr((gap - half) / self.sd)
        control, case = np.nansum(np.log(np.maximum(mass, _LEAST_LIKELIHOOD)), axis=2).T
        return self.prior + nominal.sum(axis=1) + (case - control)

    def check(self, n_levels: Ints) -> None:
        n_numbers = np.count_nonzero(n_levels == 0)
        require_arrays(self, n_levels=n_levels.shape, level_odds=(n_levels.sum(),))
        require_arrays(self, precision=(n_numbers,), mean=(2, n_numbers), sd=(2, n_numbers))
        require(self.n_levels == n_levels, "the categories")


def level_places(values: Floats, n_levels: Ints) -> Ints:
    """Number the levels of all nominal columns in one run. A gap comes after them all."""
    is_nominal = n_levels > 0
    places = values[:, is_nominal] + (n_levels.cumsum() - n_levels)[is_nominal]
    return np.where(np.isnan(places), n_levels.sum(), places).astype(np.int64)


def rounded(numbers: Floats, precision: Floats) -> Floats:
    return np.rint(numbers / precision) * precision


@dataclass(frozen=True, eq=False)
class Terms:
    """Gaps take `fill`. A term is whether `column` is at `level`, or its value if that is -1."""

    fill: Floats
    column: Ints
    level: Ints

    @classmethod
    def of(cls, fill: Floats, n_levels: Ints, columns: Ints) -> Self:
        """Give a term to each declared level, but only one to a column of two levels."""
        widths = np.where(n_levels > 2, n_levels, 1)[columns]
        column = np.repeat(columns, widths)
        level = np.arange(len(column)) - np.repeat(widths.cumsum() - widths, widths)
        level[n_levels[column] <= 2] = _NUMBER
        return cls(fill, column, level)

    def transform(self, values: Floats) -> Floats:
        cells = filled(values, self.fill).take(self.column, axis=1)
        return np.where(self.level == _NUMBER, cells, cells == self.level)


@dataclass(frozen=True, eq=False)
class LinearModel(LogOddsForm):
    """A weighted sum of terms in their own units, which is positive for a case."""

    tag = "linear-terms"
    may_score_by_margin = takes_codes = is_linear = True

    terms: Terms
    weights: Floats
    intercept: float

    def margin(self, values: Floats) -> Floats:
        return self.terms.transform(values) @ self.weights + self.intercept

    def check(self, n_levels: Ints) -> None:
        terms = (self.weights.size,)
        require_arrays(self, weights=terms)
        require_arrays(self.terms, fill=n_levels.shape, column=terms, level=terms)
        require_within(self.terms.column, len(n_levels))
        require(terms[0] <= len(n_levels) + n_levels.sum(), "the terms")
