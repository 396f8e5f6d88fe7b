"""Ridge logistic regression by BFGS, which stops where WEKA's tolerances stop it."""

import math

import numpy as np

from asdscreen.core import Floats
from asdscreen.learners._jit import entry, inner
from asdscreen.learners.weka._line_search import RIDGE, Line, search, trial_at

_TINY = 2.0**-26
_LEAST_MOVE = 1e-6
_STEPS_TO_RESTART = 200
_MOST_RESTARTS = 50


def fit_coefficients(against: Floats, intercept: float, n_parameters: int) -> Floats:
    """Minimise the loss from no slopes. The intercept comes first.

    `against` is the design with the cases' rows negated, so that it gives the log odds of error.
    `n_parameters` also counts the columns of zeros that it leaves out.
    """
    n_rows, n_terms = against.shape
    line = Line._make([*np.zeros((2, n_terms)), against[:, 0] * intercept, np.zeros(n_rows)])
    line.point[0] = intercept
    rows, columns = np.ascontiguousarray(against), against.T.copy()
    for _ in range(_MOST_RESTARTS):
        if _descend(rows, columns, line, np.eye(n_terms), np.zeros((3, n_terms)), n_parameters):
            break
    return line.point


@entry
def _descend(
    rows: Floats, columns: Floats, line: Line, inverse: Floats, room: Floats, n_parameters: int
) -> bool:
    """Take steps with `inverse` as the inverse Hessian, and say whether the search has ended."""
    gradient, change, turned, direction = room[0], room[1], room[2], line.direction
    _renew_gradient(rows, line, gradient, change)
    longest = 100 * max(_length(gradient), float(n_parameters))
    for _ in range(_STEPS_TO_RESTART):
        _combine(inverse, gradient, direction)
        _scale(direction, -longest / max(_length(direction), longest))
        _combine(columns, direction, line.drift)
        origin, reach = trial_at(line, 0.0), _reach(line)
        if min(abs(origin.slope), reach) <= _TINY:
            return True
        found = search(line, origin, _LEAST_MOVE / reach, longest / _length(direction))
        _add(line.point, found.step, direction)
        _add(line.odds, found.step, line.drift)
        _renew_gradient(rows, line, gradient, change)
        pull = _pull(gradient, direction) / max(found.loss, 1.0)
        _scale(direction, found.step)
        curvature = _dot(direction, change)
        if min(_reach(line), pull, abs(curvature)) < _TINY:
            return True
        if curvature >= _TINY * max(_length(direction) * _length(change), 1.0):
            _update(inverse, direction, change, turned)
    return False


@inner
def _renew_gradient(rows: Floats, line: Line, gradient: Floats, change: Floats) -> None:
    """Also give its change. The drift, which is spent by now, holds the chances of error."""
    for row in range(len(rows)):
        line.drift[row] = 1 / (1 + math.exp(-line.odds[row]))
    _combine(rows, line.drift, change)
    for term in range(len(gradient)):
        new = change[term] + 2 * RIDGE * line.point[term] * (term > 0)
        gradient[term], change[term] = new, new - gradient[term]


@inner
def _update(inverse: Floats, move: Floats, change: Floats, turned: Floats) -> None:
    curvature = _dot(move, change)
    _combine(inverse, change, turned)
    _scale(turned, -1 / curvature)
    _add(turned, (1 - _dot(change, turned)) / (2 * curvature), move)
    for row in range(len(move)):
        for column in range(len(move)):
            inverse[row, column] += move[row] * turned[column] + turned[row] * move[column]


@inner
def _reach(line: Line) -> float:
    """Give the largest move of a coefficient, relative to its size."""
    reach = 0.0
    for term in range(len(line.point)):
        reach = max(reach, abs(line.direction[term]) / max(abs(line.point[term]), 1.0))
    return reach


@inner
def _pull(gradient: Floats, direction: Floats) -> float:
    pull = 0.0
    for term in range(len(gradient)):
        pull = max(pull, abs(gradient[term]) * max(abs(direction[term]), 1.0))
    return pull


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
