"""scikit-learn is the oracle: exactly where nothing is random, and on average elsewhere."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier

from asdscreen.learners.trees import (
    AdaBoost,
    DecisionTree,
    ExtraTrees,
    GradientBoosting,
    RandomForest,
)

each_scale = pytest.mark.parametrize("n_values", [2, 5, 1000])


def simulate(n_rows, n_values, n_features=5, seed=0):
    random = np.random.default_rng(seed)
    table = random.integers(0, n_values, (n_rows, n_features)).astype(float)
    signal = (table / (n_values - 1) - 0.6) @ np.linspace(1, 3, n_features)
    return table, signal + random.logistic(size=n_rows) > 0


@each_scale
@pytest.mark.parametrize(
    ("ours", "theirs", "settings"),
    [
        (DecisionTree, DecisionTreeClassifier, {"max_depth": 3}),
        (DecisionTree, DecisionTreeClassifier, {"min_samples_leaf": 60}),
        (AdaBoost, ensemble.AdaBoostClassifier, {}),
        (AdaBoost, ensemble.AdaBoostClassifier, {"n_estimators": 20, "learning_rate": 0.3}),
        (GradientBoosting, ensemble.GradientBoostingClassifier, {}),
        (GradientBoosting, ensemble.GradientBoostingClassifier, {"min_samples_leaf": 40}),
    ],
)
def test_deterministic_learners_equal_scikit_learns(ours, theirs, settings, n_values):
    table, outcome = simulate(900, n_values)
    assert_allclose(
        ours(random_state=0, **settings).fit(table, outcome).predict_proba(table),
        theirs(random_state=0, **settings).fit(table, outcome).predict_proba(table),
        atol=1e-9,
    )


def test_a_full_tree_has_scikit_learns_thresholds():
    table, outcome = simulate(500, 1000, n_features=1)
    form = DecisionTree().fit(table, outcome).form_
    tree = DecisionTreeClassifier().fit(table, outcome).tree_
    assert sorted(form.threshold[form.feature >= 0]) == sorted(tree.threshold[tree.feature >= 0])


def test_adaboost_stops_at_a_perfect_stump():
    table, _ = simulate(50, 5)
    outcome = table[:, 2] > 1
    model = AdaBoost().fit(table, outcome)
    assert len(model.form_.roots) == 1
    expected = ensemble.AdaBoostClassifier().fit(table, outcome).predict_proba(table)
    assert_allclose(model.predict_proba(table), expected)


@each_scale
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(RandomForest, ensemble.RandomForestClassifier), (ExtraTrees, ensemble.ExtraTreesClassifier)],
)
def test_forests_match_scikit_learns_in_size_and_scores(ours, theirs, n_values):
    table, outcome = simulate(300, n_values, n_features=9)
    table[:, :4] = 0  # trees grow larger or smaller with the way that constants are drawn
    model = ours(2000, random_state=0).fit(table[:200], outcome[:200])
    oracle = theirs(300, random_state=0).fit(table[:200], outcome[:200])
    size = np.mean([tree.tree_.node_count for tree in oracle.estimators_])
    assert len(model.form_.feature) / 2000 == pytest.approx(size, rel=0.025)
    gaps = model.predict_proba(table[200:]) - oracle.predict_proba(table[200:])
    assert np.abs(gaps).mean() < 0.03


@pytest.mark.parametrize("n_rows", [40, 4000])
def test_the_bootstrap_resamples_original_rows(n_rows):
    forest = RandomForest(4000, random_state=0).fit(
        np.ones((n_rows, 1)), np.arange(n_rows) % 4 == 0
    )
    shares = forest.form_.value
    assert shares.mean() == pytest.approx(0.25, abs=0.005)
    assert shares.var() == pytest.approx(0.25 * 0.75 / n_rows, rel=0.1)


def test_ties_between_features_are_broken_at_random():
    table, outcome = simulate(50, 5, n_features=1)
    trees = [
        DecisionTree(random_state=seed).fit(table.repeat(3, 1), outcome) for seed in range(300)
    ]
    assert_allclose(np.bincount([tree.form_.feature[0] for tree in trees]), 100, atol=30)


@pytest.mark.parametrize("model", [DecisionTree(random_state=0), ExtraTrees(3, random_state=0)])
def test_values_that_share_a_bin_are_predicted_as_they_were_fitted(model):
    random = np.random.default_rng(0)
    table, outcome = random.lognormal(size=(10_000, 3)), random.random(10_000) < 0.5
    assert_array_equal(model.fit(table, outcome).predict_proba(table)[:, 1], outcome)


@each_scale
@pytest.mark.parametrize("learner", [DecisionTree, AdaBoost, GradientBoosting])
def test_screening_a_wide_table_changes_no_tree(learner, n_values, monkeypatch):
    table, is_case = simulate(90, n_values, n_features=70)
    table[:, 1], table[:, 2], table[80:] = table[:, 0], 7, table[:10]
    screened = learner(random_state=0).fit(table, is_case).form_
    monkeypatch.setattr("asdscreen.learners.trees._screen._FEWEST_FEATURES", 71)
    searched = learner(random_state=0).fit(table, is_case).form_
    for name in ("feature", "threshold", "left", "value"):
        assert_array_equal(getattr(screened, name), getattr(searched, name))
