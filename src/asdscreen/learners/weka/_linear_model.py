"""What WEKA's two linear learners are fitted to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from asdscreen.core import Floats, Ints
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._encoding import filled
from asdscreen.learners._forms import LogOddsForm

_NUMBER = -1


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
