"""Tables whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from asdscreen.core import COLUMN_LIMIT, Bools, InputError, Ints, counted
from asdscreen.tables._cells import Cells, FileOptions, RawTable, Texts, filled_rows
from asdscreen.tables._layout import (
    SAMPLE_ROWS,
    Body,
    TableHeader,
    find_body,
    find_header,
    is_blank,
)
from asdscreen.tables._split import count_byte, split_columns

_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t ]*\n', re.IGNORECASE)
_QUOTED = re.compile(rb'"[^"]*"')
_CLOSE_THE_QUOTE = "a quotation mark is opened and not closed in the same cell. Close or remove it."


class _Record(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str = '"'
    is_spaced: bool = False
    """Spaces may come between a separator and an opening quotation mark."""

    @property
    def options(self) -> dict[str, Any]:
        """The settings that the csv module and pandas share."""
        return {
            "delimiter": self.separator,
            "quotechar": self.quote,
            "escapechar": "\\" if self.quote == "'" else None,
            "skipinitialspace": self.is_spaced or self.separator == " ",
        }


def read_delimited(data: bytes, options: FileOptions) -> RawTable:
    """Read UTF-8 text whose lines end in a line feed."""
    if stated := _SEPARATOR_LINE.match(data):
        separator, data = stated[1].decode(), data[stated.end() - 1 :]
    else:
        separator = _find_separator(data)
    try:
        is_spaced = f'{separator} "'.encode() in data
        return _read(data, _Dialect(separator, is_spaced=is_spaced), options)
    except InputError as error:
        # WEKA saves CSV with single quotes, around separators too.
        if f"{separator}'".encode() not in data:
            raise
        try:
            return _read(data, _Dialect(separator, "'", is_spaced=True), options)
        except InputError:
            raise error from None


def _records(data: bytes, dialect: _Dialect, lines_before: int = 0) -> Iterator[_Record]:
    lines = map(bytes.decode, io.BytesIO(data))
    reader = csv.reader(lines, **dialect.options)
    line = lines_before
    try:
        for cells in reader:
            yield _Record(line + 1, line := lines_before + reader.line_num, cells)
    except csv.Error:
        raise InputError(
            f"on line {line + 1:,}, a cell runs past {csv.field_size_limit():,} characters. "
            "Close or remove the quotation mark that opens it, or shorten it."
        ) from None


def _sample(data: bytes, dialect: _Dialect) -> dict[int, _Record]:
    """Give the first rows that hold something, by their numbers from 1."""
    records = enumerate(_records(data, dialect), start=1)
    return dict(islice(((n, row) for n, row in records if not is_blank(row.cells)), SAMPLE_ROWS))


def _not_too_wide(line: bytes) -> bytes:
    """Refuse a line of too many cells before it is split in every way."""
    if len(line) > COLUMN_LIMIT.most:
        bare = _QUOTED.sub(b"", line)
        COLUMN_LIMIT.check((max(map(bare.count, b",;\t|")) or len(bare.split()) - 1) + 1)
    return line


def _find_separator(data: bytes) -> str:
    """Take the separator that splits the most lines into the same number of cells."""
    start = b"".join(map(_not_too_wide, islice(io.BytesIO(data.lstrip()), 4 * SAMPLE_ROWS)))

    def regularity(separator: str) -> tuple[int, float]:
        try:
            sample = _sample(start, _Dialect(separator, is_spaced=True)).values()
        except InputError:
            return 0, 0
        widths = Counter(len(record.cells) for record in sample if len(record.cells) > 1)
        width, n_lines = (widths.most_common(1) or [(0, 0)])[0]
        # With a decimal comma in every cell, commas outnumber the true separator by one.
        return n_lines if 3 * widths.total() > len(sample) else 0, width - 1.5 * (separator == ",")

    scores = {separator: regularity(separator) for separator in ",;\t|"}
    if regular := [separator for separator in scores if scores[separator][0]]:
        # The wrong one may split more lines, by making a row of each line of a quoted cell.
        return max(regular, key=lambda each: (_quotes_whole_cells(start, each), scores[each]))
    return " " if regularity(" ")[1] > 3 else ","


def _quotes_whole_cells(start: bytes, separator: str) -> bool:
    """Say whether every quotation mark is in a quoted cell, of which the last may be cut short."""
    inside = f"[^{separator}\\n]"
    quoted_cell = rf'(?<!{inside}) *+"(?:[^"]++|"")*+(?:" *+(?!{inside})|\Z)'
    return b'"' not in re.sub(quoted_cell.encode(), b"", start)


def _read(data: bytes, dialect: _Dialect, options: FileOptions) -> RawTable:
    sample = _sample(data, dialect)
    if not sample:
        raise InputError("the file has only empty cells. Check that the whole table was saved.")
    header = find_header({n: row.cells for n, row in sample.items()}, options.no_header)
    lines_before = sample[header.last_row].last_line if header.last_row else 0
    end = len(data)
    while data.endswith(b"\n", 0, end):  # Unlike rstrip, this makes no second copy of the file.
        end -= 1
    rest = memoryview(data)[sum(map(len, islice(io.BytesIO(data), lines_before))) : end]
    if _has_row_names(
        header.names, [row for n, row in sample.items() if n > header.last_row], rest
    ):
        header = replace(header, names=["", *header.names])
    body = _read_body(rest, header, dialect, lines_before, options.as_typed)
    return replace(body.table(), separator=dialect.separator)


def _has_row_names(names: list[str], rows: list[_Record], rest: memoryview) -> bool:
    """Recognise R's write.table, which gives its quoted row names no place in the header."""
    return (
        bytes(rest[:1]) == b'"'
        and all(len(row.cells) == len(names) + 1 for row in rows)
        and len({row.cells[0] for row in rows}) == len(rows)
        and any(row.cells[-1] for row in rows)
    )


def _read_body(
    data: memoryview, header: TableHeader, dialect: _Dialect, lines_before: int, as_typed: bool
) -> Body:
    """Split the rows, and measure each only when the count of separators does not add up."""
    names = header.names
    options = dialect.options | {"text_only": range(len(names) * as_typed)}
    try:
        columns = split_columns(data, len(names), **options)
    except pd.errors.ParserError:
        pass
    else:
        n_between = count_byte(data, dialect.separator) - _count_within(columns, dialect)
        if n_between == len(columns[0]) * (len(names) - 1):
            return find_body(header, columns)

    measured = _records(bytes(data) + b"\n", dialect, lines_before)
    lines, widths = np.array([(row.first_line, len(row.cells)) for row in measured]).T
    try:
        columns = split_columns(data, max(widths.max(), len(names)), **options)
    except pd.errors.ParserError:
        raise InputError(f"on line {lines[-1]:,}, {_CLOSE_THE_QUOTE}") from None
    body = find_body(header, columns)
    _check_widths(names, columns, body.kept, lines, widths)
    for column in (each for each in columns if isinstance(each, Texts)):
        swallowed = column.where(_holds_rows(text, len(names), dialect) for text in column.values)
        if swallowed.any():
            raise InputError(f"on line {lines[swallowed][0]:,}, {_CLOSE_THE_QUOTE}")
    return body


def _count_within(columns: list[Cells], dialect: _Dialect) -> int:
    """Count the separators inside quoted cells, leaving out cells that have swallowed rows."""
    total = 0
    for column in columns:
        if isinstance(column, Texts) and dialect.separator in "".join(column.values):
            counts = [
                0 if _holds_rows(text, len(columns), dialect) else text.count(dialect.separator)
                for text in column.values
            ]
            total += int(np.array(counts)[column.codes].sum())
    return total


def _holds_rows(text: str, width: int, dialect: _Dialect) -> bool:
    """Recognise the whole rows that two stray quotation marks have made into one cell."""
    n_breaks = text.count("\n")
    return width > 3 and n_breaks > 0 and text.count(dialect.separator) == n_breaks * (width - 1)


def _check_widths(
    names: list[str], columns: list[Cells], kept: Bools, lines: Ints, widths: Ints
) -> None:
    """Refuse a row whose cells may have slipped, allowing only for separators at a line's end."""
    n_named = max((i + 1 for i, name in enumerate(names) if name.strip()), default=1)
    is_even = widths[kept].min() == widths[kept].max()
    is_ragged = widths < n_named
    for column in columns[len(names) if is_even else n_named :]:
        is_ragged |= filled_rows(column)
    if not (is_ragged & kept).any() and not filled_rows(columns[n_named - 1])[kept].all():
        # Where the last cell may be empty, a spare separator may as well be a slip.
        is_ragged = widths != np.bincount(widths[kept]).argmax()
    if len(ragged := np.flatnonzero(is_ragged & kept)):
        others = f" ({counted(len(ragged), 'line')} are uneven)" if len(ragged) > 1 else ""
        raise InputError(
            f"line {lines[ragged[0]]:,} has {counted(widths[ragged[0]], 'cell')}, but the header "
            f"names {counted(n_named, 'column')}{others}. Give the line one cell for each column, "
            "with quotation marks around any text that holds the separator, or remove it."
        )
