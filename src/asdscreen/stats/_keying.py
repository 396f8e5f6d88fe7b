"""Which way each of a form's items runs, by their correlations."""

from statistics import NormalDist
from typing import Any

import numpy as np

from asdscreen.core import Bools, Floats, Ints, policy

_FEWEST_ITEMS = 3
_MOST_ROWS = 20_000


def fishers_z(correlation: Any, n_rows: Any) -> Any:
    """Give the standard normal deviate of correlations, were the true ones zero."""
    return np.arctanh(np.clip(correlation, -0.999, 0.999)) * np.sqrt(np.maximum(n_rows - 3, 0))


def backward_items(answers: Floats, is_case: Bools) -> Ints:
    """Give the items that run against the rest: beyond chance, or as the outcome confirms.

    The test is Fisher's z, with Bonferroni's correction, against the rest turned one way.
    """
    if answers.shape[1] < _FEWEST_ITEMS:
        return np.zeros(0, np.int64)
    direction, correlation = item_directions(answers)
    with_outcome = unit_columns(answers).T @ unit_columns(is_case[:, None].astype(float))[:, 0]
    with_outcome *= np.sign(with_outcome @ direction)
    z = NormalDist().inv_cdf(1 - policy.KEYING_ALPHA / len(correlation))
    is_sure = fishers_z(np.minimum(correlation, with_outcome), len(answers)) < -z
    return np.flatnonzero(is_sure & (correlation < -policy.KEYING_LEAST_CORRELATION))


def find_key(answers: Floats, is_case: Bools) -> Floats:
    """Give 1 or -1 for each item, such that they all run one way and any cases score higher."""
    step = -(-len(answers) // _MOST_ROWS)
    unit = unit_columns(np.column_stack([answers[::step], is_case[::step]]))
    component = _first_component(unit)[0]
    towards = component[-1] or np.sign(component).sum() + 0.5
    return np.where(component[:-1] * towards < 0, -1.0, 1.0)


def item_directions(answers: Floats) -> tuple[Floats, Floats]:
    """Give each item's direction, 1 or -1, and its correlation with the rest so directed.

    The first principal component sets the directions, because a plain sum of the rest cancels
    out when many items are backwards.
    """
    unit = unit_columns(answers[:: -(-len(answers) // _MOST_ROWS)])
    (n_rows, n_items), (component, eigenvalue) = unit.shape, _first_component(unit)
    direction = np.ones(n_items)
    # Noise alone gives an eigenvalue up to this edge (Marchenko and Pastur 1967).
    if eigenvalue > 1.15 * (1 + np.sqrt(n_items / n_rows)) ** 2:
        direction = np.where(component * (np.sign(component).sum() + 0.5) < 0, -1.0, 1.0)
    rest = (unit @ direction)[:, None] - unit * direction
    return direction, (unit * rest).sum(axis=0) / np.maximum(np.linalg.norm(rest, axis=0), 1e-12)


def _first_component(unit: Floats) -> tuple[Floats, float]:
    component = np.linspace(1, 2, unit.shape[1])
    for _ in range(30):
        component = unit.T @ (unit @ component)
        eigenvalue = float(np.linalg.norm(component))
        component /= max(eigenvalue, 1e-12)
    return component, eigenvalue


def unit_columns(columns: Floats) -> Floats:
    """Centre and scale each column, so that products are correlations. Blanks count as the mean."""
    means = np.nansum(columns, axis=0) / np.maximum(np.isfinite(columns).sum(axis=0), 1)
    centred = np.nan_to_num(columns - means)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
