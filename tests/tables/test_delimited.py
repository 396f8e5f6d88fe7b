import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asdscreen.core import InputError

CLEAN = "id,age,sex,class\n1,6.5,m,yes\n2,7,f,no\n3,,f,no\n4,8,m,yes\n"
HEADER, ROWS = CLEAN.split("\n", 1)
FORMS = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "quoted decimal commas": CLEAN.replace("6.5", '"6,5"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line ending": CLEAN.strip(),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "title": "Clinic study\n\n" + CLEAN,
    "padded title": "Clinic study,,,\n,,,\n" + CLEAN,
    "title with commas": "Clinic study, Leeds, spring\n" + CLEAN,
    "comments": "# exported today\n" + CLEAN + "# end\n",
    "groups of columns": "Person,,Outcome,\n" + CLEAN,
    "descriptions": f'{HEADER}\nWho,How old,Sex,Group\n"{{""ImportId"":1}}",a,b,c\n{ROWS}',
    "units": f"{HEADER}\n-,years,-,-\n{ROWS}",
    "empty rows": CLEAN.replace("\n2", "\n\n,,,\n , \n2") + ",,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator after the rows": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "separator after the header": HEADER + ",\n" + ROWS,
    "separator after one row": CLEAN.replace("f,no\n3", "f,no,\n3"),
    "header again": CLEAN.replace("\n3", f"\n{HEADER}\n3"),
    "footer": CLEAN + "Total,21.5,,\n\nSource: the clinic\n",
    "stray spaces": CLEAN.replace(",", " ,\u00a0"),
    "stray quotes": CLEAN.replace(",m,", ', "m" ,').replace(",f,", ",'f',").replace("7", "'7"),
    "bytes": CLEAN.replace("yes", "b'yes'").replace(",,", ",b'?',"),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form]).frame, read(CLEAN).frame)


def test_rows_count_from_one_and_skipped_rows_are_noted(read):
    table = read(FORMS["title"] + "Total,21.5,,\n")
    assert list(table.frame.index) == [1, 2, 3, 4]
    assert table.notes == ("Skipped 1 row above the header.", "Skipped 1 row under the table.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("2,7,f", "2,f"), "line 3 has 3 cells, but the header names 4"),
        (CLEAN.replace("6.5", "6,5"), "line 2 has 5 cells"),
        (CLEAN.replace("6.5", "6,5").replace("2,7,f", "2,f"), r"line 2 .*\(2 lines"),
        (CLEAN + "5,9", "line 6 has 2 cells"),
        ("Title\n\n" + CLEAN + "5", "line 8 has 1 cell,"),
        (HEADER + "\n" + ROWS.replace("\n", ",9\n"), "line 2 has 5 cells"),
        ("a,b,c\n1,x,\n2,one, two,\n3,y,z\n", "line 3 has 4 cells"),
        (CLEAN.replace("7,f", '7,"f'), "line 3, a quotation mark"),
        (CLEAN.replace(",f,", ',"f,'), "line 3, a quotation mark"),
        (ROWS, "no header"),
        ("yes,no,m\nno,no,f\nyes,yes,m\n", "no header"),
        (HEADER, "no data"),
        ("".join(f'"{line}"\n' for line in CLEAN.splitlines()), "each row is all in one cell"),
        (",,\n,,\n", "only empty cells"),
    ],
)
def test_unclear_files_are_refused(read, text, message):
    with pytest.raises(InputError, match=f"^study.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,b\n0,x,y\n1,z,y\n", ["index", "a", "b"]),
        (",a,b\np,x,1\nq,z,2\nr,z,2\n", ["index", "a", "b"]),
        ('"a" "b" "c" "d"\n"1" 5 6 7 8\n"2" 5 6 7 8\n', ["index", "a", "b", "c", "d"]),
        ("a,a,a (2),\n1,2,3,4\n", ["a", "a (3)", "a (2)", "unnamed"]),
        ("1,2,3,class\n0,1,1,yes\n1,0,1,no\n", ["1", "2", "3", "class"]),
        ('#,"two\nlines "\n1,2\n', ["#", "two lines"]),
    ],
)
def test_every_column_gets_one_name(read, text, names):
    assert list(read(text).frame) == names


@pytest.mark.parametrize("last", ["Sum,4,yes", "average,4,", "Ann Lee,,"])
def test_a_last_person_is_not_a_footer(read, last):
    assert len(read(f"a,b,c\naverage,1,no\n{last}\n").frame) == 2


def test_single_quotes_may_hold_the_separator(read, cells):
    table = read("a,b\n1,'Korea, South'\n2,'d\\'Ivoire'\n")
    assert cells(table.frame)["b"] == ["Korea, South", "d'Ivoire"]


@pytest.mark.parametrize("last", ["0.5", "?", "n/a", "refused", "inf"])
def test_long_tables_are_read_as_short_ones(read, monkeypatch, last):
    rng = np.random.default_rng(0)
    rows = [
        f"{i},{rng.normal()!r},{rng.integers(2)},{rng.choice(['m ', 'f', ''])}" for i in range(1200)
    ]
    text = "\n".join(["id,x,item,sex", *rows[:600], ",,,", "", *rows[600:], f"007,{last},1,m"])
    long = read(text)
    monkeypatch.setattr("asdscreen.tables._split.LONG_TABLE", 10**9)
    pd.testing.assert_frame_equal(long.frame, read(text).frame, check_exact=True)
    pd.testing.assert_frame_equal(long.written, read(text).written, check_exact=True)


words = st.text('abé字 ,;"\n\t', max_size=6).map(lambda text: f"x{text}y")


@given(
    st.lists(st.tuples(st.integers(-99, 9999), words, words), min_size=1), st.sampled_from(",;\t")
)
@example([(0, "x;\ny", "x;\ny")], ",")
@example([(0, "x;\ny", "x;y")], ",")
@example([(0, "xy", "x;\n;y")], ",")
def test_what_the_csv_module_writes_is_read_back(read, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("n", "first", "second"), *rows])
    assert list(read(text.getvalue()).frame.itertuples(index=False, name=None)) == rows


@given(st.text("ab01.,;\t\n\"' #?\\", max_size=40))
def test_any_text_gives_a_table_or_our_error(read, text):
    with suppress(InputError):
        assert read(text).frame.columns.is_unique


def test_a_wide_first_row_that_starts_blank_is_kept(read):
    names = ",".join(f"c{n}" for n in range(150))
    assert len(read(f"{names}\n{',' * 149}1\n{'1,' * 149}2\n").frame) == 2
