"""What WEKA's naive Bayes is fitted to."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from asdscreen.core import Floats, Ints
from asdscreen.learners._checks import require, require_arrays
from asdscreen.learners._forms import LogOddsForm

_LEAST_LIKELIHOOD = 1e-75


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
