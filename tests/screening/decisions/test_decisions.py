from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.core import InputError, Sampling
from asdscreen.evaluation import CrossValidation, HoldOut, compare
from asdscreen.learners import choose_learners
from asdscreen.screening.decisions import (
    EVERYONE,
    DecisionPlan,
    at_prevalence,
    choose_groupings,
    decide,
    operating_point,
)


@pytest.fixture(scope="module")
def cohort():
    return asdscreen.simulate_cohort(300)


def decided(cohort, splitter, models=("cutoff",), **asked):
    comparison = compare(cohort, choose_learners(cohort, models), splitter)
    return comparison, decide(cohort, comparison, DecisionPlan.of(cohort, **asked))


@pytest.mark.parametrize("given", [0.02, "0.02", ".02", "2%", " 2 % "])
def test_a_prevalence_is_a_fraction_or_a_percentage(cohort, given):
    assert DecisionPlan.of(cohort, prevalence=given).prevalence == 0.02


@pytest.mark.parametrize("given", [2, "2", 1, 0, "100%", -0.1, "nan", "", "1 in 50", True])
def test_any_other_prevalence_is_refused(cohort, given):
    with pytest.raises(InputError, match="--prevalence is a share") as refusal:
        DecisionPlan.of(cohort, prevalence=given)
    assert refusal.value.option == "prevalence"


def test_a_bare_percentage_gets_its_remedy(cohort):
    with pytest.raises(InputError, match=r"--target-sensitivity .* write 90% or 0\.9\."):
        DecisionPlan.of(cohort, target_sensitivity=90)


@pytest.mark.parametrize(
    ("name", "why"),
    [("sexx", "Did you mean 'sex'"), ("diagnosis", "outcome"), ("child_id", "apart")],
)
def test_a_subgroup_that_cannot_be_one_is_refused(cohort, name, why):
    with pytest.raises(InputError, match=why):
        choose_groupings(cohort, [name])


def test_rare_values_are_pooled_and_numbers_are_banded(make_cohort):
    frame = {
        "site": ["north"] * 40 + ["south"] * 15 + ["Tiny Island"] * 2 + [None] * 3,
        "weeks": np.arange(60),
        "mostly zero": np.r_[np.zeros(48), 1:13],
    }
    cohort = make_cohort(frame, np.arange(60) % 2 == 0)
    found = {n: g.value_counts().to_dict() for n, g in choose_groupings(cohort, frame).items()}
    assert found == {
        "site": {"north": 40, "south": 15, "(rarer values)": 2, "(not recorded)": 3},
        "weeks": {"under 20": 20, "20 to 39": 20, "40 and over": 20},
        "mostly zero": {"under 1": 48, "1 and over": 12},
    }


def test_an_operating_point_worked_by_hand():
    zones = np.repeat([0, 1, 2, 0, 1, 2], [1, 3, 6, 14, 4, 2])
    point = operating_point(zones, np.arange(30) < 10, Sampling(np.arange(30)), prevalence=0.1)
    assert tuple(vars(point.cases_per_1000).values()) == pytest.approx((10, 30, 60))
    assert tuple(vars(point.others_per_1000).values()) == pytest.approx((630, 180, 90))
    figures = point.sensitivity, point.specificity, point.indeterminate, point.ppv, point.npv
    assert [each.value for each in figures] == pytest.approx([0.9, 0.9, 7 / 30, 0.4, 63 / 64])


def test_probabilities_move_with_the_prevalence():
    assert at_prevalence(np.array([0, 0.5, 0.9, 1]), 0.5, 0.1) == pytest.approx([0, 0.1, 0.5, 1])


def test_without_options_the_figures_are_the_leaderboards(cohort):
    comparison, decisions = decided(cohort, CrossValidation(5, 3))
    point, metrics = decisions.strategies[0].point, comparison.recommended.performance.metrics
    assert vars(point.sensitivity) == pytest.approx(vars(metrics["sensitivity"]))
    assert point.ppv.value == pytest.approx(metrics["precision"].value)
    assert [each.learner.id for each in decisions.strategies] == ["sum", "cutoff"]
    assert decisions.probabilities.calibration.slope.value == pytest.approx(1, abs=0.1)


def test_repeats_do_not_narrow_a_fixed_rules_intervals(cohort):
    once, often = (decided(cohort, CrossValidation(3, n))[1] for n in (1, 4))
    assert vars(often.strategies[1].point.ppv) == pytest.approx(vars(once.strategies[1].point.ppv))
    for a, b in zip(once.strategies[1].subgroups, often.strategies[1].subgroups, strict=True):
        assert (a.n_people, a.n_cases) == (b.n_people, b.n_cases)
        assert vars(b.auc) == pytest.approx(vars(a.auc), nan_ok=True)
    curves = [each.probabilities.curves.query("strategy == 'cutoff'") for each in (once, often)]
    pd.testing.assert_frame_equal(*curves)


def test_subgroups_count_only_those_tested_and_match_scikit_learn(cohort):
    comparison, decisions = decided(cohort, HoldOut(0.5))
    frame = comparison.recommended.performance.predictions.to_frame()
    by_sex = frame.groupby(cohort.frame["sex"].astype(str).to_numpy()[frame["person"] - 1])
    for found in decisions.strategies[0].subgroups[:2]:
        own = by_sex.get_group(found.level)
        assert found.n_people == len(own)
        assert found.auc.value == pytest.approx(roc_auc_score(own["outcome"], own["score"]))
        assert found.sensitivity.value == pytest.approx(own.query("outcome == 1")["flagged"].mean())


def test_a_small_subgroup_is_not_judged(cohort):
    site = pd.Categorical(np.where(np.arange(300) < 4, "far", "near"))
    comparison, _ = decided(cohort, CrossValidation(3, 5))
    plan = replace(DecisionPlan.of(cohort), groupings={"site": site})
    far, near = decide(cohort, comparison, plan).strategies[0].subgroups
    assert far.is_too_small
    assert not near.is_too_small
    assert far.n_cases is None
    assert np.isnan([far.sensitivity.value, far.specificity.value]).all()


def test_two_targets_give_a_band_and_the_prevalence_sets_the_benefit(cohort):
    asked = {"target_sensitivity": 0.95, "target_specificity": "95%", "prevalence": "2%"}
    _, decisions = decided(cohort, CrossValidation(5, 2), **asked)
    point = decisions.strategies[0].point
    assert min(point.sensitivity.value, point.specificity.value) > 0.92
    assert decisions.strategies[0].has_band
    everyone = decisions.probabilities.curves.query("strategy == @EVERYONE and threshold == 0.02")
    assert everyone["strategy"].item() == EVERYONE
    assert everyone["net_benefit"].item() == pytest.approx(0)


def test_a_learner_that_fails_in_the_inner_folds_leaves_the_rest(make_cohort):
    tiny = make_cohort({"x": np.arange(10)}, np.arange(10) < 4)
    _, decisions = decided(tiny, CrossValidation(2, 1), ["knn"], target_sensitivity=0.9)
    assert decisions.probabilities is None
    assert "inner folds" in decisions.unavailable
    assert [each.is_for_targets for each in decisions.strategies] == [False]


def test_sample_size_counts_a_weight_for_each_further_category(make_cohort):
    frame = {"x": np.arange(40), "site": list("abcd") * 10}
    cohort = make_cohort(frame, np.arange(40) < 20, group=np.arange(40) // 2)
    size = decided(cohort, HoldOut(0.3), ["lr"])[1].sample_size
    cautious, _ = size.for_features
    assert (size.n_people, cautious.n_parameters, size.for_sum) == (20, 4, ())
    assert cautious.cox_snell_r2 == pytest.approx(0.15 * 0.75)
    assert not size.meets(cautious)
