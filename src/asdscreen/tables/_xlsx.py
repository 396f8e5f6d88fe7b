"""What an .xlsx file holds beside its values: hidden rows, unsaved formulas and formats."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any
from zipfile import ZipFile, is_zipfile

from asdscreen.core import Repair, RepairKind
from asdscreen.tables._cells import SheetPlace, row_repairs

_WORKBOOK = "xl/workbook.xml"
_HIDDEN_ROW = re.compile(rb'<row (?=[^>]*\bhidden="(?:1|true)")[^>]*\br="(\d+)"')
# A formula whose saved result is empty text has t="str".
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_STYLES = ("number_format", "font", "fill", "border", "alignment")


def is_xlsx(data: bytes) -> bool:
    return is_zipfile(file := io.BytesIO(data)) and _WORKBOOK in ZipFile(file).namelist()


def out_of_sight(place: SheetPlace, names: Sequence[str]) -> list[Repair]:
    """Note where the values that were read are not those that a spreadsheet would show."""
    with ZipFile(io.BytesIO(place.workbook)) as archive:
        found = {
            part: (
                _HIDDEN_ROW.findall(xml) if b"hidden" in xml else [],
                _UNSAVED.findall(xml) if b"<f" in xml else [],
            )
            for part in archive.namelist()
            if part.startswith("xl/worksheets/") and (xml := archive.read(part))
        }
        if not any(map(any, found.values())):
            return []
        from openpyxl.reader.workbook import WorkbookParser
        from openpyxl.utils import column_index_from_string

        parser = WorkbookParser(archive, _WORKBOOK)
        parser.parse()
        parts = {sheet.name: part.target for sheet, part in parser.find_sheets()}
    hidden, unsaved = found.get(parts[place.sheet], ([], []))
    rows, name_at = set(place.rows[1:]), dict(zip(place.columns, names, strict=True))
    repairs = row_repairs(RepairKind.HIDDEN_ROWS, [int(n) for n in hidden if int(n) - 1 in rows])
    columns = [column_index_from_string(c.decode()) - 1 for c, n in unsaved if int(n) - 1 in rows]
    if blank := [name_at[column] for column in columns if column in name_at]:
        kind = RepairKind.UNSAVED_FORMULAS
        repairs.append(Repair(kind, columns=tuple(dict.fromkeys(blank)), count=len(blank)))
    return repairs


def cell_styles(place: SheetPlace, target: Any) -> Iterator[list[Any]]:
    """Give each row's styles, from the header on, as the workbook of `target` numbers them."""
    from openpyxl import load_workbook
    from openpyxl.cell import WriteOnlyCell

    source = load_workbook(io.BytesIO(place.workbook), read_only=True)[place.sheet]
    source.reset_dimensions()
    wanted, copied = set(place.rows), {}

    def style_of(cell: Any) -> Any:
        if not getattr(cell, "has_style", False):
            return None
        if cell.style_array not in copied:
            model = WriteOnlyCell(target)
            for name in _STYLES:
                setattr(model, name, getattr(cell, name))
            copied[cell.style_array] = model._style
        return copied[cell.style_array]

    if place.rows[0] < 0:  # There is no header.
        yield []
    for number, row in enumerate(source.iter_rows(min_row=1, max_col=max(place.columns) + 1)):
        if number in wanted:
            yield [style_of(row[column]) for column in place.columns]
