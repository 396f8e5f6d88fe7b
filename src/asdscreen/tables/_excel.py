"""Excel and OpenDocument workbooks."""

import io
import re
from itertools import islice
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

import numpy as np

from asdscreen.core import SHEET_LIMIT, InputError, quoted, suggestion
from asdscreen.tables._layout import SAMPLE_ROWS, find_body, find_header, is_blank
from asdscreen.tables._raw import Options, RawTable
from asdscreen.tables._values import as_text, as_texts

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^>/]*>')
_FILLED_ROW = re.compile(rb'<row r="(\d{1,9})"[^>/]*>(?:<c [^>/]*/>)*+<c ')


def is_workbook(archive: ZipFile) -> bool:
    """Tell a workbook from a zip of other files."""
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


def check_extent(archive: ZipFile) -> None:
    """Refuse a sheet with a cell far out: calamine would set memory aside for the whole span."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            n_rows = max(map(int, _FILLED_ROW.findall(xml)), default=0)
            n_columns = max(map(_column_number, set(_FILLED_COLUMN.findall(xml))), default=0)
            SHEET_LIMIT.check(n_rows * n_columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def read_workbook(data: bytes, options: Options) -> RawTable:
    """Read the sheet that is named, or else the one that plainly holds the data."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _data_sheet(book) if options.sheet is None else options.sheet
            grid = _grid(book, sheet)
            notes = [f"Read the sheet '{sheet}'."] if len(book.sheet_names) > 1 else []
    except CalamineError as error:
        raise InputError(
            f"the workbook cannot be read ({error}). Save it again as .xlsx, with no password."
        ) from None

    texts = enumerate([as_text(cell) for cell in row] for row in grid)
    sample = list(islice(((place, row) for place, row in texts if not is_blank(row)), SAMPLE_ROWS))
    if not sample:
        raise InputError(f"the sheet '{sheet}' is empty. Name another with --sheet.", "sheet")
    header = find_header([row for _, row in sample], options.no_header)
    names, start = header.names, sample[header.n_rows - 1][0] + 1 if header.n_rows else 0
    converted = [as_texts(name, cells) for name, cells in zip(names, grid[start:].T, strict=True)]
    body = find_body(names, [column for column, _ in converted])
    notes += [*header.notes, *body.notes, *(note for _, mixed in converted for note in mixed)]
    typed = [grid[start:, place][body.kept] for place in body.used]
    return RawTable(
        body.names, body.columns, notes, missing_codes=header.missing_codes, typed=typed
    )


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
        raise InputError("no sheet of cells is visible. Name one with --sheet.", option="sheet")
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
            option="sheet",
        )
    return largest.name


def _grid(book: "CalamineWorkbook", name: str) -> Any:
    """Give a sheet's cells, with a cell that spans several rows in each of them."""
    from python_calamine import MergedCellsNotSupported

    if name not in book.sheet_names:
        raise InputError(
            f"--sheet '{name}' is not in the workbook. {suggestion(name, book.sheet_names)}",
            option="sheet",
        )
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    grid = np.array(sheet.to_python(skip_empty_area=False), dtype=object, ndmin=2)
    for (top, left), (bottom, _) in merged:
        if top < grid.shape[0] and left < grid.shape[1]:
            grid[top : bottom + 1, left] = grid[top, left]
    return grid
