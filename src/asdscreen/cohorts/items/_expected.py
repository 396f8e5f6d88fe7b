"""A saved model's items in a new table: which columns they are, and whether they fit its scale."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown
from asdscreen.cohorts.items._coding import key_form
from asdscreen.cohorts.items._evidence import MOST_TYPOS
from asdscreen.cohorts.items._locate import locate_items
from asdscreen.cohorts.items._names import named_items
from asdscreen.cohorts.items._purposes import SCORE, Purpose
from asdscreen.cohorts.items._recognise import names_another, recognise
from asdscreen.core import CODINGS, OPTION, Floats, Question, counted, quoted
from asdscreen.instruments import (
    FORMS,
    NO,
    ORDERED_SCALES,
    SEXES,
    YES,
    YES_OR_NO,
    Codes,
    Form,
    ItemKey,
    fold,
    original_id,
)

MOST_COLUMNS_NAMED = 10
_ROWS_TO_RECOGNISE = 2000
_FIRST_PLACE = {"positions": 1, "positions0": 0}
_MOST_WRONG_NUMBERS, _MOST_WRONG_CELLS = 0.1, 0.5
_YES_NO = ItemKey.of((NO, YES), (0, 1))
_ONE_FOR_YES = {"no": 0.0, "yes": 1.0}

Labels = Mapping[float | str, str]


@dataclass(frozen=True)
class ExpectedItem:
    """One item as it was in training.

    Attributes
    ----------
    words
        Its answers in order, if it took words.
    codes
        The number that stood for each value label.
    """

    name: str
    low: float
    high: float
    words: tuple[str, ...]
    codes: Mapping[str, float]


@dataclass(frozen=True)
class ItemSchema:
    """What a saved model expects of a table.

    Attributes
    ----------
    inputs
        The names of all its inputs, items or not, so that whatever is missing is named at once.
    form, numbers, coding
        A known instrument, each item's place on it from 1, and what numbers were in training.
    has_long_names
        The items are a short form's, named by their numbers in its long form.
    """

    inputs: tuple[str, ...]
    items: tuple[ExpectedItem, ...]
    form: Form | None
    numbers: tuple[int, ...]
    coding: Codes | None
    has_long_names: bool


@dataclass(frozen=True)
class Match:
    """The table's column for each input's name.

    Attributes
    ----------
    by_name
        The items are called what they were in training.
    in_long_form
        They are scored as the long form's.
    whole_form
        The columns of a complete form in its order, if the items are among them.
    other_form
        The form that they hold, if it is the model's questionnaire for another age.
    """

    columns: Mapping[str, str]
    by_name: bool = True
    in_long_form: bool = False
    whole_form: tuple[str, ...] = ()
    other_form: Form | None = None


class AnotherQuestionnaire(Question):
    """The table itself shows that its items are not the model's."""


def match_columns(
    index: ColumnIndex, schema: ItemSchema, given: Sequence[str], purpose: Purpose
) -> Match | Question:
    """Go by names, and for items also by their numbers or as `given`. Name whatever is missing."""
    named = _by_name(index, schema.inputs)
    match = _match_items(index, schema, named, given, purpose) if schema.items else Match({})
    if isinstance(match, Question):
        return match
    match = replace(match, columns=named | dict(match.columns))
    missing = [name for name in schema.inputs if name not in match.columns]
    return _missing_columns(index, schema, missing) if missing else match


def _by_name(index: ColumnIndex, names: Sequence[str]) -> dict[str, str]:
    """Match in any case and punctuation, where only one column fits."""
    alike: dict[str, list[str]] = {}
    for column in index.names:
        alike.setdefault(_plain(column), []).append(column)
    exact = {name: name for name in names if name in index.frame}
    return {
        name: fits[0]
        for name in names
        if len(fits := alike.get(_plain(name), [])) == 1 and fits[0] not in exact
    } | exact


def _plain(name: str) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", fold(name)) or name


def _match_items(
    index: ColumnIndex,
    schema: ItemSchema,
    named: Mapping[str, str],
    given: Sequence[str],
    purpose: Purpose,
) -> Match | Question:
    form, names = schema.form, [item.name for item in schema.items]
    by_name = {name: named[name] for name in names if name in named}
    names_suffice = len(by_name) == len(names) and not given
    numbered = _numbered_items(index, form, given, purpose)
    if isinstance(numbered, Question):
        if not names_suffice:
            return numbered
        numbered = {}
    whole = tuple(numbered.values())
    other = _other_form(index, form, whole) if form and whole and not given else None
    if isinstance(other, Question):
        return other
    as_named = {name: numbered[name] for name in names if name in numbered} | by_name
    if form and (places := _places_in(form, len(whole))):
        by_place = {
            name: whole[places[number - 1] - 1]
            for name, number in zip(names, schema.numbers, strict=True)
        }
        is_long = len(whole) > len(form.keys)
        # In a long form, a column with a short form's name is another item.
        if is_long or not names_suffice or (by_place == by_name and not schema.has_long_names):
            return Match(by_place, by_place == as_named, is_long, whole, other)
    elif given:
        if len(whole) == len(names):
            return Match(dict(zip(names, whole, strict=True)), by_name=False)
        sizes = (
            f"{counted(len(whole), 'column')}, and the model takes {counted(len(names), 'item')}"
        )
        return index.ask(
            "items", f"the items were given as {sizes}.", restated=f"{OPTION} names {sizes}."
        )
    return Match(as_named, in_long_form=schema.has_long_names)


def _numbered_items(
    index: ColumnIndex, form: Form | None, given: Sequence[str], purpose: Purpose
) -> dict[str, str] | Question:
    """Give the table's own item columns in order, each under a name that holds no wording."""
    found = locate_items(index, index.names, given, form, purpose)
    if isinstance(found, Question):
        return found
    if found is None or (form and found.has_gaps):
        return {}
    if form and not given and names_another(found.stem, form):
        return index.ask(
            "items",
            f"the columns {found} are named for another questionnaire, and the model takes the "
            f"{form.instrument.name}.",
            f"If they do hold its answers, name them with {OPTION}.",
        )
    return dict(zip(found.short_names, found.names, strict=True))


def _other_form(index: ColumnIndex, form: Form, names: tuple[str, ...]) -> Form | Question | None:
    """Give the form for another age that the columns hold. Refuse another questionnaire."""
    if (step := len(index.frame) // _ROWS_TO_RECOGNISE) > 1:
        index = replace(index, frame=index.frame.iloc[::step])
    columns, own = named_items(names), original_id(form)
    held, _ = recognise(index, names, columns.stem) or (form, "")
    # A file that the user wrote may describe any form, even one that we would have recognised.
    if held.instrument.id in (own, form.long_form) or own not in FORMS:
        return None
    # A form that could not score these answers, whatever the numbers stand for, is not theirs.
    if all(isinstance(key_form(index, columns, held, SCORE, each), Question) for each in CODINGS):
        return None
    # A family's forms of one length ask much the same things, of different ages.
    if held.family and (held.family, len(held.keys)) == (FORMS[own].family, len(form.keys)):
        return held
    return AnotherQuestionnaire(
        index.source,
        "items",
        f"by its names, answers or ages, this file holds the {held.instrument.name}, and the model "
        f"takes the {form.instrument.name}.",
        f"If the columns do hold its answers, name them with {OPTION} in predict or validate.",
    )


def _places_in(form: Form, n_columns: int) -> Sequence[int]:
    """Give the places of the form's items among so many columns, if those are a whole form."""
    if form.long_form and n_columns == len(FORMS[form.long_form].keys):
        return form.long_items
    return range(1, n_columns + 1) if n_columns == len(form.keys) else ()


def _missing_columns(index: ColumnIndex, schema: ItemSchema, missing: Sequence[str]) -> Question:
    problem = (
        f"the model needs the column{'s' * (len(missing) > 1)} "
        f"{quoted(missing, most=MOST_COLUMNS_NAMED)}, which the table lacks. "
        f"Add or rename {'them' if missing[1:] else 'it'}"
    )
    if set(missing).isdisjoint(item.name for item in schema.items):
        return index.ask("", f"{problem}.")
    whose = f"the {schema.form.instrument.name}'s" if schema.form else "its"
    restated = f"{problem}, or name {whose} items in order with {OPTION}."
    return index.ask("items", f"{problem}.", restated=restated)


def read_on_scale(
    index: ColumnIndex, columns: Mapping[str, ExpectedItem], coding: str | None
) -> tuple[dict[str, Floats], str] | Question:
    """Put the answers to a questionnaire whose key we do not hold on the model's scale.

    Give each item's points, and a clause on what the numbers stood for under a `coding`.
    """
    item = next(iter(columns.values()))
    shift = item.low - _FIRST_PLACE[coding] if coding in _FIRST_PLACE else 0
    # Numbers in the place of graded words could start anywhere, and run either way.
    if not coding and item.words and list(map(YES_OR_NO.of_word, item.words)) != [0, 1]:
        shift = np.nan
    if question := _off_scale(index, columns, shift, coding):
        return question
    points = {}
    for column, each in columns.items():
        levels, labels = index.levels(column), index.value_labels.get(column, {})
        points[each.name] = levels.by_row(_points(np.asarray(levels.distinct), labels, each, shift))
    return points, f"{_span(item, shift)} stand for the model's {_scale(item)}"


def _off_scale(
    index: ColumnIndex, columns: Mapping[str, ExpectedItem], shift: float, coding: str | None
) -> Question | None:
    """A few answers off the scale are typing errors, unless the scale one step along holds more."""
    cells = pd.concat({name: _fit(index, name, each, shift) for name, each in columns.items()})
    wrong = cells[cells["read"] == 0]
    gains = cells[["lower", "higher"]].sub(cells["read"], axis=0).groupby(level=0).sum()
    is_shifted = gains.sum().max() > 0 or gains.max().max() > MOST_TYPOS
    n_cells = cells["n"].sum()
    if not (
        (is_shifted and not coding)
        or wrong["n"][wrong["is_number"]].sum() > _MOST_WRONG_NUMBERS * n_cells
        or wrong["n"].sum() > _MOST_WRONG_CELLS * n_cells
    ):
        return None
    column = str(wrong["n"].groupby(level=0, sort=False).sum().idxmax())
    item, values = columns[column], wrong.loc[[column], "shown"]
    problem = (
        f"column '{column}' holds {quoted(values, most=3)}, and the model learnt from the answers "
        f"{_scale(item)}"
    )
    meanings = {
        name: f"they are written {_span(item, item.low - first)}"
        for name, first in _FIRST_PLACE.items()
    }
    offers = " or ".join(f"{OPTION} {name} if {meaning}" for name, meaning in meanings.items())
    written = f"written {_span(item, shift)}"
    return index.ask(
        "coding",
        f"{problem} ({written})." if coding else f"{problem}.",
        f"Correct the answers, or give {offers}, in that order.",
        restated=f"{problem} ({written}, by {OPTION} {coding})." if coding else "",
        choices=meanings,
        meanings=meanings.values(),
    )


def _fit(index: ColumnIndex, column: str, item: ExpectedItem, shift: float) -> pd.DataFrame:
    """For each distinct answer, count the cells that are `read`, and would be a step either way."""
    counts = index.frame[column].value_counts()
    counts = counts[(counts > 0) & ~np.array([*map(is_missing_code, counts.index)], bool)]
    answers, labels = np.asarray(counts.index), index.value_labels.get(column, {})
    n_read = {
        name: np.isfinite(_points(answers, labels, item, shift + step)) * counts.to_numpy()
        for name, step in {"lower": -1, "read": 0, "higher": 1}.items()
    }
    return pd.DataFrame(n_read).assign(
        n=counts.to_numpy(),
        is_number=pd.notna(pd.to_numeric(answers, errors="coerce")),
        shown=[*map(shown, answers)],
    )


def _scale(item: ExpectedItem) -> str:
    return f"'{item.words[0]}' to '{item.words[-1]}'" if item.words else _span(item, 0)


def _span(item: ExpectedItem, shift: float) -> str:
    return f"{item.low - shift:g} to {item.high - shift:g}"


def _points(distinct: np.ndarray, labels: Labels, item: ExpectedItem, shift: float) -> Floats:
    """Give NaN for an answer off the scale. `shift` brings a bare number on to it."""
    numbers = np.array(pd.to_numeric(distinct, errors="coerce"), dtype=float) + shift
    if item.words:
        ranks = _ranks([str(labels.get(cell, cell)) for cell in distinct], item.words)
        numbers = np.where(np.isnan(ranks) & ~pd.Index(distinct).isin(list(labels)), numbers, ranks)
    else:
        numbers = with_trained_codes(numbers, distinct, labels, item.codes, (item.low, item.high))
    return np.where((numbers < item.low) | (numbers > item.high), np.nan, numbers)


def _ranks(answers: list[str], words: tuple[str, ...]) -> Floats:
    """Score an unknown instrument's words as in training, whichever of them this table has."""
    ranks: list[int | None] = [None] * len(answers)
    for key in ORDERED_SCALES:
        rank = {key.of_word(word): n for n, word in enumerate(words)}
        if None not in rank and len(rank) == len(words):
            pairs = zip(answers, ranks, strict=True)
            ranks = [rank.get(key.of_word(a)) if known is None else known for a, known in pairs]
    return np.array(ranks, dtype=float)


def with_trained_codes(
    numbers: Floats,
    distinct: np.ndarray,
    labels: Labels,
    codes: Mapping[str, float],
    span: tuple[float, float],
) -> Floats:
    """Give a label its code in training, and yes and no 1 and 0 if that was the column's `span`."""
    numbers = numbers.copy()
    if codes := codes or (_ONE_FOR_YES if span == (0, 1) else {}):
        worded = np.flatnonzero(np.isnan(numbers) | pd.Index(distinct).isin(list(labels)))
        positions = match_categories(distinct[worded], labels, tuple(codes)).astype(int)
        numbers[worded[positions >= 0]] = np.array([*codes.values()])[positions[positions >= 0]]
    return np.where(np.isinf(numbers), np.nan, numbers)


def match_categories(distinct: np.ndarray, labels: Labels, categories: tuple[str, ...]) -> Floats:
    """Give each value's place among the categories, or -1.

    Match as written, then in any case, then as another spelling of yes, no or a sex.
    """
    as_written = [*map(shown, distinct)]
    spellings = [[labels.get(cell, "") for cell in distinct], as_written]
    if not labels and set(as_written) <= {"0", "1"}:
        spellings.append(["yes" if text == "1" else "no" for text in as_written])
    positions = np.full(len(distinct), -1.0)
    for meaning, texts in product((str, str.casefold, _YES_NO.of_word, SEXES.of_word), spellings):
        known = {meaning(category): at for at, category in enumerate(categories)} | {None: -1}
        for at in np.flatnonzero(positions < 0):
            positions[at] = known.get(meaning(texts[at]), -1)
    return positions
