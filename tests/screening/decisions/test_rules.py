from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.core import InputError
from asdscreen.evaluation import Fold, inner_folds, predict_out_of_fold
from asdscreen.learners import choose_learners, with_preparations
from asdscreen.screening.decisions import DecisionRule, Targets, Zone, fit_rule
from asdscreen.screening.decisions._fit_rule import choose_thresholds

ITEMS = tuple("abcdef")


@pytest.fixture(scope="module")
def cohort(make_cohort):
    random = np.random.default_rng(0)
    is_case = np.arange(1200) % 2 == 0
    points = random.binomial(4, 0.4 + 0.12 * is_case[:, None], (1200, len(ITEMS)))
    return make_cohort(pd.DataFrame(points, columns=ITEMS), is_case, items=ITEMS)


def learner(cohort, name):
    return choose_learners(cohort, [name])[-1]


def zones(score, is_case, targets):
    rule = DecisionRule(thresholds=choose_thresholds(score, is_case, targets))
    return rule, rule.zones(score, is_case)


@given(
    st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=40),
    st.floats(0.05, 1),
    st.floats(0.05, 1),
)
def test_both_targets_are_met_in_training_by_the_narrowest_band(pairs, sensitivity, specificity):
    score, is_case = (np.array(each) for each in zip((3, True), (3, False), *pairs, strict=True))
    rule, found = zones(score.astype(float), is_case, Targets(sensitivity, specificity))
    assert rule.thresholds[0] <= rule.thresholds[1]
    assert (found[is_case] != Zone.BELOW).mean() >= sensitivity - 1e-9
    assert (found[~is_case] != Zone.REFER).mean() >= specificity - 1e-9
    if len(band := score[found == Zone.INDETERMINATE]):
        assert (score[is_case] > band.min()).mean() < sensitivity
        assert (score[~is_case] < band.max()).mean() < specificity


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        (Targets(sensitivity=0.9), (6.5, 6.5)),
        (Targets(specificity=0.9), (8.5, 8.5)),
        (Targets(0.9, 0.9), (6.5, 8.5)),
        (Targets(0.5, 0.5), (7.5, 7.5)),
    ],
)
def test_thresholds_worked_by_hand(targets, expected):
    score, is_case = np.r_[0:10, 6:16].astype(float), np.arange(20) >= 10
    assert choose_thresholds(score, is_case, targets) == expected


def test_a_target_that_no_threshold_meets_refers_nobody():
    rule, found = zones(np.array([0.0, 1, 1]), np.array([True, True, False]), Targets(None, 0.9))
    assert rule.is_unreachable
    assert (found == Zone.BELOW).all()


def test_only_a_score_is_mapped_to_a_probability(cohort):
    assert fit_rule(cohort, learner(cohort, "lr")) == DecisionRule()
    for name in ("sum", "svm"):
        rule = fit_rule(cohort, learner(cohort, name), np.arange(300))
        assert rule.log_odds[1] > 0
        assert rule.thresholds is None


@pytest.mark.parametrize("name", ["sum", "svm"])
def test_people_outside_the_training_set_change_nothing(cohort, name):
    train, targets = np.arange(200), Targets(0.9, 0.9)
    frame, is_case = cohort.frame.copy(), cohort.is_case.copy()
    frame.iloc[200:], is_case[200:] = 0.0, ~is_case[200:]
    other = replace(cohort, frame=frame, is_case=is_case)
    rules = [
        fit_rule(each, learner(each, name), train, targets=targets) for each in (cohort, other)
    ]
    assert rules[0] == rules[1]


def test_a_forest_reaches_its_target_on_new_people(cohort):
    forest, fold = learner(cohort, "rf"), Fold(0, 0, np.arange(500), np.arange(500, 1200))
    rule = fit_rule(cohort, forest, fold.train, targets=Targets(sensitivity=0.9))
    [new] = predict_out_of_fold(cohort, [forest], [fold], seed=0)
    referred = rule.zones(new.score, new.flagged) == Zone.REFER
    assert referred[new.trials.is_case].mean() == pytest.approx(0.9, abs=0.05)


def test_preparations_and_bags_get_rules(cohort, make_cohort):
    prepared = with_preparations([learner(cohort, "lr")], cohort, ["top-3"])[-1]
    person = np.arange(240) // 8 * 2 + np.arange(240) % 2
    rows = make_cohort(cohort.frame[list(ITEMS)][:240], cohort.is_case[:240], person=person)
    for each, model in ((cohort, prepared), (rows, learner(rows, "wsi-majority"))):
        assert not fit_rule(each, model, targets=Targets(sensitivity=0.6)).is_unreachable


def test_inner_folds_keep_copies_together_and_hold_both_classes(make_cohort):
    group = np.arange(60) // 3
    people = make_cohort({"x": np.arange(60)}, group < 4, group=group).people
    folds = inner_folds(people, np.arange(3, 60), seed=0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(3, 60))
    for fold in folds:
        assert not set(group[fold.train]) & set(group[fold.test])
        assert set(people.is_case[fold.test]) == {True, False}


def test_too_few_for_inner_folds_is_an_input_error(cohort):
    with pytest.raises(InputError, match="only one person of a class"):
        fit_rule(cohort, learner(cohort, "svm"), np.array([0, 1, 3, 5]))
