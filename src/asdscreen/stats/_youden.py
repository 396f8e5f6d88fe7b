"""The threshold with the highest sensitivity plus specificity (Youden 1950)."""

import numpy as np

from asdscreen.core import Bools, Floats, Ints


class ScoreCounts:
    """The others and the cases at each distinct score, so that any part can be left out cheaply."""

    def __init__(self, score: Floats, is_case: Bools) -> None:
        self._values, level = np.unique(score, return_inverse=True)
        self._cell = level + len(self._values) * is_case
        self._counts = self._count(self._cell)

    def youden_threshold(self, without: slice = slice(0), *, in_points: bool = False) -> float:
        """Give the score from which to flag, the more sensitive of equals.

        It lies halfway to the next score down, so that unseen scores go to the nearer side. With
        `in_points`, whole scores get a whole threshold.
        """
        counts = self._counts - self._count(self._cell[without])
        held = np.flatnonzero(counts[0] + counts[1])
        values, (others, cases) = self._values[held], counts[:, held]
        # In whole numbers, so that equals are equal.
        loss = cases * others.sum() - others * cases.sum()
        best = int((loss.cumsum() - loss).argmin())
        threshold = values[max(best - 1, 0) : best + 1].mean()
        if in_points and not (values % 1).any():
            return float(np.ceil(threshold))
        # No number lies between two neighbouring floats.
        return float(threshold if threshold > values[best - 1] else values[best])

    def rates(self, thresholds: Floats) -> Floats:
        """Give the sensitivity and the specificity at each threshold or more, as two columns."""
        below = np.pad(self._counts.cumsum(axis=1), ((0, 0), (1, 0)))
        others, cases = below[:, np.searchsorted(self._values, thresholds)] / below[:, -1:]
        return np.column_stack([1 - cases, others])

    def _count(self, cells: Ints) -> Ints:
        return np.bincount(cells, minlength=2 * len(self._values)).reshape(2, -1)
