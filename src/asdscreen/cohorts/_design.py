"""The columns that say how people were recruited: their site, their relatives and their weight."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, Levels, says_none, shown, vocabulary, words_of
from asdscreen.cohorts._people import (
    NOT_A_PERSON,
    conflicting_outcomes,
    find_person,
    is_named_as_person,
    number_people,
)
from asdscreen.cohorts._roles import excluded, why_personal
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
    settled,
)
from asdscreen.instruments import fold_joined

_LABEL = vocabulary("id ids name code no nr num number key of the")
_SITE = vocabulary("site centre center clinic hospital lab centro sitio zentrum standort osrodek")
_SOURCE = vocabulary("source cohort dataset study sample recruitment recruited origin batch")
_OF_A_SITE = _LABEL | _SITE | _SOURCE | vocabulary("data testing research collection from")
_FAMILY = re.compile(
    "(family|fam|household|hh|sibship|kindred|twins?|twinpair|pair|dyad|familia|famille|familie)"
    "(id|code|no|nr|num|number|key)?|fid|id(family|familia)|(mother|maternal|parent|sibling)id"
)
_WEIGHT = re.compile(
    "(survey|sampling|sample|design|population|probability|poststrat(ification)?|ipw?|svy|p)"
    "(weights?|wt|wgt)|(weight|wt|wgt)(survey|sampling|design)|ipw"
)
_STEM = re.compile(r"(.*\d)(?:[-_. /]+(\w{1,12})|([A-Za-z]\w{0,8}))")
_VISIT = re.compile(r"(?i)(v|t|s|w|visit|time|tp|wave|ses(sion)?|m|fu)_?\d+|\d+m|pre|post|bl|fu")
_LEAST_FAMILIES = 10
_LARGEST_UNNAMED_FAMILY = 12
_MOST_SITES = 1000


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
    return Recruits(number, design, _roles(design, found), places, notes)


def with_sites_as_shown(
    index: ColumnIndex, site: str | None, features: Sequence[str]
) -> pd.DataFrame:
    """Make sites categories in any case, numbered where they are people's names or addresses."""
    if not site or site in features:
        return index.frame
    names = pd.Series([shown(label) for label in index.labelled(site)])
    place, distinct = pd.factorize(names.groupby(names.str.casefold()).transform("first"))
    if why_personal(index, site):
        distinct = [f"site {number + 1}" for number in range(len(distinct))]
    codes = np.append(place, -1)[index.levels(site).codes]
    return index.frame.assign(**{site: pd.Categorical.from_codes(codes, distinct)})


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
    named = [
        name
        for kind in (_SITE, _SOURCE)
        for name in free
        if (words := words_of(name)) & kind
        and words <= _OF_A_SITE
        and 1 < len(index.levels(name)) <= min(_MOST_SITES, len(index.frame) / 5)
        and (kind is _SITE or len(index.levels(name)) <= 2 * _LEAST_FAMILIES)
    ]
    if not given:
        return list(dict.fromkeys(named))
    if not (site := _given(index, given, "site", free)):
        return []
    if len(index.levels(site)) > _MOST_SITES:
        raise index.error(f"'{site}' has over {_MOST_SITES:,} values, too many for --site.", "site")
    return list(dict.fromkeys([site, *named]))


def _find_weight(index: ColumnIndex, free: Sequence[str], given: str | None) -> str | None:
    """A column called just 'weight' is likelier to be the child's."""
    if given:
        return _given(index, given, "weight", free)
    named = [name for name in free if _WEIGHT.fullmatch(fold_joined(name))]
    if named[1:]:
        remedy = f"Name one with {OPTION}, or give none."
        problem = f"'{named[0]}' and '{named[1]}' could each be the survey's weight."
        settled(index.ask("weight", problem, remedy, choices=(*named, "none")))
    return next(iter(named), None)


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
        sizes = np.bincount(number_people(levels)[np.unique(person, return_index=True)[1]])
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
    if not any(_STEM.fullmatch(shown(value)) for value in levels.distinct[:200]):
        return None
    parts = [(_STEM.fullmatch(text), text) for text in map(shown, levels.distinct)]
    stem, stems = pd.factorize(np.array([m[1] if m else text for m, text in parts], object))
    endings = {m[2] or m[3] for m, _ in parts if m}
    n_shared = np.count_nonzero(np.bincount(stem) > 1)
    if n_shared < _LEAST_FAMILIES or len(endings) > _LARGEST_UNNAMED_FAMILY:
        return None
    cluster = number_people(Levels(np.append(stem, -1)[levels.codes], pd.Index(stems)))
    return _Relatives(name, cluster, True, all(map(_VISIT.fullmatch, endings)))
