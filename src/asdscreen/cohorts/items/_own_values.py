"""The codes or words that a file uses for a form's answers, and their order where a total shows."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown, some_rows
from asdscreen.cohorts.items._scale import LEAST_SHARE
from asdscreen.instruments import Form, ItemKey, fold, to_points

_LEAST_COVERED = 0.9
_SAMPLE_ROWS = 200
_LEAST_ROWS_TO_SEARCH = 10
"""On fewer, one of many orders could give some column by chance."""


def own_values(index: ColumnIndex, items: Sequence[str], form: Form) -> tuple[str, ...]:
    """Give as many values as the form has answers, numbers rising, if nearly all cells hold one."""
    n_answers, *others = {len(key.points) for key in form.keys}
    return () if others else _commonest(index, items, n_answers)


def by_sides(index: ColumnIndex, items: Sequence[str], form: Form) -> list[tuple[str, ...]]:
    """Give both readings of two values, where a form scores only the side, such as agreeing."""
    sides, *others = {tuple(n != key.points[0] for n in key.points) for key in form.keys}
    if others or len(sides) == 2 or any(len(set(key.points)) != 2 for key in form.keys):
        return []
    pair = () if _commonest(index, items, 3) else _commonest(index, items, 2)
    return [tuple(each[side] for side in sides) for each in (pair[::-1], pair) if pair]


def _commonest(index: ColumnIndex, items: Sequence[str], n_answers: int) -> tuple[str, ...]:
    counts: Counter[float | str] = Counter()
    for levels in map(index.levels, items):
        for value, count in zip(levels.values, levels.counts.tolist(), strict=True):
            if not is_missing_code(value):
                counts[value] += count
    common = dict(counts.most_common(n_answers))
    if len(common) < n_answers or sum(common.values()) < _LEAST_COVERED * counts.total():
        return ()
    return tuple(map(shown, sorted(common, key=lambda value: (isinstance(value, str), value))))


def merges_answers(index: ColumnIndex, items: Sequence[str], form: Form) -> bool:
    """Tell whether two of the file's own words would be one answer, as where 'agree' is an end."""
    words, key = {*map(fold, own_values(index, items, form))}, form.keys[0]
    points = [key.of_word(word) for word in words]
    is_graded = len(words) == len(set(key.points)) > 2
    return is_graded and None not in points and len(set(points)) < len(words)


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
        if name in items:
            continue
        total = index.totals(name, form, rows)
        is_possible = (total >= 0) & (total <= points.max(axis=1).sum())
        n_equal = np.sum(sums == total, axis=1) if is_possible.any() else np.zeros(1)
        if n_equal.max() >= max(LEAST_SHARE * is_possible.sum(), 1):
            order = orders[int(n_equal.argmax())]
            found[order] = tuple(values[value] for value in order)
    return list(found.values())
