import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import LabelEncoder

from asdscreen.papers import Workbench


def test_text_is_numbered_as_a_label_encoder_does(bench, shared):
    written = pd.read_csv(shared / "data/adult-2018.csv")["Ethnicity"].fillna("nan")
    cohort = bench.coded("adult-2018", ["Ethnicity"])
    assert np.array_equal(cohort.frame["Ethnicity"], LabelEncoder().fit_transform(written))
    assert len(set(cohort.group)) == 1118


@pytest.mark.parametrize("file", ["polish-qchat.sav", "polish-qchat.csv"])
def test_the_diagnosed_children_have_ten_yes_no_items(shared, tmp_path, file):
    shutil.copy(shared / "data" / file, tmp_path)
    cohort = Workbench(tmp_path).diagnosed()
    assert (cohort.n_people, cohort.n_cases) == (252, 135)
    assert cohort.features == cohort.items == tuple(f"A{n}" for n in range(1, 11))
    total = cohort.frame[list(cohort.items)].sum(axis=1)
    assert roc_auc_score(cohort.is_case, total) == pytest.approx(0.937, abs=5e-4)
