import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier

import asdscreen

QUICK = {"models": "lr,nb", "folds": 3, "repeats": 1}


@pytest.fixture(scope="module")
def frame():
    return asdscreen.simulate_cohort(150).frame


def test_a_path_a_frame_and_a_cohort_give_the_same_figures(frame, tmp_path):
    path = tmp_path / "cohort.csv"
    frame.to_csv(path, index=False)
    first, *others = (
        asdscreen.compare_models(data, **QUICK).leaderboard.drop(columns="fit_seconds")
        for data in (path, str(path), asdscreen.read_table(path), asdscreen.read_cohort(path))
    )
    for other in others:
        pd.testing.assert_frame_equal(other, first)


def test_a_study_gives_its_tables_and_views(frame, tmp_path):
    study = asdscreen.run_study(frame, **QUICK)
    assert set(study.leaderboard["model"]) == {"sum", "lr", "nb"}
    assert study.predictions["prepare"].value_counts().to_dict() == {"none": 450, "factors": 300}
    assert set(study.tests["metric"]) == {"auc", "accuracy"}
    assert set(study.cohort.items) <= set(study.ranking.table["feature"])
    assert study.to_dict()["recommended"]["model"] == study.recommended.model
    assert "AUC" in str(study)
    assert study._repr_html_().startswith("<iframe")
    assert study.save(tmp_path / "out").read_text(encoding="utf-8") == study.to_html()


def test_an_own_estimator_joins_the_leaderboard(frame):
    result = asdscreen.compare_models(frame, models=["lr", RidgeClassifier(alpha=3)], repeats=1)
    assert result.leaderboard.set_index("model").loc["RidgeClassifier", "auc"] > 0.85
    assert "RidgeClassifier(alpha=3)" in result.run.command


def test_a_name_with_a_comma_is_one_name(frame):
    frame = frame.assign(**{"speech, delayed": [0, 1, 1] * 50, "other": [0, 1] * 75})
    for drop in (["speech, delayed", "other"], "speech, delayed"):
        assert "speech, delayed" not in asdscreen.read_cohort(frame, drop=drop).covariates
    with pytest.raises(asdscreen.InputError, match="--dif names 'absent'"):
        asdscreen.analyse_items(frame, dif=["speech, delayed", "other,absent"])


def test_an_answer_with_a_comma_is_one_answer():
    form = ["Yes, often"] * 19 + ["No, never"]
    scored = asdscreen.score_answers(form, instrument="mchat-r", answers=form[-2:])
    assert scored.scores["score_min"].tolist() == [4]


def test_options_that_would_be_ignored_are_refused(frame):
    with pytest.raises(TypeError, match="'fold'"):
        asdscreen.compare_models(frame, fold=3)
    with pytest.raises(asdscreen.InputError, match="already read"):
        asdscreen.audit_cohort(asdscreen.read_cohort(frame), features="all")
