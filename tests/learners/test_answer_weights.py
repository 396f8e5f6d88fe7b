import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.learners import _answer_weights, choose_learners
from asdscreen.learners._answer_weights import AnswerWeights


def people(seed, n_people, leads, share_of_cases=0.5):
    random = np.random.default_rng(seed)
    is_case = random.random(n_people) < share_of_cases
    return np.digitize(random.logistic(np.outer(is_case, leads)), [-1, 0.5, 2]), is_case


@pytest.mark.parametrize(
    ("leads", "least_gain", "most_auc"),
    [([1.5] * 3 + [0] * 12, 0.1, 1), ([0.6] * 15, -0.01, 1), ([0] * 15, -0.02, 0.52)],
    ids=["unequal", "equal", "noise"],
)
def test_against_the_sum_on_new_people(leads, least_gain, most_auc):
    answers, is_case = people(99, 5_000, leads)
    models = (AnswerWeights(0).fit(*people(seed, 200, leads)) for seed in range(10))
    auc = np.mean([roc_auc_score(is_case, each.predict_proba(answers)[:, 1]) for each in models])
    assert roc_auc_score(is_case, answers.sum(axis=1)) + least_gain < auc < most_auc


def test_probabilities_are_calibrated_with_copied_items_and_sampled_others(monkeypatch):
    monkeypatch.setattr(_answer_weights, "_MOST_IN_A_CLASS", 1_000)
    (train, outcome), (test, is_case) = (people(s, 10_000, [1] * 4, 0.1) for s in (0, 1))
    probability = AnswerWeights(0).fit(train.repeat(3, 1), outcome).predict_proba(test.repeat(3, 1))
    line = LogisticRegression(C=1e6).fit(logit(probability[:, 1:]), is_case)
    assert line.coef_.item() == pytest.approx(1, abs=0.12)
    assert probability[:, 1].mean() == pytest.approx(is_case.mean(), abs=0.01)


@given(
    arrays(float, st.tuples(st.integers(2, 30), st.integers(1, 5)), elements=st.integers(0, 4)),
    st.integers(1, 29),
)
def test_no_weight_falls_and_no_table_is_broken(answers, n_cases):
    is_case = np.arange(len(answers)) < min(n_cases, len(answers) - 1)
    table = AnswerWeights(0).fit(answers, is_case).form_
    table.check(np.zeros(answers.shape[1], int))
    assert (np.diff(table.weights) >= 0).all()
    assert not table.weights[:, 0].any()
    assert table.slope > 0


def test_the_printed_table_adds_up_to_the_saved_models_results():
    frame = asdscreen.simulate_cohort(200).frame
    study = asdscreen.run_study(
        frame, models="answer-weights", save_model="answer-weights", folds=3, repeats=1
    )
    card, items = study.answer_weights, list(study.cohort.items)
    frame.loc[::9, items[0]] = np.nan
    total = sum(
        frame[item]
        .map(dict(zip(own["points"], own["weight"], strict=True)))
        .fillna(own["if_blank"].max())
        for item, own in card.lines.groupby("item")
    ).to_numpy()
    results = study.model.predict(frame).results
    np.testing.assert_allclose(results["score"], expit(card.intercept + card.slope * total))
    is_decided = results["result"] != "incomplete"
    assert ((results["result"] == "refer") == (total >= card.cutoff))[is_decided].all()
    assert f"<b>{card.cutoff} or more</b>" in study.to_html()


def test_it_is_a_default_between_the_scorecard_and_linear_models():
    cohort = asdscreen.simulate_cohort(60)
    assert "answer-weights" in [each.id for each in choose_learners(cohort)]
    learners = choose_learners(cohort, ["lr", "answer-weights", "points"])
    ordered = [each.id for each in sorted(learners, key=lambda each: each.simplicity_order)]
    assert ordered == ["sum", "points", "answer-weights", "lr"]


def test_it_needs_items():
    table = pd.DataFrame({"size": np.sin(np.arange(40)), "outcome": np.arange(40) % 2})
    assert "answer-weights" not in [e.id for e in choose_learners(asdscreen.read_cohort(table))]
    with pytest.raises(asdscreen.InputError, match="adds up items, and none were found"):
        asdscreen.compare_models(table, models="answer-weights")


@pytest.mark.parametrize(
    ("file", "outcome", "least"),
    [("polish-qchat.csv", "group", 0.935), ("waldren-aq28.xlsx", "ASD", 0.84)],
)
def test_its_auc_on_real_files(shared, file, outcome, least):
    result = asdscreen.compare_models(
        shared / "data" / file, outcome=outcome, positive="1", models="answer-weights"
    )
    assert result.leaderboard.set_index("model").at["answer-weights", "auc"] >= least
