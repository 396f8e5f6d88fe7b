"""A model's inputs out of a new table. Each row is read as it would be alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.cohorts import is_missing_code
from asdscreen.core import Bools, Floats, InputError, Table, listed, quoted
from asdscreen.instruments import ORDERED_SCALES, fold
from asdscreen.screening.models._intake import OTHER, Input, Intake
from asdscreen.screening.models._items import ItemOptions, Located, key_items, locate_items

_MOST_COLUMNS_NAMED = 10
_LONGEST_VALUE = 30
_AS_IN_TRAINING = ItemOptions()
_REMARKS = {
    "invalid": "which cannot be used. Counted as blank",
    "unseen": "which the model does not know. Scored as a rare category",
    "outside": "far outside what the model learnt from. Scored as it stands",
}


@dataclass(frozen=True, eq=False)
class Readings:
    """A table's rows as a model's inputs.

    Attributes
    ----------
    values
        A column an input: points, a number, or a category's position (-1 if unseen). A gap is NaN.
    columns
        What each input is called in this table.
    doubts
        For `invalid`, `unseen` and `outside`: by an input's position, the rows that it applies to.
    whole_form, coding
        The columns of a complete form, if there is one, and what their numbers are.
    """

    values: Floats
    columns: tuple[str, ...]
    doubts: Mapping[str, Mapping[int, Bools]]
    messages: tuple[str, ...]
    whole_form: tuple[str, ...]
    coding: str | None


def read_inputs(table: Table, intake: Intake, options: ItemOptions = _AS_IN_TRAINING) -> Readings:
    """Find and read every input, or raise an InputError that names those that are missing."""
    if table.frame.empty:
        raise InputError(f"{table.source.name}: the table has no rows of data.")
    named = _by_name(table, intake)
    located = locate_items(table, intake, named, options.items) if intake.items else None
    found = named | dict(located.columns if located else {})
    _check_all_found(table, intake, found)
    columns = [found[each.name] for each in intake.inputs]
    values = np.empty((len(table.frame), len(columns)), order="F")
    shown, notes, coding = list(columns), [], None
    doubts: dict[str, dict[int, Bools]] = {kind: {} for kind in _REMARKS}
    keyed: list[int] = []
    if located and intake.form:
        answers = key_items(table, intake, located, options.coding)
        keyed = [at for at, each in enumerate(intake.inputs) if each.kind == "item"]
        for at, (name, points) in zip(keyed, answers.points.items(), strict=True):
            values[:, at], shown[at] = points, str(name)
        notes, coding = (
            [*_where(intake, located, list(answers.points)), *answers.notes],
            answers.coding,
        )
    for at, each in enumerate(intake.inputs):
        cells = table.frame[columns[at]]
        doubted: dict[str, Bools] = {}
        if at not in keyed:
            values[:, at], doubted = _read(cells, each, table.value_labels.get(columns[at], {}))
            shown[at] = each.name
        doubted["invalid"] = np.isnan(values[:, at]) & cells.notna().to_numpy()
        for kind, rows in doubted.items():
            if rows.any() and not (kind == "outside" and intake.takes_cries):
                doubts[kind][at] = rows
    for kind, by_input in doubts.items():
        for at, rows in list(by_input.items())[:_MOST_COLUMNS_NAMED]:
            notes.append(_remark(shown[at], table.frame[columns[at]][rows], kind))
    return Readings(
        values, tuple(shown), doubts, tuple(notes), located.whole if located else (), coding
    )


def _by_name(table: Table, intake: Intake) -> dict[str, str]:
    """Match in any case and punctuation, where only one column fits."""
    alike: dict[str, list[str]] = {}
    for column in table.frame:
        alike.setdefault(_plain(column), []).append(column)
    exact = {each.name: each.name for each in intake.inputs if each.name in table.frame}
    return {
        each.name: fits[0]
        for each in intake.inputs
        if len(fits := alike.get(_plain(each.name), [])) == 1 and fits[0] not in exact
    } | exact


def _plain(name: str) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", fold(name)) or name


def _check_all_found(table: Table, intake: Intake, found: Mapping[str, str]) -> None:
    missing = [each for each in intake.inputs if each.name not in found]
    if not missing:
        return
    lacks_items = any(each.kind == "item" for each in missing)
    whose = f"the {intake.form.instrument.name}'s" if intake.form else "its"
    remedy = f", or name {whose} items in order with --items" if lacks_items else ""
    raise InputError(
        f"{table.source.name}: the model needs the column{'s' * (len(missing) > 1)} "
        f"{quoted((each.name for each in missing), most=_MOST_COLUMNS_NAMED)}, which the table "
        f"lacks. Add or rename {'them' if missing[1:] else 'it'}{remedy}.",
        "items" if lacks_items else None,
    )


def _where(intake: Intake, located: Located, names: list[str]) -> list[str]:
    if located.by_name or intake.form is None:
        return []
    source = " in its long form" if located.in_long_form else ""
    return [
        f"The model's {intake.form.instrument.name} items were taken by their places{source}: "
        f"{listed(names, most=_MOST_COLUMNS_NAMED)}."
    ]


def _read(
    cells: pd.Series, wanted: Input, labels: Mapping[float | str, str]
) -> tuple[Floats, dict[str, Bools]]:
    """Read each distinct cell once."""
    codes, found = pd.factorize(cells)
    distinct = np.asarray(found)
    numbers = np.array(pd.to_numeric(distinct, errors="coerce"), dtype=float)
    numbers[np.isinf(numbers)] = np.nan
    doubted = {}
    if wanted.kind == "category":
        numbers = _positions(distinct, wanted.answers, labels)
        doubted["unseen"] = numbers < 0
        if OTHER in wanted.answers:
            numbers[numbers < 0] = wanted.answers.index(OTHER)
    elif wanted.kind == "number":
        width = wanted.high - wanted.low
        is_far = (numbers < wanted.low - width) | (numbers > wanted.high + width)
        is_beyond = (numbers < wanted.low) | (numbers > wanted.high + width)
        numbers[[at for at in np.flatnonzero(is_beyond) if _is_code(numbers[at])]] = np.nan
        doubted["outside"] = is_far & ~np.isnan(numbers)
    elif wanted.answers:
        numbers = _ranks([str(labels.get(cell, cell)) for cell in distinct], wanted.answers)
    else:
        numbers[(numbers < wanted.low) | (numbers > wanted.high) | (numbers % 1 > 0)] = np.nan
    by_row = {kind: np.append(applies, False)[codes] for kind, applies in doubted.items()}
    return np.append(numbers, np.nan)[codes], by_row


def _is_code(number: float) -> bool:
    return (number < 0 or number >= 77) and is_missing_code(number)


def _positions(
    distinct: np.ndarray, categories: tuple[str, ...], labels: Mapping[float | str, str]
) -> Floats:
    exact = {category: at for at, category in enumerate(categories)}
    caseless = {category.casefold(): at for category, at in exact.items()}

    def position(cell: float | str) -> int:
        texts = (cell if isinstance(cell, str) else f"{cell:.15g}", labels.get(cell, ""))
        fits = (exact.get(text, caseless.get(text.casefold())) for text in texts)
        return next((at for at in fits if at is not None), -1)

    return np.array([position(cell) for cell in distinct], dtype=float)


def _ranks(answers: list[str], words: tuple[str, ...]) -> Floats:
    """Score an unknown instrument's words as in training, whichever of them this table has."""
    ranks: list[int | None] = [None] * len(answers)
    for key in ORDERED_SCALES:
        rank = {key.of_word(word): n for n, word in enumerate(words)}
        if None not in rank and len(rank) == len(words):
            pairs = zip(answers, ranks, strict=True)
            ranks = [rank.get(key.of_word(a)) if known is None else known for a, known in pairs]
    return np.array(ranks, dtype=float)


def _remark(column: str, cells: pd.Series, kind: str) -> str:
    values = (v[:_LONGEST_VALUE] if isinstance(v, str) else f"{v:.15g}" for v in cells.unique())
    rows = f"{'row' if len(cells) == 1 else 'rows'} {listed(cells.index)}"
    return f"Column '{column}' holds {quoted(values, most=3)} in data {rows}, {_REMARKS[kind]}."
