"""What a table holds, so that a question about it can offer the file's own columns and values."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any, TypedDict

import pandas as pd

from asdscreen.api._reading import load_joined
from asdscreen.api._types import File
from asdscreen.cohorts import (
    ColumnIndex,
    is_named_as_person,
    is_question,
    one_row_a_form,
    says_none,
    shown,
    words_of,
)
from asdscreen.cohorts.items import SCORE, STUDY, Answers, Purpose, locate_items, read_items
from asdscreen.core import CRIES, InputError, Question, Reading, modality_of_table, parse_options
from asdscreen.instruments import MOST_ANSWERS, Form, find_form, form_of
from asdscreen.tables import load_table

MOST_OFFERED = 50
_FEWEST_LIKELY = 4
_OF_AN_ID = {"id", "name", "email"}


class SketchedColumn(TypedDict):
    """`ref` is how the option `items` takes it. `values` is empty where there are too many."""

    name: str
    ref: str
    values: list[str]
    is_number: bool


class KeyedItem(TypedDict):
    """An item's column, and each answer there with its points, which are None if it has none."""

    column: str
    topic: str
    points: list[tuple[str, float | None]]


class Sketch(TypedDict):
    """A table as far as it can be read.

    Attributes
    ----------
    written
        The columns' names before single answers or events were gathered into forms.
    items
        The `ref` of each item in order: as given, as found, or else the likeliest.
    answers, printed
        The values in those columns, each with its label; and the form's answers, if it has one set.
    key
        How the answers were scored, if they could be.
    """

    is_of_cries: bool
    written: list[str]
    columns: list[SketchedColumn]
    ids: list[str]
    items: list[str]
    answers: dict[str, str]
    printed: list[str]
    key: list[KeyedItem]


def sketch_table(file: File, options: Mapping[str, Any], *, to_score: bool = False) -> Sketch:
    """Raise an InputError only if the file cannot be read as a table at all."""
    reading, _ = parse_options("read cohort", options)
    try:
        table, reading = load_joined(file, reading)
    except InputError:
        table = load_table(file, **reading.file_format)
        reading = reading.split_at_commas(table)
    written = [name for name in table.frame if not CRIES.measures(name)]
    with suppress(InputError):
        table = one_row_a_form(table, reading)
    index, purpose = ColumnIndex.of(table), SCORE if to_score else STUDY
    # Places keep a question's wording out of addresses, commands and reports.
    by_name = any(name.isdecimal() for name in index.names)
    refs = {name: name if by_name else str(n) for n, name in enumerate(index.names, 1)}
    columns = [
        SketchedColumn(
            name=name, ref=ref, values=_values(index, name), is_number=index.is_numeric(name)
        )
        for name, ref in refs.items()
        if not CRIES.measures(name)
    ]
    candidates = [
        each["name"] for each in columns if each["name"] not in (reading.outcome, reading.person)
    ]
    form = _stated_form(reading)
    answers = read_items(index, reading, purpose, candidates=candidates)
    if isinstance(answers, Answers) and answers.columns:
        items, key = [*answers.columns], _key(index, answers)
        form = form_of(answers.instrument) if answers.instrument else None
    else:
        items, key = _likely_items(index, candidates, reading, form, purpose), []
    return Sketch(
        is_of_cries=modality_of_table(index.names) == CRIES,
        written=written,
        columns=columns,
        ids=_ids([name for name in index.names if name not in items], reading.person),
        items=[refs[name] for name in items],
        answers=_answers(index, items),
        printed=_printed(form),
        key=key,
    )


def spelt(values: Iterable[float | str], labels: Mapping[float | str, str]) -> list[str]:
    """Give values as an option takes them, by their labels if they have any."""
    return [labels.get(value, shown(value)) for value in values]


def _values(index: ColumnIndex, name: str) -> list[str]:
    distinct = index.levels(name).distinct
    few = sorted(distinct) if len(distinct) <= MOST_OFFERED else []
    return spelt(few, index.value_labels.get(name, {}))


def _ids(names: list[str], person: str | None) -> list[str]:
    named = [name for name in names if name == person or is_named_as_person(name)]
    return (named or [n for n in names if words_of(n) & _OF_AN_ID and not is_question(n)])[:2]


def _stated_form(reading: Reading) -> Form | None:
    name = reading.instrument
    return find_form(name) if name and not says_none(name) else None


def _likely_items(
    index: ColumnIndex, candidates: list[str], reading: Reading, form: Form | None, purpose: Purpose
) -> list[str]:
    found = locate_items(
        index, candidates, reading.items, form, purpose, has_answers=bool(reading.answers)
    )
    if isinstance(found, Question) and found.option == "items" and found.choices:
        found = locate_items(index, candidates, found.choices[:1], form, purpose)
    if found and not isinstance(found, Question):
        return [*found.names]
    few = {name for name in candidates if 0 < len(index.levels(name)) <= MOST_ANSWERS}
    few -= set(_ids(candidates, None))
    for among in (set(filter(is_question, few)), few):
        runs = ([*run] for is_in, run in groupby(index.names, among.__contains__) if is_in)
        if len(longest := max(runs, key=len, default=[])) >= _FEWEST_LIKELY:
            return longest
    return []


def _with_label(index: ColumnIndex, name: str, value: float | str) -> str:
    label = index.value_labels.get(name, {}).get(value)
    return f"{shown(value)} ({label})" if label else shown(value)


def _answers(index: ColumnIndex, items: list[str]) -> dict[str, str]:
    found = {
        shown(value): _with_label(index, name, value)
        for name in items
        for value in index.levels(name).distinct[:MOST_OFFERED]
    }
    return dict(sorted(found.items())[:MOST_OFFERED])


def _printed(form: Form | None) -> list[str]:
    scales = {key.answers for key in form.keys} if form else set()
    if len(scales) == 1:
        return [*scales.pop()]
    return [""] * max(map(len, scales), default=0)


def _key(index: ColumnIndex, answers: Answers) -> list[KeyedItem]:
    points = (answers.short_form or answers.sums[0]).points(answers.points)
    in_file = {new: old for old, new in answers.renamed.items()}
    topics = answers.instrument.topics if answers.instrument else ()
    key = []
    for place, (item, scored) in enumerate(points.items()):
        name = in_file.get(item, item)
        # A skipped item has its fewest points whatever its cell holds.
        most = scored.groupby(index.frame[name], observed=True).max().sort_values(kind="stable")
        pairs = [
            (_with_label(index, name, answer), None if pd.isna(each) else float(each))
            for answer, each in most.head(MOST_OFFERED).items()
        ]
        key.append(KeyedItem(column=name, topic=topics[place] if topics else "", points=pairs))
    return key
