"""Features as one array that remembers its columns' names and categories."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Features:
    """Columns in which a category is its position in `categories` and a gap is NaN.

    `categories` is None for a column of numbers.
    """

    values: Floats
    names: tuple[str, ...]
    categories: tuple[tuple[str, ...] | None, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        values = np.empty(frame.shape)
        categories: list[tuple[str, ...] | None] = []
        for position, (_, column) in enumerate(frame.items()):
            is_category = column.dtype == "category"
            values[:, position] = column.cat.codes.where(column.notna()) if is_category else column
            categories.append(tuple(column.cat.categories) if is_category else None)
        return cls(values, tuple(frame.columns), tuple(categories))

    @property
    def is_category(self) -> Bools:
        return np.array([levels is not None for levels in self.categories], dtype=bool)

    def copy(self) -> Self:
        return replace(self, values=self.values.copy())

    def rows(self, positions: Ints) -> Self:
        return replace(self, values=self.values[positions])

    def columns(self, positions: Ints) -> Self:
        return type(self)(
            self.values[:, positions],
            tuple(self.names[position] for position in positions),
            tuple(self.categories[position] for position in positions),
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: cells
                if levels is None
                else pd.Categorical.from_codes(np.nan_to_num(cells, nan=-1).astype(int), levels)
                for name, cells, levels in zip(
                    self.names, self.values.T, self.categories, strict=True
                )
            }
        )
