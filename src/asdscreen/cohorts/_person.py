"""Which rows belong to the same person."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from asdscreen.cohorts._sheet import Levels, Sheet, vocabulary, words_of
from asdscreen.core import Bools, Ints, counted, quoted
from asdscreen.instruments import fold

_WHO = (
    r"person|subject|subj|sub|participant|patient|child|infant|baby|toddler|kid|respondent|"
    r"individual|speaker|student|client|proband"
)
_NUMBER = r"id|identifier|no|nr|num|number|code|key|name"
_PERSON_NAME = re.compile(
    rf"(study|src|unique|u)?({_WHO})s?(study)?({_NUMBER})?|({_NUMBER})(of)?({_WHO})|"
    rf"(pt|pat|ppt)({_NUMBER})|p?pid|sid|mrn|nhs(no|number)|ursi"
)
_RECORD_NAME = re.compile(
    rf"(record|case|study|user|anon|unique)({_NUMBER})({_WHO})?s?|(g?u|uu)?id|identifier|"
    r"hospital(no|number)"
)
_NOT_A_PERSON = vocabulary(
    "site centre center clinic hospital school country region city area postcode zip age "
    "visit session wave batch date time rater examiner clinician device icd diagnosis"
)
_LEAST_PEOPLE = 10


def is_named_as_person(name: str) -> bool:
    return _is_named(name, _PERSON_NAME) or _is_named(name, _RECORD_NAME)


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(fold(name).replace(" ", "")))


def find_person(sheet: Sheet, candidates: Sequence[str], is_case: Bools) -> str | None:
    """Find an id that repeats: by its name, or failing that by how it keeps to one outcome."""
    for pattern in (_PERSON_NAME, _RECORD_NAME):
        named = [name for name in candidates if _is_named(name, pattern)]
        if found := [name for name in named if _repeats(sheet.levels(name), name)]:
            return _only(sheet, found)
    _check_ids_on_every_row(sheet, candidates, is_case)
    if any(_is_named(name, _PERSON_NAME) and _has_many(sheet.levels(name)) for name in candidates):
        return None
    found = [
        name
        for name in candidates
        if not words_of(name) & _NOT_A_PERSON and _acts_as_person(sheet, name, is_case)
    ]
    return max(found, key=lambda name: len(sheet.levels(name)), default=None)


def _check_ids_on_every_row(sheet: Sheet, names: Sequence[str], is_case: Bools) -> None:
    """Stop where an id heads each person's rows and is blank below, as merged cells leave it."""
    for name in filter(is_named_as_person, names):
        levels = sheet.levels(name)
        is_head = levels.codes >= 0
        if not (is_head[0] and is_head.mean() <= 0.75 and len(levels) == is_head.sum()):
            continue
        runs_agree = not len(_clashes(np.cumsum(is_head) - 1, is_case))
        if _has_many(levels) and runs_agree and np.count_nonzero(np.diff(is_head)) >= len(levels):
            raise sheet.error(
                f"column '{name}' is blank in {counted(int(np.sum(~is_head)), 'row')} that seem "
                "to belong to the person above. Fill the ids down, or give --person none if "
                "every row is a different person.",
                "person",
            )


def _has_many(levels: Levels) -> bool:
    return len(levels) >= _LEAST_PEOPLE


def _repeats(levels: Levels, name: str) -> bool:
    # A 'child_number' with a handful of values is a birth order.
    is_id = _has_many(levels) or (len(levels) > 2 and fold(name).endswith("id"))
    return is_id and number_people(levels).max() + 1 < len(levels.codes)


def _only(sheet: Sheet, found: Sequence[str]) -> str:
    """Choose among ids. One that holds each of the others' people whole is safe for all."""
    people = {name: number_people(sheet.levels(name)) for name in found}
    widest = min(found, key=lambda name: people[name].max())
    if all(len(_clashes(person, people[widest])) == 0 for person in people.values()):
        return widest
    raise sheet.error(
        f"the person could be {quoted(found, last='or')}. Name the column with --person, or "
        "give --person none if every row is a different person.",
        "person",
    )


def _acts_as_person(sheet: Sheet, name: str, is_case: Bools) -> bool:
    """Tell whether values are each held by a few rows, which agree on the outcome beyond chance."""
    if sheet.is_numeric(name) and (sheet.cells(name)[:100] % 1 > 0).any():
        return False
    levels = sheet.levels(name)
    n_repeats = levels.n_filled - len(levels)
    agree_by_chance = is_case.mean() ** 2 + (1 - is_case.mean()) ** 2
    if not _has_many(levels) or agree_by_chance**n_repeats > 1e-6:
        return False
    # What is known only of cases, or has one value for all the others, is a stand-in.
    n_values = [len(np.unique(levels.codes[is_case == side])) for side in (True, False)]
    if min(n_values) < 3 or len(_clashes(number_people(levels), is_case)):
        return False
    if levels.is_text:
        is_code = levels.distinct[:200].str.contains(r"^\S*\d\S*$").mean() > 0.9
        return bool(is_code or len(levels) >= 3 * _LEAST_PEOPLE or "name" in words_of(name))
    # A score can fix the outcome too, but then by a cut, and its values are not equally common.
    by_value = is_case[np.unique(levels.codes, return_index=True)[1][-len(levels) :]]
    ranked = by_value[np.argsort(levels.numbers)]
    youden = np.abs(ranked.cumsum() / ranked.sum() - (~ranked).cumsum() / (~ranked).sum()).max()
    has_no_cut = np.count_nonzero(np.diff(ranked)) > 4 and youden < 0.75
    is_even = np.bincount(levels.counts)[2:].max() >= 0.8 * len(levels)
    return bool(is_even or has_no_cut or words_of(name) & set(_NUMBER.split("|")))


def number_people(levels: Levels) -> Ints:
    """Count people from 0. Ids match in any case, and a row with no id is a person of its own."""
    codes = levels.codes
    if levels.is_text:
        codes = np.append(pd.factorize(levels.distinct.str.lower())[0], -1)[codes]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _first_rows(person: Ints) -> Ints:
    return np.unique(person, return_index=True)[1][person]


def _clashes(person: Ints, values: Bools | Ints) -> Ints:
    return np.flatnonzero(values != values[_first_rows(person)])


def check_one_outcome_each(sheet: Sheet, name: str, person: Ints, is_case: Bools) -> None:
    clashes = _clashes(person, is_case)
    if len(clashes):
        first, second = sheet.frame.index[[_first_rows(person)[clashes[0]], clashes[0]]]
        n_people = counted(len(np.unique(person[clashes])), "person", "people")
        raise sheet.error(
            f"column '{name}' gives {n_people} two different outcomes, first in data rows "
            f"{first} and {second}. Correct the outcomes, name the right column with --person, "
            "or give --person none if every row is a different person.",
            "person",
        )
