import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier

import asdscreen
from asdscreen.evaluation._thresholds import set_thresholds
from asdscreen.stats import ScoreCounts, roc_curve, wilson_interval


def simulated(seed, n_people, share_of_cases, lead=1.9):
    random = np.random.default_rng(seed)
    is_case = np.arange(n_people) < share_of_cases * n_people
    trait = random.normal(size=n_people) + lead * is_case
    answers = trait[:, None] * np.linspace(0.1, 1, 10) + random.normal(size=(n_people, 10)) > 0.4
    frame = pd.DataFrame(answers.astype(int), columns=[f"Q{item}" for item in range(1, 11)])
    return frame.assign(outcome=is_case.astype(int))


def flagged_by_youden(score, is_case):
    """Give scikit-learn's lowest score with the highest sensitivity plus specificity."""
    alarms, found, thresholds = metrics.roc_curve(is_case, score, drop_intermediate=False)
    index = (found - alarms).round(12)
    return thresholds[index == index.max()][-1]


def test_a_hold_outs_interval_allows_for_the_refit_of_a_model_but_not_of_a_sum():
    result = asdscreen.compare_models(asdscreen.simulate_cohort(), models="lr", holdout=0.3)
    spread = {m.learner.id: any(m.predictions.threshold_spread) for m in result.comparison.models}
    assert spread == {"lr": True, "sum": False}


@given(st.lists(st.tuples(st.integers(0, 8), st.booleans()), max_size=30), st.integers(0, 10))
def test_youdens_threshold_flags_as_scikit_learns_curve_says(people, n_left_out):
    score, is_case = map(np.array, zip(*people, (4, True), (4, False), strict=True))
    without = slice(min(n_left_out, len(people)))
    found = ScoreCounts(score / 8, is_case).youden_threshold(without)
    score, is_case = np.delete(score / 8, without), np.delete(is_case, without)
    assert np.array_equal(score >= found, score >= flagged_by_youden(score, is_case))


def test_each_fold_flags_by_the_other_folds_of_its_repeat():
    result = asdscreen.compare_models(simulated(0, 200, 0.2), models="lr,svm,rf", repeats=2)
    for _, repeat in result.predictions.groupby(["model", "repeat"]):
        for number, fold in repeat.groupby("fold"):
            rest = repeat[repeat["fold"] != number]
            least = flagged_by_youden(rest["score"], rest["outcome"])
            halfway = (least + rest["score"][rest["score"] < least].max()) / 2
            assert (fold["flagged"] == (fold["score"] >= halfway)).all()


def test_a_folds_own_scores_do_not_move_its_threshold():
    result = asdscreen.compare_models(simulated(1, 200, 0.3), models="lr", repeats=1)
    [lr] = (m.predictions for m in result.comparison.models if m.learner.id == "lr")
    is_first = lr.trials.fold == 0
    # Backwards, these scores would pull a threshold that saw them.
    turned = lr.score.copy()
    turned[is_first] = np.sort(lr.score[is_first])[::-1][lr.score[is_first].argsort().argsort()]
    [again] = set_thresholds([replace(lr, score=turned)], None, None)
    assert set(turned[is_first & again.flagged]) == set(lr.score[is_first & lr.flagged])


@pytest.mark.parametrize("split", [{"repeats": 2}, {"holdout": 0.3}])
@pytest.mark.parametrize("model", ["lr", "svm", "nb", "gbm"])
def test_with_rare_cases_the_saved_model_refers_most_of_them(model, split):
    study = asdscreen.run_study(
        simulated(2, 3000, 0.02), models=model, save_model=model, prepare="none", **split
    )
    new = simulated(3, 4000, 0.5)
    referred = study.model.predict(new).results["result"] == "refer"
    row = study.leaderboard.set_index("model").loc[model]
    assert (referred == (study.model.predict(new).results["score"] >= row["threshold"])).all()
    assert referred[new["outcome"] == 1].mean() > 0.5
    assert referred[new["outcome"] == 0].mean() < 0.45


@pytest.mark.parametrize("probability", [0.5, 0.2])
def test_a_given_probability_is_the_threshold_of_models_that_have_one(probability):
    frame = simulated(4, 200, 0.2)
    study = asdscreen.run_study(
        frame, models="lr,svm", save_model="lr", threshold=probability, prepare="none", repeats=1
    )
    for model, boundary in (("lr", probability), ("svm", 0)):
        rows = study.predictions[study.predictions["model"] == model]
        assert (rows["flagged"] == (rows["score"] > boundary)).all()
    results = study.model.predict(frame).results
    assert ((results["result"] == "refer") == (results["score"] > probability)).all()
    assert f"threshold={probability}" in study.run.command


def test_an_estimator_with_a_threshold_of_its_own_keeps_it():
    own = {"own": FixedThresholdClassifier(LogisticRegression(), threshold=0.9)}
    rows = asdscreen.compare_models(simulated(5, 200, 0.4), models=own, repeats=1).predictions
    rows = rows[rows["model"] == "own"]
    assert (rows["flagged"] == (rows["score"] >= 0.9)).all()


@pytest.mark.parametrize("threshold", ["best", 0, 1, "50", "nan"])
def test_a_threshold_is_youden_or_a_probability(threshold):
    with pytest.raises(asdscreen.InputError, match="youden or a probability") as error:
        asdscreen.compare_models(simulated(0, 60, 0.4), threshold=threshold)
    assert error.value.option == "threshold"


def test_intervals_hold_the_final_rules_figures_in_small_cohorts():
    new = simulated(999, 20_000, 0.5, lead=1.5)
    total, is_case = new.iloc[:, :10].sum(axis=1), new["outcome"] == 1
    held = []
    for seed in range(100):
        cohort = simulated(seed, 60, 0.4, lead=1.5)
        [model] = asdscreen.compare_models(cohort, models="sum", repeats=2).comparison.models
        is_right = (total >= model.predictions.threshold) == is_case
        for name, side in (("sensitivity", is_case), ("specificity", ~is_case)):
            held.append(
                model.metrics[name].low <= is_right[side].mean() <= model.metrics[name].high
            )
    assert np.mean(held) >= 0.91


def test_a_threshold_that_every_fold_agrees_on_keeps_wilsons_interval():
    total = np.repeat([1, 2, 3, 4], 50)
    frame = pd.DataFrame({f"Q{n}": (total >= n).astype(int) for n in range(1, 6)})
    frame["outcome"] = (total > 2) ^ (np.arange(200) % 10 == 0)
    [model] = asdscreen.compare_models(frame, models="sum").comparison.models
    assert model.metrics["sensitivity"].low == pytest.approx(wilson_interval(90, 100).low)


def test_the_polish_curve_and_auc_are_those_of_proc(shared):
    data = asdscreen.compare_models(
        shared / "data/polish-qchat.sav", instrument="qchat10", models="cutoff,lr", repeats=2
    ).to_dict()
    golden = json.loads((shared / "golden/validation/auc.json").read_text())
    golden = golden["polish_qchat10"]["pooled"]
    board = {row["model"]: row for row in data["leaderboard"]}
    assert list(board["sum"]["auc"].values()) == pytest.approx([golden["auc"], *golden["ci95"]])
    curve = np.array(data["roc"]["sum"])
    assert curve[curve[:, 0] == 0, 1].max() == 0
    assert np.trapezoid(curve[:, 1], curve[:, 0]) == pytest.approx(golden["auc"])
    point = 1 - board["cutoff"]["specificity"]["value"], board["cutoff"]["sensitivity"]["value"]
    assert np.isclose(curve, point).all(axis=1).any()


def test_a_long_curve_is_thinned_to_points_of_the_true_one():
    random = np.random.default_rng(0)
    is_case = random.random(20_000) < 0.1
    score = (random.normal(size=20_000) + 2 * is_case).clip(0, 3)
    drawn = roc_curve(score, is_case).thinned()
    true = np.column_stack(metrics.roc_curve(is_case, score, drop_intermediate=False)[:2])
    assert len(drawn) <= 402
    assert {*map(tuple, drawn.round(12))} <= {*map(tuple, true.round(12))}
    area = np.trapezoid(drawn[:, 1], drawn[:, 0])
    assert area == pytest.approx(metrics.roc_auc_score(is_case, score), abs=1e-4)
