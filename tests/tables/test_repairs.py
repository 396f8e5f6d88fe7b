"""Whatever reading drops or blanks is on record, and vendors are known only by firm signs."""

import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from asdscreen.core import InputError, Repair, RepairKind
from asdscreen.tables import as_frame, load_table

REDCAP = {"redcap_event_name": "visit_arm_1"}
QUALTRICS = {"StartDate": "2024-01-02", "Finished": "True", "ResponseId": "R_1"}


@pytest.fixture(params=["file", "frame"])
def read_column(request, read, cells):
    """Give a column's cells and the repairs, when it is read beside these other columns."""

    def load(values, beside):
        frame = pd.DataFrame({"id": range(len(values)), "x": values, **beside})
        table = read(frame.to_csv(index=False)) if request.param == "file" else load_table(frame)
        return cells(table.frame)["x"], table.repairs

    return load


@pytest.mark.parametrize(
    ("values", "beside"),
    [
        (["MSK", "NYU", "MSK"], {"form_complete": ["yes", "no", "yes"]}),
        (["1", "UNK", "2"], {"form_complete": ["yes", "no", "yes"]}),
        (["1", "UNK", "2"], {"form_complete": [1, 0, 1]}),
        (["1", "UNK", "2"], {"percent_complete": [2, 50, 100]}),
        ([1, -99, 2], {"Start date": "May", "End date": "June", "Finished": "yes"}),
        (["MSK", "NYU", "UNK"], REDCAP),
        (["MSK", "Boston", "MSK"], REDCAP),
        (["MSK", "MSK", "MSK"], REDCAP),
        ([-99, -73, 40], QUALTRICS),
    ],
)
def test_what_could_be_real_is_never_blanked(read_column, values, beside):
    assert read_column(values, beside) == (values, ())


@pytest.mark.parametrize(
    ("values", "beside", "left"),
    [
        (["1", "MSK", "2"], REDCAP, [1, None, 2]),
        (["1", "UNK", "2"], {"aq_complete": [2, 0, 2]}, [1, None, 2]),
        (["1", "UNK", "2"], {"record_id": [7, 8, 9], "aq_complete": 0}, [1, None, 2]),
        (["agree", "UNK", "disagree"], REDCAP, ["agree", None, "disagree"]),
        (["ASD", "ASKU", "TD"], REDCAP, ["ASD", None, "TD"]),
        ([-2, -99, -77], QUALTRICS, [-2, None, -77]),
        (["agree", "-99", "disagree"], QUALTRICS, ["agree", None, "disagree"]),
    ],
)
def test_a_vendors_code_is_blanked_on_record(read_column, values, beside, left):
    column, (repair,) = read_column(values, beside)
    assert column == left
    assert (repair.rows, repair.columns, repair.count) == ((2,), ("x",), 1)
    assert str(values[1]) in repair.note


def test_the_note_on_blanked_codes_follows_the_frame(read):
    table = read("record_id,a,b,aq_complete\n1,UNK,NASK,2\n2,1,0,2\n3,UNK,1,2\n")
    note = "Read NASK and UNK as missing, as REDCap writes it, in 3 cells of 'a' and 'b'."
    assert table.notes == load_table(as_frame(table)).notes == (note,)


def test_an_answer_of_response_is_not_surveymonkeys_header(read):
    table = read("id,effect,age\n,Response,4\n2,Relapse,5\n3,Response,6\n")
    assert (list(table.frame), len(table.frame)) == (["id", "effect", "age"], 3)


def test_repairs_come_in_order_with_the_files_row_numbers(read):
    header = "id;weight;a;a;\n"
    table = read(f'Study\n\n{header}1;9,5 kg;"x\ny";u;\n;;;;\n{header}2;8 kg;z;v;\nTotal;17,5;;;\n')
    assert table.repairs == (
        Repair(RepairKind.TITLE_ROWS, (1,), count=1),
        Repair(RepairKind.EMPTY_ROWS, (5,), count=1),
        Repair(RepairKind.REPEATED_HEADER, (6,), count=1),
        Repair(RepairKind.FOOTER, (8,), count=1),
        Repair(RepairKind.EMPTY_COLUMNS, count=1),
        Repair(RepairKind.RENAMED_COLUMNS, columns=("a (2)",), count=1),
        Repair(RepairKind.UNITS, columns=("weight",), count=1),
        Repair(RepairKind.DECIMAL_COMMAS, columns=("weight",), count=1),
    )


VENDORS_COLUMNS = [
    {},
    {"form_complete": ["yes", "no"]},
    {"aq_complete": ["0", "2"]},
    {"redcap_event_name": ["visit_arm_1"]},
    {"StartDate": ["May"], "IPAddress": ["x"], "ResponseId": ["R"]}
    | {"Status": ["IP Address", "Survey Preview"]},
]
KINDS_OF_COLUMN = [
    ["0", "1", "-99", "UNK", "MSK", ""],
    ["MSK", "NYU", "UNK", "NASK"],
    ["agree", "disagree", "Response", "-99", "ASKU", ""],
    ["-99", "-73", "12"],
]


@st.composite
def exports(draw):
    """Give a file's rows, with whatever may lie above, among and under its data."""
    own = draw(st.lists(st.sampled_from(KINDS_OF_COLUMN), min_size=2, max_size=4))
    columns = {f"q{n}": kind for n, kind in enumerate(own)} | draw(st.sampled_from(VENDORS_COLUMNS))
    header = ["id", *columns]
    person = st.tuples(st.integers(1, 99).map(str), *map(st.sampled_from, columns.values()))
    other = st.sampled_from([[], header, ["Total", "7"], ["* a remark"]])
    rows = [
        *draw(st.sampled_from([[], [["Our study"]], [["Our study"], []]])),
        header,
        *draw(st.sampled_from([[], [["-"] + ["points"] * len(columns)]])),
        *draw(st.lists(person, min_size=3, max_size=8)),
        *draw(st.lists(person | other, max_size=6)),
        draw(person | st.just(["Total", "7"])),
    ]
    return [[*row, *[""] * (len(header) - len(row))] for row in rows]


def saved(rows, as_workbook):
    if not as_workbook:
        return "".join(",".join(row) + "\n" for row in rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell or None for cell in row])
    book.save(contents := io.BytesIO())
    return contents.getvalue()


@given(exports(), st.booleans())
def test_no_row_is_dropped_and_no_cell_blanked_without_a_record(read, rows, as_workbook):
    try:
        table = read(saved(rows, as_workbook))
    except InputError:
        assume(False)
    blanking = [each for each in table.repairs if each.kind is RepairKind.VENDOR_MISSING]
    skipping = [each for each in table.repairs if each not in blanking]
    skipped = {number for each in skipping for number in each.rows}
    left = [row for number, row in enumerate(rows, start=1) if number not in skipped]
    header, *data = left[next(place for place, row in enumerate(left) if any(row)) :]
    assert (header, len(data)) == (list(table.frame), len(table.frame))

    typed = pd.DataFrame(data, table.frame.index, header)
    lost = (table.frame.isna() & ~typed.isin(["", "-"])).stack()
    lost = lost.index[lost].tolist()
    assert len(lost) == sum(each.count for each in blanking)
    assert {row for row, _ in lost} == {row for each in blanking for row in each.rows}
    assert {name for _, name in lost} == {name for each in blanking for name in each.columns}

    losses = blanking + [each for each in skipping if any(any(rows[n - 1]) for n in each.rows)]
    assert all(each.note in table.notes for each in losses)
