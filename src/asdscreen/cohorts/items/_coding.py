"""Turning item columns into points, without guessing what their numbers mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, is_question, shown, some_rows
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._scale import (
    LEAST_SHARE,
    MOST_ANSWERS,
    are_yes_or_no,
    could_be_item,
    holds_words,
    numeric_scale,
    share_in_words,
)
from asdscreen.core import Floats, InputError, Ints, counted, listed, quoted
from asdscreen.instruments import CODINGS, ORDERED_SCALES, YES_OR_NO, Form, to_points

MEANINGS = {
    "points": "points",
    "positions": "places on the printed form, counted from 1",
    "positions0": "places on the printed form, counted from 0",
}
_SAMPLE_ROWS = 2000
_LEAST_ROWS_TO_CONFIRM = 3
_MOST_SLIPS = 9
"""So few unscored cells may be slips even in a file of one or two rows."""


def by_coding(index: ColumnIndex, items: Sequence[str], form: Form, coding: str) -> list[Floats]:
    """Give the points of each item's distinct answers."""
    pairs = zip(items, form.keys, strict=True)
    return [to_points(index.levels(item).values, key, coding) for item, key in pairs]


def yes_as_one(index: ColumnIndex, items: Sequence[str]) -> list[Floats]:
    return [to_points(index.levels(item).values, YES_OR_NO, "points") for item in items]


def total_counts_yeses(index: ColumnIndex, items: Sequence[str]) -> bool:
    """Tell whether some column shows that each yes is a point."""
    rows = some_rows(len(index.frame), _SAMPLE_ROWS)
    sums = _sampled(index, items, yes_as_one(index, items), rows).sum(axis=1)
    return _confirming_total(index, items, rows, sums) is not None


def _sampled(
    index: ColumnIndex, items: Sequence[str], points: Sequence[Floats], rows: Ints
) -> Floats:
    pairs = zip(map(index.levels, items), points, strict=True)
    return np.column_stack([levels.by_row(of_value, rows) for levels, of_value in pairs])


def misfit(
    index: ColumnIndex, columns: ItemColumns, points: Sequence[Floats], *, is_lenient: bool = False
) -> str:
    """Describe the worst column, if too much is unscored to be a few slips."""
    levels = [index.levels(item) for item in columns.names]
    is_wrong = [
        np.isnan(of_value) & ~np.array([*map(is_missing_code, each.values)], bool)
        for each, of_value in zip(levels, points, strict=True)
    ]
    n_wrong = np.array([each.counts[i].sum() for each, i in zip(levels, is_wrong, strict=True)])
    n_filled = np.array([each.n_filled for each in levels])
    most_share = 0.5 if is_lenient or n_wrong.sum() <= _MOST_SLIPS else 0.1
    is_lost = (n_wrong > 0.5 * n_filled) & (n_wrong > _MOST_SLIPS)
    if n_wrong.sum() <= most_share * n_filled.sum() and not is_lost.any():
        return ""
    worst = int(np.argmax(n_wrong / np.maximum(n_filled, 1)))
    values = quoted(map(shown, levels[worst].distinct[is_wrong[worst]]), most=3)
    return f"column '{columns.short_names[worst]}' holds {values}"


def settle_coding(
    index: ColumnIndex, columns: ItemColumns, form: Form, *, scoring: bool
) -> tuple[str, str]:
    """Give the coding that the file proves, and the proof."""
    items = columns.names
    if not scoring and {0, 1} >= set(numeric_scale(index, items)) > set():
        return "points", "they are all 0 or 1"
    rows = some_rows(len(index.frame), _SAMPLE_ROWS)
    sampled, confirmed = {}, {}
    for coding in CODINGS:
        points = by_coding(index, items, form, coding)
        sampled[coding] = _sampled(index, items, points, rows)
        if not misfit(index, columns, points) and (
            total := _confirming_total(index, items, rows, sampled[coding].sum(axis=1))
        ):
            confirmed[coding] = total
    if len(confirmed) != 1:
        raise _unsettled(index, columns, form, rows, sampled)
    ((coding, total),) = confirmed.items()
    return coding, "a total confirms" if is_question(total) else f"the total '{total}' confirms"


def _confirming_total(
    index: ColumnIndex, items: Sequence[str], rows: Ints, sums: Floats
) -> str | None:
    for name in index.names:
        if name in items:
            continue
        if index.is_numeric(name):
            given = index.cells(name)[rows]
        elif len(index.frame[name].cat.categories) < 200:
            given = index.levels(name).by_row(index.levels(name).numbers, rows)
        else:
            continue
        n_compared, agreed = np.count_nonzero(~np.isnan(given + sums)), sums[given == sums]
        # A constant column would agree with equal sums for nothing.
        if len(agreed) >= max(_LEAST_ROWS_TO_CONFIRM, LEAST_SHARE * n_compared) and np.ptp(agreed):
            return name
    return None


def _unsettled(
    index: ColumnIndex, columns: ItemColumns, form: Form, rows: Ints, sampled: dict[str, Floats]
) -> InputError:
    """Explain the choices by what they make of one row, quoting only one of its answers."""
    levels = [index.levels(item) for item in columns.names]
    numbers = np.column_stack([each.by_row(each.numbers, rows) for each in levels])
    is_scored = ~np.isnan(np.stack(list(sampled.values())))
    is_number = ~np.isnan(numbers)
    # The first row that the most codings can score in full shows best how they differ.
    row = int(np.argmax(is_scored.all(axis=2).sum(axis=0) * len(levels) + is_number.sum(axis=1)))
    item = int(np.argmax(is_scored[:, row].sum(axis=0) * is_number[row] + is_number[row]))
    number, key = numbers[row, item], form.keys[item]
    choices = []
    for coding, points in sampled.items():
        choice = f"--coding {coding} if they are {MEANINGS[coding]}"
        if n_wrong := int((is_number[row] & np.isnan(points[row])).sum()):
            choices.append(f"{choice} ({counted(n_wrong, 'answer')} of that row cannot be)")
            continue
        meaning = "" if coding == "points" else _answer_at(key.answers, number, coding)
        choices.append(f"{choice} ({meaning}the row scores {np.nansum(points[row]):g})")
    return index.error(
        f"the {form.instrument.name} items hold numbers, and no total shows what they mean. In "
        f"data row {index.frame.index[rows[row]]:,}, '{columns.short_names[item]}' holds "
        f"{shown(number)}. Give {'; '.join(choices)}.",
        "coding",
    )


def _answer_at(answers: Sequence[str], number: float, coding: str) -> str:
    places: dict[float, str] = dict(enumerate(answers, coding == "positions"))
    return f"{shown(number)} is '{places[number]}' and " if number in places else ""


@dataclass(frozen=True, eq=False)
class Keying:
    """For each item, the points of each distinct answer (NaN if impossible)."""

    points: Sequence[Floats]
    expected: str
    note: str
    coding: str | None = None
    words: tuple[str, ...] = ()


def key_form(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    coding: str | None,
    *,
    scoring: bool = False,
) -> Keying:
    """Score a known instrument's words, letters, labelled codes or numbers.

    With `scoring`, each row is someone's result. Then 0s and 1s are not taken for points unasked,
    and many unknown words do not stop the other rows from being scored.
    """
    items, name = columns.names, form.instrument.name
    if form.instrument.max_points == 1 and are_yes_or_no(index, items):
        return _key_yes_or_no(index, columns, form, coding)
    numbers = {v for item in items for v in index.levels(item).values if not isinstance(v, str)}
    has_words = any(holds_words(index.levels(item)) for item in items)
    is_worded = not numbers or (has_words and not numeric_scale(index, items))
    if is_worded or (coding is None and share_in_words(index, items, form.keys) >= LEAST_SHARE):
        pairs = zip(items, form.keys, strict=True)
        keying = Keying(
            [to_points(index.labelled(item), key, coding) for item, key in pairs],
            "one of the item's answers",
            f"Answers were keyed as the {name}.",
        )
    else:
        why = "--coding says"
        if coding is None:
            coding, why = settle_coding(index, columns, form, scoring=scoring)
        keying = Keying(
            by_coding(index, items, form, coding),
            f"0 to {form.instrument.max_points}" if coding == "points" else "an answer's position",
            f"The items' numbers are {MEANINGS[coding]}, as {why}.",
            coding,
        )
    if fault := misfit(index, columns, keying.points, is_lenient=scoring and is_worded):
        option = "instrument" if is_worded else "coding"
        reading = "" if is_worded or coding is None else f" as {MEANINGS[coding]}"
        raise index.error(
            f"{fault}, which the {name} cannot score{reading}. Correct the answers, or check "
            f"--{option} and the order of --items.",
            option,
        )
    return keying


def _key_yes_or_no(
    index: ColumnIndex, columns: ItemColumns, form: Form, coding: str | None
) -> Keying:
    """Take yes for a point only on evidence, since it could as well stand for agreeing."""
    if coding != "points" and not total_counts_yeses(index, columns.names):
        raise index.error(
            f"the columns {columns} hold yes and no, which are not the {form.instrument.name}'s "
            "answers, and no total shows what they mean. If every yes is a point, give --coding "
            "points.",
            "coding",
        )
    why = "--coding says" if coding == "points" else "a total confirms"
    points = yes_as_one(index, columns.names)
    return Keying(points, "yes or no", f"Every yes is a point, as {why}.", "points")


def key_unknown(index: ColumnIndex, items: Sequence[str]) -> Keying | None:
    """Take an unknown instrument's numbers as they are, or its words in their natural order."""
    if not all(could_be_item(index, item) for item in items):
        return None
    if any(holds_words(index.levels(item)) for item in items):
        return _key_ordered_words(index, items)
    scale = numeric_scale(index, items)
    if not 2 <= len(scale) <= MOST_ANSWERS:
        return None
    numbers = [index.levels(item).numbers for item in items]
    points = [np.where(np.isin(values, scale), values, np.nan) for values in numbers]
    expected = f"{shown(scale[0])} to {shown(scale[-1])}"
    return Keying(points, expected, f"The items' numbers, {expected}, were added as they stand.")


def _key_ordered_words(index: ColumnIndex, items: Sequence[str]) -> Keying | None:
    shares = [share_in_words(index, items, [key] * len(items)) for key in ORDERED_SCALES]
    if max(shares) < 0.9:
        return None
    key = ORDERED_SCALES[int(np.argmax(shares))]
    answers = [[str(answer) for answer in index.labelled(item)] for item in items]
    spelling = {key.of_word(answer): answer for column in answers for answer in column}
    used = sorted(place for place in spelling if place is not None)
    rank: dict[int | None, int] = {place: n for n, place in enumerate(used)}
    points = [np.array([rank.get(key.of_word(a)) for a in column], float) for column in answers]
    order = [f"'{spelling[place]}'" for place in used]
    return Keying(
        points,
        listed(order, most=MOST_ANSWERS, last="or"),
        f"Every item scores from 0 in the order {listed(order, most=MOST_ANSWERS)}; "
        "none was reversed.",
        words=tuple(spelling[place] for place in used),
    )
