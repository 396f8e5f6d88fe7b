"""The line search of Dennis and Schnabel (1983) on the ridge logistic loss."""

import math
from typing import NamedTuple

from asdscreen.core import Floats
from asdscreen.learners._jit import inner

RIDGE = 1e-8
_DECREASE = 1e-4
_FLATNESS = 0.9


class Line(NamedTuple):
    """Coefficients and a direction, with each row's log odds of error and the rate it moves at."""

    point: Floats
    direction: Floats
    odds: Floats
    drift: Floats


class Trial(NamedTuple):
    step: float
    loss: float
    slope: float


@inner
def trial_at(line: Line, step: float) -> Trial:
    loss = slope = 0.0
    for row in range(len(line.odds)):
        odds = line.odds[row] + step * line.drift[row]
        small = math.exp(-abs(odds))
        loss += max(odds, 0.0) + math.log1p(small)
        slope += line.drift[row] * (1.0 if odds > 0 else small) / (1 + small)
    for term in range(1, len(line.point)):
        weight = line.point[term] + step * line.direction[term]
        loss += RIDGE * weight * weight
        slope += 2 * RIDGE * weight * line.direction[term]
    return Trial(step, loss, slope)


@inner
def search(line: Line, origin: Trial, least: float, most: float) -> Trial:
    """Find a step that lowers the loss enough and ends where it is flat enough."""
    trial = trial_at(line, 1.0)
    if not _falls(origin, trial):
        return _go_back(line, origin, trial, least)
    while not _is_flat(origin, trial) and trial.step < most:
        lower, trial = trial, trial_at(line, min(2 * trial.step, most))
        if not _falls(origin, trial):
            return _between(line, origin, lower, trial, least)
    return trial


@inner
def _falls(origin: Trial, trial: Trial) -> bool:
    return trial.loss <= origin.loss + _DECREASE * trial.step * origin.slope


@inner
def _is_flat(origin: Trial, trial: Trial) -> bool:
    return trial.slope >= _FLATNESS * origin.slope


@inner
def _go_back(line: Line, origin: Trial, whole: Trial, least: float) -> Trial:
    upper, step = whole, _quadratic_minimum(origin, whole)
    while upper.step >= least:
        trial = trial_at(line, max(step, upper.step / 10))
        if _falls(origin, trial):
            return trial if _is_flat(origin, trial) else _between(line, origin, trial, upper, least)
        upper, step = trial, min(_cubic_minimum(origin, trial, upper), trial.step / 2)
    return whole if whole.loss < origin.loss else origin


@inner
def _between(line: Line, origin: Trial, lower: Trial, upper: Trial, least: float) -> Trial:
    while upper.step - lower.step >= least:
        move = max(_quadratic_minimum(lower, upper), 0.2 * (upper.step - lower.step))
        trial = trial_at(line, lower.step + move)
        if not _falls(origin, trial):
            upper = trial
        elif _is_flat(origin, trial):
            return trial
        else:
            lower = trial
    return lower


@inner
def _quadratic_minimum(lower: Trial, upper: Trial) -> float:
    """Give its distance from the lower point."""
    return -lower.slope / (2 * _bend(lower, upper))


@inner
def _cubic_minimum(origin: Trial, last: Trial, earlier: Trial) -> float:
    cubic = (_bend(origin, last) - _bend(origin, earlier)) / (last.step - earlier.step)
    square = _bend(origin, last) - cubic * last.step
    if cubic == 0:
        return -origin.slope / (2 * square)
    return (math.sqrt(max(square * square - 3 * cubic * origin.slope, 0.0)) - square) / (3 * cubic)


@inner
def _bend(lower: Trial, upper: Trial) -> float:
    width = upper.step - lower.step
    return (upper.loss - lower.loss - lower.slope * width) / (width * width)
