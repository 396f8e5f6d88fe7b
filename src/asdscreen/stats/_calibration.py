"""Calibration of predicted probabilities (Van Calster et al. 2019)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats, Sampling
from asdscreen.stats._intervals import (
    UNDEFINED,
    Bootstrap,
    Estimate,
    percentile_interval,
    share_interval,
)
from asdscreen.stats._logistic import fit_logistic, information

# A probability of 0 or 1 has no log odds. It counts as this near, or as near as any other is.
_NEAR_CERTAIN = 1e-3
_MOST_BINS, _PEOPLE_PER_BIN = 10, 25


@dataclass(frozen=True)
class CalibrationBin:
    """People with similar probabilities: their mean, and the share who are cases."""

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
        Below 1, they are too extreme.
    undefined_because
        Why the slope, and perhaps the intercept too, is undefined, as a clause. Otherwise empty.
    brier
        The mean squared error.
    brier_without_model
        The Brier score of giving everyone the sample's share of cases.
    """

    intercept: Estimate
    slope: Estimate
    undefined_because: str
    brier: Estimate
    brier_without_model: float
    observed_to_expected: float
    bins: tuple[CalibrationBin, ...]

    @property
    def is_overconfident(self) -> bool:
        only_certain = all(each.predicted in (0, 1) for each in self.bins)
        return self.brier.value > 0 if only_certain else self.slope.high < 1


def calibration(
    probability: Floats,
    is_case: Bools,
    sampling: Sampling,
    *,
    n_draws: int,
    seed: int,
    binned_by: Floats | None = None,
) -> Calibration:
    """Assess probabilities. The rows of a group, such as a person's repeats, are drawn together.

    Bins follow `binned_by`, such as the score behind the probabilities, or else the probabilities.
    """
    # Not within each class: the number of cases adds to the intercept's variance.
    bootstrap = Bootstrap(np.zeros_like(is_case), sampling.cluster, n_draws, seed)
    weight, error = sampling.weights / sampling.weights.mean(), (probability - is_case) ** 2
    logit, share = special.logit(probability), sampling.mean(is_case)
    intercept, slope, why = _intercept_and_slope(logit, is_case, weight, bootstrap)
    drawn = bootstrap.totals(weight * error) / bootstrap.totals(weight)
    with np.errstate(divide="ignore"):
        observed_to_expected = float((weight @ is_case) / (weight @ probability))
    return Calibration(
        intercept=intercept,
        slope=slope,
        undefined_because=why,
        brier=percentile_interval(sampling.mean(error), drawn),
        brier_without_model=share * (1 - share),
        observed_to_expected=observed_to_expected,
        bins=_bins(probability, is_case, sampling, probability if binned_by is None else binned_by),
    )


def _intercept_and_slope(
    logit: Floats, is_case: Bools, weight: Floats, bootstrap: Bootstrap
) -> tuple[Estimate, Estimate, str]:
    finite = logit[np.isfinite(logit)]
    if not len(finite):
        return UNDEFINED, UNDEFINED, "every probability is 0 or 1"
    limit = -special.logit(_NEAR_CERTAIN)
    logit = logit.clip(min(finite.min(), -limit), max(finite.max(), limit))
    ones, cases, others = np.ones_like(logit), logit[is_case], logit[~is_case]
    if cases.min() > others.max():
        # With no error to go by, the intercept only compares two sets of vanishing residuals.
        return UNDEFINED, UNDEFINED, "the probabilities separate the two groups perfectly"
    intercept = _last_coefficient(ones[None], logit, is_case, weight, bootstrap)
    if cases.min() == others.max() or others.min() >= cases.max():
        return intercept, UNDEFINED, "the two groups' probabilities meet in one value at most"
    return intercept, _last_coefficient(np.array([ones, logit]), 0, is_case, weight, bootstrap), ""


def _last_coefficient(
    design: Floats, offset: Floats | float, is_case: Bools, weight: Floats, bootstrap: Bootstrap
) -> Estimate:
    """Fit once, and take one Newton step from there in each draw (Davidson and MacKinnon 1999)."""
    coefficients = fit_logistic(design, weight * is_case, weight, offset)
    fitted = special.expit(coefficients @ design + offset)
    inverse = np.linalg.inv(information(design, fitted, weight))
    influence = inverse[-1] @ design * weight * (is_case - fitted)
    return percentile_interval(coefficients[-1], coefficients[-1] + bootstrap.totals(influence))


def _bins(
    probability: Floats, is_case: Bools, sampling: Sampling, order: Floats
) -> tuple[CalibrationBin, ...]:
    n_bins = int(np.clip(sampling.size // _PEOPLE_PER_BIN, 2, _MOST_BINS))
    # By mid-rank, so that equal values stay together and a large tie has a bin to itself.
    _, level, counts = np.unique(order, return_inverse=True, return_counts=True)
    bin_of = ((counts.cumsum() - counts / 2) * n_bins // len(order))[level]
    return tuple(
        CalibrationBin(
            sampling[inside].mean(probability[inside]),
            share_interval(is_case[inside], sampling[inside]),
            sampling.mean(inside),
        )
        for inside in (bin_of == each for each in np.unique(bin_of))
    )
