"""The people of a table: which rows are whose, and the columns that give their age and sex."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, Levels, vocabulary, words_of
from asdscreen.core import (
    OPTION,
    Bools,
    Floats,
    Instrument,
    Ints,
    Question,
    Table,
    counted,
    first_rows,
    quoted,
    shell_words,
)
from asdscreen.instruments import fold, fold_joined

_WHO = (
    r"person|subject|subj|sub|participant|patient|child|infant|baby|toddler|kid|respondent|"
    r"individual|speaker|student|client|proband"
)
_NUMBER = r"id|identifier|no|nr|num|number|code|key|name"
_PERSON_NAME = re.compile(
    rf"(study|src|unique|u)?({_WHO})s?(study|private|public)?({_NUMBER})?|({_NUMBER})(of)?({_WHO})|"
    rf"(pt|pat|ppt)({_NUMBER})|p?pid|sid|mrn|nhs(no|number)|ursi"
)
_RECORD_NAME = re.compile(
    rf"(record|case|study|user|anon|unique)({_NUMBER})({_WHO})?s?|(g?u|uu)?id|identifier|"
    r"hospital(no|number)"
)
NOT_A_PERSON = vocabulary(
    "site centre center clinic hospital school country region city area postcode zip age "
    "visit session wave batch date time rater examiner clinician device icd diagnosis"
)
_LEAST_PEOPLE = 10
_OR_NONE = f"or give {OPTION} none if every row is a different person."


def is_named_as_person(name: str) -> bool:
    return _is_named(name, _PERSON_NAME) or _is_named(name, _RECORD_NAME)


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(fold_joined(name)))


def find_person(
    index: ColumnIndex, candidates: Sequence[str], is_case: Bools
) -> str | Question | None:
    """Find an id that repeats: by its name, or failing that by how it keeps to one outcome."""
    if named := named_person(index, candidates):
        return named
    if question := _ids_not_filled_down(index, candidates, is_case):
        return question
    if any(_is_named(name, _PERSON_NAME) and _has_many(index.levels(name)) for name in candidates):
        return None
    found = [
        name
        for name in candidates
        if not words_of(name) & NOT_A_PERSON and _acts_as_person(index, name, is_case)
    ]
    return max(found, key=lambda name: len(index.levels(name)), default=None)


def named_person(index: ColumnIndex, candidates: Sequence[str]) -> str | Question | None:
    """Find an id that repeats, by its name alone."""
    for pattern in (_PERSON_NAME, _RECORD_NAME):
        named = [name for name in candidates if _is_named(name, pattern)]
        if found := [name for name in named if _repeats(index.levels(name), name)]:
            return _only(index, found)
    return None


def _ids_not_filled_down(
    index: ColumnIndex, names: Sequence[str], is_case: Bools
) -> Question | None:
    """Ask where an id heads each person's rows and is blank below, as merged cells leave it."""
    for name in filter(is_named_as_person, names):
        levels = index.levels(name)
        is_head = levels.codes >= 0
        if not (is_head[0] and is_head.mean() <= 0.75 and len(levels) == is_head.sum()):
            continue
        runs_agree = not len(_clashes(np.cumsum(is_head) - 1, is_case))
        if _has_many(levels) and runs_agree and np.count_nonzero(np.diff(is_head)) >= len(levels):
            return index.ask(
                "person",
                f"column '{name}' is blank in {counted(int(np.sum(~is_head)), 'row')} that seem "
                "to belong to the person above.",
                f"Fill the ids down, {_OR_NONE}",
            )
    return None


def _has_many(levels: Levels) -> bool:
    return len(levels) >= _LEAST_PEOPLE


def _repeats(levels: Levels, name: str) -> bool:
    # A 'child_number' with a handful of values is a birth order.
    is_id = _has_many(levels) or (len(levels) > 2 and fold(name).endswith("id"))
    return is_id and number_people(levels).max() + 1 < len(levels.codes)


def _only(index: ColumnIndex, found: Sequence[str]) -> str | Question:
    """Choose among ids. One that holds each of the others' people whole is safe for all."""
    people = {name: number_people(index.levels(name)) for name in found}
    widest = min(found, key=lambda name: people[name].max())
    if all(len(_clashes(person, people[widest])) == 0 for person in people.values()):
        return widest
    return index.ask(
        "person",
        f"the person could be {quoted(found, last='or')}.",
        f"Name the column with {OPTION}, {_OR_NONE}",
        choices=(*found, "none"),
    )


def _acts_as_person(index: ColumnIndex, name: str, is_case: Bools) -> bool:
    """Tell whether values are each held by a few rows, which agree on the outcome beyond chance."""
    if index.is_numeric(name) and (index.cells(name)[:100] % 1 > 0).any():
        return False
    levels = index.levels(name)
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


def _clashes(person: Ints, values: Bools | Ints) -> Ints:
    return np.flatnonzero(values != values[first_rows(person)][person])


def conflicting_outcomes(
    index: ColumnIndex, name: str, person: Ints, is_case: Bools
) -> Question | None:
    clashes = _clashes(person, is_case)
    if not len(clashes):
        return None
    first, second = index.frame.index[[first_rows(person)[person[clashes[0]]], clashes[0]]]
    n_people = counted(len(np.unique(person[clashes])), "person", "people")
    return index.ask(
        "person",
        f"column '{name}' gives {n_people} two different outcomes, first in data rows {first} and "
        f"{second}.",
        f"Correct the outcomes, name the right column with {OPTION}, {_OR_NONE} If those rows are "
        f"relatives, give --family {shell_words([name])}.",
    )


AgeUnit = Literal["age-years", "age-months"]
_AGE = vocabulary(
    "age edad wiek alter eta idade leeftijd alder agemonths agemons agemos ageyears ageyrs"
)
_MONTHS = vocabulary(
    "m mo mos mon mons month months mth mths meses monate monaten mesi mois maanden agemonths "
    "agemons agemos"
)
_YEARS = vocabulary("y yr yrs year years anos jahre jahren anni ans jaar ageyears ageyrs")
_AGE_IN_WORDS = (
    rf"(?i)^(?:([0-9]+(?:\.[0-9]+)?) ?(?:{'|'.join(sorted(_YEARS))})[.,]? ?(?:and )?)?"
    rf"(?:([0-9]+(?:\.[0-9]+)?) ?(?:{'|'.join(sorted(_MONTHS))})\.? ?)?(?:old)?$"
)
_SEX = vocabulary("sex gender sexo genero sexe sesso geschlecht geslacht")
_OF_THE_PERSON = vocabulary(
    "s in en by at of the your child participant patient subject toddler infant current "
    "screening test assessment scan visit birth assigned biological chronological chron baseline "
    "t interview enrolment enrollment"
)
_IN_MONTHS = "interview_age"
"""As the NIMH Data Archive defines it."""
_CHILD = vocabulary("child toddler infant son daughter")
_INFORMANT = vocabulary("informant respondent rater reporter relation relationship role")
_FILLED_BY = re.compile("(completed|filled(in|out)?|rated|reported|answered)by")
_SCHOOL_MONTHS = 72
_KIN = vocabulary(
    "family fam familial relative relatives sibling siblings sib mother father parent parents "
    "maternal paternal brother sister history respondent"
)
_TODDLER_MONTHS = (10, 48)
_LEAST_MISSING_CODE = 999


@dataclass(frozen=True, eq=False)
class Age:
    """The age column, the unit that its name gives, and the range of its middle 90%."""

    column: str
    named_unit: AgeUnit | None
    usual: tuple[float, float]

    @property
    def could_be_toddler_months(self) -> bool:
        return _TODDLER_MONTHS[0] <= self.usual[0] and self.usual[1] <= _TODDLER_MONTHS[1]

    @property
    def reaches_adulthood(self) -> bool:
        """If the numbers are years."""
        return self.usual[1] > 17

    def unit(self, instrument: Instrument | None) -> AgeUnit | None:
        """Give the unit, unless the numbers could as well be months as years."""
        if self.named_unit or self.usual[1] > 100:
            return self.named_unit
        if instrument is None or instrument.age_months == (0, None):
            return None if self.could_be_toddler_months else "age-years"
        # A toddlers' form is not given only to schoolchildren, nor to adults at all.
        is_too_old_in_years = self.usual[0] >= 6 or self.reaches_adulthood
        return "age-months" if is_for_toddlers(instrument) and is_too_old_in_years else "age-years"

    def oldest_possible(self, instrument: Instrument | None) -> float:
        if self.unit(instrument) == "age-months":
            return 18 * 12 if self.usual[1] <= 60 else 120 * 12
        return 120 if self.usual[1] <= 100 else np.inf


def is_named_as_age(name: str) -> bool:
    """Tell whether a column is named as the person's own age, and not their age at some event."""
    words = words_of(name)
    return bool(words & _AGE) and words <= _AGE | _MONTHS | _YEARS | _OF_THE_PERSON


def _own_ages(index: ColumnIndex) -> Iterator[str]:
    """Give the columns named as the person's age. Beside a child's, a bare one is a parent's."""
    named = filter(is_named_as_age, index.names)
    for name in sorted(named, key=lambda each: not words_of(each) & _CHILD):
        words = words_of(name)
        if "your" not in words or words & _CHILD or not _is_about_a_child(index):
            yield name


def find_age(index: ColumnIndex) -> Age | None:
    """Find the column that has the person's own age in numbers."""
    for name in _own_ages(index):
        words, levels = words_of(name), index.levels(name)
        if levels.share(~np.isnan(levels.numbers)) > 0.5:
            unit: AgeUnit | None = "age-years" if words & _YEARS else None
            ages = levels.by_row(levels.numbers)
            is_months = words & _MONTHS or name == _IN_MONTHS
            return Age(name, "age-months" if is_months else unit, _usual_range(ages))
    return None


def _is_about_a_child(index: ColumnIndex) -> bool:
    """Then 'you' are whoever filled the form in."""
    return any(
        words & _CHILD and ("your" in words or words <= _OF_THE_PERSON | _AGE | {"name"})
        for words in map(words_of, index.names)
    )


def _usual_range(ages: Floats) -> tuple[float, float]:
    is_code = np.isin(ages, (99, 999, 9999)) | (ages < 0)
    known = ages[~is_code & ~np.isnan(ages)]
    low, high = np.quantile(known if len(known) else [0], (0.05, 0.95), method="nearest")
    return float(low), float(high)


def is_of_kin(name: str) -> bool:
    """Tell whether a column is about someone's family, and not about them."""
    return bool(words_of(name) & _KIN)


def find_sex(index: ColumnIndex) -> str | None:
    for name in index.names:
        words = words_of(name)
        if words & _SEX and words <= _SEX | _OF_THE_PERSON:
            return name
    return None


def informants_of(index: ColumnIndex, informants: Sequence[str], stem: str) -> Ints:
    """Give each row's place among these, by a column or the items' names. Else it is 0."""
    for name in index.names if informants else ():
        if words_of(name) & _INFORMANT or _FILLED_BY.search(fold_joined(name)):
            said = [words_of(str(value)) for value in index.labelled(name)]
            places = [
                next((n for n, who in enumerate(informants) if words_of(who) <= words), 0)
                for words in said
            ]
            if any(places):
                return np.array([*places, 0])[index.levels(name).codes]
    named = (n for n, who in enumerate(informants) if fold_joined(who) in stem)
    return np.full(len(index.frame), next(named, 0))


def is_for_toddlers(instrument: Instrument) -> bool:
    youngest, oldest = instrument.age_months
    return youngest < _TODDLER_MONTHS[1] and oldest is not None and oldest < _SCHOOL_MONTHS


@dataclass(frozen=True, eq=False)
class AgesInMonths:
    """The fewest and most completed months that each row's age could be. NaN where not known."""

    least: Floats
    most: Floats

    @classmethod
    def of(cls, table: Table, instrument: Instrument) -> "AgesInMonths":
        index = ColumnIndex.of(table)
        age = find_age(index)
        if not (column := age.column if age else next(_own_ages(index), None)):
            return cls(*np.full((2, len(index.frame)), np.nan))
        levels = index.levels(column)
        years, months = np.full((2, len(levels)), np.nan)
        if levels.is_text:
            years, months = levels.distinct.str.extract(_AGE_IN_WORDS).to_numpy(float).T.copy()
        if age and ((unit := age.unit(instrument)) or age.could_be_toddler_months):
            is_bare = (levels.numbers >= 0) & (levels.numbers < _LEAST_MISSING_CODE)
            (months if unit == "age-months" else years)[is_bare] = levels.numbers[is_bare]
        least = np.floor(np.where(np.isnan(years), months, 12 * years + np.nan_to_num(months)))
        # A whole number of years stands for any of twelve months.
        most = least + 11 * (np.isnan(months) & (years % 1 == 0))
        return cls(levels.by_row(least), levels.by_row(most))

    def are_within(self, youngest: int, oldest: int | None) -> Bools:
        return (self.least >= youngest) & (self.most <= (np.inf if oldest is None else oldest))

    def are_outside(self, youngest: int, oldest: int | None) -> Bools:
        return (self.most < youngest) | (self.least > (np.inf if oldest is None else oldest))
