"""Logistic regression on a few terms, and the sample size that developing one needs."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats
from asdscreen.stats._intervals import Z

_MOST_STEPS = 200
_TOLERANCE = 1e-9


def fit_logistic(
    design: Floats,
    cases: Floats | Bools,
    people: Floats | float = 1,
    offset: Floats | float = 0,
    *,
    ridge: Floats | float = 0,
    is_firth: bool = False,
) -> Floats:
    """Give the maximum-likelihood coefficients, one for each row of `design`.

    Each column of `design` stands for `people` people, of whom `cases` are cases. `ridge` is
    the precision of a normal prior on each coefficient. Firth's (1993) penalty adds each column's
    leverage to its people, half of them as cases.
    """
    coefficients = np.zeros(len(design))
    prior = ridge * np.eye(len(design))

    def loss(beta: Floats, events: Floats | Bools, trials: Floats | float) -> float:
        logit = beta @ design + offset
        return float(
            np.sum(trials * np.logaddexp(0, logit) - events * logit) + beta @ prior @ beta / 2
        )

    for _ in range(_MOST_STEPS):
        probability = special.expit(coefficients @ design + offset)
        inverse = np.linalg.inv(information(design, probability, people) + prior)
        events, trials = cases, people
        if is_firth:
            leverage = (
                people * probability * (1 - probability) * (inverse @ design * design).sum(axis=0)
            )
            events, trials = cases + leverage / 2, people + leverage
            inverse = np.linalg.inv(information(design, probability, trials) + prior)
        step = inverse @ (design @ (events - trials * probability) - prior @ coefficients)
        # Newton's step overshoots where the probabilities are extreme.
        while np.abs(step @ design).max() > 1 and (
            loss(coefficients + step, events, trials) > loss(coefficients, events, trials)
        ):
            step /= 2
        coefficients += step
        if np.abs(step).max() < _TOLERANCE:
            break
    return coefficients


def information(design: Floats, probability: Floats, people: Floats | float = 1) -> Floats:
    """Give Fisher's information, kept invertible where probabilities round to 0 or 1."""
    return (design * people * np.maximum(probability * (1 - probability), 1e-15)) @ design.T


def platt_scaling(
    score: Floats, is_case: Bools, weight: Floats | None = None
) -> tuple[float, float]:
    """Give the intercept and slope that turn a score into log odds (Platt 1999).

    Firth's penalty keeps them finite for a score that separates the classes. Platt's own remedy,
    moving outcomes off 0 and 1, leaves a good score's probabilities too cautious.
    """
    values, level = np.unique(score, return_inverse=True)
    weight = np.ones(len(score)) if weight is None else weight / weight.mean()
    if len(values) == 1:
        return float(special.logit(np.mean(weight * is_case))), 0.0
    centre, spread = score.mean(), score.std()
    intercept, slope = fit_logistic(
        np.array([np.ones_like(values), (values - centre) / spread]),
        np.bincount(level, weight * is_case).astype(float),
        np.bincount(level, weight).astype(float),
        is_firth=True,
    )
    return float(intercept - slope * centre / spread), float(slope / spread)


_SHRINKAGE = 0.9
_OPTIMISM = 0.05
_MARGIN = 0.05


@dataclass(frozen=True)
class RileySize:
    """The sample size that each criterion of Riley et al. (2019) asks for.

    Attributes
    ----------
    for_shrinkage
        Coefficients need shrinking by 10% at most.
    for_optimism
        The apparent Nagelkerke R² is too high by 0.05 at most.
    for_overall_share
        The share of cases is known to within 0.05.
    """

    for_shrinkage: int
    for_optimism: int
    for_overall_share: int

    @property
    def needed(self) -> int:
        return max(self.for_shrinkage, self.for_optimism, self.for_overall_share)


def riley_size(cox_snell_r2: float, n_parameters: int, share_of_cases: float) -> RileySize:
    """Apply the three criteria to an anticipated R², as R's `pmsampsize(type = "b")` does."""

    def for_shrinkage(factor: float) -> int:
        return math.ceil(n_parameters / ((factor - 1) * math.log(1 - cox_snell_r2 / factor)))

    return RileySize(
        for_shrinkage(_SHRINKAGE),
        for_shrinkage(cox_snell_r2 / (cox_snell_r2 + _OPTIMISM * greatest_r2(share_of_cases))),
        math.ceil((Z / _MARGIN) ** 2 * share_of_cases * (1 - share_of_cases)),
    )


def greatest_r2(share_of_cases: float) -> float:
    """Give the Cox-Snell R² of a perfect model. Nagelkerke's R² is a share of this."""
    rest = 1 - share_of_cases
    return float(1 - (share_of_cases**share_of_cases * rest**rest) ** 2)
