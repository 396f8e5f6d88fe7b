"""A table's items, instrument and points. None of this needs an outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from asdscreen.cohorts._choices import Choices, says_none
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts.items._coding import Keying, key_form, key_unknown
from asdscreen.cohorts.items._locate import (
    check_no_questionnaire,
    find_item_columns,
    items_needed,
    no_items_note,
)
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._recognise import form_named, recognise
from asdscreen.cohorts.items._scale import holds_answers
from asdscreen.core import InputError, Instrument, InvalidCells, ItemSum, listed
from asdscreen.instruments import FORMS, Form, find_form


@dataclass(frozen=True, eq=False)
class Answers:
    """The questionnaire inside a table.

    Attributes
    ----------
    points
        Every item column of the file in points, under its name in `renamed` if it has one.
    sums
        Over `points`: the sum of all the items, then that of each short form inside them.
    short_form
        The one of `sums` that the user asked to study in place of the whole form.
    """

    points: pd.DataFrame = field(default_factory=pd.DataFrame)
    stem: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict)
    instrument: Instrument | None = None
    sums: tuple[ItemSum, ...] = ()
    short_form: ItemSum | None = None
    invalid: tuple[InvalidCells, ...] = ()
    notes: tuple[str, ...] = ()
    coding: str | None = None
    words: tuple[str, ...] = ()


def read_answers(
    index: ColumnIndex, candidates: Sequence[str], choices: Choices, *, scoring: bool = False
) -> Answers:
    """Find the items among the candidate columns, recognise their instrument and key them.

    With `scoring`, the result always has an instrument, and less is taken for granted.
    """
    asked = find_form(choices.instrument) if choices.instrument else None
    if not (asked or scoring) and says_none(",".join(choices.items)):
        return Answers(notes=("There are no items, as --items says.",))
    columns = find_item_columns(index, candidates, choices.items, asked, scoring=scoring)
    if columns is None:
        if asked or scoring:
            raise items_needed(index, asked)
        check_no_questionnaire(index, candidates)
        return Answers(notes=(no_items_note(index, candidates),))
    form, note = _settle_form(index, columns, asked)
    # Numbers can still be added up with an item lacking, but words need the whole form's key.
    named = None if form else form_named(columns.stem)
    if named and (scoring or holds_answers(index, columns.names[0])):
        raise _wrong_length(index, columns, named)
    if scoring:
        _check_scorable(index, columns, form)
    names = _free_names(index, columns)
    keyed = key_columns(index, replace(columns, short_names=names), form, choices, scoring=scoring)
    sums = _sums(names, form)
    short_form = next((s for s in sums if asked and s.short_form == asked.instrument.id), None)
    studied = asked or form
    return replace(
        keyed,
        instrument=studied.instrument if studied else None,
        sums=sums,
        short_form=short_form,
        notes=(f"The items are the {len(names)} columns {columns}.", note, *keyed.notes),
    )


def key_columns(
    index: ColumnIndex, columns: ItemColumns, form: Form | None, choices: Choices, *, scoring: bool
) -> Answers:
    """Turn the columns into points, under their short names."""
    items, names = columns.names, columns.short_names
    if form:
        keying: Keying | None = key_form(index, columns, form, choices.coding, scoring=scoring)
    else:
        keying = key_unknown(index, items)
    if keying is None:
        raise index.error(
            f"the columns {columns} do not share one ordered scale of at most seven answers. "
            "Name the items with --items and their questionnaire with --instrument.",
            "items" if choices.items else "instrument",
        )
    points, invalid = {}, []
    for item, name, of_value in zip(items, names, keying.points, strict=True):
        points[name] = index.levels(item).by_row(of_value)
        cells = index.invalid(item, pd.isna(of_value), keying.expected)
        invalid += [replace(record, column=name) for record in cells]
    return Answers(
        points=pd.DataFrame(points, index=index.frame.index, copy=False),
        stem=columns.stem,
        renamed={old: new for old, new in zip(items, names, strict=True) if old != new},
        invalid=tuple(invalid),
        notes=(keying.note,),
        coding=keying.coding,
        words=keying.words,
    )


def _check_scorable(index: ColumnIndex, columns: ItemColumns, form: Form | None) -> None:
    if form is None:
        raise index.error(
            f"the file does not settle which questionnaire the {len(columns.names)} columns "
            f"{columns} hold. Give --instrument {listed(FORMS, most=len(FORMS), last='or')}.",
            "instrument",
        )
    if columns.has_gaps and columns.numbers != form.long_items:
        raise index.error(
            f"the numbers of the columns {columns} have gaps, so their order on the form is not "
            "certain. Name them in that order with --items.",
            "items",
        )


def _settle_form(
    index: ColumnIndex, columns: ItemColumns, asked: Form | None
) -> tuple[Form | None, str]:
    """Give the form that the columns hold, which may be the long form of the one asked for."""
    n_items = len(columns.names)
    if asked is None:
        if found := recognise(index, columns.names, columns.stem):
            return found[0], f"The instrument is the {found[0].instrument.name}, by {found[1]}."
        return None, (
            "The file does not settle the instrument, so the sum has no published cut-off; "
            "--instrument names one."
        )
    name = asked.instrument.name
    if len(asked.keys) == n_items:
        return asked, f"The instrument is the {name}, as --instrument says."
    if asked.long_form and len((long := FORMS[asked.long_form]).keys) == n_items:
        return long, f"The {name} was taken from the {long.instrument.name}, as --instrument says."
    raise _wrong_length(index, columns, asked)


def _wrong_length(index: ColumnIndex, columns: ItemColumns, form: Form) -> InputError:
    numbers, found = set(range(1, len(form.keys) + 1)), set(columns.numbers)
    lacking = f", with none for item {listed(sorted(numbers - found), last='or')}"
    return index.error(
        f"the {form.instrument.name} has {len(numbers)} items, but {columns} are "
        f"{len(columns.names)} columns{lacking if set() < found < numbers else ''}. Check the "
        "file and --instrument, or name the items with --items.",
        "instrument",
    )


def _free_names(index: ColumnIndex, columns: ItemColumns) -> tuple[str, ...]:
    others = set(index.names) - set(columns.names)
    return tuple(f"{name} (item)" if name in others else name for name in columns.short_names)


def _sums(items: tuple[str, ...], form: Form | None) -> tuple[ItemSum, ...]:
    if form is None:
        return (ItemSum("Item", items),)
    short_forms = (
        ItemSum(
            short.instrument.name,
            tuple(items[number - 1] for number in short.long_items),
            short.instrument.cutoff,
            short_form=short.instrument.id,
            point_from=short.point_from,
        )
        for short in FORMS.values()
        if short.long_form == form.instrument.id
    )
    return (ItemSum(form.instrument.name, items, form.instrument.cutoff), *short_forms)
