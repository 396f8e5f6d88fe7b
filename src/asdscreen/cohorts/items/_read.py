"""A table's items, instrument and points, for a study, for scoring or for a saved model.

Three stages locate the columns, recognise the form and decide the coding. Each gives a value or
a `Question`. None of this needs an outcome.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, says_none
from asdscreen.cohorts._people import informants_of
from asdscreen.cohorts.items._coding import (
    KEYED,
    Evidence,
    Keying,
    are_points,
    key_form,
    key_unknown,
)
from asdscreen.cohorts.items._evidence import Trial, points_under, strays
from asdscreen.cohorts.items._expected import (
    MOST_COLUMNS_NAMED,
    ItemSchema,
    Match,
    match_columns,
    read_on_scale,
)
from asdscreen.cohorts.items._locate import (
    items_needed,
    locate_items,
    no_items_note,
    overlooked_questionnaire,
)
from asdscreen.cohorts.items._names import ItemColumns, named_items
from asdscreen.cohorts.items._order import order_note, other_orders, places_of, which_order
from asdscreen.cohorts.items._purposes import SCORE, Purpose
from asdscreen.cohorts.items._recognise import Recognition, settle_form
from asdscreen.core import (
    OPTION,
    Bools,
    Instrument,
    InvalidCells,
    ItemSum,
    Question,
    Reading,
    listed,
)
from asdscreen.instruments import (
    Codes,
    Form,
    find_form,
    related_form,
    short_forms,
    to_points,
)

Topic = Literal["items", "instrument", "coding"]


@dataclass(frozen=True, eq=False)
class Answers:
    """The questionnaire inside a table.

    Attributes
    ----------
    points
        Every item column of the file in points, under its name in `renamed` if it has one. For a
        model, just its items, in its order.
    columns
        The table's own names for the items of the whole form.
    sums
        Over `points`: the sum of all the items, then that of each short form inside them.
    short_form
        The one of `sums` that the user asked to study in place of the whole form.
    notes
        A sentence on each thing that was decided.
    clues
        What in the file showed the instrument, if anything did.
    is_ordered
        False where the sum is sure, but not which item is which.
    coding, evidence, words
        As in `Keying`.
    match
        Where a model's inputs are.
    """

    points: pd.DataFrame = field(default_factory=pd.DataFrame)
    columns: tuple[str, ...] = ()
    stem: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict)
    instrument: Instrument | None = None
    sums: tuple[ItemSum, ...] = ()
    short_form: ItemSum | None = None
    invalid: tuple[InvalidCells, ...] = ()
    notes: Mapping[Topic, str] = field(default_factory=dict)
    clues: str = ""
    is_ordered: bool = True
    coding: Codes | None = None
    evidence: Evidence | None = None
    words: tuple[str, ...] = ()
    match: Match = field(default_factory=lambda: Match({}))


def read_items(
    index: ColumnIndex,
    reading: Reading,
    purpose: Purpose,
    *,
    expected: ItemSchema | None = None,
    candidates: Sequence[str] | None = None,
    asked: Form | None = None,
) -> Answers | Question:
    """Find a table's items and turn them into points.

    Parameters
    ----------
    expected
        A saved model's items, to be found in place of whatever questionnaire the table holds.
    candidates
        Without a model, the columns that may be items, if not all.
    asked
        The instrument, where a model says which it is.
    """
    if reading.answers and reading.coding:
        return index.ask(
            "answers", "the answers are described twice.", f"Give {OPTION} or --coding."
        )
    if expected:
        return _read_expected(index, expected, reading, purpose)
    candidates = index.names if candidates is None else candidates
    if reading.instrument and not says_none(reading.instrument):
        asked = find_form(reading.instrument)
    if asked and asked.refers_low_scores and not purpose.needs_instrument:
        return index.ask(
            "instrument",
            f"low scores are the concern on the {asked.instrument.name}, and studies take high.",
            f"Give {OPTION} a copy of its file with each list of points turned round and no bands. "
            "Or score it, and study the scored file with --items none --totals score_min.",
        )
    needs_items = asked or purpose.needs_instrument or reading.answers
    if not needs_items and says_none(",".join(reading.items)):
        return Answers(notes={"items": "There are no items, as --items says."})
    columns = locate_items(
        index, candidates, reading.items, asked, purpose, has_answers=bool(reading.answers)
    )
    if isinstance(columns, Question):
        return columns
    if columns:
        return _read_found(index, columns, asked, reading, purpose)
    if needs_items:
        return items_needed(index, asked)
    return overlooked_questionnaire(index, candidates) or Answers(
        notes={"items": no_items_note(index, candidates)}
    )


def _read_found(
    index: ColumnIndex, columns: ItemColumns, asked: Form | None, reading: Reading, purpose: Purpose
) -> Answers | Question:
    recognition: Recognition | Question
    if reading.instrument and not asked and not purpose.needs_instrument:
        recognition = Recognition(None, "No instrument's key is used, as --instrument says.")
    else:
        recognition = settle_form(index, columns, asked, purpose, is_given=bool(reading.items))
    if isinstance(recognition, Question):
        return recognition
    form, why = recognition.form, ""
    if (
        form
        and not reading.items
        and (confirmed := _confirmed_order(index, columns, form, reading))
    ):
        columns, why = confirmed
    items_note = (
        f"The items are the {len(columns.names)} columns {columns}"
        f"{why or order_note(index, columns)}."
    )
    columns = replace(columns, short_names=_free_names(index, columns))
    if form:
        keying = key_form(index, columns, form, purpose, reading.answers or reading.coding)
    elif reading.answers:
        keying = _answers_need_a_form(index)
    else:
        keying = key_unknown(index, columns.names) or _no_scale(index, columns, reading)
    if isinstance(keying, Question):
        return keying
    # Labs often group a form's columns by subscale, and keyed answers add up in any order.
    is_loose = columns.may_be_regrouped and keying.coding in KEYED
    is_ordered = not (is_loose or (form and form.definition.order_varies)) or bool(reading.items)
    if asked and form is not asked and is_loose:
        places = places_of(index, columns.names)
        return index.ask(
            "items",
            f"the columns {columns} are not numbered throughout, and the {asked.instrument.name} "
            "takes only some of them.",
            f"If they are in the long form's order, give {OPTION} {places}.",
            choices=[places],
            meanings=["they are in the long form's order"],
        )
    if form and (question := _open_order(index, columns, form, keying, reading.items)):
        return question
    sums, studied = _sums(index, columns, form), asked or form
    return replace(
        _in_points(index, columns, keying, form),
        instrument=studied.instrument if studied else None,
        sums=sums,
        short_form=_short_sum(columns.short_names, asked) if asked and form is not asked else None,
        notes={"items": items_note, "instrument": recognition.note, "coding": keying.note},
        clues=recognition.clues,
        is_ordered=is_ordered,
    )


def _confirmed_order(
    index: ColumnIndex, columns: ItemColumns, form: Form, reading: Reading
) -> tuple[ItemColumns, str] | None:
    """Take another order where the file's total, or else its answers' words, fit only that."""

    def fit(each: ItemColumns) -> tuple[int, int]:
        # A wrongly stated coding is no evidence against an order.
        return max(fit_as(each, codes) for codes in {reading.answers or reading.coding, None})

    def fit_as(each: ItemColumns, codes: Codes | None) -> tuple[int, int]:
        keying = key_form(index, each, form, SCORE, codes)
        if isinstance(keying, Question) or strays(index, each, keying.points):
            return 0, 0
        trial = Trial.of(index, each.names, form, keying.points)
        return 1 + bool(trial.total), -trial.n_unscored

    for words, other in other_orders(index, columns).items():
        if fit(other) > fit(columns):
            return other, f", in {words}, which alone fits the answers"
    return None


def _open_order(
    index: ColumnIndex, columns: ItemColumns, form: Form, keying: Keying, given: Sequence[str]
) -> Question | None:
    """Ask which item is which, where the names may mislead and the score depends on it."""
    # Keyed answers give one total in any order, so only their parts can be wrong.
    is_keyed, has_parts = keying.coding in KEYED, form.subscales or any(short_forms(form))
    if is_keyed and (form.definition.order_varies or not has_parts):
        return None
    if form.definition.order_varies:
        question = (
            None
            if given
            else index.ask(
                "items",
                f"the {form.instrument.name} is numbered in more than one way.",
                f"Name the items with {OPTION}, in the order that 'asdscreen instruments show "
                f"{form.instrument.id}' gives.",
            )
        )
    else:
        # A range of names says which columns, more than in what order.
        is_range = len(given) == 1 and not given[0].replace("..", "").isdecimal()
        question = which_order(index, columns) if not given or is_range else None
    if is_keyed:
        return question
    is_confirmed = question and Trial.of(index, columns.names, form, keying.points).total
    return None if is_confirmed else question


def _answers_need_a_form(index: ColumnIndex) -> Question:
    return index.ask(
        "answers",
        "no instrument is known, so there is no printed order of answers.",
        f"Give {OPTION} only with an instrument.",
    )


def _no_scale(index: ColumnIndex, columns: ItemColumns, reading: Reading) -> Question:
    return index.ask(
        "items" if reading.items else "instrument",
        f"the columns {columns} do not share one ordered scale of at most seven answers.",
        "Name the items with --items and their questionnaire with --instrument.",
    )


def _free_names(index: ColumnIndex, columns: ItemColumns) -> tuple[str, ...]:
    others = set(index.names) - set(columns.names)
    return tuple(f"{name} (item)" if name in others else name for name in columns.short_names)


def _sums(index: ColumnIndex, columns: ItemColumns, form: Form | None) -> tuple[ItemSum, ...]:
    items = columns.short_names
    if form is None:
        return (ItemSum("Item", items),)
    within = (_short_sum(items, short) for short in short_forms(form))
    # A mix of informants is studied at the first one's cut-off.
    who = informants_of(index, form.informants, columns.stem)
    cutoff = form.cutoff_for(form.informants[who[0]] if who[0] and not np.ptp(who) else "")
    return (ItemSum(form.instrument.name, items, cutoff), *within)


def _short_sum(items: tuple[str, ...], short: Form) -> ItemSum:
    return ItemSum(
        short.instrument.name,
        tuple(items[number - 1] for number in short.long_items),
        short.instrument.cutoff,
        short_form=short.instrument.id,
        point_from=short.point_from,
    )


def _in_points(
    index: ColumnIndex, columns: ItemColumns, keying: Keying, form: Form | None
) -> Answers:
    """Spread the points over the rows, under the columns' short names."""
    items, names = columns.names, columns.short_names
    points, invalid = {}, []
    for item, name, of_value in zip(items, names, keying.points, strict=True):
        points[name] = index.levels(item).by_row(of_value)
        cells = index.invalid(item, pd.isna(of_value), keying.expected)
        invalid += [replace(record, column=name) for record in cells]
    for skip in form.definition.skips if form else ():
        assert form
        is_skipped = _gave(index, items[skip.after - 1], form, skip.after, skip.answer, keying)
        for number in skip.items:
            points[names[number - 1]][is_skipped] = min(form.keys[number - 1].points)
    return Answers(
        points=pd.DataFrame(points, index=index.frame.index, copy=False),
        columns=items,
        stem=columns.stem,
        renamed={old: new for old, new in zip(items, names, strict=True) if old != new},
        invalid=tuple(invalid),
        coding=keying.coding,
        evidence=keying.evidence,
        words=keying.words,
    )


def _gave(
    index: ColumnIndex, item: str, form: Form, number: int, answer: str, keying: Keying
) -> Bools:
    """Mark the rows with this answer, which an unscored item's points could not show."""
    key, levels = form.keys[number - 1], index.levels(item)
    place = key.answers.index(answer)
    if key.points.count(key.points[place]) == 1:
        return levels.by_row(keying.points[number - 1]) == key.points[place]
    marker = form.key_for(number, tuple(int(n == place) for n in range(len(key.points))))
    if keying.coding is None or keying.coding in KEYED:
        return levels.by_row(to_points(index.labelled(item), marker, None)) == 1
    [of_value] = points_under(index, [item], replace(form, keys=(marker,)), keying.coding)
    return levels.by_row(of_value) == 1


def _read_expected(
    index: ColumnIndex, schema: ItemSchema, reading: Reading, purpose: Purpose
) -> Answers | Question:
    match, coding = match_columns(index, schema, reading.items, purpose), reading.coding
    if isinstance(match, Question):
        return match
    if not schema.items:
        return Answers(coding=coding, match=match)
    if schema.form:
        return _key_expected(index, schema, schema.form, match, reading, purpose)
    if reading.answers:
        return _answers_need_a_form(index)
    found = read_on_scale(index, {match.columns[item.name]: item for item in schema.items}, coding)
    if isinstance(found, Question):
        return found
    points, meaning = found
    note = f"The items' numbers {meaning}, as {Evidence.GIVEN.value}."
    return Answers(
        points=pd.DataFrame(points, index=index.frame.index, copy=False),
        notes={"coding": note} if coding else {},
        coding=coding,
        evidence=Evidence.GIVEN if coding else None,
        match=match,
    )


def _key_expected(
    index: ColumnIndex,
    schema: ItemSchema,
    trained: Form,
    match: Match,
    reading: Reading,
    purpose: Purpose,
) -> Answers | Question:
    """Key a known instrument's items, as the form that the table holds."""
    wanted = [match.columns[item.name] for item in schema.items]
    form = keyed_as = match.other_form or trained
    numbers = schema.numbers
    # Under the long form's names, a short form may still hold its own points.
    is_long = match.in_long_form and (match.whole_form or not are_points(index, wanted, purpose))
    if is_long:
        keyed_as = related_form(form, form.long_form or "")
        numbers = tuple(form.long_items[number - 1] for number in numbers)
    # A total can confirm a coding only over the whole form.
    columns = named_items(match.whole_form or wanted)
    if not match.whole_form:
        keyed_as = replace(keyed_as, keys=tuple(keyed_as.keys[number - 1] for number in numbers))
    as_trained = schema.coding if match.by_name else None
    keying = key_form(
        index, columns, keyed_as, purpose, reading.answers or reading.coding, as_trained
    )
    if isinstance(keying, Question):
        return keying
    is_settled = match.by_name and keying.coding == schema.coding
    question = None if is_settled else _open_order(index, columns, keyed_as, keying, reading.items)
    if question:
        return question
    answers = _in_points(index, columns, keying, keyed_as if match.whole_form else None)
    names = tuple(answers.renamed.get(column, column) for column in wanted)
    own = ItemSum(
        form.instrument.name, names, point_from=(form.point_from or 1) if is_long else None
    )
    notes: dict[Topic, str] = {}
    if not match.by_name:
        source = " in its long form" if match.in_long_form else ""
        notes["items"] = (
            f"The {trained.instrument.name}'s items were taken by place{source}: "
            f"{listed(names, most=MOST_COLUMNS_NAMED)}."
        )
    notes["coding"] = keying.note
    if match.other_form:
        notes["instrument"] = (
            f"The file holds the {form.instrument.name}, and the model learnt from the "
            f"{trained.instrument.name}. Items were matched by number, though their questions "
            "differ."
        )
    return replace(
        answers,
        points=own.points(answers.points),
        instrument=form.instrument,
        notes=notes,
        match=match,
    )
