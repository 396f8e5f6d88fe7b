"""BFGS with the line search of Dennis and Schnabel (1983), at the tolerances that WEKA uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from asdscreen.core import Floats

Loss = Callable[[Floats], tuple[float, Floats]]
"""Gives a function's value and gradient."""

_TINY = 2.0**-26
_DECREASE = 1e-4
_FLATNESS = 0.9
_LEAST_MOVE = 1e-6
_STEPS_TO_RESTART = 200
_MOST_STEPS = 10_000


class _Trial(NamedTuple):
    step: float
    value: float
    gradient: Floats
    slope: float


def minimise(loss: Loss, start: Floats) -> Floats:
    """Give the point at which the search stops."""
    point, (value, gradient) = start, loss(start)
    for n_steps in range(_MOST_STEPS):
        if n_steps % _STEPS_TO_RESTART == 0:
            inverse_hessian = np.eye(len(point))
            longest = 100 * max(float(norm(gradient)), len(point))
        direction = -(inverse_hessian @ gradient)
        direction *= longest / max(float(norm(direction)), longest)
        origin = _Trial(0.0, value, gradient, gradient @ direction)
        found = _Line(loss, point, direction, origin).search(longest)
        move, change = found.step * direction, found.gradient - gradient
        point, value, gradient = point + move, found.value, found.gradient
        curvature = move @ change
        pull = np.abs(gradient * np.maximum(np.abs(direction), 1)).max() / max(abs(value), 1)
        if min(_relative(move, point), pull, abs(curvature)) < _TINY:
            break
        if curvature >= _TINY * max(float(norm(move) * norm(change)), 1):
            _update(inverse_hessian, move, change, curvature)
    return point


def _relative(move: Floats, point: Floats) -> float:
    return float(np.abs(move / np.maximum(np.abs(point), 1)).max())


def _update(inverse_hessian: Floats, move: Floats, change: Floats, curvature: float) -> None:
    turned = inverse_hessian @ change / curvature
    half = np.outer(move, move * (1 + change @ turned) / (2 * curvature) - turned)
    inverse_hessian += half + half.T


@dataclass(frozen=True)
class _Line:
    """The search for a step that lowers the loss enough and ends where it is flat enough."""

    loss: Loss
    point: Floats
    direction: Floats
    origin: _Trial

    def search(self, longest: float) -> _Trial:
        reach = _relative(self.direction, self.point)
        if min(abs(self.origin.slope), reach) <= _TINY:
            return self.origin
        least = _LEAST_MOVE / reach
        whole = self._at(1.0)
        if not self._falls(whole):
            return self._go_back(whole, least)
        return self._go_on(whole, least, longest / float(norm(self.direction)))

    def _at(self, step: float) -> _Trial:
        value, gradient = self.loss(self.point + step * self.direction)
        return _Trial(step, value, gradient, gradient @ self.direction)

    def _falls(self, trial: _Trial) -> bool:
        return trial.value <= self.origin.value + _DECREASE * trial.step * self.origin.slope

    def _is_flat(self, trial: _Trial) -> bool:
        return trial.slope >= _FLATNESS * self.origin.slope

    def _go_on(self, trial: _Trial, least: float, most: float) -> _Trial:
        while not self._is_flat(trial) and trial.step < most:
            lower, trial = trial, self._at(min(2 * trial.step, most))
            if not self._falls(trial):
                return self._between(lower, trial, least)
        return trial

    def _go_back(self, whole: _Trial, least: float) -> _Trial:
        upper, step = whole, _quadratic_minimum(self.origin, whole)
        while upper.step >= least:
            trial = self._at(max(step, upper.step / 10))
            if self._falls(trial):
                return trial if self._is_flat(trial) else self._between(trial, upper, least)
            upper, step = trial, min(_cubic_minimum(self.origin, trial, upper), trial.step / 2)
        return whole if whole.value < self.origin.value else self.origin

    def _between(self, lower: _Trial, upper: _Trial, least: float) -> _Trial:
        while (width := upper.step - lower.step) >= least:
            trial = self._at(lower.step + max(_quadratic_minimum(lower, upper), 0.2 * width))
            if not self._falls(trial):
                upper = trial
            elif self._is_flat(trial):
                return trial
            else:
                lower = trial
        return lower


def _quadratic_minimum(lower: _Trial, upper: _Trial) -> float:
    """Give its distance from the lower point."""
    width = upper.step - lower.step
    return -lower.slope * width**2 / (2 * (upper.value - lower.value - lower.slope * width))


def _cubic_minimum(origin: _Trial, last: _Trial, earlier: _Trial) -> float:
    near, far = (
        (trial.value - origin.value - trial.step * origin.slope) / trial.step**2
        for trial in (last, earlier)
    )
    cubic = (near - far) / (last.step - earlier.step)
    square = near - cubic * last.step
    if cubic == 0:
        return -origin.slope / (2 * square)
    return (math.sqrt(max(square**2 - 3 * cubic * origin.slope, 0)) - square) / (3 * cubic)
