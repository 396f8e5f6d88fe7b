"""Whether probabilities mean what they say (Van Calster et al. 2019)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats._bootstrap import Bootstrap, percentile_interval
from asdscreen.stats._estimate import UNDEFINED, Estimate
from asdscreen.stats._logistic import fit_logistic, information
from asdscreen.stats._shares import effective_size, share_interval

# A tree's 0 or 1 has no log odds.
_NEAREST_TO_CERTAIN = 1e-12
_MOST_BINS, _PEOPLE_A_BIN = 10, 25


@dataclass(frozen=True)
class CalibrationBin:
    """People with like probabilities: their mean, and the share who are cases."""

    predicted: float
    observed: Estimate
    share_of_people: float


@dataclass(frozen=True)
class Calibration:
    """How probabilities compare with outcomes.

    Attributes
    ----------
    intercept
        With the slope held at 1. Below 0, the probabilities are too high on the whole.
    slope
        Below 1, they are too extreme. Undefined where they are all alike or separate the classes.
    brier
        The mean squared error.
    brier_without_model
        The Brier score of giving everyone the sample's share of cases.
    """

    intercept: Estimate
    slope: Estimate
    brier: Estimate
    brier_without_model: float
    observed_to_expected: float
    bins: tuple[CalibrationBin, ...]

    @property
    def is_overconfident(self) -> bool:
        return self.slope.high < 1


def calibration(
    probability: Floats,
    is_case: Bools,
    group: Ints,
    *,
    n_draws: int,
    seed: int,
    binned_by: Floats | None = None,
) -> Calibration:
    """Assess probabilities. The rows of a group, such as a person's repeats, are drawn together.

    Bins follow `binned_by`, such as the score behind the probabilities, or else the probabilities.
    """
    # Not within each class: the number of cases is part of what the intercept is unsure of.
    bootstrap = Bootstrap(np.zeros_like(is_case), group, n_draws, seed)
    logit = special.logit(probability.clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
    ones, error = np.ones_like(logit), (probability - is_case) ** 2
    with np.errstate(divide="ignore"):
        observed_to_expected = float(is_case.sum() / probability.sum())
    return Calibration(
        intercept=_last_coefficient(ones[None], logit, is_case, bootstrap),
        slope=_last_coefficient(np.array([ones, logit]), 0, is_case, bootstrap)
        if _overlap(logit[is_case], logit[~is_case])
        else UNDEFINED,
        brier=percentile_interval(error.mean(), bootstrap.totals(error) / bootstrap.totals(ones)),
        brier_without_model=float(is_case.var()),
        observed_to_expected=observed_to_expected,
        bins=_bins(probability, is_case, group, probability if binned_by is None else binned_by),
    )


def _overlap(cases: Floats, others: Floats) -> bool:
    return bool(cases.min() < others.max() and others.min() < cases.max())


def _last_coefficient(
    design: Floats, offset: Floats | float, is_case: Bools, bootstrap: Bootstrap
) -> Estimate:
    """Fit once, and take one Newton step from there in each draw (Davidson and MacKinnon 1999)."""
    coefficients = fit_logistic(design, is_case, offset=offset)
    chance = special.expit(coefficients @ design + offset)
    inverse = np.linalg.inv(information(design, chance))
    influence = inverse[-1] @ design * (is_case - chance)
    return percentile_interval(coefficients[-1], coefficients[-1] + bootstrap.totals(influence))


def _bins(
    probability: Floats, is_case: Bools, group: Ints, order: Floats
) -> tuple[CalibrationBin, ...]:
    n_bins = int(np.clip(effective_size(group) // _PEOPLE_A_BIN, 2, _MOST_BINS))
    # By mid-rank, so that equal values stay together and a large tie has a bin to itself.
    _, level, counts = np.unique(order, return_inverse=True, return_counts=True)
    bin_of = ((counts.cumsum() - counts / 2) * n_bins // len(order))[level]
    return tuple(
        CalibrationBin(
            float(probability[inside].mean()),
            share_interval(is_case[inside], group[inside]),
            float(inside.mean()),
        )
        for inside in (bin_of == each for each in np.unique(bin_of))
    )
