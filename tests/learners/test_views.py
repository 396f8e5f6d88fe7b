import numpy as np
import pytest

from asdscreen.learners import FoldViews, LearningData, View


@pytest.fixture
def views(make_cohort):
    columns = {
        "age": [1, 2, 6, np.nan, 1000, np.nan],
        "town": ["a", "b", "c", "c", "unseen", None],
        "empty": [np.nan] * 4 + [5, 5],
    }
    cohort = make_cohort(columns, [0, 1, 0, 1, 0, 1], items=["age"])
    return FoldViews(LearningData.of(cohort), np.arange(4), np.array([4, 5]))


def test_gaps_and_scales_are_learnt_from_training_rows_alone(views):
    train, test = views[View.ENCODED]
    ages = np.array([1, 2, 6, 2])
    assert train[:, 0] == pytest.approx((ages - ages.mean()) / ages.std())
    assert test[:, 0] == pytest.approx((np.array([1000, 2]) - ages.mean()) / ages.std())
    assert views[View.POINTS][1].tolist() == [[1000], [2]]


def test_an_unseen_category_sets_no_indicator_and_a_gap_takes_the_commonest(views):
    train, test = views[View.ENCODED]
    assert np.isfinite(train).all()
    assert test[0, 2:].tolist() == [0, 0, 0]
    assert test[1, 2:].tolist() == train[2, 2:].tolist()


def test_the_raw_view_keeps_categories_and_gaps(views):
    _, test = views[View.RAW]
    assert test["town"].dtype == "category"
    assert test.isna().sum().tolist() == [1, 1, 0]
