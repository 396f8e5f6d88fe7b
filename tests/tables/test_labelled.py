import struct
import sys

import pandas as pd
import pyreadstat
import pytest

from asdscreen.core import InputError, Repair, RepairKind
from asdscreen.tables import load_table


def test_spss_codes_stay_and_missing_codes_go(tmp_path, cells):
    frame = pd.DataFrame(
        {"q": [1, 98, 2], "age": [3, 4, 9999], "s": ["Z", "a", ""], "c": list("121")}
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "study.dat",
        variable_value_labels={
            "q": {1: "yes", 2: "no", 98: "refused"},
            "age": {9999: "Missing"},
            "c": {"1": "ASD", "2": "control"},
        },
        missing_ranges={"q": [{"lo": 97, "hi": 99}], "s": ["Z"]},
    )
    table = load_table(path)
    assert cells(table.frame) == {
        "q": [1, None, 2],
        "age": [3, 4, None],
        "s": [None, "a", None],
        "c": [1, 2, 1],
    }
    assert table.value_labels == {"q": {1: "yes", 2: "no"}, "c": {1: "ASD", 2: "control"}}
    assert table.repairs == (
        Repair(RepairKind.DECLARED_MISSING, (1, 2), ("q", "s"), 2),
        Repair(RepairKind.LABELLED_MISSING, (3,), ("age",), 1),
    )
    assert table.notes == ("Codes labelled as missing are blank in 'age'.",)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="SPSS file cannot be read"):
        load_table(path)


@pytest.mark.parametrize("version", [114, 118])
def test_stata(tmp_path, cells, version):
    frame = pd.DataFrame({"group": [0, 1], "age": [2.5, None], "who": ["", "x"]})
    labels = {"group": {0: "control", 1: "ASD"}}
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=version, value_labels=labels)
    table = load_table(tmp_path / "a.dta")
    assert cells(table.frame) == {"group": [0, 1], "age": [2.5, None], "who": [None, "x"]}
    assert table.value_labels == labels


@pytest.mark.skipif(sys.platform == "win32", reason="that build passes over the damaged record")
def test_damage_that_crashes_the_parser_is_one_error(tmp_path):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(pd.DataFrame({"q": [1]}), path, variable_value_labels={"q": {1: "a"}})
    # The record that gives value labels to variable 1 now names one that does not exist.
    whole, damaged = (struct.pack("<3i", 4, 1, variable) for variable in (1, 31_000))
    path.write_bytes(path.read_bytes().replace(whole, damaged, 1))
    with pytest.raises(InputError, match="Save it again from SPSS"):
        load_table(path)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *((name, "Zoë") for name in ("latin-1", "latin_1", "L1", "mac_roman", "utf_8", "1252")),
        ("iso8859_2", "Łódź"),
        ("WINDOWS-1250", "Łódź"),
        ("shift_jis", "はい"),
        ("euc_kr", "예"),
    ],
)
def test_stata_takes_pythons_names_of_encodings(tmp_path, cells, encoding, word):
    path, written = tmp_path / "a.dta", word.encode(encoding)
    pd.DataFrame({"who": ["x" * len(written)]}).to_stata(path, write_index=False, version=114)
    path.write_bytes(path.read_bytes().replace(b"x" * len(written), written))
    assert cells(load_table(path, encoding=encoding).frame) == {"who": [word]}


def test_a_portable_file_keeps_its_labels_and_blanks_its_missing_codes(tmp_path, cells):
    path = tmp_path / "a.por"
    pyreadstat.write_por(pd.DataFrame({"Q": [1, 9, 2], "S": list("abc")}), path)
    # pyreadstat writes neither the record of a missing code nor that of labels.
    text = path.read_bytes().replace(b"\r\n", b"").replace(b"71/1/S", b"89/71/1/S")
    text = text.replace(b"/F1/1/a", b"/D1/1/Q2/1/3/yes2/2/noF1/1/a") + b"Z" * 80
    path.write_bytes(b"".join(text[at : at + 80] + b"\r\n" for at in range(0, len(text) - 79, 80)))
    table = load_table(path)
    assert cells(table.frame) == {"Q": [1, None, 2], "S": ["a", "b", "c"]}
    assert table.value_labels == {"Q": {1: "yes", 2: "no"}}
    path.write_bytes(path.read_bytes()[:520])
    with pytest.raises(InputError, match=r"Save it again from SPSS as a \.sav file"):
        load_table(path)
