from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_selection import f_classif

from asdscreen.core import InputError
from asdscreen.evaluation import CrossValidation, compare
from asdscreen.learners import (
    Features,
    LearningData,
    Sample,
    Training,
    choose_learners,
    with_preparations,
)
from asdscreen.learners._choose import default_preparations

ITEMS = tuple("abcdef")
EVERY = ["factors", "impute", "top-2", "top-2-f", "top-2-correlation", "corr-0.25"]


@pytest.fixture
def cohort(make_cohort):
    """Items a to c follow the outcome, d to f follow each other, and a tenth of cells are gaps."""
    random = np.random.default_rng(0)
    common = np.repeat(random.normal(size=(300, 2)), 3, axis=1)
    frame = pd.DataFrame(np.digitize(common + random.normal(size=(300, 6)) * 0.7, [-1, 0, 1]))
    frame = frame.set_axis(list(ITEMS), axis=1).assign(town=random.choice(list("xxxyz"), 300))
    frame = frame.mask(random.random(frame.shape) < 0.1)
    return make_cohort(frame, common[:, 0] > 0, items=ITEMS)


def prepared(cohort, name, n_factors=None):
    return with_preparations(choose_learners(cohort, ["lr"]), cohort, [name], n_factors)[-1]


def transformed(cohort, name, n_factors=None):
    features = Features.of(cohort.frame[list(cohort.features)])
    step = prepared(cohort, name, n_factors).preparation.fit(features, cohort.is_case, 0)
    return step.transform(features).to_frame()


@pytest.mark.parametrize("name", EVERY)
def test_nothing_is_learnt_from_people_outside_the_training_set(cohort, name):
    train, tested = np.arange(150), np.arange(150, 160)
    others = cohort.frame.copy()
    others.loc[161:, list(ITEMS)] = np.random.default_rng(1).integers(5, 50, (140, 6))
    is_case = np.r_[cohort.is_case[:150], ~cohort.is_case[150:]]

    def scores(cohort, people):
        data = LearningData.of(cohort)
        fitted = Training(Sample(data, train), cohort.is_case[train], 0).fit(prepared(cohort, name))
        return fitted.predict(fitted.view.inputs(Sample(data, people)))[0][:10]

    changed = replace(cohort, frame=others, is_case=is_case)
    assert_allclose(scores(changed, np.arange(150, 300)), scores(cohort, tested))


def test_selecting_among_noise_stays_at_chance(make_cohort):
    """Chosen from everyone, the best five of these columns would look well above chance."""
    random = np.random.default_rng(0)
    cohort = make_cohort(random.normal(size=(40, 90)), np.arange(40) % 2)
    [model] = compare(cohort, [prepared(cohort, "top-5-f")], CrossValidation(3, 2)).models
    assert model.metrics["auc"].value < 0.65


def test_factors_replace_the_items_alone(cohort):
    assert list(transformed(cohort, "factors")) == ["Factor 1", "Factor 2", "town"]
    assert list(transformed(cohort, "factors", 1)) == ["Factor 1", "town"]


def test_impute_fills_with_the_mean_and_the_mode(cohort):
    frame = transformed(cohort, "impute")
    assert_allclose(frame["a"], cohort.frame["a"].fillna(cohort.frame["a"].mean()))
    assert_array_equal(frame["town"], cohort.frame["town"].fillna("x"))


@pytest.mark.parametrize("name", ["top-3", "top-3-f", "top-3-correlation", "corr-0.3"])
def test_selection_keeps_the_related_features(cohort, name):
    assert list(transformed(cohort, name)) == ["a", "b", "c"]


def test_selection_by_f_agrees_with_scikit_learn(make_cohort):
    cohort = make_cohort(np.random.default_rng(0).normal(size=(80, 12)), np.arange(80) % 2)
    f, _ = f_classif(cohort.frame[list(cohort.features)], cohort.is_case)
    assert set(transformed(cohort, "top-4-f")) == set(map(str, np.argsort(-f)[:4]))


def test_a_threshold_that_nothing_reaches_fails_that_model_alone(cohort):
    learners = with_preparations(choose_learners(cohort, ["lr"]), cohort, ["corr-0.99"])
    [failure] = compare(cohort, learners, CrossValidation(2, 1)).failures
    assert failure.learner.label == "lr+corr-0.99"
    assert "reaches 0.99" in failure.cause


def test_sums_and_scorecards_are_not_factored(cohort):
    learners = choose_learners(cohort, ["points", "cart", "lr"])
    added = with_preparations(learners, cohort, ["none", "Factors", "factors"])[len(learners) :]
    assert {learner.label for learner in added} == {"cart+factors", "lr+factors"}


def test_a_study_factors_four_items_or_more(cohort):
    assert default_preparations(replace(cohort, features=ITEMS[:4])) == ("factors",)
    assert default_preparations(replace(cohort, features=ITEMS[:3])) == ()


@pytest.mark.parametrize(
    ("name", "n_factors", "message"),
    [
        ("pca", None, "no preparation 'pca'"),
        ("top-0", None, "no preparation 'top-0'"),
        ("top-8", None, "more than the 7 features"),
        ("factors", 0, "--factors must be from 1 to 3"),
        ("factors", 4, "--factors must be from 1 to 3"),
    ],
)
def test_bad_requests_are_refused(cohort, name, n_factors, message):
    with pytest.raises(InputError, match=message):
        prepared(cohort, name, n_factors)
