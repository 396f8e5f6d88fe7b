"""Marginal maximum likelihood over one group or several, by quasi-Newton steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from asdscreen.core import Bools, Floats
from asdscreen.features.irt._likelihood import NEVER, Likelihood, Responses

STEEPEST = 10.0
"""A slope is held back from here. One that gets so far has no finite estimate worth the name."""
_FIXED = np.array([0.0, -NEVER, NEVER])
_ZERO, _ALWAYS, _NEVER = -3, -2, -1
_MOST_STEPS = 200
_STEPS_ON_ONE_MATRIX = 8
_MOST_HALVINGS = 30
_LONGEST_STEP = 2.0
_RIDGE = 1e-6
# Of the log likelihood still to gain, for each person. One more step, which needs no check, then
# leaves the parameters good to about 1e-4.
_TOLERANCE = 1e-8


class Layout:
    """Which free parameter, or fixed value, each of each group's parameters is.

    The first group's trait is standard normal. Groups share the items that are not freed. A
    category that nobody gave has no intercept of its own, which is where the maximum lies.

    Parameters
    ----------
    is_given
        By group, item and category.
    """

    def __init__(self, is_given: Bools, freed: Sequence[int] = ()) -> None:
        n_groups, n_items, width = is_given.shape
        is_own = np.zeros((n_groups, n_items), bool)
        is_own[:, list(freed)] = is_given[:, list(freed)].any(axis=2)
        is_given = np.where(is_own[:, :, None], is_given, is_given.any(axis=0))
        is_own[0] = True
        below, n_given = is_given.cumsum(axis=2)[:, :, :-1], is_given.sum(axis=2, keepdims=True)
        sizes = np.where(is_own[:, :, None] & (n_given > 1), n_given, 0)
        first = sizes.cumsum().reshape(sizes.shape) - sizes
        intercepts = np.select([below == 0, below == n_given], [_ALWAYS, _NEVER], first + below)
        items = np.concatenate([np.where(n_given > 1, first, _ZERO), intercepts], axis=2)
        self.items = np.where(is_own[:, :, None], items, items[0])
        self.size = int(sizes.sum()) + 2 * (n_groups - 1)
        traits = np.r_[_ZERO, _ZERO, sizes.sum() : self.size].reshape(n_groups, 2)
        self._places = np.hstack([self.items.reshape(n_groups, n_items * width), traits])
        self._is_free = self._places >= 0
        self.is_slope = np.isin(np.arange(self.size), self.items[:, :, 0])

    def pack(self, parameters: Floats) -> Floats:
        free = np.empty(self.size)
        free[self._places[self._is_free]] = parameters[self._is_free]
        return free

    def unpack(self, free: Floats) -> Floats:
        return np.r_[free, _FIXED][self._places]

    def gradient(self, by_group: Floats) -> Floats:
        places, values = self._places[self._is_free], by_group[self._is_free]
        return np.bincount(places, values, self.size).astype(float)

    def information(self, by_group: Sequence[Likelihood]) -> Floats:
        total = _RIDGE * np.eye(self.size)
        for places, is_free, each in zip(self._places, self._is_free, by_group, strict=True):
            cells = places[is_free], np.flatnonzero(is_free)
            gather = sparse.csr_array((np.ones(is_free.sum()), cells), (self.size, len(places)))
            total += gather @ (gather @ each.information).T
        return total


@dataclass(frozen=True, eq=False)
class Fit:
    """`parameters` has a row for each group."""

    parameters: Floats
    log_likelihood: float
    converged: bool


def likelihoods(groups: Sequence[Responses], parameters: Floats) -> list[Likelihood]:
    return [Likelihood(*each) for each in zip(groups, parameters, strict=True)]


def inverse(information: Floats) -> Floats:
    """Invert, turning any direction of the wrong curvature so that a step still climbs."""
    root, failed = linalg.lapack.dpotrf(information)
    if not failed:
        upper = linalg.lapack.dpotri(root)[0]
        return upper + np.triu(upper, 1).T
    values, vectors = np.linalg.eigh(information)
    return vectors / np.maximum(np.abs(values), _RIDGE) @ vectors.T


def maximise(
    groups: Sequence[Responses],
    layout: Layout,
    start: Sequence[Likelihood],
    nearby: Sequence[Likelihood] = (),
) -> Fit:
    """Climb by BFGS from the information at the `start`, or from that of likelihoods `nearby`."""

    def excess(free: Floats) -> Floats:
        return (free - free.clip(-STEEPEST, STEEPEST)) * layout.is_slope

    def objective(free: Floats, at: Sequence[Likelihood]) -> tuple[float, Floats]:
        values, gradients = zip(*(each.value_and_gradient for each in at), strict=True)
        over = excess(free)
        return float(sum(values) - over @ over / 2), layout.gradient(np.array(gradients)) - over

    tolerance = _TOLERANCE * sum(group.counts.sum() for group in groups)
    given = np.array([each.parameters for each in start])
    free = layout.pack(given)
    is_same = np.array_equal(layout.unpack(free), given)
    here = start if is_same else likelihoods(groups, layout.unpack(free))
    value, gradient = objective(free, here)
    for n_steps in range(_MOST_STEPS):
        if n_steps % _STEPS_ON_ONE_MATRIX == 0:
            information = layout.information(here if n_steps else nearby or start)
            covariance = inverse(information + np.diag(excess(free) != 0))
        step = covariance @ gradient
        gain = gradient @ step / 2
        step *= _LONGEST_STEP / np.abs(step).max(initial=_LONGEST_STEP)
        if gain < tolerance:
            return Fit(layout.unpack(free + step), float(value + gain), converged=True)
        for _ in range(_MOST_HALVINGS):
            here = likelihoods(groups, layout.unpack(free + step))
            new_value, new_gradient = objective(free + step, here)
            if new_value >= value:
                break
            step /= 2
        else:
            break
        covariance = _bfgs_update(covariance, step, gradient - new_gradient)
        free, value, gradient = free + step, new_value, new_gradient
    return Fit(layout.unpack(free), value, converged=False)


def _bfgs_update(covariance: Floats, step: Floats, change: Floats) -> Floats:
    curvature = step @ change
    if curvature <= 0:
        return covariance
    moved = covariance @ change / curvature
    half = np.outer(step, (1 + change @ moved) / curvature / 2 * step - moved)
    return covariance + half + half.T
