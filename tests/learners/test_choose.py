import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

from asdscreen.core import InputError
from asdscreen.learners import choose_learners


@pytest.fixture
def cohort(make_cohort):
    return make_cohort({"a": [0, 1], "b": [1, 1]}, [0, 1], items=["a", "b"], cutoff=2)


def ids(cohort, models):
    return [learner.id for learner in choose_learners(cohort, models)]


def test_the_sum_is_always_compared(cohort):
    assert ids(cohort, ["RF", "lr", "rf"]) == ["sum", "rf", "lr"]
    assert ids(cohort, {"mine": LogisticRegression()}) == ["sum", "mine"]
    assert ids(cohort, None)[:4] == ["cutoff", "sum", "answer-weights", "lr"]


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (["adabost"], "Did you mean 'adaboost'"),
        ([LogisticRegression], "neither a learner's id nor"),
        ([LogisticRegression(), LogisticRegression(C=2)], "Two models are called"),
    ],
)
def test_a_wrong_model_is_explained(cohort, models, message):
    with pytest.raises(InputError, match=message):
        choose_learners(cohort, models)


def test_a_sum_needs_items(make_cohort):
    with pytest.raises(InputError, match="--items"):
        choose_learners(make_cohort({"x": [0, 1]}, [0, 1]), ["sum"])


@pytest.mark.parametrize("seed", range(5))
def test_the_sum_flags_at_the_highest_youden_index(cohort, seed):
    random = np.random.default_rng(seed)
    outcome = random.integers(2, size=80)
    points = random.binomial(4, 0.35 + 0.25 * outcome[:, None], size=(80, 2)).astype(float)
    [learner] = choose_learners(cohort, ["sum"])
    rule = learner.build(0).fit(points, outcome)
    score, flagged = rule.decision_function(points), rule.predict(points)
    false_rate, true_rate, _ = roc_curve(outcome, points.sum(axis=1))
    assert score.tolist() == points.sum(axis=1).tolist()
    youden = flagged[outcome == 1].mean() - flagged[outcome == 0].mean()
    assert youden == pytest.approx((true_rate - false_rate).max())
