"""Columns that name a row or a person, or hold remarks, and so measure nothing."""

import re

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, Levels, some_rows, vocabulary, words_of
from asdscreen.cohorts._people import is_named_as_person
from asdscreen.cohorts._personal import why_personal
from asdscreen.core import Exclusion
from asdscreen.instruments import fold

_ID = vocabulary(
    "id ids identifier uuid guid mrn name email phone telephone ip file filename serial"
)
_COUNTER = vocabulary("index idx row rowid unnamed no nr num number")
_REFERENCE = re.compile(r"(^| )(no|nr|num|number|code|ref|reference|barcode)$")
_WHEN = vocabulary("date datetime timestamp dob birthdate birthday")
_REMARKS = vocabulary("comment comments note notes remark remarks why reason text feedback")
_MEASURE = vocabulary("age weight birthweight height length income score duration volume count")
_DATE = (
    r"\d{4}[-/.]\d\d?([-/.]\d\d?|$)|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d:\d\d|"
    r"\d\d?[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9} \d\d?,? \d{4}"
)
_LEAST_VALUES = 10


def by_name(index: ColumnIndex, name: str) -> str | None:
    """Say why a column is an identifier, if it is personal or is named as a label that varies."""
    return _as_a_label(index, name) or why_personal(index, name)


def _as_a_label(index: ColumnIndex, name: str) -> str | None:
    words = words_of(name)
    is_person = is_named_as_person(name)
    is_label = words & (_ID | _WHEN) or words <= _COUNTER or _REFERENCE.search(fold(name))
    if words & _MEASURE or not (is_person or is_label):
        return None
    levels = index.levels(name)
    if words & _WHEN and len(levels) > 2:
        return "it holds dates or times"
    if not levels.is_text and (not words or np.any(levels.numbers % 1 > 0)):
        return None
    if len(levels) > max(2, levels.n_filled / 2) or (is_person and len(levels) >= _LEAST_VALUES):
        return "it identifies a row or a person"
    return None


def by_content(index: ColumnIndex, name: str) -> tuple[Exclusion, str] | None:
    if not index.is_numeric(name):
        return _of_text(index.levels(name), words_of(name))
    values = index.cells(name)
    if np.any(values[:100] % 1 > 0) or words_of(name) & _MEASURE:
        return None
    values = values[~np.isnan(values)]
    if len(values) < _LEAST_VALUES:
        return None
    steps = np.diff(values)
    n_distinct = len(index.levels(name))
    is_counter = n_distinct >= _LEAST_VALUES and np.mean(steps == 1) >= 0.9
    if not is_counter and n_distinct == len(values) >= 30:
        is_counter = np.all(steps > 0) or np.ptp(values) < 1.5 * len(values)
    if is_counter:
        return Exclusion.IDENTIFIER, "it numbers the rows"
    if n_distinct == len(values) and values.min() >= 1e7 and values.max() < 10 * values.min():
        return Exclusion.IDENTIFIER, "it holds a different long number in every row"
    return None


def _of_text(levels: Levels, words: frozenset[str]) -> tuple[Exclusion, str] | None:
    if len(levels) < 3:
        return None
    sample = levels.distinct[some_rows(len(levels), 500)]
    if sample.str.match(_DATE).mean() >= 0.8:
        return Exclusion.IDENTIFIER, "it holds dates or times"
    variety = len(levels) / levels.n_filled
    is_prose = np.mean(sample.str.count(r"\s+") >= 3) >= 0.5
    if (words & _REMARKS and variety >= 0.5) or (
        is_prose and len(levels) >= _LEAST_VALUES and (variety >= 0.3 or len(levels) > 100)
    ):
        return Exclusion.FREE_TEXT, "it is free text"
    if len(levels) >= _LEAST_VALUES and (variety >= 0.8 or len(levels) > 1000):
        return Exclusion.IDENTIFIER, "few rows share any one of its values"
    return None
