"""The columns that say how people were recruited: their site, their relatives and their weight."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, Levels, says_none, shown, words_of
from asdscreen.cohorts._people import (
    NOT_A_PERSON,
    conflicting_outcomes,
    find_person,
    is_named_as_person,
    number_people,
)
from asdscreen.cohorts._roles import excluded
from asdscreen.cohorts._sites import MOST_SITES, named_as_places
from asdscreen.core import (
    OPTION,
    Bools,
    Column,
    Design,
    Exclusion,
    Floats,
    Ints,
    Question,
    Reading,
    Role,
    counted,
    first_rows,
    settled,
)
from asdscreen.instruments import fold_joined

_FAMILY = re.compile(
    "(family|fam|household|hh|sibship|kindred|pedigree|twins?|twinpair|pair|matched(set|pair)|dyad|"
    "familia|famille|familien?|famiglia|rodzina|gezin)(id|code|no|nr|num|number|nummer|key)?|fid|"
    "id(family|familia)|(mother|maternal|parent|sibling)id"
)
_WEIGHT = re.compile(
    "(survey|samp(le|ling)?|design|population|probability|poststrat(ification)?|analy(sis|tic)|"
    "nonresponse|rak(ed|ing)|ipw?|svy|p)(weights?|wt|wgt)|(weight|wt|wgt)(survey|sampling|design)|"
    "ipw|gewichtung(sfaktor)?|ponderation|pondera(dor|cion)|pesoa?m[ou]{1,2}e?stral"
)
_ANY_WEIGHT = re.compile(
    "(final|person|case|child)?(weights?|wt|wgt|gewicht|peso|poids|waga)(final)?"
)
_STEM = re.compile(r"(.*\d)(?:[-_. /]+(\w{1,12})|([A-Za-z]\w{0,8}))")
_LAST_DIGIT = re.compile(r"(.*\d)(\d)")
_LEAST_LOW_ENDINGS = 0.9
_VISIT = re.compile(r"(?i)(v|t|s|w|visit|time|tp|wave|ses(sion)?|m|fu)_?\d+|\d+m|pre|post|bl|fu")
_LEAST_SURE_TO_BE_DRAWN = 0.1
_ROUNDING_OF_WEIGHTS = 0.02
_LEAST_FAMILIES = 10
_LARGEST_UNNAMED_FAMILY = 12


@dataclass(frozen=True, eq=False)
class Recruits:
    """Whose each row is, and the design.

    `columns` has the roles of those that can be no covariate, and `places` the site and sources.
    """

    person: Ints
    design: Design
    columns: dict[str, Column]
    places: list[str]
    notes: tuple[str, ...]

    def with_roles(self, found: Mapping[str, Column]) -> dict[str, Column]:
        """Give the design's columns, with the site and the sources marked among those `found`."""
        return self.columns | {
            name: replace(found[name], meaning="site" if name == self.design.site else "source")
            for name in self.places
            if not found[name].exclusion
        }


def find_recruits(
    index: ColumnIndex, free: Sequence[str], is_case: Bools, reading: Reading
) -> Recruits | Question:
    """Settle the person and the design from the `free` columns."""
    person = _given(index, reading.person, "person", free) if reading.person else None
    free = [name for name in free if name != person]
    if not index.modality.is_questionnaire or reading.weka:
        reading = replace(reading, weka=False, site="none", family="none", weight="none")
    weight = _find_weight(index, free, reading.weight)
    places = _sites_and_sources(index, [name for name in free if name != weight], reading.site)
    free = [name for name in free if name != weight and name not in places]
    family = _named_family(index, free, reading.family)
    free = [name for name in free if not family or name != family.column]
    found = person if reading.person else find_person(index, free, is_case)
    if isinstance(found, Question):
        return found
    number = number_people(index.levels(found)) if found else np.arange(len(index.frame))
    if found and (question := conflicting_outcomes(index, found, number, is_case)):
        return question
    if not (family or reading.family):
        ids = [n for n in free if not (says_none(reading.person) and is_named_as_person(n))]
        family = _unnamed_relatives(index, ids, number, is_case)
    whose = f"Column '{found}'"
    if family and family.are_visits and not (found or reading.person):
        found, number, family = family.column, family.cluster, None
        whose = f"By its stems, column '{found}'"
    n_people = counted(int(number.max()) + 1, "person", "people")
    note = f"{whose} gives the {len(number):,} rows to {n_people}."
    design = Design(
        site=next(iter(places), None),
        family=family.column if family else None,
        weight=weight,
        families=family.cluster if family else None,
        weights=_read_weights(index, weight) if weight else None,
    )
    notes = (note if found else "Each row is taken as a different person.", *_notes(design, family))
    if not (weight or reading.weight) and (unused := _could_be_weights(index, free)):
        notes += (f"'{unused[0]}' was not taken for a survey's weight; --weight changes that.",)
    return Recruits(number, design, _roles(design, found), places, notes)


def _roles(design: Design, person: str | None) -> dict[str, Column]:
    columns = [
        excluded(design.family or "", Exclusion.IDENTIFIER, "it marks relatives"),
        excluded(design.weight or "", Exclusion.DESIGN, "it holds the survey's weights"),
        Column(person or "", Role.PERSON),
    ]
    return {column.name: column for column in columns if column.name}


def _notes(design: Design, family: "_Relatives | None") -> Iterator[str]:
    if family:
        by = f"{'the stems of ' * family.by_stem}'{family.column}'"
        yield f"Relatives are known by {by}; --family changes that."
    if design.weight:
        yield f"Figures are weighted by '{design.weight}'; --weight changes that."
    if design.site:
        yield f"The site is in '{design.site}'; --site changes that."


def _given(index: ColumnIndex, given: str, option: str, free: Sequence[str]) -> str | None:
    if says_none(given):
        return None
    name = settled(index.find(given, option))
    if name not in free:
        raise index.error(f"'{name}' has another role, so it cannot be --{option}.", option)
    return name


def _sites_and_sources(index: ColumnIndex, free: Sequence[str], given: str | None) -> list[str]:
    """Give the site's column, and then any others that say where people were recruited."""
    named = named_as_places(index, free)
    if not given:
        return named
    if not (site := _given(index, given, "site", free)):
        return []
    if len(index.levels(site)) > MOST_SITES:
        raise index.error(f"'{site}' has over {MOST_SITES:,} values, too many for --site.", "site")
    return list(dict.fromkeys([site, *named]))


def _find_weight(index: ColumnIndex, free: Sequence[str], given: str | None) -> str | None:
    if given:
        return _given(index, given, "weight", free)
    named = [name for name in free if _WEIGHT.fullmatch(fold_joined(name))]
    named = named or [name for name in _could_be_weights(index, free) if _is_scaled(index, name)]
    if named[1:]:
        remedy = f"Name one with {OPTION}, or give none."
        problem = f"'{named[0]}' and '{named[1]}' could each be the survey's weight."
        settled(index.ask("weight", problem, remedy, choices=(*named, "none")))
    return next(iter(named), None)


def _could_be_weights(index: ColumnIndex, free: Sequence[str]) -> list[str]:
    return [n for n in free if _ANY_WEIGHT.fullmatch(fold_joined(n)) and index.is_numeric(n)]


def _is_scaled(index: ColumnIndex, name: str) -> bool:
    """A plain 'weight' may be the child's, unless its mean is 1 or many stand for just one."""
    values = index.cells(name)[index.cells(name) > 0]
    if len(index.levels(name)) < 2 or not len(values):
        return False
    # Whole numbers from 1 could be the codes of categories.
    is_inverse_share = values.min() == 1 and np.mean(values == 1) >= _LEAST_SURE_TO_BE_DRAWN
    is_inverse_share &= values.max() > len(index.levels(name)) or np.any(values % 1 > 0)
    return bool(abs(values.mean() - 1) < _ROUNDING_OF_WEIGHTS or is_inverse_share)


def _read_weights(index: ColumnIndex, name: str) -> Floats:
    """Scale them to a mean of 1. A blank or 0 gives NaN."""
    levels = index.levels(name)
    if (is_wrong := ~(levels.numbers >= 0)).any():
        [cells] = index.invalid(name, is_wrong, "")
        raise index.error(
            f"the weight '{name}' is negative or no number in data row {cells.rows[0]:,}. Correct "
            "it, or give --weight none.",
            "weight",
        )
    weights = levels.by_row(np.where(levels.numbers > 0, levels.numbers, np.nan))
    if np.isnan(weights).all():
        raise index.error(f"the weight '{name}' is empty. Give --weight none.", "weight")
    return weights / np.nanmean(weights)


@dataclass(frozen=True, eq=False)
class _Relatives:
    """Rows that a column's values, or their stems, put together."""

    column: str
    cluster: Ints
    by_stem: bool = False
    are_visits: bool = False


def _named_family(index: ColumnIndex, free: Sequence[str], given: str | None) -> _Relatives | None:
    if given:
        name = _given(index, given, "family", free)
        if name and (stems := _by_stem(index, name)) and not _repeats(index.levels(name)):
            return stems
        return _Relatives(name, number_people(index.levels(name))) if name else None
    for name in free:
        if _FAMILY.fullmatch(fold_joined(name)) and _repeats(levels := index.levels(name)):
            return _Relatives(name, _without_placeholders(levels))
    return None


def _repeats(levels: Levels) -> bool:
    return _LEAST_FAMILIES <= len(levels) < levels.n_filled


def _without_placeholders(levels: Levels) -> Ints:
    """A value such as 0 or 'none' that very many share says that they have no relative here."""
    is_placeholder = levels.counts > max(_LARGEST_UNNAMED_FAMILY, 10 * np.median(levels.counts))
    codes = np.where(np.append(is_placeholder, True)[levels.codes], -1, levels.codes)
    return number_people(Levels(codes, levels.distinct))


def _unnamed_relatives(
    index: ColumnIndex, free: Sequence[str], person: Ints, is_case: Bools
) -> _Relatives | None:
    """Find any other id that a few rows each share, whole or as the stem of their own."""
    ids = [name for name in free if _is_id(index, name)]
    for name in ids:
        levels = index.levels(name)
        if not _repeats(levels):
            continue
        sizes = np.bincount(number_people(levels)[first_rows(person)])
        if sizes.max() <= _LARGEST_UNNAMED_FAMILY and np.sum(sizes > 1) >= _LEAST_FAMILIES:
            return _Relatives(name, number_people(levels))
    for found in filter(None, (_by_stem(index, name) for name in ids)):
        # One person has one outcome, so otherwise their visits are kept together as relatives are.
        n_cases = np.bincount(found.cluster, is_case)
        agree = ((n_cases == 0) | (n_cases == np.bincount(found.cluster))).all()
        return _Relatives(found.column, found.cluster, True, found.are_visits and bool(agree))
    return None


def _is_id(index: ColumnIndex, name: str) -> bool:
    words = words_of(name)
    if words & NOT_A_PERSON - {"visit", "session"} or index.n_distinct(name, 200) < _LEAST_FAMILIES:
        return False
    if is_named_as_person(name) or "id" in words:
        return True
    if index.is_numeric(name):
        return False
    first = index.levels(name).distinct[:200]
    return bool(first.str.fullmatch(r"[A-Za-z]+[-_]?\d[\w.-]*").mean() > 0.9)


def _by_stem(index: ColumnIndex, name: str) -> _Relatives | None:
    """Part ids such as F012-A and P07_v2, where a few endings recur under many stems."""
    levels = index.levels(name)
    if not (pattern := _stem_pattern([*map(shown, levels.distinct[:200])])):
        return None
    parts = [(pattern.fullmatch(text), text) for text in map(shown, levels.distinct)]
    stem, stems = pd.factorize(np.array([m[1] if m else text for m, text in parts], object))
    endings = {m[m.lastindex or 0] for m, _ in parts if m}
    n_shared = np.count_nonzero(np.bincount(stem) > 1)
    if n_shared < _LEAST_FAMILIES or len(endings) > _LARGEST_UNNAMED_FAMILY:
        return None
    cluster = number_people(Levels(np.append(stem, -1)[levels.codes], pd.Index(stems)))
    return _Relatives(name, cluster, True, all(map(_VISIT.fullmatch, endings)))


def _stem_pattern(ids: Sequence[str]) -> re.Pattern[str] | None:
    """With no mark between them, a member's number shows by staying low, as in 10101 and 10102."""
    if any(map(_STEM.fullmatch, ids)):
        return _STEM
    last = [int(found[2]) for found in map(_LAST_DIGIT.fullmatch, ids) if found]
    # Serial numbers end in every digit, and those that go up in fives in 5 half the time.
    return _LAST_DIGIT if last and np.mean(np.array(last) < 5) >= _LEAST_LOW_ENDINGS else None
