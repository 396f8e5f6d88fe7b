"""How rows came to be in a sample: which of them go together, and what each stands for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from asdscreen.core._types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Sampling:
    """Each array has one value a row.

    Attributes
    ----------
    group
        Rows that count once: a person's repeats, with any copies of them.
    family
        Relatives, who are alike to a degree that only the data can show. It holds whole groups.
    weight
        The people whom each row stands for, where that differs.
    unseen_weight
        Under partial verification, the weight of a case whom luck kept from being assessed.
    """

    group: Ints
    family: Ints | None = None
    weight: Floats | None = None
    unseen_weight: float = 0.0

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return replace(
            self,
            group=self.group[rows],
            family=None if self.family is None else self.family[rows],
            weight=None if self.weight is None else self.weight[rows],
        )

    @property
    def is_simple(self) -> bool:
        return self.family is None and self.weight is None

    @property
    def cluster(self) -> Ints:
        """What stays on one side of a split, and is resampled as a whole."""
        return self.group if self.family is None else self.family

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.group)) if self.weight is None else self.weight

    @property
    def size(self) -> float:
        """The effective sample size (Kish 1965), with relatives counted as different people."""
        return self._kish(self.group)

    @property
    def least_size(self) -> float:
        """The same where the data cannot show their own variance, as with no error or few cases."""
        unseen = self.weights.sum() / self.unseen_weight if self.unseen_weight else np.inf
        return min(self._kish(self.cluster), float(unseen))

    def mean(self, values: Floats | Bools) -> float:
        return float(np.average(values, weights=self.weight))

    def _kish(self, unit: Ints) -> float:
        totals = np.bincount(unit, self.weight)
        return float(totals.sum() ** 2 / (totals**2).sum()) if len(unit) else 0.0
