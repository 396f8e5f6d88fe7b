"""The codes or words that a file uses for a form's answers, and their order where a total shows."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown, some_rows
from asdscreen.cohorts.items._scale import LEAST_SHARE
from asdscreen.instruments import Form, ItemKey, to_points

_LEAST_COVERED = 0.9
_SAMPLE_ROWS = 200
_LEAST_ROWS_TO_SEARCH = 10
"""On fewer, one of many orders could give some column by chance."""


def own_values(index: ColumnIndex, items: Sequence[str], form: Form) -> tuple[str, ...]:
    """Give as many values as the form has answers, numbers rising, if nearly all cells hold one."""
    counts: Counter[float | str] = Counter()
    for levels in map(index.levels, items):
        for value, count in zip(levels.values, levels.counts.tolist(), strict=True):
            if not is_missing_code(value):
                counts[value] += count
    n_answers, *others = {len(key.points) for key in form.keys}
    common = dict(counts.most_common(n_answers))
    if others or len(common) < n_answers or sum(common.values()) < _LEAST_COVERED * counts.total():
        return ()
    return tuple(map(shown, sorted(common, key=lambda value: (isinstance(value, str), value))))


def orders_that_add_up(
    index: ColumnIndex, items: Sequence[str], form: Form, values: tuple[str, ...]
) -> list[tuple[str, ...]]:
    """Give an order of the values for each way in which they add up to some other column."""
    if not values:
        return []
    rows, places = some_rows(len(index.frame), _SAMPLE_ROWS), tuple(range(len(values)))
    given = np.column_stack(
        [
            levels.by_row(to_points(levels.values, ItemKey(places, {}), values), rows)
            for levels in map(index.levels, items)
        ]
    )
    is_complete = ~np.isnan(given).any(axis=1)
    rows, given = rows[is_complete], given[is_complete].astype(int)
    orders = [places, places[::-1]]
    orders += permutations(places) if len(rows) >= _LEAST_ROWS_TO_SEARCH else ()
    # What each row would score if this value stood at that place.
    points = np.array([key.points for key in form.keys])
    parts = np.array([(given == value) @ points for value in places])
    sums = sum(parts[np.array(orders)[:, place], :, place] for place in places)
    found = {}
    for name in index.names:
        if name in items or not index.is_numeric(name):
            continue
        total = index.cells(name)[rows]
        is_possible = (total >= 0) & (total <= points.max(axis=1).sum())
        n_equal = np.sum(sums == total, axis=1) if is_possible.any() else np.zeros(1)
        if n_equal.max() >= max(LEAST_SHARE * is_possible.sum(), 1):
            order = orders[int(n_equal.argmax())]
            found[order] = tuple(values[value] for value in order)
    return list(found.values())
