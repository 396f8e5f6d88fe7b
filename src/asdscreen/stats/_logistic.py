"""Logistic regression on one score, which calibration and probability maps both need."""

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats

_MOST_STEPS = 200
_SETTLED = 1e-9


def fit_logistic(
    design: Floats,
    cases: Floats | Bools,
    people: Floats | float = 1,
    offset: Floats | float = 0,
    *,
    is_penalised: bool = False,
) -> Floats:
    """Give the coefficients of greatest likelihood, one for each row of `design`.

    Each column of `design` stands for `people` people, of whom `cases` are cases. The penalty is
    Firth's (1993), which adds each column's leverage to its people, half of them as cases.
    """
    coefficients = np.zeros(len(design))
    for _ in range(_MOST_STEPS):
        logit = coefficients @ design + offset
        chance = special.expit(logit)
        inverse = np.linalg.inv(information(design, chance, people))
        part, whole = cases, people
        if is_penalised:
            leverage = people * chance * (1 - chance) * (inverse @ design * design).sum(axis=0)
            part, whole = cases + leverage / 2, people + leverage
            inverse = np.linalg.inv(information(design, chance, whole))
        step = inverse @ design @ (part - whole * chance)
        # Newton's step overshoots where the probabilities are extreme.
        while np.abs(step @ design).max() > 1 and (
            _loss(logit + step @ design, part, whole) > _loss(logit, part, whole)
        ):
            step /= 2
        coefficients += step
        if np.abs(step).max() < _SETTLED:
            break
    return coefficients


def information(design: Floats, chance: Floats, people: Floats | float = 1) -> Floats:
    """Give Fisher's information, kept invertible where probabilities round to 0 or 1."""
    return (design * people * np.maximum(chance * (1 - chance), 1e-15)) @ design.T


def _loss(logit: Floats, cases: Floats | Bools, people: Floats | float) -> float:
    return float(np.sum(people * np.logaddexp(0, logit) - cases * logit))


def platt_scaling(score: Floats, is_case: Bools) -> tuple[float, float]:
    """Give the intercept and slope that turn a score into log odds (Platt 1999).

    Firth's penalty keeps them finite for a score that separates the classes. Platt's own remedy,
    moving outcomes off 0 and 1, leaves a good score's probabilities too cautious.
    """
    values, level = np.unique(score, return_inverse=True)
    if len(values) == 1:
        return float(special.logit(is_case.mean())), 0.0
    centre, spread = score.mean(), score.std()
    intercept, slope = fit_logistic(
        np.array([np.ones_like(values), (values - centre) / spread]),
        np.bincount(level, is_case).astype(float),
        np.bincount(level).astype(float),
        is_penalised=True,
    )
    return float(intercept - slope * centre / spread), float(slope / spread)
