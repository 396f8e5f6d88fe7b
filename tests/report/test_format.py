from math import nan

import pytest

from asdscreen.report import _format
from asdscreen.stats import UNDEFINED, Estimate


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("estimate", Estimate(0.9371, 0.9079, 0.966), "0.937 (0.908–0.966)"),
        ("estimate", Estimate(0.0, -0.2, 0.2), "0.000 (-0.200 to 0.200)"),
        ("estimate", UNDEFINED, "–"),
        ("difference", Estimate(-0.004, -0.02, 0.012), "-0.004 (-0.020 to +0.012)"),
        ("fraction", -0.0001, "0.000"),
        ("p_value", 0.0009, "<0.001"),
        ("p_value", 0.05, "0.050"),
        ("p_value", nan, "–"),
        ("percent", 0.002, "<1%"),
        ("percent", 0.998, ">99%"),
        ("percent", 1, "100%"),
        ("measurement", 0.00123, "0.0012"),
        ("measurement", 3456.78, "3,456.8"),
    ],
)
def test_formats(name, value, expected):
    assert getattr(_format, name)(value) == expected
