"""Finding a model's items in a new table, by name or by number, and turning them into points."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from asdscreen.cohorts import Answers, find_items, item_points
from asdscreen.core import InputError, Table, counted
from asdscreen.instruments import FORMS, Form
from asdscreen.screening.models._intake import Intake

# So many answers that are all 0 or 1 are not the first two places of a longer scale.
_FEWEST_TO_SHOW_POINTS = 100


@dataclass(frozen=True)
class ItemOptions:
    """What the user said about the new table's items."""

    items: tuple[str, ...] = ()
    coding: str | None = None


@dataclass(frozen=True)
class Located:
    """The table's column for each of the model's items that it has.

    `in_long_form` says that they are scored as the long form's. `whole` lists a complete form's
    columns, where there is one.
    """

    columns: Mapping[str, str]
    by_name: bool
    in_long_form: bool = False
    whole: tuple[str, ...] = ()


def locate_items(
    table: Table, intake: Intake, named: Mapping[str, str], given: Sequence[str]
) -> Located:
    """`named` holds the columns that have an input's own name."""
    form, names = intake.form, [item.name for item in intake.items]
    by_name = {name: named[name] for name in names if name in named}
    found: dict[str, str] = {}
    with suppress(*([InputError] if len(by_name) == len(names) and not given else [])):
        found = find_items(table, form, given)
    whole = tuple(found.values())
    if form and (numbers := _numbers_in(form, len(whole))):
        columns = {item.name: whole[numbers[(item.number or 0) - 1] - 1] for item in intake.items}
        is_long = len(whole) > len(form.keys)
        # In a long form, a column with a short form's name is another item.
        if given or is_long or len(by_name) < len(names):
            is_same = all(found.get(name) == column for name, column in columns.items())
            return Located(columns, is_same or columns == by_name, is_long, whole)
        whole = whole if columns == by_name and not _bear_long_numbers(intake) else ()
    elif given:
        if len(whole) != len(names):
            raise InputError(
                f"{table.source.name}: --items names {counted(len(whole), 'column')}, and the "
                f"model takes {counted(len(names), 'item')}.",
                "items",
            )
        return Located(dict(zip(names, whole, strict=True)), by_name=False)
    else:
        whole = ()
    columns = {name: found[name] for name in names if name in found} | by_name
    return Located(columns, True, _bear_long_numbers(intake), whole)


def key_items(table: Table, intake: Intake, located: Located, coding: str | None) -> Answers:
    """Give the points of a known instrument's items, in the model's order."""
    form, columns = intake.form, list(located.columns.values())
    assert form
    numbers = [item.number or 0 for item in intake.items]
    instrument = form.instrument.id
    if located.in_long_form and form.long_form:
        instrument, numbers = form.long_form, [form.long_items[n - 1] for n in numbers]
    # A total can confirm a coding only over the whole form.
    if located.whole:
        columns, numbers = list(located.whole), []
    read = partial(item_points, table, columns, instrument, numbers=numbers)
    evident = None
    try:
        answers = read(coding=coding)
    except InputError as error:
        evident = _evident_coding(table.frame[columns], intake, located)
        if coding or error.option != "coding" or evident is None:
            raise
    if evident:  # Outside the handler, whose traceback holds a copy of every column.
        answers = read(coding=evident[0])
        notes = tuple(note.replace("--coding says", evident[1]) for note in answers.notes)
        answers = replace(answers, notes=notes)
    points = answers.points[[answers.renamed.get(c, c) for c in located.columns.values()]]
    if located.in_long_form:
        points = points.ge(form.point_from or 1).astype(float).where(points.notna())
    invalid = tuple(cells for cells in answers.invalid if cells.column in points)
    return replace(answers, points=points, invalid=invalid)


def _numbers_in(form: Form, n_columns: int) -> Sequence[int]:
    """Give the places of the form's items among so many columns, if those are a whole form."""
    if form.long_form and n_columns == len(FORMS[form.long_form].keys):
        return form.long_items
    return range(1, n_columns + 1) if n_columns == len(form.keys) else ()


def _bear_long_numbers(intake: Intake) -> bool:
    """Tell a short form that was taken out of its long form in training, by its columns' names."""
    form = intake.form
    if form is None or not form.long_items:
        return False
    pairs = [(item, form.long_items[(item.number or 0) - 1]) for item in intake.items]
    return any(item.number != number for item, number in pairs) and all(
        number in map(int, re.findall(r"\d{1,3}", item.name)) for item, number in pairs
    )


def _evident_coding(
    cells: pd.DataFrame, intake: Intake, located: Located
) -> tuple[str, str] | None:
    """Give what numbers are where no total shows it, and why."""
    numbers = np.concatenate(
        [pd.to_numeric(np.asarray(each.unique()), errors="coerce") for _, each in cells.items()]
    )
    as_trained = "in the model's own file"
    if np.isin(numbers, (2, 3, 4, 5, 6)).any():
        is_like_training = located.by_name and intake.coding is not None
        return (intake.coding or "", as_trained) if is_like_training else None
    if located.by_name and intake.coding == "points":
        return "points", as_trained
    if (numbers == 0).any() and cells.count().sum() >= _FEWEST_TO_SHOW_POINTS:
        return "points", "they are all 0 or 1"
    return None
