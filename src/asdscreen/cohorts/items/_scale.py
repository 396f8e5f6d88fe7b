"""The scale of answers that a set of columns shares."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, Levels, is_missing_code, some_rows
from asdscreen.instruments import (
    FORMS,
    MOST_ANSWERS,
    ORDERED_SCALES,
    RECOGNISABLE,
    YES_OR_NO,
    Form,
    ItemKey,
    fold,
)

LEAST_ITEMS = 5
LEAST_SHARE = 0.8
"""The share of its cells that an item must have on the scale."""
_MOST_SPELLINGS = 60
_MOST_CODED = 0.25
_MOST_ROWS = 1000
_LEAST_Z = 3
_LOW_CODES = frozenset({-8, -7, 7, 8})
_FORMS_ANSWERS = ItemKey(
    (), {w: 0 for form in RECOGNISABLE.values() for key in form.keys for w in key.words}
)
_ALL_KEYS = {key for form in FORMS.values() for key in form.keys}
_ANY_ANSWER = ItemKey((), {w: 0 for key in (*_ALL_KEYS, *ORDERED_SCALES) for w in key.words})


def could_be_item(index: ColumnIndex, name: str) -> bool:
    """Tell whether a column has few enough values, allowing for typos and spellings."""
    if index.n_distinct(name, 1000) > _MOST_SPELLINGS:
        return False
    levels = index.levels(name)
    if holds_words(levels):
        return len(levels) <= _MOST_SPELLINGS
    return np.sort(levels.counts)[-MOST_ANSWERS:].sum() >= LEAST_SHARE * levels.n_filled


def holds_words(levels: Levels) -> bool:
    return levels.is_text and levels.share(np.isnan(levels.numbers)) > 0.5


def numeric_scale(index: ColumnIndex, names: Sequence[str]) -> list[float]:
    """Give the numbers that recur across the columns, without codes for a missing answer."""
    columns: Counter[float] = Counter()
    cells: Counter[float] = Counter()
    for levels in map(index.levels, names):
        for value, count in zip(levels.values, levels.counts.tolist(), strict=True):
            if not isinstance(value, str):
                columns[value] += 1
                cells[value] += count
    common = {value for value, n in columns.items() if n >= min(max(2, len(names) / 4), len(names))}
    plain = {value for value in common if not is_missing_code(value)}
    if min(plain, default=0) == -1 and cells[-1] < 0.05 * cells.total():
        plain.remove(-1)
    # Well above a run of answers, as in 0, 1, 2, 8, these stand for 'not asked' or 'not known'.
    answers = plain - _LOW_CODES
    if len(answers) > 1 and max(answers) - min(answers) == len(answers) - 1:
        plain = {v for v in plain if min(answers) - 3 < v < max(answers) + 3}
    if not plain:
        return []
    low, high = min(plain), max(plain)
    scale = sorted(
        value
        for value in columns
        if (low <= value <= high and (value in common or value % 1 == 0))
        or (value == high + 1 and (value in common or cells[value] >= 0.01 * cells.total()))
    )
    if 2 < len(scale) <= MOST_ANSWERS + 1:
        for end, neighbour in ((scale[0], scale[1]), (scale[-1], scale[-2])):
            is_rare = cells[end] < _MOST_CODED * cells.total()
            if is_rare and _is_out_of_order(index, names, scale, end, neighbour):
                return [value for value in scale if value != end]
    return scale


def _is_out_of_order(
    index: ColumnIndex, names: Sequence[str], scale: list[float], end: float, neighbour: float
) -> bool:
    """Tell whether a scale's end is a code, as 0 may be before 1 to 5.

    On the other items, those who give a true end are more extreme than those who give the next
    answer. Those who give a code are like anyone.
    """
    rows = some_rows(len(index.frame), _MOST_ROWS)
    answers = np.column_stack(
        [index.levels(n).by_row(index.levels(n).numbers, rows) for n in names]
    )
    is_known = np.isin(answers, scale)
    means = np.where(is_known, answers, 0).sum(axis=0) / is_known.sum(axis=0).clip(1)
    centred = np.where(is_known, answers - means, 0)
    # The first principal component says which items run backwards.
    loadings = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    trait = ((centred @ loadings)[:, None] - centred * loadings) * np.sign(loadings)
    trait *= np.sign(end - neighbour) / trait.std(axis=0).clip(1e-12)
    gives = np.array([answers == end, answers == neighbour])
    counts = gives.sum(axis=1)
    # Items are compared one by one, since some are easier to endorse than others.
    weights = counts.prod(axis=0) / counts.sum(axis=0).clip(1)
    at_end, at_neighbour = (gives * trait).sum(axis=1) / counts.clip(1) @ weights
    is_like_anyone = abs(at_end) < at_neighbour / 2
    return bool(is_like_anyone and at_neighbour - at_end > _LEAST_Z * np.sqrt(weights.sum()))


def sharing_a_scale(index: ColumnIndex, names: Sequence[str]) -> list[str]:
    """Keep the columns whose answers are on the scale that most of them use."""
    names = [name for name in names if could_be_item(index, name)]
    worded = [name for name in names if holds_words(index.levels(name))]
    if 2 * len(worded) > len(names):
        names = [name for name in names if is_in_answer_words(index.levels(name))]
        # A question of consent may be numbered along with the items.
        graded = [name for name in names if not are_yes_or_no(index, [name])]
        is_apart = 2 * len(graded) > len(names) and not share_in_words(
            index, graded, [YES_OR_NO] * len(graded)
        )
        return graded if is_apart else names
    numeric = [name for name in names if name not in worded]
    scale = numeric_scale(index, numeric)
    if not 2 <= len(scale) <= MOST_ANSWERS:
        return []
    return [name for name in numeric if is_on_scale(scale, index.levels(name))]


def is_on_scale(scale: Sequence[float], levels: Levels) -> bool:
    is_off = [value not in scale and not is_missing_code(value) for value in levels.values]
    return levels.share(is_off) <= 1 - LEAST_SHARE


def is_in_answer_words(levels: Levels) -> bool:
    is_unknown = [_ANY_ANSWER.of_word(str(value)) is None for value in levels.values]
    return levels.share(is_unknown) < 0.5


def are_yes_or_no(index: ColumnIndex, names: Sequence[str]) -> bool:
    return (
        not any(map(index.is_numeric, names))
        and share_in_words(index, names, [YES_OR_NO] * len(names)) >= LEAST_SHARE
    )


def holds_answers(index: ColumnIndex, name: str, form: Form | None = None) -> bool:
    """Tell whether a column is mostly in the words of this form's answers, or a known one's."""
    if index.is_numeric(name) and name not in index.value_labels:
        return False
    words = ItemKey((), {w: 0 for key in form.keys for w in key.words}) if form else _FORMS_ANSWERS
    return could_be_item(index, name) and share_in_words(index, [name], [words]) > 0.5


def share_in_words(index: ColumnIndex, names: Sequence[str], keys: Sequence[ItemKey]) -> float:
    """Give the share of filled cells whose words, or value labels, the keys can score."""
    known = filled = 0
    for name, key in zip(names, keys, strict=True):
        counts = index.levels(name).counts
        for answer, count in zip(index.labelled(name), counts.tolist(), strict=True):
            known += count * (isinstance(answer, str) and key.of_word(answer) is not None)
            filled += count
    return known / max(filled, 1)


def sharing_words(index: ColumnIndex, names: Sequence[str]) -> list[str]:
    common = common_words(index, names)
    if not 2 <= len(common) <= MOST_ANSWERS:
        return []
    return [
        n
        for n in names
        if index.levels(n).share(np.isin(folded_words(index, n), common)) >= LEAST_SHARE
    ]


def folded_words(index: ColumnIndex, name: str) -> list[str]:
    return [fold(word) or word for word in index.levels(name).distinct]


def common_words(index: ColumnIndex, names: Sequence[str]) -> list[str]:
    columns = Counter(word for name in names for word in dict.fromkeys(folded_words(index, name)))
    return [word for word, n in columns.items() if n >= max(2, len(names) / 4)]
