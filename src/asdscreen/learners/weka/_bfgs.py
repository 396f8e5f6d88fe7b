"""Ridge logistic regression by BFGS, which stops where WEKA's tolerances stop it."""

import math

import numpy as np

from asdscreen.core import Floats
from asdscreen.learners._jit import entry, inner
from asdscreen.learners.weka._line_search import RIDGE, SearchLine, _line_search, trial_at

_TINY = 2.0**-26
_LEAST_MOVE = 1e-6
_STEPS_TO_RESTART = 200
_MOST_RESTARTS = 50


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
    gradient, change, correction, direction = (
        workspace[0],
        workspace[1],
        workspace[2],
        line.direction,
    )
    _update_gradient(rows, line, gradient, change)
    longest = 100 * max(_length(gradient), float(n_parameters))
    for _ in range(_STEPS_TO_RESTART):
        _combine(inverse, gradient, direction)
        _scale(direction, -longest / max(_length(direction), longest))
        _combine(columns, direction, line.margin_rates)
        origin, relative_step = trial_at(line, 0.0), _relative_step(line)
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
        new = change[term] + 2 * RIDGE * line.coefficients[term] * (term > 0)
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
