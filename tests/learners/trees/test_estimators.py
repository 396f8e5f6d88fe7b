import dataclasses
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from asdscreen.learners.trees import (
    AdaBoost,
    DecisionTree,
    ExtraTrees,
    GradientBoosting,
    RandomForest,
    TreeEnsemble,
)

LEARNERS = [DecisionTree, RandomForest, ExtraTrees, AdaBoost, GradientBoosting]
each_learner = pytest.mark.parametrize("learner", LEARNERS)


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    table = random.integers(0, [2, 2, 5, 5, 100], (200, 5)).astype(float)
    return table, table[:, :4].sum(axis=1) + random.normal(size=200) > 5


@each_learner
def test_keeps_scikit_learns_contract(learner):
    results = check_estimator(learner(), on_skip=None, on_fail=None)
    assert [result for result in results if result["status"] == "failed"] == []


@each_learner
def test_a_seed_gives_one_model_on_any_thread(learner, data):
    def scores(seed):
        return learner(random_state=seed).fit(*data).predict_proba(data[0] + 0.7)

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(scores, range(8))), [scores(seed) for seed in range(8)])


@each_learner
def test_the_fitted_form_means_what_it_says(learner, data):
    model = learner(random_state=0).fit(*data)
    form = model.form_

    def leaf_value(row, node):
        while form.feature[node] != -1:
            node = form.left[node] + (row[form.feature[node]] > form.threshold[node])
        return form.value[node]

    rows = data[0][:20] + 0.5
    values = np.array([[leaf_value(row, root) for root in form.roots] for row in rows])
    expected = values.mean(axis=1) if form.link == "mean" else 1 / (1 + np.exp(-values.sum(axis=1)))
    assert_allclose(model.predict_proba(rows)[:, 1], expected)
    assert_allclose(TreeEnsemble(**dataclasses.asdict(form)).score(rows), expected)
    with pytest.raises(ValueError, match="rows of 5 features"):
        form.score(rows[:, :4])


@each_learner
def test_constant_features_give_the_share_of_cases(learner):
    model = learner(random_state=0).fit(np.ones((400, 3)), np.arange(400) % 2)
    assert_allclose(model.predict_proba(np.zeros((1, 3))), 0.5, atol=0.01)


@each_learner
@pytest.mark.parametrize(
    "values", [(1.0, np.nextafter(1, 2), 2.0), (-1.7e308, 1.6e308, 1.7e308), (-0.0, 5e-324, 1.0)]
)
def test_close_and_extreme_values_are_told_apart(learner, values):
    table, outcome = np.repeat(values, 20)[:, None], np.repeat([0, 1, 0], 20)
    assert_array_equal(learner(random_state=0).fit(table, outcome).predict(table), outcome)


@pytest.mark.parametrize("learner", [AdaBoost, GradientBoosting])
def test_a_huge_learning_rate_still_gives_probabilities(learner, data):
    scores = learner(learning_rate=1000, random_state=0).fit(*data).predict_proba(data[0])
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize(
    "setting",
    [
        {"n_estimators": 0},
        {"max_depth": 1.5},
        {"min_samples_leaf": 0},
        {"max_features": "half"},
        {"max_features": 1.5},
        {"learning_rate": np.nan},
    ],
)
def test_a_bad_setting_is_named(setting, data):
    with pytest.raises(ValueError, match=next(iter(setting))):
        GradientBoosting(**setting).fit(*data)
