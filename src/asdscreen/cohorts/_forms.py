"""Completed forms that have no outcome: for scoring them, or giving them to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._choices import Choices
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts._people import find_age
from asdscreen.cohorts.items._locate import find_item_columns
from asdscreen.cohorts.items._names import named_items
from asdscreen.cohorts.items._read import Answers, key_columns, read_answers
from asdscreen.cohorts.items._recognise import names_another
from asdscreen.core import Bools, Instrument, InvalidCells, Table
from asdscreen.instruments import Form, find_form

_OLDEST_TODDLER_MONTHS = 48
_LEAST_MISSING_CODE = 999


@dataclass(frozen=True, eq=False)
class Forms:
    """One completed form a row.

    Attributes
    ----------
    points
        The instrument's items in its order, under names that hold no wording. A blank or invalid
        answer is NaN.
    is_outside_ages
        The rows whose age the form is not meant for.
    """

    instrument: Instrument
    points: pd.DataFrame
    invalid: tuple[InvalidCells, ...]
    is_outside_ages: Bools
    notes: tuple[str, ...]


def read_forms(table: Table, choices: Choices) -> Forms:
    """Find a table's instrument and turn its answers into points."""
    index = ColumnIndex.of(table)
    answers = read_answers(index, index.names, choices, scoring=True)
    assert answers.instrument
    points = (answers.short_form or answers.sums[0]).points(answers.points)
    notes = table.notes
    for wording, name in answers.renamed.items():
        notes = tuple(note.replace(wording, name) for note in notes)
    return Forms(
        answers.instrument,
        points,
        tuple(cells for cells in answers.invalid if cells.column in points),
        outside_ages(table, answers.instrument),
        (*notes, *answers.notes),
    )


def find_items(table: Table, form: Form | None, given: Sequence[str] = ()) -> dict[str, str]:
    """Give a model's item columns in order, each under a name that holds no wording."""
    index = ColumnIndex.of(table)
    found = find_item_columns(index, index.names, given, form, scoring=form is not None)
    if found is None or (form and found.has_gaps):
        return {}
    if form and not given and names_another(found.stem, form):
        raise index.error(
            f"the columns {found} are named for another questionnaire, and the model takes the "
            f"{form.instrument.name}. If they do hold its answers, name them with --items.",
            "items",
        )
    return dict(zip(found.short_names, found.names, strict=True))


def item_points(
    table: Table,
    columns: Sequence[str],
    instrument: str | None,
    *,
    numbers: Sequence[int] = (),
    coding: str | None = None,
    scoring: bool = True,
) -> Answers:
    """Turn these columns' answers, in any accepted spelling, into points.

    Parameters
    ----------
    instrument
        An id, or None to take numbers as they stand and words in their natural order.
    numbers
        Each column's item number, from 1, where the columns are not the whole form in order.
    scoring
        False takes numbers that are all 0 or 1 for points, as a study does.
    """
    form = find_form(instrument) if instrument else None
    if form and numbers:
        form = replace(form, keys=tuple(form.keys[number - 1] for number in numbers))
    choices = Choices(items=tuple(columns), coding=coding)
    return key_columns(ColumnIndex.of(table), named_items(columns), form, choices, scoring=scoring)


def outside_ages(table: Table, instrument: Instrument) -> Bools:
    """Find the rows whose age the form is not meant for."""
    index = ColumnIndex.of(table)
    age = find_age(index)
    if age is None:
        return np.zeros(len(index.frame), bool)
    levels = index.levels(age.column)
    ages = levels.by_row(levels.numbers)
    youngest, oldest = instrument.age_months
    could_be_months = youngest < _OLDEST_TODDLER_MONTHS and np.nanmedian(ages) >= 6
    if age.named_unit == "age-months" or (age.named_unit is None and could_be_months):
        least = most = np.floor(ages)
    else:  # A whole number of years stands for any of twelve months.
        least = np.floor(12 * ages)
        most = least + 11 * (ages % 1 == 0)
    is_known = (ages >= 0) & (ages < _LEAST_MISSING_CODE)
    return is_known & ((most < youngest) | (least > (oldest or np.inf)))
