from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from rich.console import Console
from sklearn.metrics import brier_score_loss, roc_auc_score

import asdscreen
from asdscreen.cohorts import simulate_table

QUICK = {"models": "lr", "folds": 3, "repeats": 1, "prepare": "none"}


def codes(study):
    return [finding.code for finding in study.findings]


def test_a_toddler_model_on_the_polish_children(shared):
    polish = shared / "data/polish-qchat.sav"
    study = asdscreen.run_study(
        shared / "data/toddler-2018.csv", save_model="lr", external=polish, **QUICK
    )
    alone = study.model.validate(polish)
    found = alone.to_dict()["validation"]
    assert found["auc"]["value"] == pytest.approx(0.935, abs=0.002)
    assert found["cutoffs"][0]["auc"]["value"] == pytest.approx(0.937, abs=0.001)
    assert found["calibration"]["overconfident"]
    assert found["auc"] == study.to_dict()["validation"]["auc"]
    assert "overlap" not in codes(study)
    assert "Age in months 21.1 against 27.9" in repr(alone)
    assert "only repeats the questionnaire" in alone.to_html()
    assert "--external polish-qchat.sav" in study.run.command


def test_shared_children_raise_overlap_and_are_left_out(shared):
    data = shared / "data"
    study = asdscreen.run_study(
        data / "Autism-Child-Data.arff", external=data / "child-2018.csv", **QUICK
    )
    assert codes(study)[:2] == ["circular-outcome", "overlap"]
    assert "288" in study.findings[1].message
    assert study.validation.n_shared >= 288
    assert study.validation.n_people == 509 - study.validation.n_shared
    assert "on the whole" not in repr(study)
    assert "slope and intercept cannot be estimated" in study.to_html()


def test_two_halves_of_one_file_do_not_overlap(shared):
    toddlers = pd.read_csv(shared / "data/toddler-2018.csv")
    study = asdscreen.run_study(toddlers[:527], external=toddlers[527:], **QUICK)
    assert "overlap" not in codes(study)
    assert study.validation.n_people == 527


@pytest.fixture(scope="module")
def model():
    return asdscreen.run_demo(save_model="lr", **QUICK).model


def test_people_whose_blanks_matter_are_counted_and_stay_in(model):
    others = simulate_table(200, seed=5).frame.assign(qchat2=np.nan)
    found = model.validate(others).validation
    n_incomplete = (model.predict(others).results["result"] == "incomplete").sum()
    assert (found.n_people, found.n_undecided) == (200, n_incomplete)
    assert n_incomplete > 0


def test_answers_on_a_records_later_row_are_found(model):
    others = simulate_table(60, seed=5).frame.astype({"child_id": str, "diagnosis": str})
    answers = others.filter(regex=r"child_id|qchat\d").assign(redcap_event_name="screening")
    enrolment = others[["child_id", "diagnosis"]].assign(redcap_event_name="enrolment")
    by_event = model.validate(pd.concat([enrolment, answers], ignore_index=True)).validation
    auc = model.validate(others).validation.performance.metrics["auc"]
    assert by_event.performance.metrics["auc"].value == auc.value


def test_figures_match_scikit_learn_and_leave_out_the_incomplete(model):
    others = simulate_table(200, seed=5).frame
    others.loc[:3, ["qchat1", "qchat2", "qchat3"]] = np.nan
    result = model.validate(others)
    found, flow = result.validation, result.to_dict()["flow"]
    assert (flow["rows"], flow["analysed"], flow["left_out"][0]["people"]) == (200, 197, 3)
    score, is_case = (
        model.predict(others).results["score"][3:],
        others["diagnosis"][3:] == "autistic",
    )
    assert (found.n_people, found.n_incomplete) == (197, 3)
    assert found.performance.metrics["auc"].value == pytest.approx(roc_auc_score(is_case, score))
    assert found.calibration.brier.value == pytest.approx(brier_score_loss(is_case, score))


def test_a_report_with_no_figure_to_compare(model):
    bare = type(model)(replace(model._model, card=replace(model.card, profile=())))
    assert "None of the 0 figures" in bare.validate(simulate_table(60, seed=5).frame).to_html()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.drop(columns="qchat3"), "needs the column 'qchat3'"),
        (lambda frame: frame.drop(columns="diagnosis"), "--external-outcome"),
        (lambda _: simulate_table(400, seed=0).frame, "after leaving out the overlap"),
    ],
)
def test_an_unusable_external_file_is_refused_before_any_fitting(spoil, message):
    def progress(stage, done, total):
        pytest.fail(f"reached {stage}")

    with pytest.raises(asdscreen.InputError, match=message):
        asdscreen.run_demo(external=spoil(simulate_table(90, seed=5).frame), progress=progress)


@pytest.mark.parametrize("label", ["answer-weights", "weka-logistic+top-5-correlation"])
def test_the_terminal_keeps_a_long_name_and_every_interval_whole(model, label):
    named = type(model)(replace(model._model, card=replace(model.card, model=label)))
    result, console = named.validate(simulate_table(60, seed=5).frame), Console(width=80)
    with console.capture() as captured:
        result.show(console)
    words = captured.get().partition("with 95% intervals")[2].split()
    assert label in words
    for name in ("auc", "sensitivity", "specificity"):
        figure = result.validation.performance.metrics[name]
        assert f"({figure.low:.3f}–{figure.high:.3f})" in words
