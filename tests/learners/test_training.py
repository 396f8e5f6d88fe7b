import numpy as np
import pytest

from asdscreen.learners import FittedView, LearningData, Sample, View
from asdscreen.learners._features import Encoding
from asdscreen.learners._preparation import Unchanged


@pytest.fixture
def views(make_cohort):
    columns = {
        "age": [1, 2, 6, np.nan, 1000, np.nan],
        "town": ["a", "b", "c", "c", "unseen", None],
        "empty": [np.nan] * 4 + [5, 5],
    }
    cohort = make_cohort(columns, [0, 1, 0, 1, 0, 1], items=["age"])
    train, test = (
        Sample(LearningData.of(cohort), people) for people in np.split(np.arange(6), [4])
    )
    fitted = {view: FittedView.fit(view, Unchanged(), train) for view in View}
    return {
        view: [each.inputs(train).features, each.inputs(test).features]
        for view, each in fitted.items()
    }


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


def test_a_number_that_never_varied_in_training_is_ignored(views):
    assert views[View.ENCODED][1][:, 1] == pytest.approx(0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_make_no_difference(unit):
    values, is_category = np.array([[1.0], [2], [np.nan], [7]]), np.array([False])
    plain, other = (Encoding.fit(v, is_category).transform(v) for v in (values, values * unit))
    assert other == pytest.approx(plain)


def test_the_raw_view_keeps_categories_and_gaps(views):
    _, test = views[View.RAW]
    assert test["town"].dtype == "category"
    assert test.isna().sum().tolist() == [1, 1, 0]


def test_bags_hold_each_persons_rows_in_their_own_units(make_cohort):
    cohort = make_cohort({"x": [1, 20, 3, 40, np.nan]}, [0, 1, 0, 0, 1], person=list("abacb"))
    sample = Sample(LearningData.of(cohort), np.array([1, 0]))
    inputs = FittedView.fit(View.BAGS, Unchanged(), sample).inputs(sample)
    assert inputs.features.ravel().tolist() == [20, 3, 1, 3]
    assert inputs.person.tolist() == [0, 0, 1, 1]
