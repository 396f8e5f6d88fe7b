from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from asdscreen.audit._outcome import _association, check_recording_confound


@pytest.fixture
def recorded(make_cohort):
    def make(facts, is_case):
        cohort = make_cohort(facts, is_case)
        columns = [
            replace(c, meaning="recording") if c.name in facts else c for c in cohort.columns
        ]
        return replace(cohort, columns=tuple(columns))

    return make


def test_a_numbers_link_is_mann_and_whitneys(recorded):
    is_case = np.arange(60) < 25
    level = np.random.default_rng(0).normal(size=60) + 0.4 * is_case
    association = _association(recorded({"level": level}, is_case).frame["level"], is_case)
    oracle = stats.mannwhitneyu(level[is_case], level[~is_case])
    assert association.auc == pytest.approx(0.5 + abs(oracle.statistic / (25 * 35) - 0.5))
    assert association.p == pytest.approx(oracle.pvalue, abs=0.02)


def test_chance_is_allowed_for_even_with_a_device_for_nearly_every_child(recorded):
    n_raised = 0
    for seed in range(15):
        random = np.random.default_rng(seed)
        facts = {"device": random.integers(40, size=20).astype(str), "level": random.random(20)}
        n_raised += len(list(check_recording_confound(recorded(facts, np.arange(20) < 10))))
    assert n_raised <= 1


def test_a_flawless_link_is_raised_among_few_children(recorded):
    cohort = recorded({"device": ["a"] * 4 + ["b"] * 4}, np.arange(8) < 4)
    (finding,) = check_recording_confound(cohort)
    assert (finding.columns, finding.evidence["auc"]) == (("device",), 1)
