"""A model's inputs out of a new table, with the cells that need a note."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts import (
    AgesInMonths,
    ColumnIndex,
    are_impossible,
    is_missing_code,
    is_named_for_a_screen,
    key_doubts,
    key_mismatch,
    shown,
)
from asdscreen.cohorts.items import (
    MOST_COLUMNS_NAMED,
    PREDICT,
    match_categories,
    read_items,
    with_trained_codes,
)
from asdscreen.core import Bools, Floats, InputError, Ints, Question, Reading, Table, settled
from asdscreen.instruments import Codes, Form, form_of
from asdscreen.screening._notes import BLANK, INVALID, cells_in_words
from asdscreen.screening.models._schema import OTHER, Input, InputSchema
from asdscreen.screening.scoring import age_message, age_note

_ALL_ROWS = slice(None)
_NO_OPTIONS = Reading()
_UNSEEN = "A category that the model does not know"
_OUTSIDE = "Far outside what the model learnt from"
_TWO_CODES = ((0, 1), (1, 2))
_LEAST_HIGH_CODE = 77
_REMARKS = {
    INVALID: "which cannot be used. Counted as blank",
    _UNSEEN: "which the model does not know. Scored as a rare category",
    _OUTSIDE: "far outside what the model learnt from. Check the unit",
}


@dataclass(frozen=True, eq=False)
class Readings:
    """A table's rows as a model's inputs.

    Attributes
    ----------
    columns
        One an input: points, a number, or a category's position (-1 if unseen). A gap is NaN.
    inputs
        The model's, with items under this table's names.
    cell_flags, row_remarks
        The rows to note: for each label by the input's name, and for each sentence.
    whole_form, form, coding
        The columns of a complete form, if there is one, their form, and what their numbers are.
    """

    columns: tuple[Floats, ...]
    inputs: tuple[Input, ...]
    cell_flags: Mapping[str, Mapping[str, Bools]]
    row_remarks: Mapping[str, Bools]
    messages: tuple[str, ...]
    whole_form: tuple[str, ...]
    form: Form | None
    coding: Codes | None

    def values(self, rows: slice | Ints = _ALL_ROWS) -> Floats:
        return np.array([column[rows] for column in self.columns]).T

    def trusted_values(self, rows: slice | Ints) -> Floats:
        """Blank the numbers so far from those in training that they may be in another unit."""
        values = self.values(rows)
        for cells, each in zip(values.T, self.inputs, strict=True):
            if each.name in self.cell_flags[_OUTSIDE]:
                cells[self.cell_flags[_OUTSIDE][each.name][rows]] = np.nan
        return values


def read_inputs(table: Table, schema: InputSchema, reading: Reading = _NO_OPTIONS) -> Readings:
    """Find and read every input, or raise an InputError that says what the table leaves open."""
    return settled(find_inputs(table, schema, reading))


def find_inputs(table: Table, schema: InputSchema, reading: Reading) -> Readings | Question:
    """Do as `read_inputs` does, for a caller who may answer a question about the items."""
    index = ColumnIndex.of(table)
    answers = read_items(index, reading, PREDICT, expected=schema.item_schema)
    if isinstance(answers, Question):
        return answers
    pairs = zip(schema.items, answers.points.items(), strict=True)
    points = {item.name: (name, cells.to_numpy()) for item, (name, cells) in pairs}
    messages = [*answers.notes.values(), *key_doubts(key_mismatch(index, answers), answers)]
    columns: list[Floats] = []
    inputs: list[Input] = []
    cell_flags: dict[str, dict[str, Bools]] = {label: {} for label in (INVALID, BLANK, *_REMARKS)}
    for each in schema.inputs:
        column = answers.match.columns[each.name]
        cells, found = table.frame[column], {}
        if each.name in points:
            name, values = points[each.name]
        else:
            name = each.name
            _check_not_shifted(table, column, each)
            values, is_odd = _read_cells(cells, each, table.value_labels.get(column, {}))
            if each.kind != "category" and is_named_for_a_screen(name):
                levels = index.levels(column)
                is_impossible = np.append(are_impossible(name, levels), False)[levels.codes]
                # The model's own file may have scored the form in another way.
                is_impossible &= (values < each.low) | (values > each.high)
                values[is_impossible], is_odd = np.nan, is_odd & ~is_impossible
            if not schema.takes_cries:
                found[_UNSEEN if each.kind == "category" else _OUTSIDE] = is_odd
        found[BLANK] = cells.isna().to_numpy()
        found[INVALID] = np.isnan(values) & ~found[BLANK]
        columns.append(values)
        inputs.append(replace(each, name=name))
        for label, rows in found.items():
            if rows.any():
                cell_flags[label][name] = rows
                if label in _REMARKS and len(cell_flags[label]) <= MOST_COLUMNS_NAMED:
                    messages.append(_remark(name, cells[rows], label))
    row_remarks = {"": np.zeros(len(table.frame), bool)}
    if form := schema.form:
        is_outside = AgesInMonths.of(table, form.instrument).are_outside(
            *form.instrument.age_months
        )
        row_remarks = {age_note(form.instrument): is_outside}
        messages += age_message(form.instrument, is_outside)
    return Readings(
        tuple(columns),
        tuple(inputs),
        cell_flags,
        row_remarks,
        tuple(messages),
        answers.match.whole_form,
        form_of(answers.instrument) if answers.instrument else None,
        answers.coding,
    )


def _read_cells(
    cells: pd.Series, wanted: Input, labels: Mapping[float | str, str]
) -> tuple[Floats, Bools]:
    """Give a covariate's values, and mark an unseen category or a number far from training's."""
    codes, found = pd.factorize(cells)
    distinct = np.asarray(found)
    if wanted.kind == "category":
        values = match_categories(distinct, labels, wanted.answers)
        is_odd = values < 0
        if OTHER in wanted.answers:
            values[is_odd] = wanted.answers.index(OTHER)
    else:
        low, high, width = wanted.low, wanted.high, wanted.high - wanted.low
        values = np.array(pd.to_numeric(distinct, errors="coerce"), dtype=float)
        values = with_trained_codes(values, distinct, labels, wanted.codes, (low, high))
        # Only out here can the likes of -99 and 999 be told from measurements.
        is_beyond = (values < min(low, 0)) | (
            (values >= _LEAST_HIGH_CODE) & ((values < low) | (values > high + width))
        )
        values[[at for at in np.flatnonzero(is_beyond) if is_missing_code(values[at])]] = np.nan
        is_odd = (values < low - width) | (values > high + width)
    return np.append(values, np.nan)[codes], np.append(is_odd, False)[codes]


def _check_not_shifted(table: Table, column: str, wanted: Input) -> None:
    """Refuse 0 and 1 where training had 1 and 2, and the reverse, since 1 then means either."""
    trained, cells = (wanted.low, wanted.high), table.frame[column]
    if wanted.kind == "category" or trained not in _TWO_CODES or cells.dtype != float:
        return
    found = tuple(np.unique(cells.dropna()).tolist())
    is_labelled = bool(wanted.codes) and column in table.value_labels
    if found in _TWO_CODES and found != trained and not is_labelled:
        raise InputError(
            f"{table.source.name}: column '{column}' holds {found[0]:g} and {found[1]:g}, and in "
            f"the model's own file it held {trained[0]:g} and {trained[1]:g}. Recode it to match."
        )


def _remark(name: str, cells: pd.Series, label: str) -> str:
    return f"{cells_in_words(name, map(shown, cells.unique()), cells.index)}, {_REMARKS[label]}."
