import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import RepeatedStratifiedKFold

from asdscreen.core import InputError
from asdscreen.evaluation import CrossValidation, HoldOut


def test_ungrouped_folds_are_scikit_learns(make_cohort):
    is_case = np.arange(53) % 3 == 0
    folds = CrossValidation(5, 3).split(make_cohort({"x": range(53)}, is_case), seed=7)
    oracle = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=7)
    assert [(fold.train.tolist(), fold.test.tolist()) for fold in folds] == [
        (train.tolist(), test.tolist()) for train, test in oracle.split(is_case, is_case)
    ]


@given(st.integers(0, 2**32 - 1), st.sampled_from([CrossValidation(4, 2), HoldOut(0.3)]))
def test_a_group_stays_on_one_side_and_each_side_has_both_classes(make_cohort, seed, splitter):
    group = np.r_[np.arange(20), np.random.default_rng(seed).integers(20, size=40)]
    cohort = make_cohort({"x": range(60)}, group % 2, group=group)
    for fold in splitter.split(cohort, seed):
        assert not set(group[fold.train]) & set(group[fold.test])
        assert sorted([*fold.train, *fold.test]) == list(range(60))
        assert set(cohort.is_case[fold.train]) == set(cohort.is_case[fold.test]) == {False, True}


def test_too_few_cases_give_the_counts_and_the_folds_that_would_do(make_cohort):
    cohort = make_cohort({"x": range(30)}, np.arange(30) < 4)
    with pytest.raises(InputError, match=r"'outcome' has 4 people with '1' and 26 .* --folds 4 "):
        CrossValidation().split(cohort, 0)
    with pytest.raises(InputError, match=r"too few for --holdout 0\.3"):
        HoldOut(0.3).split(cohort, 0)
