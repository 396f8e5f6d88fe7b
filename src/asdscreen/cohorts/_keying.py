"""Turning item columns into points, without guessing what their numbers mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.cohorts._item_scale import (
    LEAST_SHARE,
    MOST_ANSWERS,
    could_be_item,
    holds_words,
    numeric_scale,
    share_in_words,
)
from asdscreen.cohorts._sheet import Sheet, is_missing_code, shown, some_rows
from asdscreen.core import Floats, listed, quoted
from asdscreen.instruments import CODINGS, ORDERED_SCALES, Form, to_points

_MEANINGS = {
    "points": "points",
    "positions": "places on the printed form, counted from 1",
    "positions0": "places on the printed form, counted from 0",
}
_LEAST_ROWS_TO_CONFIRM = 3


@dataclass(frozen=True, eq=False)
class Keying:
    """For each item, the points of each distinct answer (NaN if impossible)."""

    points: Sequence[Floats]
    expected: str
    note: str


def key_form(sheet: Sheet, items: Sequence[str], form: Form, coding: str | None) -> Keying:
    """Score a known instrument's words, letters, labelled codes or numbers."""
    name = form.instrument.name
    scale = numeric_scale(sheet, items)
    is_worded = any(holds_words(sheet.levels(item)) for item in items) and not scale
    if is_worded or (coding is None and share_in_words(sheet, items, form.keys) >= LEAST_SHARE):
        pairs = zip(items, form.keys, strict=True)
        points = [to_points(sheet.labelled(item), key, coding) for item, key in pairs]
        keying = Keying(points, "one of the item's answers", f"Answers were keyed as the {name}.")
    else:
        coding, why = (coding, "--coding says") if coding else _settle(sheet, items, form, scale)
        keying = Keying(
            _by_coding(sheet, items, form, coding),
            f"0 to {form.instrument.max_points}" if coding == "points" else "an answer's position",
            f"The items' numbers are {_MEANINGS[coding]}, as {why}.",
        )
    if misfit := _misfit(sheet, items, keying.points):
        option = "instrument" if is_worded else "coding"
        reading = "" if is_worded or coding is None else f" as {_MEANINGS[coding]}"
        raise sheet.error(
            f"{misfit}, which the {name} cannot score{reading}. Correct the answers, or check "
            f"--{option} and the order of --items.",
            option,
        )
    return keying


def _by_coding(sheet: Sheet, items: Sequence[str], form: Form, coding: str) -> list[Floats]:
    pairs = zip(items, form.keys, strict=True)
    return [to_points(sheet.levels(item).values, key, coding) for item, key in pairs]


def _misfit(sheet: Sheet, items: Sequence[str], points: Sequence[Floats]) -> str:
    """Describe the worst column, if too much is unscored to be a few slips."""
    shares, unscored = [], []
    for levels, of_value in zip(map(sheet.levels, items), points, strict=True):
        is_wrong = np.isnan(of_value) & ~np.array([*map(is_missing_code, levels.values)], bool)
        shares.append(levels.share(is_wrong))
        unscored.append(levels.distinct[is_wrong])
    worst = int(np.argmax(shares))
    if np.mean(shares) <= 0.1 and shares[worst] <= 0.5:
        return ""
    return f"item {worst + 1} holds {quoted(map(shown, unscored[worst]), most=3)}"


def _settle(sheet: Sheet, items: Sequence[str], form: Form, scale: list[float]) -> tuple[str, str]:
    if set(scale) <= {0, 1}:
        return "points", "they are all 0 or 1"
    confirmed = {}
    for coding in CODINGS:
        points = _by_coding(sheet, items, form, coding)
        if not _misfit(sheet, items, points) and (total := _confirming_total(sheet, items, points)):
            confirmed[coding] = total
    if len(confirmed) == 1:
        ((coding, total),) = confirmed.items()
        return coding, f"the total '{total}' confirms"
    options = [f"--coding {coding} if they are {_MEANINGS[coding]}" for coding in CODINGS]
    raise sheet.error(
        f"the {form.instrument.name} items hold the numbers {shown(scale[0])} to "
        f"{shown(scale[-1])}, and no total shows what they mean. Give {'; '.join(options)}.",
        "coding",
    )


def _confirming_total(sheet: Sheet, items: Sequence[str], points: Sequence[Floats]) -> str | None:
    rows = some_rows(len(sheet.frame), 2000)
    pairs = zip(map(sheet.levels, items), points, strict=True)
    total = np.sum([levels.by_row(of_value)[rows] for levels, of_value in pairs], axis=0)
    for name in sheet.names:
        if name not in items and (sheet.is_numeric(name) or len(sheet.levels(name)) < 200):
            levels = sheet.levels(name)
            gaps = levels.by_row(levels.numbers)[rows] - total
            gaps = gaps[~np.isnan(gaps)]
            if len(gaps) >= _LEAST_ROWS_TO_CONFIRM and np.mean(gaps == 0) >= LEAST_SHARE:
                return name
    return None


def key_unknown(sheet: Sheet, items: Sequence[str]) -> Keying | None:
    """Take an unknown instrument's numbers as they are, or its words in their natural order."""
    if not all(could_be_item(sheet, item) for item in items):
        return None
    if any(holds_words(sheet.levels(item)) for item in items):
        return _key_ordered_words(sheet, items)
    scale = numeric_scale(sheet, items)
    if not 2 <= len(scale) <= MOST_ANSWERS:
        return None
    numbers = [sheet.levels(item).numbers for item in items]
    points = [np.where(np.isin(values, scale), values, np.nan) for values in numbers]
    expected = f"{shown(scale[0])} to {shown(scale[-1])}"
    return Keying(points, expected, f"The items' numbers, {expected}, were added as they stand.")


def _key_ordered_words(sheet: Sheet, items: Sequence[str]) -> Keying | None:
    shares = [share_in_words(sheet, items, [key] * len(items)) for key in ORDERED_SCALES]
    if max(shares) < 0.9:
        return None
    key = ORDERED_SCALES[int(np.argmax(shares))]
    answers = [[str(answer) for answer in sheet.labelled(item)] for item in items]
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
    )
