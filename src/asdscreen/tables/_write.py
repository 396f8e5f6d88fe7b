"""Tables to text, CSV files and Excel workbooks that a spreadsheet opens safely."""

import datetime as dt
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from asdscreen.core import OutputError, check_file, printable, staged_file
from asdscreen.tables._cells import SheetPlace, as_text, distinct_cells
from asdscreen.tables._frames import named_columns
from asdscreen.tables._numbers import is_number
from asdscreen.tables._xlsx import cell_styles

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_MOST_DIGITS = 15
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_WORKBOOK = ".xlsx"
_CELLS_AT_ONCE = 250_000
_ROWS_TO_A_COMBINATION = 20
# A spreadsheet runs a cell that starts so, unless it is only a number or only dashes.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@\uff1d]|[+-]+[^+-])")
# Where semicolons part cells, Excel also starts a cell at these places inside a comma's cell,
# and takes a doubled quotation mark there for empty quotes.
_INNER_FORMULA = re.compile(r'([;\r\n]"*)=')
_MARKS = '=@\uff1d+-"\t\r\n,'


def with_columns(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Put new columns after the rows' own, one of which becomes `input_<name>` if it clashes."""
    taken = {str(name).strip() for name in [*rows.columns, *added.columns]}
    names = []
    for name in rows.columns:
        if str(name).strip() in added.columns:
            name = str(name).strip()
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        names.append(name)
    both = [part.reset_index(drop=True) for part in (rows.set_axis(names, axis=1), added)]
    return pd.concat(both, axis=1).set_axis(rows.index)


def check_table_file(path: Path, inputs: Iterable[Path] = (), command: str = "") -> None:
    """Refuse, before any work, a path that `write_table` would refuse."""
    check_file(path, inputs, command)
    _check_suffix(path)


def _check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (*_SEPARATORS, _WORKBOOK):
        raise OutputError(
            f"'{path}' does not end in .csv, .tsv or .xlsx. Give --out one of these.", "out"
        )


def write_table(
    table: pd.DataFrame,
    out: Path | TextIO,
    inputs: Iterable[Path] = (),
    command: str = "",
    formats: SheetPlace | None = None,
) -> None:
    """Write CSV to a stream, or a whole .csv, .tsv or .xlsx file. No text becomes a formula.

    A workbook's first columns keep the `formats` of the cells that they came from.
    """
    if not isinstance(out, Path):
        for text in _lines(table, ","):
            out.write("\n".join(map(printable, text.split("\n"))) if out.isatty() else text)
        return
    with staged_file(out, inputs, command) as staged:
        _check_suffix(out)
        if out.suffix.lower() == _WORKBOOK:
            _write_workbook(named_columns(table), staged, formats)
        else:
            write_csv(table, staged, _SEPARATORS[out.suffix.lower()])


def write_csv(table: pd.DataFrame, path: Path, separator: str = ",") -> None:
    is_ascii = all(name.isascii() and _is_ascii(column) for name, column in named_columns(table))
    with open_csv(path, is_ascii=is_ascii) as file:
        file.writelines(_lines(table, separator))


def open_csv(path: Path, *, is_ascii: bool) -> TextIO:
    """Excel needs a byte-order mark to keep accents. Plain text does without, as scripts prefer."""
    return path.open(
        "w", encoding="utf-8" if is_ascii else "utf-8-sig", errors="replace", newline=""
    )


def _is_ascii(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf" or "".join(map(str, distinct_cells(column)[1])).isascii()


def to_csv(table: pd.DataFrame, *, header: bool = True) -> str:
    """Give CSV in which text that would be run as a formula has an apostrophe before it."""
    return "".join(_lines(table.reset_index(drop=True), ",", header=header))


def _lines(table: pd.DataFrame, separator: str, *, header: bool = True) -> Iterator[str]:
    """Give a block of rows at a time, spelling each of a column's distinct cells in it once."""
    named = named_columns(table)
    if header:
        yield separator.join(_field(name, separator) for name, _ in named) + "\n"
    step = max(_CELLS_AT_ONCE // max(len(named), 1), 1)
    for start in range(0, len(table), step):
        columns = (_fields(column.iloc[start : start + step], separator) for _, column in named)
        block = [fields[codes].tolist() for codes, fields in _merged(columns, separator)]
        yield "\n".join(map(separator.join, zip(*block, strict=True))) + "\n"


def _merged(columns: Iterator[tuple[Any, Any]], separator: str) -> Iterator[tuple[Any, Any]]:
    """Join neighbours that have few values once for each combination, and not in every row."""
    codes, fields = next(columns)
    for next_codes, next_fields in columns:
        if len(fields) * len(next_fields) * _ROWS_TO_A_COMBINATION > len(codes):
            yield codes, fields
            codes, fields = next_codes, next_fields
        else:
            shape = len(fields), len(next_fields)
            codes = np.ravel_multi_index((codes, next_codes), shape, mode="wrap")  # A blank is -1.
            fields = np.add.outer(fields + separator, next_fields).ravel()
    yield codes, fields


def _fields(column: pd.Series, separator: str) -> tuple[Any, Any]:
    if column.dtype == "category" and len(column.dtype.categories) > len(column):
        column = column.astype(object)  # Or every block would spell all of a column of ids.
    codes, values = distinct_cells(column)
    texts = [value if type(value) is str else as_text(value) for value in values]
    if column.dtype.kind not in "biuf" and any(map("".join(texts).__contains__, _MARKS)):
        texts = [_field(text, separator) for text in texts]
    return codes, np.array([*texts, ""], dtype=object)


def _field(text: str, separator: str) -> str:
    if _FORMULA.match(text) and not is_number(text.strip(" ")):
        text = f"'{text}"
    text = _INNER_FORMULA.sub(r"\1'=", text)
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _write_workbook(
    columns: Sequence[tuple[str, pd.Series]], path: Path, formats: SheetPlace | None
) -> None:
    """Write one sheet under a header that stays in view."""
    from openpyxl import Workbook

    _check_fits(len(columns[0][1]) <= _MOST_ROWS, f"{_MOST_ROWS:,} rows")
    _check_fits(len(columns) <= _MOST_COLUMNS, f"{_MOST_COLUMNS:,} columns")
    header = [_sheet_text(name) for name, _ in columns]
    cells = [_sheet_cells(column) for _, column in columns]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    styles = cell_styles(formats, sheet) if formats else iter(())
    for row in chain([header], zip(*cells, strict=True)):
        sheet.append([_placed(sheet, *cell) for cell in zip_longest(row, next(styles, []))])
    book.save(path)


def _check_fits(fits: bool, most: str) -> None:
    if not fits:
        raise OutputError(f"Excel holds at most {most}. Name a .csv file with --out.", "out")


def _sheet_cells(column: pd.Series) -> Any:
    codes, values = distinct_cells(column)
    # An object column's texts were texts in their own sheet or DataFrame, digits or not.
    convert = _typed_value if column.dtype == "category" else _sheet_value
    return np.fromiter([*map(convert, values), None], object)[codes]


def _typed_value(value: object) -> object:
    """Make a text file's number a number if it can then be shown as it was typed."""
    number = _NUMBER.fullmatch(value) if isinstance(value, str) else None
    if not number or sum(map(str.isdigit, number[0].lstrip("-0."))) > _MOST_DIGITS:
        return _sheet_value(value)
    if number[1]:
        return float(number[0]), "0." + "0" * len(number[1])
    # Excel's general format turns twelve digits into a power of ten.
    return (int(number[0]), "0") if len(number[0]) > 11 else int(number[0])


def _sheet_value(value: object) -> object:
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, int) and abs(value) < 10**_MOST_DIGITS:
        return value
    if isinstance(value, dt.date | dt.time | dt.timedelta) and not getattr(value, "tzinfo", None):
        return value
    return _sheet_text(as_text(value))


def _sheet_text(text: str) -> str | None:
    _check_fits(len(text) <= _MOST_CHARACTERS, f"{_MOST_CHARACTERS:,} characters in a cell")
    return _NOT_IN_XML.sub(" ", text) or None


def _placed(sheet: Any, value: object, style: Any) -> object:
    """Give a cell its format, and stop openpyxl from taking text for a formula or an error."""
    is_risky = isinstance(value, str) and value.startswith(("=", "#"))
    if not (is_risky or style or isinstance(value, tuple)):
        return value
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, value[0] if isinstance(value, tuple) else value)
    if style:
        cell._style = copy(style)
    if isinstance(value, tuple):
        cell.number_format = value[1]
    if is_risky:
        cell.data_type, cell.quotePrefix = "s", True
    return cell
