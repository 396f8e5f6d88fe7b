"""Which values mark a case in another file is checked, and never just carried over."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.cohorts import simulate_table

QUICK = {"models": "lr", "save_model": "lr", "folds": 3, "repeats": 1, "prepare": "none"}


def coded(case, other, seed=5, n=200):
    frame = simulate_table(n, seed=seed).frame.drop(columns="child_id")
    return frame.assign(diagnosis=np.where(frame["diagnosis"] == "autistic", case, other))


def no_fitting(stage, done, total):
    pytest.fail(f"reached {stage}")


@pytest.fixture(scope="module")
def model():
    return asdscreen.run_study(coded(1, 2, seed=0), positive=1, **QUICK).model


def auc(result):
    return result.validation.performance.metrics["auc"].value


def shuffled(frame):
    return frame.assign(diagnosis=np.random.default_rng(0).permutation(frame["diagnosis"]))


def with_a_middle_group_as_1():
    frame = coded(2, 3, n=600)
    return frame.assign(diagnosis=frame["diagnosis"].mask(np.arange(600) % 4 == 0, 1))


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (coded(2, 1), "score lower"),
        (coded(0, 1), "score lower"),
        (coded("no", "yes"), "score lower"),
        (shuffled(coded(1, 2)), "do not confirm"),
        (with_a_middle_group_as_1(), "do not confirm"),
    ],
)
def test_a_coding_that_is_not_borne_out_stops_and_names_the_option(model, other, words):
    with pytest.raises(asdscreen.InputError, match=f"{words}.* --positive VALUE") as alone:
        model.validate(other)
    with pytest.raises(asdscreen.InputError, match=f"{words}.* --external-positive V") as within:
        asdscreen.run_study(coded(1, 2, seed=0), positive=1, external=other, progress=no_fitting)
    assert (alone.value.option, within.value.option) == ("positive", "external_positive")


def test_a_coding_that_is_borne_out_or_stated_gives_the_same_figures(model):
    expected = auc(model.validate(coded("ASD", "control")))
    assert expected > 0.7
    assert auc(model.validate(coded(1, 2))) == expected
    assert auc(model.validate(coded(2, 1), positive=2)) == expected
    for options in ({"external": coded(1, 2)}, {"external": coded(2, 1), "external_positive": 2}):
        study = asdscreen.run_study(coded(1, 2, seed=0), positive=1, **options, **QUICK)
        assert auc(study) == expected


def test_plain_words_need_no_confirming(model):
    assert auc(model.validate(shuffled(coded("ASD", "control")))) == pytest.approx(0.5, abs=0.1)


def test_one_and_zero_are_in_doubt_where_zero_marked_a_case():
    model = asdscreen.run_study(coded(0, 1, seed=0), positive=0, **QUICK).model
    with pytest.raises(asdscreen.InputError, match="do not confirm"):
        model.validate(shuffled(coded(0, 1)))


def test_a_stated_coding_that_runs_backwards_is_flagged(model):
    summary = model.validate(coded(2, 1), positive=1).to_dict()["summary"]
    assert any("score lower than the others" in str(each) for each in summary)


def test_a_study_withholds_figures_that_only_its_model_shows_to_be_reversed():
    def as_words(frame):
        group = np.where(frame["qchat_total"] + np.arange(len(frame)) % 4 > 5, "high", "low")
        return frame[["diagnosis", "sex"]].assign(level=group)

    first, second = as_words(coded(1, 2, seed=0)), as_words(coded(2, 1))
    study = asdscreen.run_study(first, positive=1, external=second, **QUICK)
    assert study.validation is None
    assert "--external-positive" in study.findings[0].message


def test_a_value_with_a_comma_is_one_value(model):
    case = "group A, seen"
    others = coded(case, "group B, seen")
    assert auc(model.validate(others, positive=case)) > 0.8
    assert auc(asdscreen.run_demo(external=others, external_positive=case, **QUICK)) > 0.8


def test_a_validation_saves_settings_that_repeat_it(model, tmp_path):
    others = coded(2, 1)
    first = model.validate(others, positive=2)
    first.save(tmp_path / "out")
    assert auc(model.validate(others, settings=tmp_path / "out")) == auc(first)


def test_a_frequency_table_is_validated_as_its_people():
    def totals(seed):
        random = np.random.default_rng(seed)
        is_case = random.random(400) < 0.4
        total = random.binomial(20, np.where(is_case, 0.6, 0.45))
        return pd.DataFrame({"scq_total": total, "diagnosis": is_case.astype(int)})

    model, people = asdscreen.run_study(totals(0), **QUICK).model, totals(1)
    counted = model.validate(people.value_counts().reset_index(name="n"))
    assert auc(counted) == pytest.approx(roc_auc_score(people["diagnosis"], people["scq_total"]))
