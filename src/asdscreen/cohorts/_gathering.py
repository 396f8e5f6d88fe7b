"""A table made from another's cells, so that the rows as typed can be made in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.core import Ints, Repair, Table


@dataclass(frozen=True, eq=False)
class Gathering:
    """`cells` gives each new column's source, and each row's position there, or -1 if blank."""

    cells: Mapping[str, tuple[str, Ints]]
    index: pd.Index
    repairs: tuple[Repair, ...]

    def of_table(self, table: Table) -> Table:
        columns = {
            name: _retyped(table.frame[source].array.take(rows, allow_fill=True))
            for name, (source, rows) in self.cells.items()
        }
        frame = pd.DataFrame(columns, index=self.index)
        labels = {
            name: table.value_labels[source]
            for name, (source, _) in self.cells.items()
            if source in table.value_labels
        }
        repairs = (*table.repairs, *self.repairs)
        return replace(table, frame=frame, written=frame, value_labels=labels, repairs=repairs)

    def of_typed(self, table: Table, typed: pd.DataFrame) -> pd.DataFrame:
        """Gather rows that have the table's columns, in its order but under their own names."""
        names, columns = [], {}
        for name, (source, rows) in self.cells.items():
            column = typed.iloc[:, table.frame.columns.get_loc(source)]
            columns[name] = pd.Series(column.array.take(rows, allow_fill=True), dtype=None)
            names.append(column.name if name == source else name)
        return pd.DataFrame(columns).set_axis(names, axis=1)


def _retyped(cells: pd.api.extensions.ExtensionArray) -> object:
    """One question's answers may all be numbers, though the column that they came from had text."""
    if not isinstance(cells, pd.Categorical):
        return cells.to_numpy()
    used = cells.remove_unused_categories()
    if len(used.categories) == len(cells.categories):
        return cells
    numbers = pd.to_numeric(used.categories, errors="coerce").to_numpy(float)
    return np.append(numbers, np.nan)[used.codes] if np.isfinite(numbers).all() else used


def first_filled(column: pd.Series, group: Ints) -> Ints:
    """Give the position of each group's first filled cell, or -1. Groups count from 0."""
    filled = np.flatnonzero(column.notna() & (group >= 0))[::-1]
    first = np.full(group.max() + 1, -1)
    first[group[filled]] = filled
    return first
