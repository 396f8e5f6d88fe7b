import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.core import InputError
from asdscreen.papers._recipe import Claim, check, printed_table


def checked(printed, ours, **more):
    return check("paper", Claim("Table 1", "row", "column", printed, lambda: ours, **more))


@pytest.mark.parametrize(
    ("printed", "ours", "status"),
    [
        ("16.05", 16.056, "reproduced"),
        ("16.05", 16.046, "reproduced"),
        ("16.05", 16.044, "differs"),
        ("16.05", 16.06, "differs"),
        ("-0.13", -0.138, "reproduced"),
        ("-0.13", -0.122, "differs"),
        ("-0.029", 0.029, "differs"),
        ("151", 152, "differs"),
        ("worse", "worse", "reproduced"),
        ("worse", "same", "differs"),
        ("1.0", math.nan, "unavailable"),
    ],
)
def test_ours_must_round_or_cut_to_the_printed_digits(printed, ours, status):
    assert checked(printed, ours).status == status


@given(st.floats(-1e4, 1e4), st.integers(0, 6))
def test_a_rounded_figure_is_reproduced_and_one_two_digits_off_is_not(value, places):
    printed = f"{value:.{places}f}"
    assert checked(printed, value).status == "reproduced"
    assert checked(printed, value + 2 * 10**-places).status == "differs"


def test_dropped_zeros_do_not_loosen_the_match():
    assert checked("1", 0.995, places=6).status == "differs"


def test_a_known_reason_is_attached_only_to_a_difference():
    assert checked("5", 5, reason="A misprint.").reason == ""
    assert checked("5", 7, reason="A misprint.").reason == "A misprint."
    assert "not known" in checked("5", 7).reason


def test_missing_data_make_a_cell_unavailable():
    def compute():
        raise InputError("No file.")

    cell = check("paper", Claim("Table 1", "row", "column", "5", compute, "A misprint."))
    assert (cell.ours, cell.status, cell.reason) == (None, "unavailable", "No file.")


def test_a_typed_table_skips_dashes():
    assert list(printed_table("\n. a b\nx 1 -\ny -2 3\n")) == [
        ("x", "a", "1"),
        ("y", "a", "-2"),
        ("y", "b", "3"),
    ]
