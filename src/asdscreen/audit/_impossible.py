"""Values that are off their scale."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import row_list
from asdscreen.core import Cohort, InvalidCells, counted, listed, quoted

_PLAIN_NUMBER = re.compile(r"-?(\d{1,4}(\.\d+)?|9+|inf)")
"""Anything else in the wrong column could be someone's name, identifier or date of birth."""


def check_impossible(cohort: Cohort) -> Iterator[Finding]:
    """Give one finding for all the columns that share a value, such as a code for missing."""
    n_columns = Counter(value for cells in cohort.invalid for value in cells.values)
    by_value = defaultdict(list)
    for cells in cohort.invalid:
        by_value[max(sorted(cells.values), key=n_columns.__getitem__)].append(cells)
    for found in by_value.values():
        columns = tuple(dict.fromkeys(cells.column for cells in found))
        rows = tuple(sorted({row for cells in found for row in cells.rows}))
        n_cells = sum(len(cells.rows) for cells in found)
        expected = listed(dict.fromkeys(cells.expected for cells in found), most=2, last="or")
        yield Finding(
            "impossible-value",
            Severity.WARNING,
            columns,
            f"{quoted(columns)} {'has' if len(columns) == 1 else 'have'} "
            f"{counted(n_cells, 'impossible value')} ({listed(_shown(found))}) in "
            f"{row_list(rows)}; expected {expected}. Such values were treated as missing.",
            {"cells": n_cells, "rows": len(rows)},
        )


def _shown(found: Iterable[InvalidCells]) -> list[str]:
    values = (value for cells in found for value in cells.values)
    return list(
        dict.fromkeys(v if _PLAIN_NUMBER.fullmatch(v) else "text or a long number" for v in values)
    )
