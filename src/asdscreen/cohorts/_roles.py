"""The role of each column that is not an item, the outcome or the person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal

import numpy as np

from asdscreen.cohorts import _identifiers as identifiers
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts._copies import cell_hashes
from asdscreen.cohorts._impossible import blank_impossible
from asdscreen.cohorts._people import AgeUnit, find_age, find_sex
from asdscreen.cohorts._stand_ins import StandInTest
from asdscreen.cohorts._totals import find_totals
from asdscreen.cohorts.items._read import Answers
from asdscreen.core import (
    Column,
    Exclusion,
    InvalidCells,
    Role,
    TotalCheck,
    is_cry_table,
    is_recording_detail,
)

_MOST_LEVELS_TO_RECODE = 20


@dataclass(frozen=True)
class Roles:
    columns: dict[str, Column]
    invalid: tuple[InvalidCells, ...]
    totals: tuple[TotalCheck, ...]


def find_roles(names: Sequence[str], answers: Answers, stand_ins: StandInTest) -> Roles:
    """Give each named column a role, and blank its impossible values in the index."""
    index = stand_ins.index
    age = find_age(index)
    oldest = {age.column: age.oldest_possible(answers.instrument)} if age else {}
    columns, invalid = _find_identifiers(index, names, oldest, stand_ins)
    totals = find_totals(index, [name for name in names if name not in columns], answers)
    for name, total in totals.items():
        columns[name] = Column(name, Role.TOTAL, Exclusion.TOTAL, total.reason)
    left = [name for name in names if name not in columns]
    columns |= {each.name: each for each in _sift(index, left, list(answers.points), stand_ins)}
    meanings: list[tuple[str | None, AgeUnit | Literal["sex"] | None]] = [(find_sex(index), "sex")]
    meanings += [(age.column, age.unit(answers.instrument))] if age else []
    for known, meaning in meanings:
        if known in columns and columns[known].role is Role.COVARIATE:
            columns[known] = replace(columns[known], meaning=meaning)
    return Roles(columns, tuple(invalid), tuple(total.check for total in totals.values()))


def _find_identifiers(
    index: ColumnIndex, names: Sequence[str], oldest: Mapping[str, float], stand_ins: StandInTest
) -> tuple[dict[str, Column], list[InvalidCells]]:
    """Go by name, or else by content once impossible values, which would mislead, are blank."""
    columns, invalid = {}, []
    holds_cries = is_cry_table(names)
    for name in names:
        is_detail = holds_cries and is_recording_detail(name)
        reason = "it describes the recording" if is_detail else identifiers.by_name(index, name)
        if reason:
            columns[name] = _identifier(name, Exclusion.IDENTIFIER, reason, stand_ins)
            continue
        invalid += blank_impossible(index, name, oldest.get(name))
        if found := identifiers.by_content(index, name):
            columns[name] = _identifier(name, *found, stand_ins)
    if len(stand_ins.rows) < len(index.frame):
        left = [name for name in names if name not in columns]
        columns |= {each.name: each for each in _identifiers_of_people(left, stand_ins)}
    return columns, invalid


def _identifiers_of_people(names: list[str], stand_ins: StandInTest) -> Iterator[Column]:
    """Look again at one row a person, since a name recurs in all of someone's rows."""
    people = replace(stand_ins.index, frame=stand_ins.index.frame[names].iloc[stand_ins.rows])
    for name in names:
        if reason := identifiers.by_name(people, name):
            yield _identifier(name, Exclusion.IDENTIFIER, reason, stand_ins)
        elif found := identifiers.by_content(people, name):
            yield _identifier(name, *found, stand_ins)


def _sift(
    index: ColumnIndex, names: Sequence[str], items: Sequence[str], stand_ins: StandInTest
) -> Iterator[Column]:
    """Exclude stand-ins, constants and repeats. What is left are the covariates."""
    most = _most_levels_to_recode(index, [*items, *names])
    seen = {_fingerprint(index, item, most): item for item in items}
    for name in names:
        if reason := stand_ins.reason(name):
            yield excluded(name, Exclusion.OUTCOME_PROXY, reason)
        elif reason := why_constant(index, name):
            yield excluded(name, Exclusion.CONSTANT, reason)
        elif (original := seen.setdefault(_fingerprint(index, name, most), name)) != name:
            yield excluded(name, Exclusion.DUPLICATE, f"it repeats '{original}'")
        else:
            yield Column(name, Role.COVARIATE)


def excluded(name: str, exclusion: Exclusion, reason: str) -> Column:
    return Column(name, Role.EXCLUDED, exclusion, reason)


def why_constant(index: ColumnIndex, name: str) -> str | None:
    if index.n_distinct(name, 50) > 1:
        return None
    return {0: "it is empty", 1: "it has only one value"}.get(len(index.levels(name)))


def _identifier(name: str, exclusion: Exclusion, reason: str, stand_ins: StandInTest) -> Column:
    if exclusion is Exclusion.IDENTIFIER and stand_ins.prefix_tells(stand_ins.index.levels(name)):
        reason += ", and its prefix gives the outcome away"
    return excluded(name, exclusion, reason)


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
