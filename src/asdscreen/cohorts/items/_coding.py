"""Turning item columns into points, without guessing what their numbers mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, is_question, shown, some_rows
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._purposes import Purpose
from asdscreen.cohorts.items._scale import (
    LEAST_SHARE,
    MOST_ANSWERS,
    are_yes_or_no,
    could_be_item,
    holds_words,
    numeric_scale,
    share_in_words,
)
from asdscreen.core import (
    CODINGS,
    OPTION,
    Floats,
    Ints,
    Question,
    counted,
    listed,
    quoted,
)
from asdscreen.instruments import ORDERED_SCALES, YES_OR_NO, Form, to_points

_MEANINGS = {
    "points": "points",
    "positions": "places on the printed form, counted from 1",
    "positions0": "places on the printed form, counted from 0",
}
_SAMPLE_ROWS = 2000
_LEAST_ROWS_TO_CONFIRM = 3
MOST_TYPOS = 9
"""So few unscored cells may be typing errors even in a file of one or two rows."""
_FEWEST_TO_SHOW_POINTS = 100
"""So many answers that are all 0 or 1 are not the first two places of a longer scale."""


class Evidence(Enum):
    """Why numbers were taken to mean what they were. Each value is a clause to follow "as"."""

    GIVEN = "--coding says"
    TOTAL = "a total confirms"
    BINARY = "they are all 0 or 1"
    AS_TRAINED = "in the model's own file"
    NO_KEY = "they stand"


@dataclass(frozen=True)
class Coding:
    """One of `CODINGS`, the evidence for it, and the name of the total if a note may give that."""

    name: str
    evidence: Evidence
    total: str = ""

    @property
    def why(self) -> str:
        return f"the total '{self.total}' confirms" if self.total else self.evidence.value


@dataclass(frozen=True, eq=False)
class Keying:
    """For each item, the points of each distinct answer (NaN if impossible).

    Attributes
    ----------
    expected
        What a cell should have held.
    coding, evidence
        What numbers stood for and why. Words need neither.
    words
        An unknown instrument's words, in order of points.
    """

    points: Sequence[Floats]
    expected: str
    note: str
    coding: str | None = None
    evidence: Evidence | None = None
    words: tuple[str, ...] = ()


def key_form(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    purpose: Purpose,
    given: str | None,
    trained: str | None = None,
) -> Keying | Question:
    """Score a known instrument's words, letters, labelled codes or numbers.

    `given` is the user's coding, and `trained` that of these columns in a model's training file.
    """
    items = columns.names
    if form.instrument.max_points == 1 and are_yes_or_no(index, items):
        return _key_yes_or_no(index, columns, form, purpose, given, trained)
    numbers = {v for item in items for v in index.levels(item).values if not isinstance(v, str)}
    has_words = any(holds_words(index.levels(item)) for item in items)
    if not numbers or (has_words and not numeric_scale(index, items)):
        keying = _key_words(index, items, form, given)
        stray = _strays(index, columns, keying.points, is_lenient=purpose.forgives_unknown_words)
        return _cannot_score(index, stray, form, "instrument") if stray else keying
    if given:
        return _key_numbers(index, columns, form, Coding(given, Evidence.GIVEN))
    coding: Coding | Question
    if share_in_words(index, items, form.keys) >= LEAST_SHARE:
        keying = _key_words(index, items, form, None)
        if not (stray := _strays(index, columns, keying.points)):
            return keying
        coding = _cannot_score(index, stray, form, "coding")
    elif purpose.binary_is_points == "always" and are_points(index, items, purpose):
        coding = Coding("points", Evidence.BINARY)
    else:
        coding = _confirmed_coding(index, columns, form)
    if isinstance(coding, Question):
        coding = _likely_coding(index, items, form, purpose, trained) or coding
    return coding if isinstance(coding, Question) else _key_numbers(index, columns, form, coding)


def _key_words(index: ColumnIndex, items: Sequence[str], form: Form, given: str | None) -> Keying:
    pairs = zip(items, form.keys, strict=True)
    return Keying(
        [to_points(index.labelled(item), key, given) for item, key in pairs],
        "one of the item's answers",
        f"Answers were keyed as the {form.instrument.name}.",
    )


def _key_numbers(
    index: ColumnIndex, columns: ItemColumns, form: Form, coding: Coding
) -> Keying | Question:
    points, meaning = _by_coding(index, columns.names, form, coding.name), _MEANINGS[coding.name]
    if stray := _strays(index, columns, points):
        return _cannot_score(index, stray, form, "coding", f" as {meaning}")
    return Keying(
        points,
        f"0 to {form.instrument.max_points}" if coding.name == "points" else "an answer's position",
        f"The items' numbers are {meaning}, as {coding.why}.",
        coding.name,
        coding.evidence,
    )


def _key_yes_or_no(
    index: ColumnIndex,
    columns: ItemColumns,
    form: Form,
    purpose: Purpose,
    given: str | None,
    trained: str | None,
) -> Keying | Question:
    """Take yes for a point only on evidence, since it could as well stand for agreeing."""
    coding = Coding(given, Evidence.GIVEN) if given else None
    if given != "points" and total_counts_yeses(index, columns.names):
        coding = Coding("points", Evidence.TOTAL)
    coding = coding or _likely_coding(index, columns.names, form, purpose, trained)
    if coding is None or coding.name != "points":
        return index.ask(
            "coding",
            f"the columns {columns} hold yes and no, which are not the {form.instrument.name}'s "
            "answers, and no total shows what they mean.",
            f"If every yes is a point, give {OPTION} points.",
            choices=["points"],
            meanings=["every yes is a point"],
        )
    note = f"Every yes is a point, as {coding.why}."
    return Keying(
        _yes_as_one(index, columns.names), "yes or no", note, coding.name, coding.evidence
    )


def _by_coding(index: ColumnIndex, items: Sequence[str], form: Form, coding: str) -> list[Floats]:
    """Give the points of each item's distinct answers."""
    pairs = zip(items, form.keys, strict=True)
    return [to_points(index.levels(item).values, key, coding) for item, key in pairs]


def _yes_as_one(index: ColumnIndex, items: Sequence[str]) -> list[Floats]:
    return [to_points(index.levels(item).values, YES_OR_NO, "points") for item in items]


def _strays(
    index: ColumnIndex, columns: ItemColumns, points: Sequence[Floats], *, is_lenient: bool = False
) -> str:
    """Describe the worst column, if too much is unscored to be a few typing errors."""
    levels = [index.levels(item) for item in columns.names]
    is_wrong = [
        np.isnan(of_value) & ~np.array([*map(is_missing_code, each.values)], bool)
        for each, of_value in zip(levels, points, strict=True)
    ]
    n_wrong = np.array([each.counts[i].sum() for each, i in zip(levels, is_wrong, strict=True)])
    n_filled = np.array([each.n_filled for each in levels])
    most_share = 0.5 if is_lenient or n_wrong.sum() <= MOST_TYPOS else 0.1
    is_lost = (n_wrong > 0.5 * n_filled) & (n_wrong > MOST_TYPOS)
    if n_wrong.sum() <= most_share * n_filled.sum() and not is_lost.any():
        return ""
    worst = int(np.argmax(n_wrong / np.maximum(n_filled, 1)))
    values = quoted(map(shown, levels[worst].distinct[is_wrong[worst]]), most=3)
    return f"column '{columns.short_names[worst]}' holds {values}"


def _cannot_score(
    index: ColumnIndex, stray: str, form: Form, option: str, reading: str = ""
) -> Question:
    return index.ask(
        option,
        f"{stray}, which the {form.instrument.name} cannot score{reading}.",
        f"Correct the answers, or check {OPTION} and the order of --items.",
    )


def are_points(index: ColumnIndex, items: Sequence[str], purpose: Purpose) -> bool:
    """Tell whether the answers are 0s and 1s that this purpose takes for points."""
    if purpose.binary_is_points == "always":
        return {0, 1} >= set(numeric_scale(index, items)) > set()
    if purpose.binary_is_points == "never":
        return False
    levels = [index.levels(item) for item in items]
    numbers = {number for each in levels for number in each.numbers.tolist()}
    are_many = sum(each.n_filled for each in levels) >= _FEWEST_TO_SHOW_POINTS
    return are_many and 0 in numbers and numbers.isdisjoint(range(2, MOST_ANSWERS))


def _confirmed_coding(index: ColumnIndex, columns: ItemColumns, form: Form) -> Coding | Question:
    """Give the one coding under which some column is the items' total."""
    items, rows = columns.names, some_rows(len(index.frame), _SAMPLE_ROWS)
    sampled, confirmed = {}, []
    for coding in CODINGS:
        points = _by_coding(index, items, form, coding)
        sampled[coding] = _sampled(index, items, points, rows)
        if not _strays(index, columns, points) and (
            total := _confirming_total(index, items, rows, sampled[coding].sum(axis=1))
        ):
            confirmed.append(Coding(coding, Evidence.TOTAL, "" if is_question(total) else total))
    if len(confirmed) == 1:
        return confirmed[0]
    return _which_coding(index, columns, form, rows, sampled)


def total_counts_yeses(index: ColumnIndex, items: Sequence[str]) -> bool:
    """Tell whether some column shows that each yes is a point."""
    rows = some_rows(len(index.frame), _SAMPLE_ROWS)
    sums = _sampled(index, items, _yes_as_one(index, items), rows).sum(axis=1)
    return _confirming_total(index, items, rows, sums) is not None


def _sampled(
    index: ColumnIndex, items: Sequence[str], points: Sequence[Floats], rows: Ints
) -> Floats:
    pairs = zip(map(index.levels, items), points, strict=True)
    return np.column_stack([levels.by_row(of_value, rows) for levels, of_value in pairs])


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


def _likely_coding(
    index: ColumnIndex, items: Sequence[str], form: Form, purpose: Purpose, trained: str | None
) -> Coding | None:
    """Give what this purpose may assume where nothing in the file proves a coding."""
    if purpose.binary_is_points == "if many" and are_points(index, items, purpose):
        return Coding("points", Evidence.BINARY) if form.instrument.max_points == 1 else None
    if not (purpose.takes_trained_coding and trained):
        return None
    n_scored, highest = dict.fromkeys(CODINGS, 0), 0.0
    for levels, key in zip(map(index.levels, items), form.keys, strict=True):
        for coding in CODINGS:
            is_scored = ~np.isnan(to_points(levels.numbers.tolist(), key, coding))
            n_scored[coding] += levels.counts[is_scored].sum()
            highest = levels.numbers[is_scored].max(initial=highest)
    # A few 0s and 1s are more likely points than the first places, whatever was trained on.
    if n_scored[trained] == max(n_scored.values()) and (highest > 1 or trained == "points"):
        return Coding(trained, Evidence.AS_TRAINED)
    return None


def _which_coding(
    index: ColumnIndex, columns: ItemColumns, form: Form, rows: Ints, sampled: dict[str, Floats]
) -> Question:
    """Explain the choices by what they make of one row, quoting only one of its answers."""
    levels = [index.levels(item) for item in columns.names]
    numbers = np.column_stack([each.by_row(each.numbers, rows) for each in levels])
    is_scored = ~np.isnan(np.stack(list(sampled.values())))
    is_number = ~np.isnan(numbers)
    # The first row that the most codings can score in full shows best how they differ.
    row = int(np.argmax(is_scored.all(axis=2).sum(axis=0) * len(levels) + is_number.sum(axis=1)))
    item = int(np.argmax(is_scored[:, row].sum(axis=0) * is_number[row] + is_number[row]))
    number, key = numbers[row, item], form.keys[item]
    meanings = {}
    for coding, points in sampled.items():
        if n_wrong := int((is_number[row] & np.isnan(points[row])).sum()):
            example = f"{counted(n_wrong, 'answer')} of that row cannot be"
        else:
            answer = "" if coding == "points" else _answer_at(key.answers, number, coding)
            example = f"{answer}the row scores {np.nansum(points[row]):g}"
        meanings[coding] = f"they are {_MEANINGS[coding]} ({example})"
    offers = "; ".join(f"{OPTION} {coding} if {meaning}" for coding, meaning in meanings.items())
    return index.ask(
        "coding",
        f"the {form.instrument.name} items hold numbers, and no total shows what they mean. In "
        f"data row {index.frame.index[rows[row]]:,}, '{columns.short_names[item]}' holds "
        f"{shown(number)}.",
        f"Give {offers}.",
        choices=meanings,
        meanings=meanings.values(),
    )


def _answer_at(answers: Sequence[str], number: float, coding: str) -> str:
    places: dict[float, str] = dict(enumerate(answers, coding == "positions"))
    return f"{shown(number)} is '{places[number]}' and " if number in places else ""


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
    note = f"The items' numbers, {expected}, were added as {Evidence.NO_KEY.value}."
    return Keying(points, expected, note, evidence=Evidence.NO_KEY)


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
