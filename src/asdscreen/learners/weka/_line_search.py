"""The line search of Dennis and Schnabel (1983) on the ridge logistic loss."""

import math
from typing import NamedTuple

from asdscreen.core import Floats
from asdscreen.learners._jit import inner

RIDGE = 1e-8
_DECREASE = 1e-4
_CURVATURE = 0.9


class SearchLine(NamedTuple):
    """Coefficients and a direction. A row's margin is its log odds of error, and its rate is the
    margin's derivative along the direction.
    """

    coefficients: Floats
    direction: Floats
    margins: Floats
    margin_rates: Floats


class TrialStep(NamedTuple):
    step: float
    loss: float
    slope: float


@inner
def trial_at(line: SearchLine, step: float) -> TrialStep:
    loss = slope = 0.0
    for row in range(len(line.margins)):
        margin = line.margins[row] + step * line.margin_rates[row]
        small = math.exp(-abs(margin))
        loss += max(margin, 0.0) + math.log1p(small)
        slope += line.margin_rates[row] * (1.0 if margin > 0 else small) / (1 + small)
    for term in range(1, len(line.coefficients)):
        weight = line.coefficients[term] + step * line.direction[term]
        loss += RIDGE * weight * weight
        slope += 2 * RIDGE * weight * line.direction[term]
    return TrialStep(step, loss, slope)


@inner
def _line_search(line: SearchLine, origin: TrialStep, least: float, most: float) -> TrialStep:
    """Find a step that meets the Wolfe conditions: sufficient decrease, and curvature."""
    trial = trial_at(line, 1.0)
    if not _has_sufficient_decrease(origin, trial):
        return _backtrack(line, origin, trial, least)
    while not _meets_curvature_condition(origin, trial) and trial.step < most:
        lower, trial = trial, trial_at(line, min(2 * trial.step, most))
        if not _has_sufficient_decrease(origin, trial):
            return _zoom(line, origin, lower, trial, least)
    return trial


@inner
def _has_sufficient_decrease(origin: TrialStep, trial: TrialStep) -> bool:
    return trial.loss <= origin.loss + _DECREASE * trial.step * origin.slope


@inner
def _meets_curvature_condition(origin: TrialStep, trial: TrialStep) -> bool:
    return trial.slope >= _CURVATURE * origin.slope


@inner
def _backtrack(line: SearchLine, origin: TrialStep, whole: TrialStep, least: float) -> TrialStep:
    upper, step = whole, _quadratic_minimum(origin, whole)
    while upper.step >= least:
        trial = trial_at(line, max(step, upper.step / 10))
        if _has_sufficient_decrease(origin, trial):
            return (
                trial
                if _meets_curvature_condition(origin, trial)
                else _zoom(line, origin, trial, upper, least)
            )
        upper, step = trial, min(_cubic_minimum(origin, trial, upper), trial.step / 2)
    return whole if whole.loss < origin.loss else origin


@inner
def _zoom(
    line: SearchLine, origin: TrialStep, lower: TrialStep, upper: TrialStep, least: float
) -> TrialStep:
    while upper.step - lower.step >= least:
        move = max(_quadratic_minimum(lower, upper), 0.2 * (upper.step - lower.step))
        trial = trial_at(line, lower.step + move)
        if not _has_sufficient_decrease(origin, trial):
            upper = trial
        elif _meets_curvature_condition(origin, trial):
            return trial
        else:
            lower = trial
    return lower


@inner
def _quadratic_minimum(lower: TrialStep, upper: TrialStep) -> float:
    """Give its distance from the lower point."""
    return -lower.slope / (2 * _quadratic_coefficient(lower, upper))


@inner
def _cubic_minimum(origin: TrialStep, last: TrialStep, earlier: TrialStep) -> float:
    cubic = (_quadratic_coefficient(origin, last) - _quadratic_coefficient(origin, earlier)) / (
        last.step - earlier.step
    )
    square = _quadratic_coefficient(origin, last) - cubic * last.step
    if cubic == 0:
        return -origin.slope / (2 * square)
    return (math.sqrt(max(square * square - 3 * cubic * origin.slope, 0.0)) - square) / (3 * cubic)


@inner
def _quadratic_coefficient(lower: TrialStep, upper: TrialStep) -> float:
    width = upper.step - lower.step
    return (upper.loss - lower.loss - lower.slope * width) / (width * width)
