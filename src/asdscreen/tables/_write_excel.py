"""Writing Excel workbooks, in which text stays text and numbers stay numbers."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.core import OutputError
from asdscreen.tables._values import as_text, distinct_cells

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_MOST_DIGITS = 15
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_workbook(columns: Sequence[tuple[str, pd.Series]], path: Path) -> None:
    """Write one sheet under a header that stays in view."""
    from openpyxl import Workbook

    _check_fits(len(columns[0][1]) <= _MOST_ROWS, f"{_MOST_ROWS:,} rows")
    _check_fits(len(columns) <= _MOST_COLUMNS, f"{_MOST_COLUMNS:,} columns")
    header = [_text(name) for name, _ in columns]
    cells = [_cells(column) for _, column in columns]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    sheet.append([_placed(sheet, name) for name in header])
    for row in zip(*cells, strict=True):
        sheet.append([_placed(sheet, cell) for cell in row])
    book.save(path)


def _check_fits(fits: bool, most: str) -> None:
    if not fits:
        raise OutputError(f"Excel holds at most {most}. Name a .csv file with --out.", "out")


def _cells(column: pd.Series) -> Any:
    codes, values = distinct_cells(column)
    # An object column's texts were texts in their own sheet or DataFrame, digits or not.
    convert = _typed if column.dtype == "category" else _value
    return np.fromiter([*map(convert, values), None], object)[codes]


def _typed(value: object) -> object:
    """Make a text file's number a number if it can then be shown as it was typed."""
    number = _NUMBER.fullmatch(value) if isinstance(value, str) else None
    if not number or sum(map(str.isdigit, number[0].lstrip("-0."))) > _MOST_DIGITS:
        return _value(value)
    if number[1]:
        return float(number[0]), "0." + "0" * len(number[1])
    # Excel's general format turns twelve digits into a power of ten.
    return (int(number[0]), "0") if len(number[0]) > 11 else int(number[0])


def _value(value: object) -> object:
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, int) and abs(value) < 10**_MOST_DIGITS:
        return value
    if isinstance(value, dt.date | dt.time | dt.timedelta) and not getattr(value, "tzinfo", None):
        return value
    return _text(as_text(value))


def _text(text: str) -> str | None:
    _check_fits(len(text) <= _MOST_CHARACTERS, f"{_MOST_CHARACTERS:,} characters in a cell")
    return _NOT_IN_XML.sub(" ", text) or None


def _placed(sheet: Any, value: object) -> object:
    """Give a number its format, and stop openpyxl from taking text for a formula or an error."""
    is_risky = isinstance(value, str) and value.startswith(("=", "#"))
    if not (is_risky or isinstance(value, tuple)):
        return value
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, tuple):
        cell = WriteOnlyCell(sheet, value[0])
        cell.number_format = value[1]
    else:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.quotePrefix = "s", True
    return cell
