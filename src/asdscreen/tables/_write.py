"""Tables to text and files that a spreadsheet opens safely."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from asdscreen.core import OutputError, check_file, printable, staged_file
from asdscreen.tables._frames import named_columns
from asdscreen.tables._numbers import is_number
from asdscreen.tables._values import as_text, distinct_cells
from asdscreen.tables._write_excel import write_workbook

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_WORKBOOK = ".xlsx"
_CELLS_AT_ONCE = 250_000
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
    if path.suffix.lower() not in (*_SEPARATORS, _WORKBOOK):
        raise OutputError(
            f"'{path}' does not end in .csv, .tsv or .xlsx. Give --out one of these.", "out"
        )


def write_table(
    table: pd.DataFrame, out: Path | TextIO, inputs: Iterable[Path] = (), command: str = ""
) -> None:
    """Write CSV to a stream, or a whole .csv, .tsv or .xlsx file. No text becomes a formula."""
    if not isinstance(out, Path):
        for text in _lines(table, ","):
            out.write("\n".join(map(printable, text.split("\n"))) if out.isatty() else text)
        return
    inputs = tuple(inputs)
    check_table_file(out, inputs, command)
    with staged_file(out, inputs, command) as staged:
        if out.suffix.lower() == _WORKBOOK:
            write_workbook(named_columns(table), staged)
        else:
            with staged.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines(_lines(table, _SEPARATORS[out.suffix.lower()]))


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
        block = [fields[codes].tolist() for codes, fields in columns]
        yield "\n".join(map(separator.join, zip(*block, strict=True))) + "\n"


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
