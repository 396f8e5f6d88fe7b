"""Logistic regression on a few terms, for calibration, probability maps and scorecards."""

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
    ridge: Floats | float = 0,
    is_firth: bool = False,
) -> Floats:
    """Give the coefficients of greatest likelihood, one for each row of `design`.

    Each column of `design` stands for `people` people, of whom `cases` are cases. `ridge` is
    the precision of a normal prior on each coefficient. Firth's (1993) penalty adds each column's
    leverage to its people, half of them as cases.
    """
    coefficients = np.zeros(len(design))
    prior = ridge * np.eye(len(design))

    def loss(at: Floats, part: Floats | Bools, whole: Floats | float) -> float:
        logit = at @ design + offset
        return float(np.sum(whole * np.logaddexp(0, logit) - part * logit) + at @ prior @ at / 2)

    for _ in range(_MOST_STEPS):
        chance = special.expit(coefficients @ design + offset)
        inverse = np.linalg.inv(information(design, chance, people) + prior)
        part, whole = cases, people
        if is_firth:
            leverage = people * chance * (1 - chance) * (inverse @ design * design).sum(axis=0)
            part, whole = cases + leverage / 2, people + leverage
            inverse = np.linalg.inv(information(design, chance, whole) + prior)
        step = inverse @ (design @ (part - whole * chance) - prior @ coefficients)
        # Newton's step overshoots where the probabilities are extreme.
        while np.abs(step @ design).max() > 1 and (
            loss(coefficients + step, part, whole) > loss(coefficients, part, whole)
        ):
            step /= 2
        coefficients += step
        if np.abs(step).max() < _SETTLED:
            break
    return coefficients


def information(design: Floats, chance: Floats, people: Floats | float = 1) -> Floats:
    """Give Fisher's information, kept invertible where probabilities round to 0 or 1."""
    return (design * people * np.maximum(chance * (1 - chance), 1e-15)) @ design.T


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
        is_firth=True,
    )
    return float(intercept - slope * centre / spread), float(slope / spread)
