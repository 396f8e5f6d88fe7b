import datetime as dt
import io
import zipfile

import openpyxl
import pytest

from asdscreen.core import InputError, Repair, RepairKind

DATA = [["id", "a", "b", "class"], [1, 0, 1.5, "None"], [2, 1, "2", "Some"]]


def workbook(edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_table_under_a_title_beside_notes(read, cells):
    rows = [["Study"], [], *([None, *row] for row in DATA)]
    table = read(workbook(Notes=[["a", "first"], ["b", "second"]], Data=rows, Spare=[]))
    assert cells(table.frame) == {
        "id": [1, 2],
        "a": [0, 1],
        "b": [1.5, 2],
        "class": ["None", "Some"],
    }
    assert table.notes[0] == "Read the sheet 'Data'."


def test_cell_types(read, cells):
    day = dt.datetime(2024, 1, 2)
    rows = [["mix", "words", "day", "id"], [True, "no", day, "007"], [1, True, None, 7]]
    table = read(workbook(Data=[*rows, [False, "no", day, 8]]))
    assert cells(table.frame) == {
        "mix": [1, 1, 0],
        "words": ["no", "TRUE", "no"],
        "day": ["2024-01-02", None, "2024-01-02"],
        "id": ["007", "7", "8"],
    }
    assert "'mix' mixes true/false cells" in table.notes[0]


def test_a_merged_cell_fills_its_rows(read, cells):
    data = workbook(lambda book: book["Data"].merge_cells("A2:A3"), Data=DATA)
    table = read(data)
    assert cells(table.frame)["id"] == [1, 1]
    assert table.repairs == (Repair(RepairKind.MERGED_CELLS, (3,), count=1),)


def test_rival_sheets_need_a_choice(read):
    data = workbook(Cases=DATA, Controls=DATA[:2])
    with pytest.raises(InputError, match=r"'Cases' and 'Controls'.*--sheet") as error:
        read(data)
    assert (error.value.option, error.value.choices) == ("sheet", ("Cases", "Controls"))
    assert len(read(data, sheet="Controls").frame) == 1
    with pytest.raises(InputError, match="Did you mean 'Controls'"):
        read(data, sheet="control")


@pytest.mark.parametrize(("rows", "message"), [([], "is empty"), (DATA[:1], "no data")])
def test_a_sheet_without_data(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(workbook(Data=rows))


def test_a_far_cell_is_refused_before_it_fills_memory(read):
    with pytest.raises(InputError, match="limit"):
        read(workbook(lambda book: book["Data"].cell(10_000, 16_000, "x"), Data=DATA))


def open_document(rows):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    return saved.getvalue()


def test_open_document_sheets_and_their_limit(read, cells):
    name = '<table:table-cell office:value-type="string" office:string-value="a"/>'
    ones = (
        '<table:table-row table:number-rows-repeated="{}"><table:table-cell office:value="1" '
        'office:value-type="float" table:number-columns-repeated="{}"/></table:table-row>'
    )
    header = f"<table:table-row>{name}</table:table-row>"
    assert cells(read(open_document(header + ones.format(2, 1))).frame) == {"a": [1, 1]}
    with pytest.raises(InputError, match="100,000,000 cells"):
        read(open_document(header + ones.format(1_000_000, 16_000)))
