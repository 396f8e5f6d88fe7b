"""Totals that are judged as tests, in place of a questionnaire's items or beside them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, says_none
from asdscreen.cohorts._proxies import could_be_score
from asdscreen.core import Bools, Column, Exclusion, ItemSum, Reading, Role, policy, settled
from asdscreen.instruments import KNOWN_TOTALS, fold_joined

_AROUND = "(?:total|tot|raw|score|sum|overall|parent|teacher|self|adult|child|current|lifetime)*"
_SCREEN = "|".join(sorted(KNOWN_TOTALS, key=len, reverse=True))
_NAMED = re.compile(rf"{_AROUND}({_SCREEN})(\d*){_AROUND}(t?){_AROUND}")
_FEWEST_IN_A_CLASS = 2
_NO_TEST = (Exclusion.CONSTANT, Exclusion.DUPLICATE)


def find_tests(
    index: ColumnIndex,
    columns: Mapping[str, Column],
    reading: Reading,
    is_case: Bools,
    *,
    has_items: bool,
) -> tuple[ItemSum, ...]:
    """Take the totals that the user names or, without items, those named for a known screen."""
    given, dropped = reading.totals, {name.casefold() for name in reading.drop}
    if says_none(",".join(given)) or reading.weka or (has_items and not given):
        return ()
    names = list(dict.fromkeys(settled(index.find(name, "totals")) for name in given))
    for name in names:
        if fault := _why_no_test(index, columns.get(name), is_case):
            raise index.error(f"--totals names '{name}', but {fault}.", "totals")
    names = names or [
        name
        for name, column in columns.items()
        if _NAMED.fullmatch(fold_joined(name))
        and name.casefold() not in dropped
        and not _why_no_test(index, column, is_case)
        and len(index.levels(name)) >= policy.SCORE_LEAST_VALUES
    ]
    names.sort(key=lambda name: index.is_blank(name).sum())
    return tuple(ItemSum(name, (name,), _cutoff(index, name), is_total=True) for name in names)


def as_tests(
    index: ColumnIndex, tests: Sequence[ItemSum], columns: Mapping[str, Column], is_case: Bools
) -> dict[str, Column]:
    """A total's blanks give nothing away, since it is judged on the people who have it."""
    found = {}
    for name in (each.name for each in tests):
        is_proxy = columns[name].exclusion is Exclusion.OUTCOME_PROXY
        if is_proxy and not could_be_score(name, index.cells(name), is_case):
            found[name] = replace(columns[name], kept=True, meaning="total")
        elif columns[name].role is not Role.TOTAL:
            found[name] = Column(name, Role.COVARIATE, meaning="total")
    return found


def _why_no_test(index: ColumnIndex, column: Column | None, is_case: Bools) -> str:
    if column is None:
        return "it is an item, the outcome or part of the design"
    if column.exclusion in _NO_TEST:
        return column.reason
    if not index.is_numeric(column.name):
        return "it holds text, and a total is a number"
    n_having = np.bincount(is_case[~index.is_blank(column.name)], minlength=2)
    if is_case.any() and n_having.min() < _FEWEST_IN_A_CLASS:
        return f"only {n_having[1]:,} of the cases and {n_having[0]:,} of the others have it"
    return ""


def _cutoff(index: ColumnIndex, name: str) -> int | None:
    """A version's number, or a T-score, may mean another scale than the published cut-off's."""
    named = _NAMED.fullmatch(fold_joined(name))
    cutoff = KNOWN_TOTALS[named[1]] if named and not (named[2] or named[3]) else None
    values = index.cells(name)
    return cutoff if cutoff and np.nanmin(values) < cutoff <= np.nanmax(values) else None
