"""Naive Bayes as WEKA has it (John and Langley 1995)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.weka._estimator import ProbabilisticClassifier

_DEFAULT_PRECISION = 0.01
_LEAST_LIKELIHOOD = 1e-75


@dataclass(frozen=True, eq=False)
class BayesModel:
    """Log odds of a case: `prior`, and a term for each known cell.

    `level_odds` has the term of each level of each nominal column in turn. A number is rounded to
    its column's `precision`, and its likelihood is that bin's mass under a normal curve, whose
    `mean` and `sd` have a row for controls and a row for cases.
    """

    n_levels: Ints
    prior: float
    level_odds: Floats
    precision: Floats
    mean: Floats
    sd: Floats

    def probability(self, values: Floats) -> Floats:
        nominal = np.append(self.level_odds, 0)[_level_places(values, self.n_levels)]
        gap = _rounded(values[:, self.n_levels == 0], self.precision)[:, None] - self.mean
        half = self.precision / 2
        mass = ndtr((gap + half) / self.sd) - ndtr((gap - half) / self.sd)
        control, case = np.nansum(np.log(np.maximum(mass, _LEAST_LIKELIHOOD)), axis=2).T
        return expit(self.prior + nominal.sum(axis=1) + (case - control))


class WekaNaiveBayes(ProbabilisticClassifier):
    """WEKA's NaiveBayes: counts start from one, numbers are normal, and gaps are skipped."""

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> BayesModel:
        sides = (~is_case, is_case)
        places = _level_places(values, n_levels)
        control, case = (_log_shares(places[side], n_levels[n_levels > 0]) for side in sides)
        numbers = values[:, n_levels == 0]
        precision = _precision(numbers)
        mean, sd = np.stack([_moments(_rounded(numbers[side], precision)) for side in sides], 1)
        prior = float(np.log((is_case.sum() + 1) / ((~is_case).sum() + 1)))
        return BayesModel(
            n_levels, prior, case - control, precision, mean, np.maximum(sd, precision / 6)
        )


def _level_places(values: Floats, n_levels: Ints) -> Ints:
    """Number the levels of all nominal columns in one run. A gap comes after them all."""
    is_nominal = n_levels > 0
    places = values[:, is_nominal] + (n_levels.cumsum() - n_levels)[is_nominal]
    return np.where(np.isnan(places), n_levels.sum(), places).astype(np.int64)


def _log_shares(places: Ints, n_levels: Ints) -> Floats:
    counts = np.bincount(places.ravel(), minlength=n_levels.sum() + 1)[:-1] + 1
    column = np.repeat(np.arange(len(n_levels)), n_levels)
    return np.log(counts / np.bincount(column, counts)[column])


def _precision(numbers: Floats) -> Floats:
    """Give each column's mean gap between neighbouring distinct values."""
    gaps = np.nan_to_num(np.diff(np.sort(numbers, axis=0), axis=0))
    n_gaps = np.count_nonzero(gaps, axis=0)
    # Added in order, since the last digit decides which way a value on a bin's edge is rounded.
    return np.where(n_gaps, gaps.cumsum(axis=0)[-1] / np.maximum(n_gaps, 1), _DEFAULT_PRECISION)


def _rounded(numbers: Floats, precision: Floats) -> Floats:
    return np.rint(numbers / precision) * precision


def _moments(numbers: Floats) -> Floats:
    n_known = np.maximum(np.count_nonzero(~np.isnan(numbers), axis=0), 1)
    mean = np.nansum(numbers, axis=0) / n_known
    return np.array([mean, np.sqrt(np.nansum((numbers - mean) ** 2, axis=0) / n_known)])
