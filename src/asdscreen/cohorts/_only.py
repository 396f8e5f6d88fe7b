"""The rows that the user chooses to study."""

import re
from collections.abc import Sequence

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown
from asdscreen.core import Bools, settled, suggestion

_NUMBER = r"\s*(-?\d+(?:\.\d+)?)?\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}")
_FORM = "Write it as COLUMN=a,b or COLUMN=LOW..HIGH."


def chosen_rows(index: ColumnIndex, parts: Sequence[str], but_for: str = "") -> Bools:
    """Take the rows that meet all conditions `but_for` a column's. `parts` were split at commas."""
    conditions: list[tuple[str, list[str]]] = []
    for part in parts:
        column, is_new, value = part.partition("=")
        if is_new:
            conditions.append((settled(index.find(column, "only")), [value.strip()]))
        elif conditions:
            conditions[-1][1].append(part)
        else:
            raise index.error(f"--only '{part}' names no column. {_FORM}", "only")
    is_chosen = np.ones(len(index.frame), bool)
    for column, values in (each for each in conditions if each[0] != but_for):
        is_wanted = np.any([_matching(index, column, value) for value in values], axis=0)
        is_chosen &= np.append(is_wanted, False)[index.levels(column).codes]
    if not is_chosen.any():
        raise index.error("no row meets all that --only asks.", "only")
    return is_chosen


def _matching(index: ColumnIndex, column: str, wanted: str) -> Bools:
    levels = index.levels(column)
    labels = [shown(label) for label in index.labelled(column)]
    spellings = [
        {shown(v).casefold(), x.casefold()} for v, x in zip(levels.values, labels, strict=True)
    ]
    is_match = np.array([wanted.casefold() in each for each in spellings], bool)
    if not is_match.any() and (ends := _RANGE.fullmatch(wanted)) and any(ends.groups()):
        numbers = levels.numbers
        low, high = float(ends[1] or -np.inf), float(ends[2] or np.inf)
        # An open range must not take in the likes of -99 and 999.
        is_code = np.array(
            [len(shown(n)) > 2 and is_missing_code(n) for n in numbers.tolist()], bool
        )
        is_code &= np.where(numbers < 0, not ends[1], not ends[2])
        return (numbers >= low) & (numbers <= high) & ~is_code
    if not is_match.any():
        hint = suggestion(wanted, labels, most=10) if len(labels) <= 50 else _FORM
        raise index.error(f"'{column}' has no value '{wanted}' for --only. {hint}", "only")
    return is_match
