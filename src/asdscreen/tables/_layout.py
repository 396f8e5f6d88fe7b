"""Telling the header and the data of a text file or a sheet from whatever else it holds.

`find_header` passes over titles and descriptions. `find_body` then makes the repairs that
`_REPAIRS` lists. Every row that is dropped leaves a record.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from statistics import mode
from typing import NamedTuple, Self

import numpy as np

from asdscreen.core import Bools, InputError, Ints, Repair, RepairKind
from asdscreen.tables._cells import (
    MISSING,
    Cells,
    RawTable,
    Texts,
    Vendor,
    column_repairs,
    filled_rows,
    row_repairs,
    tidied,
    trimmed,
)
from asdscreen.tables._numbers import is_number, lone_number
from asdscreen.tables._vendors import (
    QUALTRICS,
    SURVEYMONKEY_SUBHEADS,
    count_qualtrics_rows,
    find_vendor,
    is_surveymonkey_row,
    qualtrics_trials,
)

SAMPLE_ROWS = 60
"""How many rows that hold something are looked at to find the header."""

SAMPLE_COLUMNS = 100
_LEAST_ROWS_FOR_A_SCALE = 12
_DIGITS = frozenset("0123456")
_RULE = re.compile(":?-{3,}:?|={3,}")

_TOTAL = re.compile(r"((grand|sub) ?)?totals?( ?\(.*\))?:?|(sum|mean|average):?|%.*", re.IGNORECASE)
# These could be a name or initials, so they count only among other signs.
_STATISTIC = re.compile(
    r"(n|count|sd|se|std?\.? ?(dev\w*)?|variance|median|mode|range|(min|max)(imum)?)[.:]?",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[#*†©]|\(.*\)$|(notes?|source|key|nb):|end of file$", re.IGNORECASE)
_LEAST_FIGURES = 4
_MOST_FIGURES = 30
_LEAST_SPARE_ROWS = 3


@dataclass(frozen=True)
class TableHeader:
    """The columns' names, and what else comes before the data."""

    names: list[str]
    last_row: int
    """The number of the file's last row before the data, or 0."""
    repairs: list[Repair]
    vendor: Vendor | None = None
    descriptions: Sequence[str] = ()
    names_row: int = 0


# The header


def is_blank(row: Sequence[str]) -> bool:
    """Say whether a row holds nothing."""
    return not trimmed("".join(row))


def find_header(numbered: Mapping[int, list[str]], no_header: bool) -> TableHeader:
    """Find the names among a file's first rows that are not blank, given by their numbers."""
    numbers, sample = list(numbered), list(numbered.values())
    if no_header:
        names = [f"column{place}" for place in range(1, mode(map(len, sample)) + 1)]
        return TableHeader(names, 0, column_repairs(RepairKind.NO_HEADER, names))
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
    vendor, descriptions = QUALTRICS if n_qualtrics else None, sample[top + 1 : end] or [[]]
    return TableHeader(names, numbers[end - 1], repairs, vendor, descriptions[0], numbers[top])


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


def _cells_over_values(row: list[str], below: list[list[str]]) -> list[tuple[str, set[str]]]:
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
    return not any(map(is_number, row)) and bool(
        _words_over_numbers(_cells_over_values(row, below))
    )


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Say whether a row is more like the rows under it than like their names."""
    columns = _cells_over_values(row, below)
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
    columns = _cells_over_values(rows[0], rows[1:])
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


# The body


@dataclass(frozen=True, eq=False)
class Body:
    """All the cells under a header, which rows and columns of them are data, and why not the rest.

    Attributes
    ----------
    filled
        Whether each cell holds anything, with a row for each column.
    kept, used
        Whether each row is data, and the places of the columns that are.
    """

    header: TableHeader
    names: list[str]
    columns: Sequence[Cells]
    filled: Bools
    kept: Bools
    used: list[int]
    repairs: list[Repair]

    def without_rows(self, kind: RepairKind, is_dropped: Bools) -> Self:
        """Drop rows, and record those that no earlier repair had dropped."""
        rows = np.flatnonzero(self.kept & is_dropped) + self.header.last_row + 1
        repairs = self.repairs + row_repairs(kind, rows.tolist())
        return replace(self, kept=self.kept & ~is_dropped, repairs=repairs)

    def table(self) -> RawTable:
        """Give the data alone."""
        names, columns = [self.names[i] for i in self.used], [self.columns[i] for i in self.used]
        if not (kept := self.kept).all():
            columns = [
                each.rows(kept) if isinstance(each, Texts) else each[kept] for each in columns
            ]
        vendor = self.header.vendor or find_vendor(names, columns)
        texts = dict(enumerate(self.header.descriptions))
        descriptions = {place: texts.get(i, "") for place, i in enumerate(self.used)}
        return RawTable(names, columns, self.repairs, vendor=vendor, descriptions=descriptions)


def find_body(header: TableHeader, columns: Sequence[Cells]) -> Body:
    """Make each repair to the cells under a header, in order."""
    names = [*header.names, *[""] * (len(columns) - len(header.names))]
    filled = np.array([filled_rows(column) for column in columns])
    all_rows, all_columns = np.ones(filled.shape[1], bool), list(range(len(names)))
    body = Body(header, names, columns, filled, all_rows, all_columns, header.repairs)
    for repair in _REPAIRS:
        body = repair(body)
    if not body.kept.any():
        raise InputError("there is a header but no data. Check that the whole table was saved.")
    return body


def _drop_empty_rows(body: Body) -> Body:
    return body.without_rows(RepairKind.EMPTY_ROWS, body.filled.sum(axis=0) == 0)


def _drop_repeated_headers(body: Body) -> Body:
    """Files that were pasted one under another each have the header."""
    named = [(trimmed(n), each) for n, each in zip(body.names, body.columns, strict=True) if n]
    is_header = np.full(len(body.kept), not all(is_number(name) for name, _ in named))
    texts = [(name, column) for name, column in named if isinstance(column, Texts)]
    is_header &= len(texts) == len(named)
    for name, column in sorted(texts, key=lambda pair: len(pair[1].values)):
        if is_header.any():
            is_header &= column.where(trimmed(text) == name for text in column.values)
    return body.without_rows(RepairKind.REPEATED_HEADER, is_header)


def _drop_footer(body: Body) -> Body:
    start = _footer_start(body.columns, body.filled)
    return body.without_rows(RepairKind.FOOTER, np.arange(len(body.kept)) >= start)


def _drop_trials(body: Body) -> Body:
    """Previews and tests stay if there is nothing else, as when a survey is being tried out."""
    if (body.header.vendor or find_vendor(body.names, body.columns)) is not QUALTRICS:
        return body
    repaired = body.without_rows(RepairKind.TRIAL_ROWS, qualtrics_trials(body.names, body.columns))
    return repaired if repaired.kept.any() else body


def _drop_empty_unnamed_columns(body: Body) -> Body:
    used = [i for i in body.used if trimmed(body.names[i]) or (body.filled[i] & body.kept).any()]
    if len(used) == len(body.used):
        return body
    repair = Repair(RepairKind.EMPTY_COLUMNS, count=len(body.used) - len(used))
    return replace(body, used=used, repairs=[*body.repairs, repair])


_REPAIRS: tuple[Callable[[Body], Body], ...] = (
    _drop_empty_rows,
    _drop_repeated_headers,
    _drop_footer,
    _drop_trials,
    _drop_empty_unnamed_columns,
)


# The footer: totals, remarks or spare formulas under the table


def _footer_start(columns: Sequence[Cells], filled: Bools) -> int:
    """Go up from the last row until one could be a person's, and give the last that is not."""
    rows = np.flatnonzero(filled.any(axis=0))
    end = filled.shape[1]
    if len(rows) < 2:
        return end
    first = rows[:SAMPLE_ROWS]
    usual = _TypicalRow(int(np.median(filled[:, first].sum(axis=0))), int(np.diff(first).min()))
    if _LastRow(columns, filled, rows[-1], rows[-2], usual).is_sparse():
        n_rows = len(rows) - _count_spare_formulas(columns, filled, rows)
        end, rows = int(np.append(rows, end)[n_rows]), rows[:n_rows]
    for number, above in pairwise(rows[::-1][:SAMPLE_ROWS].tolist()):
        row = _LastRow(columns, filled, number, above, usual)
        if row.is_summary() or row.is_remark():
            end = number
        elif not (row.is_statistic() or row.is_sparse()):
            break
    return end


def _count_spare_formulas(columns: Sequence[Cells], filled: Bools, rows: Ints) -> int:
    """Count the last rows that are all alike, as a total and a verdict on blank cells are."""
    last = rows[-1]
    if filled[0, last]:
        return 0
    is_same = np.ones(len(rows), bool)
    for column, is_filled in zip(columns, filled, strict=True):
        cells = column.codes if isinstance(column, Texts) else column
        is_same &= cells[rows] == cells[last] if is_filled[last] else ~is_filled[rows]
    n_same = int(is_same[::-1].argmin())
    return n_same if n_same >= _LEAST_SPARE_ROWS else 0


class _TypicalRow(NamedTuple):
    """What the table's first rows are like."""

    n_filled: int
    step: int
    """From one to the next: 2 where every other line is blank."""


@dataclass
class _LastRow:
    """One of the table's last rows, and the number of the filled row above it."""

    columns: Sequence[Cells]
    filled: Bools
    number: int
    above: int
    usual: _TypicalRow

    def __post_init__(self) -> None:
        self.places = np.flatnonzero(self.filled[:, self.number]).tolist()
        self.cells = [_cell(self.columns[place], self.number) for place in self.places]
        self.label = self.cells[0]

    def is_sparse(self) -> bool:
        return len(self.cells) <= (self.usual.n_filled + 1) // 4

    def is_remark(self) -> bool:
        is_words = " " in self.label or not re.search(r"\d", self.label)
        return self.is_sparse() and (
            bool(_REMARK.match(self.label)) or (is_words and self._is_set_apart())
        )

    def is_statistic(self) -> bool:
        return self._is_labelled(_STATISTIC)

    def is_summary(self) -> bool:
        return (
            self._is_labelled(_TOTAL)
            or (self.is_statistic() and self._is_set_apart())
            or self._sums_up_columns()
        )

    def _is_set_apart(self) -> bool:
        return self.number - self.above > self.usual.step

    def _has_only_figures(self) -> bool:
        return all(is_number(c.rstrip("% ")) or c.lower() in MISSING for c in self.cells[1:])

    def _is_labelled(self, label: re.Pattern[str]) -> bool:
        """Tell a label from an answer such as 'average', which others give too."""
        first = self.columns[self.places[0]]
        return (
            bool(label.fullmatch(self.label))
            and self._has_only_figures()
            and isinstance(first, Texts)
            and np.count_nonzero(first.codes == first.codes[self.number]) == 1
        )

    def _sums_up_columns(self) -> bool:
        """Recognise sums, means or counts by their values, under any label or none."""
        if len(self.cells) <= _LEAST_FIGURES or not self._has_only_figures():
            return False
        pairs = list(zip(self.places, self.cells, strict=True))[1:_MOST_FIGURES]
        n_right = sum(_sums_up(cell, self.columns[place], self.number) for place, cell in pairs)
        return n_right >= max(_LEAST_FIGURES, 0.6 * len(pairs))


def _cell(column: Cells, row: int) -> str:
    return (
        tidied(column.values[column.codes[row]]) if isinstance(column, Texts) else str(column[row])
    )


def _sums_up(cell: str, column: Cells, row: int) -> bool:
    """Tell whether a cell is the sum, count or mean of those above, and like none of them."""
    if isinstance(column, Texts):
        if (column.codes[:row] == column.codes[row]).any() or len(column.values) > 200:
            return False
        above = np.array([lone_number(tidied(text)) for text in column.values])[column.codes[:row]]
    else:
        above = column[:row]
    above = above[~np.isnan(above)]
    if len(above) < 2 * _LEAST_FIGURES:
        return False
    figure = lone_number(tidied(cell))
    is_mean = figure % 1 > 0 and abs(figure - above.mean()) <= 0.05 * above.std()
    return bool(is_mean or figure == len(above) or np.isclose(figure, above.sum()))
