"""Intervals and tests against pROC and base R, on the Polish children."""

import json

import numpy as np
import pandas as pd
import pytest

from asdscreen import stats
from asdscreen.core import Sampling


@pytest.fixture(scope="module")
def polish(shared):
    frame = pd.read_csv(shared / "data/polish-qchat.csv")
    short = [f"qchat{item}recode" for item in (1, 2, 5, 6, 9, 10, 15, 17, 19, 25)]
    scores = {"qchat10": (frame[short] >= 2).sum(axis=1), "qchat25": frame["Sum_QCHAT"]}
    is_case = (frame["group"] == 1).to_numpy()
    return {k: stats.placements(v.to_numpy(float), is_case) for k, v in scores.items()}, is_case


@pytest.fixture(scope="module")
def golden(shared):
    return json.loads((shared / "golden/statistics/polish_accuracy.json").read_text())["all_rows"]


@pytest.fixture(scope="module")
def worked(shared):
    return json.loads((shared / "golden/statistics/worked_examples.json").read_text())


@pytest.mark.parametrize("form", ["qchat10", "qchat25"])
def test_delong_interval(polish, golden, form):
    placed, is_case = polish
    auc = stats.delong_interval(placed[form], is_case, Sampling(np.arange(len(is_case))))
    expected = [golden[form]["auc"], *golden[form]["auc_ci95"]]
    assert [auc.value, auc.low, auc.high] == pytest.approx(expected, abs=1e-8)


def test_paired_delong(polish, golden):
    placed, is_case = polish
    found = stats.delong_test(*placed.values(), is_case, Sampling(np.arange(len(is_case))))
    paired = golden["paired_delong"]
    assert [found.value, found.statistic, found.p, found.low, found.high] == pytest.approx(
        [paired["difference"], paired["z"], paired["p"], *paired["ci95"]], abs=1e-8
    )


def test_wilson_at_every_cutoff(golden):
    for row in golden["qchat10"]["cutoffs"] + golden["qchat25"]["cutoffs"]:
        for name, part, whole in (("sensitivity", "tp", 135), ("specificity", "tn", 117)):
            found = stats.wilson_interval(row[part], whole)
            assert [found.low, found.high] == pytest.approx(row[f"{name}_ci95"], abs=1e-8)


def test_corrected_t_test(worked):
    example = worked["nadeau_bengio"]
    found = stats.corrected_t_test(np.array(example["differences"]), 20 / 80)
    assert [found.statistic, found.p, found.low, found.high] == pytest.approx(
        [example["t"], example["p_two_sided"], *example["ci95"]], abs=1e-8
    )


def test_holm(worked):
    assert stats.holm(np.array(worked["holm"]["p"])) == pytest.approx(worked["holm"]["adjusted"])
