"""An age with no unit in its header is read alike by scoring and by a study."""

import numpy as np
import pandas as pd
import pytest

from asdscreen import read_cohort, score_answers


@pytest.mark.parametrize(
    ("instrument", "ages", "meaning", "n_outside"),
    [
        ("qchat10", [4, 5, 20, 24], "age-months", 20),
        ("qchat10", [12, 13, 14, 15], "age-months", 40),
        ("qchat10", [1, 2, 8, 9], "age-years", 20),
        ("aq10-child", [3, 5, 8, 11], "age-years", 10),
        ("aq10-child", [50, 70, 110, 130], None, 0),
    ],
)
def test_a_bare_age(instrument, ages, meaning, n_outside):
    answers = np.random.default_rng(0).integers(2, size=(40, 10))
    forms = pd.DataFrame(answers, columns=[f"A{n}" for n in range(1, 11)])
    forms = forms.assign(age=np.repeat(ages, 10), diagnosis=["yes", "no"] * 20)
    scores = score_answers(forms, instrument=instrument, coding="points").scores
    assert scores["result_note"].str.contains("outside the form's range").sum() == n_outside
    columns = read_cohort(forms, instrument=instrument, coding="points").columns
    assert next(each.meaning for each in columns if each.name == "age") == meaning


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        (["9 months", "4 years", "3y 6m", "5 Years old"], ["20 months", "1.5 years", "1 year"]),
        (["1 year and 2 months", "48 Monate"], ["1 yr, 8 mo", "under 5 years", "3-5 years", None]),
        (["4 years"], ["20", "22", "24", "19"]),
    ],
)
def test_an_age_typed_with_its_unit(outside, inside):
    ages = [*outside, *inside]
    forms = pd.DataFrame(1, range(len(ages)), [f"A{n}" for n in range(1, 11)]).assign(age=ages)
    notes = score_answers(forms, instrument="qchat10", coding="points").scores["result_note"]
    is_noted = notes.str.contains("outside the form's range")
    assert is_noted.tolist() == [True] * len(outside) + [False] * len(inside)
