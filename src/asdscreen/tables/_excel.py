"""Excel and OpenDocument workbooks."""

import io
import re
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from asdscreen.core import SHEET_LIMIT, InputError, Repair, RepairKind, quoted, suggestion
from asdscreen.tables._cells import (
    FileOptions,
    RawTable,
    SheetPlace,
    as_text,
    as_texts,
    row_repairs,
)
from asdscreen.tables._layout import SAMPLE_ROWS, find_body, find_header, is_blank
from asdscreen.tables._xlsx import is_xlsx, out_of_sight

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"opendocument.spreadsheet"


def read_workbook(data: bytes, options: FileOptions) -> RawTable:
    """Read the sheet that is named, or else the one that plainly holds the data."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _data_sheet(book) if options.sheet is None else options.sheet
            grid, merged = _grid(book, sheet)
            sheets = book.sheet_names
    except CalamineError as error:
        raise _unreadable(data, error) from None

    texts = enumerate(([as_text(cell) for cell in row] for row in grid), start=1)
    sample = dict(
        islice(((number, row) for number, row in texts if not is_blank(row)), SAMPLE_ROWS)
    )
    if not sample:
        raise InputError(
            f"the sheet '{sheet}' is empty. Name another with --sheet.", "sheet", sheets
        )
    header = find_header(sample, options.no_header)
    under = grid[header.last_row :]
    converted = [as_texts(name, cells) for name, cells in zip(header.names, under.T, strict=True)]
    body = find_body(header, [column for column, _ in converted])
    repairs = [Repair(RepairKind.SHEET, details=(sheet,))] if len(sheets) > 1 else []
    repairs += [*merged, *body.repairs, *(repair for _, mixed in converted for repair in mixed)]
    typed = [under[:, place][body.kept] for place in body.used]
    table = replace(body.table(), repairs=repairs, typed=typed)
    if not is_xlsx(data):
        return table
    rows = [header.names_row - 1, *(np.flatnonzero(body.kept) + header.last_row).tolist()]
    place = SheetPlace(data, sheet, rows, body.used)
    return replace(table, repairs=[*repairs, *out_of_sight(place, table.names)], place=place)


def _unreadable(data: bytes, error: Exception) -> InputError:
    if too_many := re.search(r"limit exceeded \((\d+)", str(error)):
        problem = SHEET_LIMIT.excess(int(too_many[1]))
    elif _OPEN_DOCUMENT in data[:200]:  # calamine gives no cause for these.
        problem = f"the workbook is damaged, locked or past {SHEET_LIMIT.most:,} cells in a sheet."
    else:
        problem = f"the workbook cannot be read ({error})."
    return InputError(f"{problem} Copy the table alone to a new .xlsx file, with no password.")


def _data_sheet(book: "CalamineWorkbook") -> str:
    """Take the largest visible sheet, provided that the rest are as narrow as notes are."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    sheets = [
        book.get_sheet_by_name(each.name, load_merged_cells=False)
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    if not sheets:
        raise InputError(
            "no sheet of cells is visible. Name one with --sheet.", "sheet", book.sheet_names
        )
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rivals = [
        sheet.name
        for sheet in sheets
        if sheet.height > 1 and sheet.width > 1 and 2 * sheet.width > largest.width
    ]
    if set(rivals) - {largest.name}:
        raise InputError(
            f"the sheets {quoted(rivals, most=20)} could each hold the data. "
            "Name one with --sheet.",
            "sheet",
            book.sheet_names,
        )
    return largest.name


def _grid(book: "CalamineWorkbook", name: str) -> tuple[Any, list[Repair]]:
    """Give a sheet's cells, with a cell that spans several rows in each of them."""
    from python_calamine import MergedCellsNotSupported

    if name not in book.sheet_names:
        raise InputError(
            f"--sheet '{name}' is not in the workbook. {suggestion(name, book.sheet_names)}",
            "sheet",
            book.sheet_names,
        )
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    # calamine limits the span of the filled cells, but the grid starts at A1.
    last_row, last_column = sheet.end or (0, 0)
    SHEET_LIMIT.check((last_row + 1) * (last_column + 1))
    grid = np.array(sheet.to_python(skip_empty_area=False), dtype=object, ndmin=2)
    rows = set[int]()
    for (top, left), (bottom, _) in merged:
        if top < grid.shape[0] and left < grid.shape[1]:
            grid[top : bottom + 1, left] = grid[top, left]
            rows.update(range(top + 2, min(bottom + 1, len(grid)) + 1))
    return grid, row_repairs(RepairKind.MERGED_CELLS, sorted(rows))
