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
