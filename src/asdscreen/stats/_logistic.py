"""Logistic regression on one score, which calibration and probability maps both need."""

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats

_MOST_STEPS = 100
_SETTLED = 1e-10


def fit_logistic(
    design: Floats, cases: Floats | Bools, people: Floats | float = 1, offset: Floats | float = 0
) -> Floats:
    """Give the coefficients of greatest likelihood, one for each row of `design`.

    Each column of `design` stands for `people` people, of whom `cases` are cases.
    """

    def loss(coefficients: Floats) -> float:
        logit = coefficients @ design + offset
        return float(np.sum(people * np.logaddexp(0, logit) - cases * logit))

    coefficients = np.zeros(len(design))
    least = loss(coefficients)
    for _ in range(_MOST_STEPS):
        chance = special.expit(coefficients @ design + offset)
        step = np.linalg.solve(
            information(design, chance, people), design @ (cases - people * chance)
        )
        # Newton's step overshoots where the probabilities are extreme.
        while (reached := loss(coefficients + step)) > least * (1 + _SETTLED):
            step /= 2
        coefficients, least = coefficients + step, reached
        if np.abs(step).max() < _SETTLED:
            break
    return coefficients


def information(design: Floats, chance: Floats, people: Floats | float = 1) -> Floats:
    """Give Fisher's information, kept invertible where probabilities round to 0 or 1."""
    return (design * people * np.maximum(chance * (1 - chance), 1e-15)) @ design.T


def platt_scaling(score: Floats, is_case: Bools) -> tuple[float, float]:
    """Give the intercept and slope that turn a score into log odds (Platt 1999).

    Outcomes are moved slightly off 0 and 1, so a score that separates the classes has a finite fit.
    """
    values, level = np.unique(score, return_inverse=True)
    n_cases, n_others = is_case.sum(), (~is_case).sum()
    softened = np.where(is_case, (n_cases + 1) / (n_cases + 2), 1 / (n_others + 2))
    if len(values) == 1:
        return float(special.logit(softened.mean())), 0.0
    centre, spread = score.mean(), score.std()
    intercept, slope = fit_logistic(
        np.array([np.ones_like(values), (values - centre) / spread]),
        np.bincount(level, softened),
        np.bincount(level).astype(float),
    )
    return float(intercept - slope * centre / spread), float(slope / spread)
