"""Finding the names among the first rows of a text file or a sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import mode

from asdscreen.core import InputError, Repair, RepairKind
from asdscreen.tables._numbers import is_number
from asdscreen.tables._raw import Vendor, column_repairs, row_repairs
from asdscreen.tables._text import MISSING, tidied, trimmed
from asdscreen.tables._vendors import (
    QUALTRICS,
    SURVEYMONKEY_SUBHEADS,
    count_qualtrics_rows,
    is_surveymonkey_row,
)

SAMPLE_ROWS = 60
"""How many rows that hold something are looked at to find the header."""

SAMPLE_COLUMNS = 100
_LEAST_ROWS_FOR_A_SCALE = 12
_DIGITS = frozenset("0123456")
_RULE = re.compile(":?-{3,}:?|={3,}")


@dataclass(frozen=True)
class Header:
    """The columns' names, and what else comes before the data."""

    names: list[str]
    last_row: int
    """The number of the file's last row before the data, or 0."""
    repairs: list[Repair]
    vendor: Vendor | None = None


def is_blank(row: Sequence[str]) -> bool:
    """Say whether a row holds nothing."""
    return not trimmed("".join(row))


def find_header(numbered: Mapping[int, list[str]], no_header: bool) -> Header:
    """Find the names among a file's first rows that are not blank, given by their numbers."""
    numbers, sample = list(numbered), list(numbered.values())
    if no_header:
        names = [f"column{place}" for place in range(1, mode(map(len, sample)) + 1)]
        return Header(names, 0, column_repairs(RepairKind.NO_HEADER, names))
    rows = [[tidied(cell) for cell in row[:SAMPLE_COLUMNS]] for row in sample]
    top = _names_row(rows)
    n_qualtrics = count_qualtrics_rows(rows[top + 1 :])
    if not n_qualtrics and _is_data(rows[top], rows[top + 1 :]):
        raise InputError(
            "there is no header: the table's first row holds values and not column names. "
            "Add a first row that names every column or, for a table of answers, give "
            "--no-header to call them column1, column2 and so on.",
            option="no_header",
        )
    names, n_above = sample[top], top
    if top and _lends_names(rows[top - 1], rows[top]):
        pairs = zip_longest(sample[top - 1][: len(names)], names, fillvalue="")
        names = [upper if _is_no_name(tidied(lower)) else lower for upper, lower in pairs]
        n_above -= 1
    end = top + 1 + (n_qualtrics or _count_descriptions(rows[top + 1 :]))
    repairs = [
        *row_repairs(RepairKind.TITLE_ROWS, numbers[:n_above]),
        *row_repairs(RepairKind.TWO_ROW_HEADER, numbers[n_above:top]),
        *row_repairs(RepairKind.DESCRIPTION_ROWS, numbers[top + 1 : end]),
    ]
    return Header(names, numbers[end - 1], repairs, QUALTRICS if n_qualtrics else None)


def count_rows_describing(sample: Sequence[list[str]]) -> int:
    """Count the rows of further names or labels under a first row that is known to be names."""
    names, *rows = ([tidied(cell) for cell in row[:SAMPLE_COLUMNS]] for row in sample)
    is_tier = len(rows) > 1 and _is_lower_tier(names, rows[0], rows[1:])
    return count_qualtrics_rows(rows) or int(is_tier) or _count_descriptions(rows)


def _names_row(rows: list[list[str]]) -> int:
    """Pass over titles. Of a header that takes two rows, give the lower."""
    filled = [sum(map(bool, row)) for row in rows]
    top = next((place for place, count in enumerate(filled) if 2 * count > max(filled)), 0)
    # A title with commas in it, or a row that groups the columns, has gaps that the names fill.
    while (
        top + 2 < len(rows)
        and filled[top + 1] > filled[top] + (not rows[top][0])
        and _heads_numbers(rows[top + 1], rows[top + 2 :])
    ):
        top += 1
    if top + 2 < len(rows) and _is_lower_tier(rows[top], rows[top + 1], rows[top + 2 :]):
        return top + 1
    # One name may stand over many columns, and leave most of the header blank.
    is_whole = top and filled[top - 1] > 2 and len(rows[top - 1]) == len(rows[top])
    if is_whole and _is_data(rows[top], rows[top + 1 :]):
        return top - _heads_numbers(rows[top - 1], rows[top:])
    return top


def _is_no_name(cell: str) -> bool:
    return not cell or cell in SURVEYMONKEY_SUBHEADS


def _is_lower_tier(upper: list[str], lower: list[str], below: list[list[str]]) -> bool:
    """Recognise a row that names the columns under a group's name, and leaves the others be."""
    pairs = list(zip(upper, lower, strict=False))
    if is_surveymonkey_row(lower, below):
        return True
    given = [cell for name, cell in pairs if not name and cell]
    is_named = _count_up(given) or not any(map(is_number, given))
    return (
        len(set(given)) == len(given) > 3
        and is_named
        and any(name and not cell for name, cell in pairs)
        and (_count_up(given) or not _is_data(lower, below))
    )


def _lends_names(upper: list[str], lower: list[str]) -> bool:
    """Say whether the row above names columns that have none. An index comes first, unnamed."""
    pairs = list(zip(upper, lower, strict=False))[1:]
    return sum(map(bool, upper)) > 1 and any(name and _is_no_name(cell) for name, cell in pairs)


def _count_up(cells: list[str]) -> bool:
    return len(cells) > 2 and all(
        a.isdecimal() and b.isdecimal() and int(b[:9]) == int(a[:9]) + 1 for a, b in pairwise(cells)
    )


def _columns(row: list[str], below: list[list[str]]) -> list[tuple[str, set[str]]]:
    """Pair each filled cell of a row with the values under it."""
    others = (other for other in below if other != row)
    return [
        (cell, {value for value in under if value.lower() not in MISSING})
        for cell, *under in zip_longest(row, *others, fillvalue="")
        if cell.lower() not in MISSING
    ]


def _words_over_numbers(columns: list[tuple[str, set[str]]]) -> list[str]:
    return [
        cell
        for cell, under in columns
        if under and not is_number(cell) and all(map(is_number, under))
    ]


def _heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    return not any(map(is_number, row)) and bool(_words_over_numbers(_columns(row, below)))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Say whether a row is more like the rows under it than like their names."""
    columns = _columns(row, below)
    n_names = len(_words_over_numbers(columns))
    numbers = [cell for cell, _ in columns if is_number(cell)]
    # Questions may be named by their numbers alone.
    if _count_up(numbers) or (n_names and len(set(numbers)) == len(numbers)):
        return False
    n_values = sum(is_number(cell) or cell in under for cell, under in columns)
    return n_values > n_names and 2 * n_values >= len(columns)


def _count_descriptions(rows: list[list[str]]) -> int:
    """Count the rows of units, question wording or dashes that stand under the names."""
    if rows and any(rows[0]) and all(_RULE.fullmatch(cell) for cell in rows[0] if cell):
        return 1
    if len(rows) < 3 or any(map(is_number, rows[0])):
        return 0
    columns = _columns(rows[0], rows[1:])
    if len(rows) > _LEAST_ROWS_FOR_A_SCALE and _are_wording(columns):
        return 1
    words = _words_over_numbers(columns)
    are_units = len(words) == len(columns) and (len(set(words)) > 1 or "-" in rows[0])
    return int((are_units or len(set(words)) > 2) and not _are_answers(columns))


def _are_wording(columns: list[tuple[str, set[str]]]) -> bool:
    """Recognise a different sentence over each of the columns that hold only a few answers."""
    closed = [(cell, under) for cell, under in columns if 1 < len(under) <= 7]
    sentences = {cell for cell, under in closed if cell not in under and cell.count(" ") > 1}
    return len(sentences) >= max(5, 0.7 * len(closed))


def _are_answers(columns: list[tuple[str, set[str]]]) -> bool:
    """Recognise one form typed in a few recurring words or letters, above others in digits."""
    cells = [cell for cell, under in columns if under and under <= _DIGITS]
    return len(cells) >= 10 and 1 < len(set(cells)) <= 0.8 * len(cells)
