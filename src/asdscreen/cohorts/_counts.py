"""Frequency tables, as papers print them: each row stands for as many people as its count."""

from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, vocabulary, words_of
from asdscreen.core import Reading, Repair, RepairKind, Table

_COUNT = vocabulary("count counts freq frequency n number")
_BESIDE = vocabulary("of people children participants subjects")
_MOST_PEOPLE = 20_000_000


def one_row_a_person(table: Table, reading: Reading) -> Table:
    """Repeat each row of a frequency table by its count, which then is 1."""
    index, dropped = ColumnIndex.of(table), {name.casefold() for name in reading.drop}
    named = [n for n in index.names if words_of(n) - _BESIDE <= _COUNT and words_of(n) & _COUNT]
    if reading.weka or len(named) != 1 or named[0].casefold() in dropped:
        return table
    if not _is_cross_table(index, name := named[0]):
        return table
    counts = np.nan_to_num(index.cells(name))
    if counts.sum() > _MOST_PEOPLE:
        raise index.error(f"'{name}' counts over {_MOST_PEOPLE:,} people, which is the limit.")
    # Shuffled, since the audit reads meaning into runs of rows.
    rows = np.random.default_rng(0).permutation(np.arange(len(counts)).repeat(counts.astype(int)))
    frame = table.frame.iloc[rows].assign(**{name: 1.0}).set_axis(pd.RangeIndex(1, len(rows) + 1))
    repair = Repair(RepairKind.COUNTED, (), (name,), len(counts), (f"{len(rows):,}",))
    return replace(table, frame=frame, written=frame, repairs=(*table.repairs, repair))


def _is_cross_table(index: ColumnIndex, name: str) -> bool:
    """People's own rows could not fill most combinations of the other columns, and none twice."""
    others, n_rows = [each for each in index.names if each != name], len(index.frame)
    if not index.is_numeric(name) or len(others) < 2:
        return False
    counts, sizes = index.levels(name).numbers, [len(index.levels(each)) for each in others]
    is_row_number = len(counts) == n_rows and np.all(np.diff(counts) == 1)
    return bool(
        max(sizes) < n_rows > prod(sizes) / 2
        and np.all((counts >= 0) & (counts % 1 == 0))
        and counts.max(initial=0) > 1
        and not is_row_number
        and not index.frame[others].duplicated().any()
    )
