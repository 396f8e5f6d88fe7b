"""The role of each column that is not an item, the outcome or the person.

Identifiers, remarks and personal details measure nothing. In the other columns, impossible values
(stray words, codes for missing, impossible ages) are blanked before the role is decided.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal

import numpy as np

from asdscreen.cohorts._columns import (
    ColumnIndex,
    Levels,
    is_missing_code,
    shown,
    some_rows,
    vocabulary,
    words_of,
)
from asdscreen.cohorts._copies import cell_hashes
from asdscreen.cohorts._people import AgeUnit, find_age, find_sex, is_named_as_person
from asdscreen.cohorts._personal import why_personal
from asdscreen.cohorts._proxies import ProxyTest
from asdscreen.cohorts._totals import find_totals
from asdscreen.cohorts.items._read import Answers
from asdscreen.core import (
    Bools,
    Column,
    Exclusion,
    Floats,
    InvalidCells,
    Role,
    TotalCheck,
)
from asdscreen.instruments import fold

_MOST_LEVELS_TO_RECODE = 20


@dataclass(frozen=True)
class Roles:
    columns: dict[str, Column]
    invalid: tuple[InvalidCells, ...]
    totals: tuple[TotalCheck, ...]


def find_roles(names: Sequence[str], answers: Answers, proxies: ProxyTest) -> Roles:
    """Give each named column a role, and blank its impossible values in the frame."""
    index = proxies.index
    age = find_age(index)
    oldest = {age.column: age.oldest_possible(answers.instrument)} if age else {}
    columns, invalid = _find_identifiers(index, names, oldest, proxies)
    totals = find_totals(index, [name for name in names if name not in columns], answers)
    for name, total in totals.items():
        columns[name] = Column(name, Role.TOTAL, Exclusion.TOTAL, total.reason)
    left = [name for name in names if name not in columns]
    columns |= {each.name: each for each in _sift(index, left, list(answers.points), proxies)}
    meanings: list[tuple[str | None, AgeUnit | Literal["sex"] | None]] = [(find_sex(index), "sex")]
    meanings += [(age.column, age.unit(answers.instrument))] if age else []
    for known, meaning in meanings:
        if known in columns and columns[known].role is Role.COVARIATE:
            columns[known] = replace(columns[known], meaning=meaning)
    return Roles(columns, tuple(invalid), tuple(total.check for total in totals.values()))


def excluded(name: str, exclusion: Exclusion, reason: str) -> Column:
    return Column(name, Role.EXCLUDED, exclusion, reason)


def why_constant(index: ColumnIndex, name: str) -> str | None:
    if index.n_distinct(name, 50) > 1:
        return None
    return {0: "it is empty", 1: "it has only one value"}.get(len(index.levels(name)))


def _sift(
    index: ColumnIndex, names: Sequence[str], items: Sequence[str], proxies: ProxyTest
) -> Iterator[Column]:
    """Exclude stand-ins, constants and repeats. What is left are the covariates."""
    most = _most_levels_to_recode(index, [*items, *names])
    seen = {_fingerprint(index, item, most): item for item in items}
    for name in names:
        if reason := proxies.reason(name):
            yield excluded(name, Exclusion.OUTCOME_PROXY, reason)
        elif reason := why_constant(index, name):
            yield excluded(name, Exclusion.CONSTANT, reason)
        elif (original := seen.setdefault(_fingerprint(index, name, most), name)) != name:
            yield excluded(name, Exclusion.DUPLICATE, f"it repeats '{original}'")
        else:
            yield Column(name, Role.COVARIATE)


def _most_levels_to_recode(index: ColumnIndex, names: Sequence[str]) -> int:
    """Values must recur among distinct rows, since copied rows give any two columns one pattern."""
    n_distinct = len(index.frame[list(names[:50])].iloc[:1000].drop_duplicates())
    return min(max(n_distinct // 2, 3), _MOST_LEVELS_TO_RECODE)


def _fingerprint(index: ColumnIndex, name: str, most_levels: int) -> bytes:
    """Digest a column. Few values are taken by their pattern, so that m/f matches 1/2."""
    cells = cell_hashes(index, name)
    if len(cells) >= 30 and len(np.unique(cells[:100])) <= most_levels:
        levels = index.levels(name)
        if len(levels) <= most_levels:
            return blake2b(levels.codes.astype(np.int8).tobytes()).digest()
    return blake2b(cells.tobytes()).digest()


def _find_identifiers(
    index: ColumnIndex, names: Sequence[str], oldest: Mapping[str, float], proxies: ProxyTest
) -> tuple[dict[str, Column], list[InvalidCells]]:
    """Go by name, or else by content once impossible values, which would mislead, are blank."""
    columns, invalid = {}, []
    for name in names:
        is_detail = index.modality.describes(name)
        reason = "it describes the recording" if is_detail else _identifier_by_name(index, name)
        if reason:
            columns[name] = _identifier(name, Exclusion.IDENTIFIER, reason, proxies)
            continue
        invalid += _blank_impossible(index, name, oldest.get(name))
        if found := _identifier_by_content(index, name):
            columns[name] = _identifier(name, *found, proxies)
    if len(proxies.rows) < len(index.frame):
        left = [name for name in names if name not in columns]
        columns |= {each.name: each for each in _identifiers_of_people(left, proxies)}
    return columns, invalid


def _identifiers_of_people(names: list[str], proxies: ProxyTest) -> Iterator[Column]:
    """Look again at one row a person, since a name recurs in all of someone's rows."""
    people = replace(proxies.index, frame=proxies.index.frame[names].iloc[proxies.rows])
    for name in names:
        if reason := _identifier_by_name(people, name):
            yield _identifier(name, Exclusion.IDENTIFIER, reason, proxies)
        elif found := _identifier_by_content(people, name):
            yield _identifier(name, *found, proxies)


def _identifier(name: str, exclusion: Exclusion, reason: str, proxies: ProxyTest) -> Column:
    if exclusion is Exclusion.IDENTIFIER and proxies.prefix_tells(proxies.index.levels(name)):
        reason += ", and its prefix gives the outcome away"
    return excluded(name, exclusion, reason)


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


def _identifier_by_name(index: ColumnIndex, name: str) -> str | None:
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


def _identifier_by_content(index: ColumnIndex, name: str) -> tuple[Exclusion, str] | None:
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


_NOT_A_CODE = "a value, not a code for a missing one"
_BOUND = re.compile(r"([<>≤≥])=? ?([0-9]+(?:\.[0-9]+)?)")
_SHORTEST_CODE = 77
"""Positive codes below this, such as 9, are as likely to be values."""
_FEWEST_VALUES = 10
_MOST_ZEROS_AS_A_CODE = 0.15
"""More zeros are likelier to be people with none of something, such as hours of therapy."""
_FEWEST_CELLS = 3
_FAR = 2.5
"""In standard deviations of the other values, from the nearest of them."""


def _blank_impossible(
    index: ColumnIndex, name: str, oldest: float | None = None
) -> list[InvalidCells]:
    """Set a column's impossible values to missing and record them. An age gives `oldest`."""
    if oldest is None and index.is_numeric(name) and not _could_hold_codes(index.cells(name)):
        return []
    levels = index.levels(name)
    if oldest is None and not index.is_numeric(name) and not _is_mostly_numbers(levels):
        return _blank_among_words(index, name)

    numbers = levels.numbers if index.is_numeric(name) else _with_bounds(levels)
    is_wrong = np.isnan(numbers)
    expected = "a number"
    if oldest is not None:
        is_wrong |= (numbers < 0) | (numbers > oldest)
        expected = f"an age from 0 to {oldest:g}" if np.isfinite(oldest) else "an age"
    is_code = _are_codes(np.where(is_wrong, np.nan, numbers))
    is_code |= _is_code_below(levels, ~(is_wrong | is_code))
    invalid = [*index.invalid(name, is_wrong, expected), *index.invalid(name, is_code, _NOT_A_CODE)]
    if invalid or not index.is_numeric(name):
        index.replace(name, levels.by_row(np.where(is_wrong | is_code, np.nan, numbers)))
    return invalid


def _with_bounds(levels: Levels) -> Floats:
    """Take '>90' as 90 where no number is higher, since blanking it would lose the top scorers."""
    numbers = levels.numbers.copy()
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    for place in np.flatnonzero(np.isnan(numbers)):
        if bound := _BOUND.fullmatch(shown(levels.distinct[place])):
            value = float(bound[2])
            if value >= high if bound[1] in ">≥" else value <= low:
                numbers[place] = value
    return numbers


def _could_hold_codes(values: Floats) -> bool:
    """A code is a whole number at one end, which spares finding most columns' distinct values."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    return any(np.isinf(end) or end.is_integer() for end in ends)


def _blank_among_words(index: ColumnIndex, name: str) -> list[InvalidCells]:
    levels = index.levels(name)
    if len(levels) > 1000:
        return []
    numbers = levels.numbers
    is_code = _look_like_codes(numbers)
    # Where other numbers name categories too, 99 or -1 may be one of them.
    has_others = np.any((numbers >= 0) & ~is_code)
    is_code = is_code & (numbers < 0) if has_others else is_code | (numbers < 0)
    if invalid := index.invalid(name, is_code, _NOT_A_CODE):
        index.blank(name, is_code)
    return invalid


def _is_mostly_numbers(levels: Levels) -> bool:
    if len(levels) > 1000 and np.isnan(Levels(levels.codes, levels.distinct[:200]).numbers).all():
        return False
    is_number = ~np.isnan(levels.numbers)
    has_few_words = np.count_nonzero(~is_number) <= 3 and np.count_nonzero(is_number) >= 8
    return levels.share(is_number) >= (0.5 if has_few_words else 0.9)


def _look_like_codes(numbers: Floats) -> Bools:
    is_code = (numbers % 1 == 0) & ((numbers < 0) | (numbers >= _SHORTEST_CODE))
    is_code[is_code] = [is_missing_code(number) for number in numbers[is_code].tolist()]
    return is_code


def _are_codes(numbers: Floats) -> Bools:
    """Mark the likes of -99 and 777, where they lie far outside every other value."""
    is_code = _look_like_codes(numbers)
    rest = numbers[~(is_code | np.isnan(numbers))]
    if len(rest) < 2:
        return is_code & (numbers <= -_SHORTEST_CODE)
    low, high, spread = rest.min(), rest.max(), np.ptp(rest)
    too_high = numbers > max(high + spread, 1.5 * high, 0)
    return is_code & (too_high | ((numbers < 0) & ((low >= 0) | (numbers < low - spread))))


def _is_code_below(levels: Levels, is_valid: Bools) -> Bools:
    """Mark a lowest value of 0 or less that is no tail of the rest, as 0 is not of IQs.

    It lies far below them, or else is the only negative value and commoner than the next.
    """
    is_code = np.zeros(len(levels), bool)
    valid = np.flatnonzero(is_valid)
    if len(valid) <= _FEWEST_VALUES:
        return is_code
    lowest, second = valid[np.argpartition(levels.numbers[valid], 1)[:2]]
    (value, following), counts = levels.numbers[[lowest, second]], levels.counts
    most = (0.5 if value else _MOST_ZEROS_AS_A_CODE) * counts[valid].sum()
    if value > 0 or value % 1 or following < 0 or counts[lowest] > most:
        return is_code
    rest = valid[valid != lowest]
    sd = np.sqrt(np.cov(levels.numbers[rest], fweights=counts[rest]))
    is_spike = value < 0 and counts[lowest] > max(counts[second], _FEWEST_CELLS)
    is_code[lowest] = is_spike or following - value > _FAR * sd
    return is_code
