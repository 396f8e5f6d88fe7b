import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer, FunctionTransformer, OneHotEncoder, StandardScaler

import asdscreen

ITEMS = [f"Q{number}" for number in range(1, 9)]


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    is_case = random.random(200) < 0.4
    chance = 0.3 + 0.15 * is_case[:, None]
    frame = pd.DataFrame(random.binomial(4, chance, (200, 8)), columns=ITEMS)
    return frame.assign(
        age=random.integers(4, 12, 200),
        region=random.choice(["north", "south", "west"], 200),
        outcome=is_case.astype(int),
    )


def compared(people, estimator, **options):
    return asdscreen.compare_models(people, models={"own": estimator}, repeats=1, **options)


@pytest.mark.parametrize(
    ("step", "features"),
    [
        (Binarizer(threshold=1.5), "items"),
        (SelectKBest(chi2, k=3), "items"),
        (make_column_transformer((StandardScaler(), ["Q1", "Q5"])), "items"),
        (make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough"), "all"),
    ],
)
def test_a_pipeline_scores_as_it_does_in_scikit_learn(people, step, features):
    pipeline = make_pipeline(step, LogisticRegression(max_iter=1000))
    columns = people[ITEMS] if features == "items" else people.drop(columns="outcome")
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=1, random_state=0)
    expected = cross_val_score(pipeline, columns, people["outcome"], cv=folds, scoring="roc_auc")
    board = compared(people, pipeline, features=features).leaderboard.set_index("model")
    assert board.loc["own", "auc"] == pytest.approx(expected.mean())


def test_a_pipeline_without_an_encoder_or_imputer_gets_complete_numbers(people):
    with_gaps = people.assign(Q1=people["Q1"].where(people.index % 9 > 0))
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    result = compared(with_gaps, pipeline, features="all", keep_estimators=True)
    scaler = result.estimators["own"][0][0]
    assert {"Q1", "age", "region_north"} <= set(scaler.feature_names_in_)
    assert scaler.mean_[list(scaler.feature_names_in_).index("age")] == pytest.approx(7.5, abs=0.5)


@pytest.mark.parametrize(
    "step",
    [
        make_column_transformer(("drop", ["region"]), remainder="passthrough"),
        FunctionTransformer(lambda frame: frame.assign(region=frame["region"] == "west")),
    ],
)
def test_a_step_that_picks_columns_gets_categories_under_their_names(people, step):
    result = compared(
        people, make_pipeline(step, StandardScaler(), LogisticRegression()), features="all"
    )
    assert set(result.leaderboard["status"]) == {"ok"}


def test_untouched_columns_keep_their_gaps(people):
    with_gaps = people.assign(Q1=people["Q1"].where(people.index % 9 > 0))
    pipeline = make_pipeline(SimpleImputer(add_indicator=True), LogisticRegression())
    result = compared(with_gaps, asdscreen.Untouched(pipeline), keep_estimators=True)
    assert result.estimators["own"][0][0].indicator_.features_.tolist() == [0]


def test_a_searchs_choices_can_be_read_and_its_model_predicts(people):
    encoder = make_column_transformer((OneHotEncoder(), ["region"]), (Binarizer(), ITEMS))
    pipeline = make_pipeline(encoder, LogisticRegression())
    search = GridSearchCV(pipeline, {"columntransformer__binarizer__threshold": [1.5, 9]}, cv=2)
    study = asdscreen.run_study(
        people,
        models={"search": search},
        save_model="search",
        features="all",
        prepare="none",
        folds=3,
        repeats=1,
        keep_estimators=True,
    )
    fits = (*study.estimators["search"], study.model.estimator)
    assert [[*fit.best_params_.values()] for fit in fits] == [[1.5]] * 4
    expected = study.model.estimator.predict_proba(people)[:, 1]
    assert study.model.predict(people).results["score"].tolist() == pytest.approx(expected)
    assert study.model.predict(people.assign(region="east")).results["score"].notna().all()


def test_estimators_are_kept_only_on_request(people):
    with pytest.raises(asdscreen.InputError, match="keep_estimators=True"):
        _ = compared(people, LogisticRegression()).estimators
