import struct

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


def test_damage_that_crashes_the_parser_is_one_error(tmp_path):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(pd.DataFrame({"q": [1]}), path, variable_value_labels={"q": {1: "a"}})
    # The record that gives value labels to variable 1 now names one that does not exist.
    whole, damaged = (struct.pack("<3i", 4, 1, variable) for variable in (1, 31_000))
    path.write_bytes(path.read_bytes().replace(whole, damaged, 1))
    with pytest.raises(InputError, match="Save it again from SPSS"):
        load_table(path)
