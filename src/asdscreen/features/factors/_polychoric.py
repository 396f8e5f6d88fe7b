"""Two-step polychoric correlations (Olsson 1979), for all pairs of columns at once."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from asdscreen.core import Bools, Floats

_BLOCK_CELLS = 4_000_000
_FAR = 8.0
"""A threshold that no standard normal value passes."""
_LARGEST = np.arctanh(0.9999)
_MOST_STEPS = 100


def polychorics(levels: NDArray[np.int8], start: Floats) -> tuple[Floats, Bools]:
    """Give the correlations, and the pairs whose empty cells had to be corrected.

    `levels` counts each column's answers from 0, with -1 for a gap. `start` is a rough answer.
    """
    first, second = np.triu_indices(levels.shape[1], 1)
    tables = _cross_tables(levels)[first, :, second, :]
    is_extreme = _is_monotone(tables) | _is_monotone(tables[:, ::-1])
    tables[is_extreme] = _corrected(tables[is_extreme])
    correlations, corrected = np.eye(len(start)), np.zeros(start.shape, dtype=bool)
    correlations[first, second] = correlations[second, first] = _fit(tables, start[first, second])
    corrected[first, second] = is_extreme
    return correlations, corrected


def normal_scores(counts: Floats) -> Floats:
    """Give the mean of a standard normal trait among those who gave each answer."""
    density = np.exp(-(_thresholds(counts) ** 2) / 2) / np.sqrt(2 * np.pi)
    return -np.diff(density) * counts.sum() / counts


def _cross_tables(levels: NDArray[np.int8]) -> Floats:
    """Count people by column, answer, other column and other answer."""
    n_columns, n_levels = levels.shape[1], int(levels.max()) + 1
    width = n_columns * n_levels
    counts = np.zeros((width, width))
    for block in np.array_split(levels, levels.size * n_levels // _BLOCK_CELLS + 1):
        chosen = block[:, :, None] == np.arange(n_levels, dtype=levels.dtype)
        indicators = chosen.reshape(len(block), width).astype(np.float32)
        counts += indicators.T @ indicators
    return counts.reshape(n_columns, n_levels, n_columns, n_levels)


def _is_monotone(tables: Floats) -> Bools:
    """Find the tables in which no two people are in the same order on both columns."""
    lower_on_both = tables.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1]
    return (tables[:, 1:, 1:] * lower_on_both).sum(axis=(1, 2)) == 0


def _corrected(tables: Floats) -> Floats:
    """Share half a person among the empty cells, without which the estimate would be 1 or -1.

    With rare answers it is half of what chance would put there, so that the sign cannot turn.
    """
    rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = rows * columns / rows.sum(axis=1, keepdims=True) * (tables == 0)
    return tables + expected / 2 / np.maximum(expected.sum(axis=(1, 2), keepdims=True), 1)


def _thresholds(counts: Floats) -> Floats:
    below = np.insert(counts.cumsum(axis=-1), 0, 0, axis=-1)
    thresholds = np.clip(special.ndtri(below / below[..., -1:]), -_FAR, _FAR)
    # Owen's formula divides by a threshold.
    return np.where(thresholds == 0, 1e-12, thresholds)


def _fit(tables: Floats, start: Floats) -> Floats:
    """Climb each likelihood on Fisher's z scale, bisecting where a scoring step overshoots."""
    across = _thresholds(tables.sum(axis=2))[:, :, None]
    down = _thresholds(tables.sum(axis=1))[:, None, :]
    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    z = np.arctanh(np.clip(start, -0.9, 0.9))
    low, high = np.full_like(z, -_LARGEST), np.full_like(z, _LARGEST)
    live = np.arange(len(z))
    for _ in range(_MOST_STEPS):
        here = z[live]
        step = _scoring_step(shares[live], across[live], down[live], np.tanh(here))
        low[live] = np.where(step > 0, here, low[live])
        high[live] = np.where(step < 0, here, high[live])
        is_short = np.abs(step) <= (high[live] - low[live]) / 2
        z[live] = np.where(is_short, here + np.clip(step, -0.5, 0.5), (low + high)[live] / 2)
        live = live[np.abs(z[live] - here) > 1e-7]
        if not len(live):
            break
    return np.tanh(z)


def _scoring_step(shares: Floats, h: Floats, k: Floats, correlations: Floats) -> Floats:
    rho = correlations[:, None, None]
    root = np.sqrt(1 - rho**2)
    # The bivariate normal distribution function (Owen 1956) and its derivative in z.
    below = (
        (special.ndtr(h) + special.ndtr(k) - (h * k < 0)) / 2
        - special.owens_t(h, (k - rho * h) / (h * root))
        - special.owens_t(k, (h - rho * k) / (k * root))
    )
    density = np.exp((2 * rho * h * k - h**2 - k**2) / (2 * root**2)) * root / (2 * np.pi)
    chance, change = (np.diff(np.diff(each, axis=1), axis=2) for each in (below, density))
    relative = change / np.maximum(chance, 1e-15)
    information = (shares * relative**2).sum(axis=(1, 2))
    return (shares * relative).sum(axis=(1, 2)) / np.maximum(information, 1e-300)
