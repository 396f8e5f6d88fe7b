import csv
import datetime as dt
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asdscreen.core import OutputError
from asdscreen.tables import load_as_typed, load_table, to_csv, with_columns, write_table


@pytest.mark.parametrize(("suffix", "between"), [(".csv", ","), (".tsv", "\t")])
def test_a_long_file_comes_back_byte_for_byte(tmp_path, suffix, between):
    rows = [["id", "x", "x", "said"]]
    rows += ([f"{n:05}", f"{n / 10 - 9:.2f}", "NA", '"a ""b""\nc"' * (n % 2)] for n in range(1200))
    source, out = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    source.write_text("".join(between.join(row) + "\n" for row in rows), newline="")
    write_table(load_as_typed(source)[1], out)
    assert out.read_bytes() == source.read_bytes()


@pytest.mark.parametrize("text", ["=A1", "+A1", "-1+1", "@x", " =A1", "\t1", "--1+x"])
def test_text_is_never_a_formula(text):
    assert to_csv(pd.DataFrame({text: [text]})) == f"'{text}\n" * 2


@given(st.lists(st.text("=1a'\",;\n ", min_size=1, max_size=6), min_size=1, max_size=3))
@example([';"='])
@example(['\n"='])
def test_no_cell_starts_a_formula_under_either_separator(texts):
    written = to_csv(pd.DataFrame({"id": 1, "said": texts}))
    for separator in ",;":
        rows = csv.reader(io.StringIO(written), delimiter=separator)
        assert not any(cell.startswith("=") for row in rows for cell in row)


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    (tmp_path / "in.csv").write_text("=a,b,c,d,e\n=1+1,-1.50,007,#N/A,x\x1by\n")
    write_table(load_as_typed(tmp_path / "in.csv")[1], tmp_path / "out.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in row] == ["=1+1", -1.5, "007", "#N/A", "x y"]
    assert [cell.data_type for cell in (header[0], *row)] == list("ssnsss")
    assert row[1].number_format == "0.00"


def test_a_workbooks_dates_and_truths_stay_what_they_are(tmp_path):
    book = openpyxl.Workbook()
    rows = [("day", "ok", "code", "n"), (dt.datetime(2024, 1, 31), True, "12", 12)]
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    write_table(load_as_typed(tmp_path / "in.xlsx")[1], tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values) == rows


def test_clashing_names_make_way():
    rows = pd.DataFrame([[1, 2, 3]], columns=["result", "input_result", "Result"])
    both = with_columns(rows, pd.DataFrame({"result": [4]}, index=[9]))
    assert both.to_dict("records") == [
        {"input_input_result": 1, "input_result": 2, "Result": 3, "result": 4}
    ]


def test_a_terminal_gets_no_control_characters():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    write_table(pd.DataFrame({"a": ["\x1b[2J"]}), terminal := Terminal())
    assert terminal.getvalue() == "a\n [2J\n"


def test_an_unknown_kind_of_file_is_refused(tmp_path):
    with pytest.raises(OutputError, match=r"\.csv, \.tsv or \.xlsx"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "out.xls")


def test_a_wide_table_of_measurements_reads_back(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(210, 2000)).round(5)
    write_table(pd.DataFrame(numbers).add_prefix("f"), tmp_path / "wide.csv")
    np.testing.assert_allclose(load_table(tmp_path / "wide.csv").frame, numbers, rtol=1e-15)


def test_long_columns_with_few_values_and_blanks_come_back_as_they_were(tmp_path):
    cells = np.random.default_rng(0).choice(["a", "b, c", None], (5000, 8))
    table = pd.DataFrame(cells, columns=[*"stuvwxyz"]).astype("category").assign(n=range(5000))
    write_table(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == table.to_csv(index=False, lineterminator="\n")
