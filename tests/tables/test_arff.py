from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.core import InputError
from asdscreen.tables import as_frame, load_table

HEADER = """% A comment's apostrophe
@RELATION study
@attribute 'âge in years' numeric % months later
@attribute note string
@attribute class {'no', 'a, case ', '?', NA}
@data
"""


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("18,x,'no'", [18, "x", "no"]),
        (" 18 , x , no % why, 'not", [18, "x", "no"]),
        ("18\t'x y'\tno", [18, "x y", "no"]),
        ("1e1,'50% {a}','a, case '", [10, "50% {a}", "a, case"]),
        (r"""1,'it\'s\t"x"\\\u00e9',no""", [1, 'it\'s\t"x"\\é', "no"]),
        ("1,it's 50%,no,,,", [1, "it's 50%", "no"]),
        ("?,?,?", [None, None, None]),
        ("1,x,'?'", [1, "x", "?"]),
        ("1,x,NA", [1, "x", "NA"]),
        ("{1 x, 2 'a, case '}", [0, "x", "a, case"]),
        ("{0 ?, 1 x}, {1}", [None, "x", "no"]),
    ],
)
def test_rows(read, cells, line, row):
    table = read(HEADER + line)
    assert [column[0] for column in cells(table.frame).values()] == row
    assert cells(load_table(as_frame(table)).frame) == cells(table.frame)


def test_declared_order_and_outcome_are_kept(read):
    table = read("@relation r\n@attribute a {1,0,\n2}\n@attribute b {y,'n '}\n@data\n0,'n '\n")
    assert list(table.written["a"].cat.categories) == ["1", "0", "2"]
    assert list(table.written["b"].cat.categories) == ["y", "n "]
    assert table.frame.loc[1].tolist() == [0, "n"]
    assert table.declared_outcome == "b"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,x", "line 7 has 2 values"),
        (HEADER + "1,x,no\n\n1,x,no,no", "line 9 has 4 values"),
        (HEADER + "1,'x,no'", "line 7, 'note' holds a value, whose quotation"),
        (HEADER + "1,x,no\nten,x,no", "line 8, 'âge in years' holds 'ten'"),
        (HEADER + "1,x,No", "line 7, 'class' holds 'No', which is not declared"),
        (HEADER + "{3 x}", "line 7 is not a whole sparse row"),
        (HEADER + "{0 1, 0 2}", "line 7 is not a whole sparse row"),
        (HEADER + "1,x,no,{2}", "line 7 has the weight 2"),
        (HEADER.replace("@data", ""), "no @data"),
        (HEADER.replace("@data", "1,x,no"), "line 6 is not"),
        ("@relation r\n@attribute class unknown\n", "line 2, attribute 'class' .*'unknown'"),
        ("@relation r\n@attribute class 0,1,2\n", r"line 2, .*@attribute class \{0,1,2\}"),
        ("@relation r\n@attribute bag relational\n@data\n", "Add the @end"),
    ],
)
def test_faults_name_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(st.integers(0, len(HEADER) + 20), st.text("{}',%\\ \n?1@\"", max_size=5))
def test_damage_gives_a_table_or_our_error(read, place, damage):
    text = HEADER + "1,'x y',no\n{0 2, 2 NA}\n"
    with suppress(InputError):
        table = read(text[:place] + damage + text[place + 1 :])
        assert table.frame.shape == table.written.shape


words = st.text("aé字 ,'\"%{}?\\\t\n", max_size=6).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), words), min_size=1), st.booleans())
def test_what_is_written_is_read_back(read, rows, is_sparse):
    def quoted(text):
        return "'" + text.replace("\\", r"\\").replace("'", r"\'").replace("\n", r"\n") + "'"

    form = "{{0 {:e}, 1 {}}}" if is_sparse else "{:e},{}"
    lines = [form.format(number, quoted(text)) for number, text in rows]
    frame = read("\n".join(["@attribute n real", "@attribute s string", "@data", *lines])).frame
    assert frame["n"].tolist() == pytest.approx([number for number, _ in rows])
    assert frame["s"].tolist() == [text for _, text in rows]
