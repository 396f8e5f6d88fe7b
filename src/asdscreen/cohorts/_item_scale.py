"""The scale of answers that a set of columns shares."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from asdscreen.cohorts._sheet import Levels, Sheet, is_missing_code
from asdscreen.instruments import FORMS, ORDERED_SCALES, ItemKey

MOST_ANSWERS = 7
LEAST_SHARE = 0.8
"""The share of its cells that an item must have on the scale."""
_MOST_SPELLINGS = 60


def could_be_item(sheet: Sheet, name: str) -> bool:
    """Tell whether a column has few enough values, allowing for slips and spellings."""
    if sheet.frame[name].iloc[:1000].nunique() > _MOST_SPELLINGS:
        return False
    levels = sheet.levels(name)
    if holds_words(levels):
        return len(levels) <= _MOST_SPELLINGS
    return np.sort(levels.counts)[-MOST_ANSWERS:].sum() >= LEAST_SHARE * levels.n_filled


def holds_words(levels: Levels) -> bool:
    return levels.is_text and levels.share(np.isnan(levels.numbers)) > 0.5


def numeric_scale(sheet: Sheet, names: Sequence[str]) -> list[float]:
    """Give the numbers that recur across the columns, without codes for a missing answer."""
    columns: Counter[float] = Counter()
    cells: Counter[float] = Counter()
    for levels in map(sheet.levels, names):
        for value, count in zip(levels.values, levels.counts.tolist(), strict=True):
            if not isinstance(value, str):
                columns[value] += 1
                cells[value] += count
    common = {value for value, n in columns.items() if n >= min(max(2, len(names) / 4), len(names))}
    plain = {value for value in common if not is_missing_code(value)}
    if min(plain, default=0) == -1 and cells[-1] < 0.05 * cells.total():
        plain.remove(-1)
    if not plain:
        return []
    low, high = min(plain), max(plain)
    return sorted(
        value
        for value in columns
        if (low <= value <= high and (value in common or value % 1 == 0))
        or (value == high + 1 and (value in common or cells[value] >= 0.01 * cells.total()))
    )


def sharing_a_scale(sheet: Sheet, names: Sequence[str]) -> list[str]:
    """Keep the columns whose answers are on the scale that most of them use."""
    names = [name for name in names if could_be_item(sheet, name)]
    worded = [name for name in names if holds_words(sheet.levels(name))]
    if 2 * len(worded) > len(names):
        return [name for name in names if _is_in_answer_words(sheet.levels(name))]
    numeric = [name for name in names if name not in worded]
    scale = numeric_scale(sheet, numeric)
    if not 2 <= len(scale) <= MOST_ANSWERS:
        return []
    return [name for name in numeric if _is_on(scale, sheet.levels(name))]


def _is_on(scale: Sequence[float], levels: Levels) -> bool:
    is_off = [value not in scale and not is_missing_code(value) for value in levels.values]
    return levels.share(is_off) <= 1 - LEAST_SHARE


@cache
def _any_answer() -> ItemKey:
    keys = [*ORDERED_SCALES, *(key for form in FORMS.values() for key in form.keys)]
    return ItemKey((), {word: 0 for key in keys for word in key.words})


def _is_in_answer_words(levels: Levels) -> bool:
    is_unknown = [_any_answer().of_word(str(value)) is None for value in levels.values]
    return levels.share(is_unknown) < 0.5


def holds_answers(sheet: Sheet, name: str) -> bool:
    """Tell whether a column is mostly in the words of the instruments' answers."""
    keys = {key for form in FORMS.values() for key in form.keys}
    return could_be_item(sheet, name) and any(
        share_in_words(sheet, [name], [key]) > 0.5 for key in keys
    )


def share_in_words(sheet: Sheet, names: Sequence[str], keys: Sequence[ItemKey]) -> float:
    """Give the share of filled cells whose words, or value labels, the keys can score."""
    known = filled = 0
    for name, key in zip(names, keys, strict=True):
        counts = sheet.levels(name).counts
        for answer, count in zip(sheet.labelled(name), counts.tolist(), strict=True):
            known += count * (isinstance(answer, str) and key.of_word(answer) is not None)
            filled += count
    return known / max(filled, 1)
