"""Sets of answers beside the items that are studied. An outcome could be a rule on any of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts.items._coding import key_unknown
from asdscreen.cohorts.items._names import (
    ItemColumns,
    by_number,
    by_suffix,
    has_own_numbers,
    header_families,
    unnumbered,
)
from asdscreen.cohorts.items._scale import (
    LEAST_ITEMS,
    LEAST_SHARE,
    common_words,
    could_be_item,
    folded_words,
    holds_words,
    sharing_a_scale,
    sharing_words,
)
from asdscreen.core import Bools, Cohort, Exclusion, Floats, Role


@dataclass(frozen=True, eq=False)
class AnswerSet:
    """Columns in points. `guessed_order` has any words that only the outcome could put in order."""

    name: str
    points: pd.DataFrame
    guessed_order: tuple[str, ...] = ()


def other_answers(cohort: Cohort) -> list[AnswerSet]:
    """Give every numbered set but the items, and the items with any that were dropped."""
    index = ColumnIndex(cohort.source.name, cohort.frame, cohort.value_labels)
    names = [c.name for c in cohort.columns if c.role not in (Role.OUTCOME, Role.PERSON)]
    sets = list(numbered_sets(index, names, cohort.items))
    if dropped := [c.name for c in cohort.columns if c.exclusion is Exclusion.DROPPED]:
        whole = set(sharing_a_scale(index, [*cohort.items, *dropped]))
        known = (cohort.items, *(found.names for found in sets))
        if len(whole) >= LEAST_ITEMS and not any(whole <= set(each) for each in known):
            sets.append(unnumbered([name for name in names if name in whole]))
    sets.sort(key=lambda found: -len(found.names))
    keyed = (_in_points(index, found, cohort.is_case) for found in sets)
    return [each for each in keyed if not each.points.empty]


def numbered_sets(
    index: ColumnIndex, names: Sequence[str], items: Sequence[str] = ()
) -> Iterator[ItemColumns]:
    """Give the numbered columns that share numbers or any words, unless they are all items."""
    seen = [set(items)]
    for family in header_families(names):
        for part in [family] if has_own_numbers(family) else by_suffix(family):
            columns = [header.name for header in part]
            if len(part) < LEAST_ITEMS or not has_own_numbers(part) or set(columns) <= seen[0]:
                continue
            numeric, worded = _by_kind(index, [n for n in columns if could_be_item(index, n)])
            alike = {*sharing_a_scale(index, numeric), *sharing_words(index, worded)}
            if len(alike) >= LEAST_ITEMS and not any(alike <= earlier for earlier in seen):
                seen.append(alike)
                yield by_number([header for header in part if header.name in alike])


def answers_and_totals(
    index: ColumnIndex, sets: Sequence[ItemColumns], covariates: Sequence[str]
) -> list[str]:
    """Give the covariates that are in one of these sets, or are the sum of one."""
    found = {name for each in sets for name in each.names}
    numeric = [name for name in covariates if index.is_numeric(name) and name not in found]
    for each in sets:
        total = sum(index.cells(name)[:100] for name in each.names if index.is_numeric(name))
        found |= {
            name
            for name in numeric
            if np.any(total) and np.mean(index.cells(name)[:100] == total) >= LEAST_SHARE
        }
    return [name for name in covariates if name in found]


def _by_kind(index: ColumnIndex, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Part numbers from words. A set has both where --items took only some of it."""
    worded = {name: None for name in names if holds_words(index.levels(name))}
    return [name for name in names if name not in worded], list(worded)


def _in_points(index: ColumnIndex, found: ItemColumns, is_case: Bools) -> AnswerSet:
    of_value: dict[str, Floats] = {}
    order: list[str] = []
    for names in filter(None, _by_kind(index, found.names)):
        if keying := key_unknown(index, names):
            of_value.update(zip(names, keying.points, strict=True))
        elif holds_words(index.levels(names[0])):
            order = _by_share_of_cases(index, names, is_case)
            rank = {word: place for place, word in enumerate(order)}
            of_value |= {
                n: np.array([rank.get(w) for w in folded_words(index, n)], float) for n in names
            }
    points = {n: index.levels(n).by_row(of_value[n]) for n in found.names if n in of_value}
    return AnswerSet(str(found), pd.DataFrame(points, index.frame.index), tuple(order))


def _by_share_of_cases(index: ColumnIndex, names: Sequence[str], is_case: Bools) -> list[str]:
    counts = {word: np.zeros(2) for word in common_words(index, names)}
    for name in names:
        levels = index.levels(name)
        cases = np.bincount(levels.codes + 1, is_case)[1:]
        for word, *count in zip(folded_words(index, name), cases, levels.counts, strict=True):
            if word in counts:
                counts[word] += count
    return sorted(counts, key=lambda word: counts[word][0] / counts[word][1])
