"""Ridge logistic regression by BFGS, which stops where WEKA's tolerances stop it.

The line search is that of Dennis and Schnabel (1983).
"""

import math
from typing import NamedTuple

import numpy as np

from asdscreen.core import Floats
from asdscreen.learners._jit import entry, inner

_RIDGE = 1e-8
_DECREASE = 1e-4
_CURVATURE = 0.9
_TINY = 2.0**-26
_LEAST_MOVE = 1e-6
_STEPS_TO_RESTART = 200
_MOST_RESTARTS = 50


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
def _trial_at(line: SearchLine, step: float) -> TrialStep:
    loss = slope = 0.0
    for row in range(len(line.margins)):
        margin = line.margins[row] + step * line.margin_rates[row]
        small = math.exp(-abs(margin))
        loss += max(margin, 0.0) + math.log1p(small)
        slope += line.margin_rates[row] * (1.0 if margin > 0 else small) / (1 + small)
    for term in range(1, len(line.coefficients)):
        weight = line.coefficients[term] + step * line.direction[term]
        loss += _RIDGE * weight * weight
        slope += 2 * _RIDGE * weight * line.direction[term]
    return TrialStep(step, loss, slope)


@inner
def _line_search(line: SearchLine, origin: TrialStep, least: float, most: float) -> TrialStep:
    """Find a step that meets the Wolfe conditions: sufficient decrease, and curvature."""
    trial = _trial_at(line, 1.0)
    if not _has_sufficient_decrease(origin, trial):
        return _backtrack(line, origin, trial, least)
    while not _meets_curvature_condition(origin, trial) and trial.step < most:
        lower, trial = trial, _trial_at(line, min(2 * trial.step, most))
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
        trial = _trial_at(line, max(step, upper.step / 10))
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
        trial = _trial_at(line, lower.step + move)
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


def fit_coefficients(signed_design: Floats, intercept: float, n_parameters: int) -> Floats:
    """Minimise the loss from no slopes. The intercept comes first.

    `signed_design` is the design matrix with the cases' rows negated, so that it gives the log odds
    of error. `n_parameters` also counts the columns of zeros that it leaves out.
    """
    n_rows, n_terms = signed_design.shape
    line = SearchLine._make(
        [*np.zeros((2, n_terms)), signed_design[:, 0] * intercept, np.zeros(n_rows)]
    )
    line.coefficients[0] = intercept
    rows, columns = np.ascontiguousarray(signed_design), signed_design.T.copy()
    for _ in range(_MOST_RESTARTS):
        if _descend(rows, columns, line, np.eye(n_terms), np.zeros((3, n_terms)), n_parameters):
            break
    return line.coefficients


@entry
def _descend(
    rows: Floats,
    columns: Floats,
    line: SearchLine,
    inverse: Floats,
    workspace: Floats,
    n_parameters: int,
) -> bool:
    """Take steps with `inverse` as the inverse Hessian, and say whether the search has ended."""
    gradient, change, correction = workspace[0], workspace[1], workspace[2]
    direction = line.direction
    _update_gradient(rows, line, gradient, change)
    longest = 100 * max(_length(gradient), float(n_parameters))
    for _ in range(_STEPS_TO_RESTART):
        _combine(inverse, gradient, direction)
        _scale(direction, -longest / max(_length(direction), longest))
        _combine(columns, direction, line.margin_rates)
        origin, relative_step = _trial_at(line, 0.0), _relative_step(line)
        if min(abs(origin.slope), relative_step) <= _TINY:
            return True
        found = _line_search(
            line, origin, _LEAST_MOVE / relative_step, longest / _length(direction)
        )
        _add(line.coefficients, found.step, direction)
        _add(line.margins, found.step, line.margin_rates)
        _update_gradient(rows, line, gradient, change)
        scaled_gradient = _scaled_gradient(gradient, direction) / max(found.loss, 1.0)
        _scale(direction, found.step)
        curvature = _dot(direction, change)
        if min(_relative_step(line), scaled_gradient, abs(curvature)) < _TINY:
            return True
        if curvature >= _TINY * max(_length(direction) * _length(change), 1.0):
            _update_inverse_hessian(inverse, direction, change, correction)
    return False


@inner
def _update_gradient(rows: Floats, line: SearchLine, gradient: Floats, change: Floats) -> None:
    """Also give its change. `margin_rates` is overwritten with each row's probability of error."""
    for row in range(len(rows)):
        line.margin_rates[row] = 1 / (1 + math.exp(-line.margins[row]))
    _combine(rows, line.margin_rates, change)
    for term in range(len(gradient)):
        new = change[term] + 2 * _RIDGE * line.coefficients[term] * (term > 0)
        gradient[term], change[term] = new, new - gradient[term]


@inner
def _update_inverse_hessian(
    inverse: Floats, move: Floats, change: Floats, correction: Floats
) -> None:
    curvature = _dot(move, change)
    _combine(inverse, change, correction)
    _scale(correction, -1 / curvature)
    _add(correction, (1 - _dot(change, correction)) / (2 * curvature), move)
    for row in range(len(move)):
        for column in range(len(move)):
            inverse[row, column] += move[row] * correction[column] + correction[row] * move[column]


@inner
def _relative_step(line: SearchLine) -> float:
    """Give the largest move of a coefficient, relative to its size."""
    largest = 0.0
    for term in range(len(line.coefficients)):
        largest = max(largest, abs(line.direction[term]) / max(abs(line.coefficients[term]), 1.0))
    return largest


@inner
def _scaled_gradient(gradient: Floats, direction: Floats) -> float:
    largest = 0.0
    for term in range(len(gradient)):
        largest = max(largest, abs(gradient[term]) * max(abs(direction[term]), 1.0))
    return largest


# NumPy's own vector operations would allocate.


@inner
def _combine(rows: Floats, weights: Floats, total: Floats) -> None:
    _scale(total, 0.0)
    for row in range(len(rows)):
        _add(total, weights[row], rows[row])


@inner
def _add(total: Floats, weight: float, vector: Floats) -> None:
    for at in range(len(total)):
        total[at] += weight * vector[at]


@inner
def _scale(vector: Floats, factor: float) -> None:
    for at in range(len(vector)):
        vector[at] *= factor


@inner
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@inner
def _length(vector: Floats) -> float:
    return math.sqrt(_dot(vector, vector))
