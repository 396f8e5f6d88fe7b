import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator

from asdscreen.learners.weka import C45, WekaIBk, WekaLogistic, WekaNaiveBayes, WekaSMO, _c45

each_learner = pytest.mark.parametrize(
    "learner", [C45, WekaIBk, WekaLogistic, WekaNaiveBayes, WekaSMO]
)


def mixed(n_rows, seed=0, gaps=0.15):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(size=n_rows).round(1),
            "site": random.choice(list("abcd"), n_rows),
            "item": random.integers(0, 3, n_rows),
        }
    )
    outcome = frame.age + (frame.site == "b") + frame["item"] + random.normal(size=n_rows) > 1
    outcome.iloc[:2] = [True, False]
    return frame.mask(random.random(frame.shape) < gaps), outcome.to_numpy()


def score(model, rows):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(rows)[:, 1]
    return model.decision_function(rows)


@each_learner
def test_it_keeps_scikit_learns_contract(learner):
    check_estimator(learner(), on_skip=None)


@each_learner
def test_categories_are_matched_by_name_and_an_unseen_one_is_a_gap(learner):
    frame, outcome = mixed(200)
    model = learner().fit(frame, outcome)
    reordered = frame.assign(site=pd.Categorical(frame.site, list("dcba")))
    assert_array_equal(score(model, reordered), score(model, frame))
    unseen, blank = (score(model, frame.assign(site=site)) for site in ("z", np.nan))
    assert_array_equal(unseen, blank)


@each_learner
def test_a_row_is_scored_alike_whatever_rows_come_with_it(learner):
    frame, outcome = mixed(200)
    model = learner().fit(frame, outcome)
    new, _ = mixed(30, seed=1)
    new.loc[0, "age"] = 500
    assert_allclose(score(model, new)[1:], score(model, new[1:]))


@each_learner
def test_empty_and_constant_columns_are_harmless(learner):
    frame, outcome = mixed(60)
    padded = frame.assign(empty=np.nan, one=1.0, same="x", none=pd.Categorical([None] * 60))
    assert np.isfinite(score(learner().fit(padded, outcome), padded)).all()
    nothing = padded[["empty", "one"]]
    assert np.ptp(score(learner().fit(nothing, outcome), nothing)) == 0


@each_learner
def test_text_where_there_were_numbers_is_refused(learner):
    frame, outcome = mixed(40)
    with pytest.raises(ValueError, match="now holds text"):
        score(learner().fit(frame, outcome), frame.assign(age="old"))


@pytest.mark.filterwarnings("ignore:.C. was deprecated")  # Older scikit-learns have no other name.
def test_logistic_reaches_the_optimum_where_there_is_one():
    frame, outcome = mixed(500, gaps=0)
    numbers = frame[["age", "item"]].to_numpy(float)
    exact = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(numbers, outcome)
    assert_allclose(WekaLogistic().fit(numbers, outcome).form_.weights, exact.coef_[0], atol=1e-5)


@given(st.integers(0, 10_000), st.integers(4, 400))
def test_a_trees_branches_share_out_all_its_rows(seed, n_rows):
    frame, outcome = mixed(n_rows, seed)
    model = C45().fit(frame, outcome)
    tree = model.form_
    is_leaf = tree.n_branches == 0
    assert tree.weight[is_leaf].sum() == pytest.approx(n_rows)
    assert (tree.weight * tree.value)[is_leaf].sum() == pytest.approx(outcome.sum())
    assert score(model, frame.mask(frame.notna()))[0] == pytest.approx(outcome.mean())


@pytest.mark.parametrize("lacking", ["nodes", "rows"])
def test_a_tree_that_outgrows_its_workspace_comes_out_the_same(monkeypatch, lacking):
    frame, outcome = mixed(2000, gaps=0.3)
    expected = score(C45().fit(frame, outcome), frame)
    sizes, _new_workspace = [], _c45._new_workspace

    def cramped(n_rows, n_nodes, n_entries):
        sizes.append(n_rows)
        if len(sizes) == 1:
            n_nodes, n_entries = (3, n_entries) if lacking == "nodes" else (n_nodes, 2 * n_rows)
        return _new_workspace(n_rows, n_nodes, n_entries)

    monkeypatch.setattr(_c45, "_new_workspace", cramped)
    assert_array_equal(score(C45().fit(frame, outcome), frame), expected)
    assert len(sizes) > 1


def test_a_cut_is_exact_among_many_thousands_of_values():
    values = np.random.default_rng(0).permutation(20_000).astype(float)[:, None]
    tree = C45().fit(values, values[:, 0] > 12_345).form_
    assert tree.threshold[0] == 12_345
    assert len(tree.feature) == 3
