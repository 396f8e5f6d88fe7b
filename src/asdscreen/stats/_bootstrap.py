"""Resampling people. Each figure is a function of totals, so all its draws are one product."""

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats._estimate import ALPHA, UNDEFINED, Estimate

# Past this many groups in a class, random blocks of groups are drawn instead. Totals then have the
# same variance, and the cost no longer grows with the cohort.
_MOST_UNITS = 1_000


class Bootstrap:
    """Draws of whole groups with replacement, within each class."""

    def __init__(self, is_case: Bools, group: Ints, n_draws: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        _, first, group = np.unique(group, return_index=True, return_inverse=True)
        unit_of_group = np.empty(len(first), dtype=np.int64)
        counts: list[Ints] = []
        for side in (is_case[first], ~is_case[first]):
            n_units = min(int(side.sum()), _MOST_UNITS)
            before = sum(block.shape[1] for block in counts)
            unit_of_group[side] = before + random.permutation(int(side.sum())) % n_units
            drawn = random.integers(n_units, size=(n_draws, n_units))
            drawn += n_units * np.arange(n_draws)[:, None]
            counts.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape))
        self._unit = unit_of_group[group]
        self._counts = np.hstack(counts).astype(float)

    def totals(self, values: Floats | Bools) -> Floats:
        """Sum one value a person over each draw."""
        return self._counts @ self._by_unit(values)

    def left_out_totals(self, values: Floats | Bools) -> Floats:
        """Sum one value a person over the people whom each draw missed."""
        return (self._counts == 0) @ self._by_unit(values)

    def level_totals(self, level: Ints, values: Floats | Bools) -> Floats:
        """Sum one value a person within each level, as an array of draws by levels."""
        n_units, n_levels = self._counts.shape[1], int(level.max()) + 1
        cells = np.bincount(self._unit * n_levels + level, values, n_units * n_levels)
        return self._counts @ cells.reshape(n_units, n_levels)

    def _by_unit(self, values: Floats | Bools) -> Floats:
        return np.bincount(self._unit, weights=values).astype(float, copy=False)


def percentile_interval(value: float, draws: Floats) -> Estimate:
    """Give a value with the middle 95% of its defined draws, widened to hold it."""
    draws = draws[~np.isnan(draws)]
    if np.isnan(value) or not len(draws):
        return UNDEFINED
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
