"""The user's codes for missing, and what a spreadsheet shows of a file going in or out."""

import datetime as dt

import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.styles import PatternFill

from asdscreen import read_table, score_answers
from asdscreen.tables import write_table


def test_a_given_code_is_blanked_except_among_measurements(tmp_path):
    table = pd.DataFrame(
        {"age": range(4, 16), "q1": [0, 1, 9, "Refused"] * 3, "iq": [9.0, *range(90, 101)]}
    )
    table.to_csv(file := tmp_path / "a.csv", index=False)
    found = read_table(file, missing="9,refused")
    assert found.isna().sum().tolist() == [0, 6, 1]
    assert found["q1"].dtype == float
    assert "--missing age=9." in found.attrs["reading_notes"][1]
    assert read_table(file, missing="AGE=9").isna().sum().tolist() == [1, 0, 0]


@pytest.mark.parametrize(("name", "start"), [("Zoë", b"\xef\xbb\xbfname"), ("Zoe", b"name")])
def test_csv_has_the_mark_that_excel_needs_for_accents(tmp_path, name, start):
    write_table(pd.DataFrame({"name": [name]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(start)


def test_a_workbooks_formats_are_kept_and_what_it_hides_is_noted(tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Forms")
    sheet.append(["Our clinic"])
    sheet.append(["id", "seen", "share", *(f"qchat10_{n}" for n in range(1, 11))])
    for n in range(4):
        sheet.append([7 + n, dt.date(2026, 3, 1 + n), "=1/4" if n else 0.25, *"ABCDEABCDE"])
        for cell, shown in zip(sheet[n + 3], ["000", "d mmm yyyy", "0%"], strict=False):
            cell.number_format = shown
    sheet["D4"].fill = PatternFill("solid", fgColor="FFFF00")
    sheet.row_dimensions[5].hidden = True
    book.save(tmp_path / "in.xlsx")
    scored = score_answers(tmp_path / "in.xlsx")
    assert "1 hidden row (5)" in repr(scored)
    assert "3 formulas in 'share' had no saved result" in repr(scored)
    scored.save(tmp_path / "out.xlsx")
    out = load_workbook(tmp_path / "out.xlsx").active
    assert [cell.number_format for cell in out[2][:3]] == ["000", "d mmm yyyy", "0%"]
    assert [out[f"D{n}"].fill.fgColor.rgb[2:] for n in (2, 3)] == ["000000", "FFFF00"]


def test_qualtrics_statuses_as_numbers(tmp_path):
    table = pd.DataFrame(
        {"StartDate": "x", "EndDate": "y", "Status": [0, 1, 2, 0], "ResponseId": [*"abcd"]}
    )
    table.to_csv(tmp_path / "a.csv", index=False)
    assert read_table(tmp_path / "a.csv")["ResponseId"].tolist() == ["a", "d"]
