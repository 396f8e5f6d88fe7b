import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from asdscreen.learners import _large


def test_the_svm_on_distinct_rows_is_scikit_learns_on_all_of_them():
    random = np.random.default_rng(0)
    rows = random.normal(size=(60, 4))
    outcome = (rows.sum(axis=1) + random.normal(size=60) > 0).astype(int)
    copies = random.integers(1, 5, 60)
    ours = _large.KernelSvm().fit(rows, outcome, sample_weight=copies.astype(float))
    theirs = SVC().fit(rows.repeat(copies, axis=0), outcome.repeat(copies))
    assert ours.decision_function(rows) == pytest.approx(theirs.decision_function(rows), abs=5e-3)


@pytest.mark.parametrize(
    ("ours", "theirs", "limit"),
    [
        (_large.KernelSvm, SVC, "MOST_EXACT_SVM_ROWS"),
        (_large.FiveNeighbours, KNeighborsClassifier, "MOST_NEIGHBOUR_ROWS"),
        (lambda _: _large.Discriminant(), LinearDiscriminantAnalysis, "MOST_DISCRIMINANT_ROWS"),
    ],
)
def test_an_approximation_keeps_the_auc(monkeypatch, ours, theirs, limit):
    monkeypatch.setattr(_large, limit, 1000)
    features, outcome = make_classification(3000, 8, n_informative=4, random_state=0)

    def auc(model):
        model.fit(features[:1500], outcome[:1500])
        if hasattr(model, "predict_proba"):
            return roc_auc_score(outcome[1500:], model.predict_proba(features[1500:])[:, 1])
        return roc_auc_score(outcome[1500:], model.decision_function(features[1500:]))

    assert auc(ours(0)) == pytest.approx(auc(theirs()), abs=0.02)


@pytest.mark.parametrize("first", [0, 1])
def test_ties_among_neighbours_favour_neither_class_of_a_sorted_file(first):
    answers = np.random.default_rng(0).integers(2, size=(3000, 6)).astype(float)
    outcome = np.repeat([first, 1 - first], 1500)
    chance = _large.FiveNeighbours(0).fit(answers, outcome).predict_proba(answers)[:, 1]
    assert chance.mean() == pytest.approx(0.5, abs=0.1)


# With two columns the landmarks' kernel is singular, and each side rounds that in its own way.
@pytest.mark.parametrize(("n_columns", "tolerance"), [(2, 2e-3), (8, 1e-8), (30, 1e-8)])
def test_the_large_svm_is_a_ridge_classifier_on_nystroem_features(n_columns, tolerance):
    random = np.random.default_rng(0)
    outcome = random.integers(2, size=3000)
    table = (random.normal(size=(3000, n_columns)) + outcome[:, None] / 2).round(1)
    ours = _large.KernelSvm(random_state=0).fit(table, outcome)
    basis = Nystroem(gamma=ours.form_.gamma, n_components=400, random_state=0)
    features = basis.fit(table[np.random.default_rng(0).permutation(3000)]).transform(table)
    expected = RidgeClassifier(alpha=0.5).fit(features, outcome).decision_function(features)
    np.testing.assert_allclose(ours.decision_function(table), expected, rtol=0, atol=tolerance)
