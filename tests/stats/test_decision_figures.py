import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from asdscreen import stats
from asdscreen.core import Sampling

SHORT_FORM = [0, 1, 4, 5, 8, 9, 14, 16, 18, 24]


def golden(shared, name):
    return json.loads((shared / "golden" / "statistics" / f"{name}.json").read_text())


@pytest.fixture(params=[(r, f) for r in ("all_rows", "valid_rows") for f in ("qchat10", "qchat25")])
def polish(request, shared):
    """A sum, R's probabilities for it, the outcomes and R's results."""
    rows, form = request.param
    frame = pd.read_spss(shared / "data" / "polish-qchat.sav", convert_categoricals=False)
    points = frame[[f"qchat{n}recode" for n in range(1, 26)]].to_numpy()
    kept = (points <= 4).all(axis=1) | (rows == "all_rows")
    score = ((points[:, SHORT_FORM] >= 2) if form == "qchat10" else points).sum(axis=1)[kept]
    logit = -2 + 0.7 * score if form == "qchat10" else -4.05 + 0.125 * score
    is_case = (frame["group"] == 1).to_numpy()[kept]
    return score, special.expit(logit), is_case, golden(shared, "polish_accuracy")[rows][form]


def assess(probability, is_case, group=None):
    group = np.arange(len(is_case)) if group is None else group
    return stats.calibration(
        np.asarray(probability), is_case, Sampling(group), n_draws=1000, seed=0
    )


def simulated(n, seed=0):
    random = np.random.default_rng(seed)
    probability = special.expit(random.normal(0, 1.5, n))
    return probability, random.random(n) < probability


def test_calibration_matches_r(polish):
    _, probability, is_case, expected = polish
    found, r = assess(probability, is_case), expected["calibration"]
    assert found.intercept.value == pytest.approx(r["intercept_slope_fixed_at_1"], abs=1e-8)
    assert found.slope.value == pytest.approx(r["slope"], abs=1e-8)
    assert found.brier.value == pytest.approx(r["brier"], abs=1e-8)
    assert found.observed_to_expected == pytest.approx(r["observed_over_expected"], abs=1e-8)


def test_one_step_draws_agree_with_refitting():
    probability, is_case = simulated(400)
    design = np.array([np.ones(400), special.logit(probability)])
    draws = np.random.default_rng(0).integers(400, size=(300, 400))
    slopes = [stats.fit_logistic(design[:, drawn], is_case[drawn])[1] for drawn in draws]
    slope = assess(probability, is_case).slope
    assert slope.high - slope.low == pytest.approx(2 * 1.96 * np.std(slopes), rel=0.15)


def test_a_ridge_fit_is_scikit_learns_even_with_rare_cases():
    random = np.random.default_rng(0)
    terms = random.integers(2, size=(3, 5000)).astype(float)
    is_case = random.random(5000) < 0.001 + 0.004 * terms[0]
    ours = stats.fit_logistic(np.vstack([np.ones(5000), terms]), is_case, ridge=np.r_[0.0, 1, 1, 1])
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(terms.T, is_case)
    assert ours == pytest.approx(np.r_[theirs.intercept_, theirs.coef_[0]], abs=1e-6)


def test_net_benefit_matches_r(polish):
    score, probability, is_case, expected = polish
    r = expected["net_benefit"]
    group = np.arange(len(score))
    strategies = {
        "probability": probability,
        "rule": (score >= r["rule_at_least"]).astype(float),
        "refer_all": np.ones(len(score)),
    }
    for name, each in strategies.items():
        thresholds = np.array(r["thresholds"])
        curve = stats.decision_curve(each, is_case, Sampling(group), is_case.mean(), thresholds)
        assert [point.value for point in curve] == pytest.approx(r[name], abs=1e-8)


def test_net_benefit_intervals_cover_the_truth_where_few_reach_the_threshold():
    thresholds = np.array([0.1, 0.5, 0.9])

    def curve(n, seed):
        return stats.decision_curve(*simulated(n, seed), Sampling(np.arange(n)), 0.5, thresholds)

    truth = [point.value for point in curve(400_000, 0)]
    covered = [
        [point.low <= true <= point.high for point, true in zip(curve(60, n), truth, strict=True)]
        for n in range(1, 301)
    ]
    assert np.mean(covered, axis=0).min() >= 0.92


def test_sample_size_matches_pmsampsize(shared):
    for r in golden(shared, "worked_examples")["riley"]:
        size = stats.riley_size(r["cox_snell_r2"], r["parameters"], r["prevalence"])
        assert list(vars(size).values()) == r["n_by_criterion"]
        assert size.needed == r["n"]
        assert stats.greatest_r2(r["prevalence"]) == pytest.approx(r["max_r2"])


def test_repeats_are_not_extra_people():
    probability, is_case = simulated(200)
    once = assess(probability, is_case)
    tenfold = assess(np.tile(probability, 10), np.tile(is_case, 10), np.tile(np.arange(200), 10))
    for name in ("intercept", "slope", "brier"):
        assert vars(getattr(tenfold, name)) == pytest.approx(vars(getattr(once, name)))
    assert vars(tenfold.bins[0].observed) == pytest.approx(vars(once.bins[0].observed))


def test_calibration_intervals_cover_the_truth():
    found = [assess(*simulated(250, seed)) for seed in range(100)]
    assert sum(each.slope.low < 1 < each.slope.high for each in found) >= 88
    assert sum(each.intercept.low < 0 < each.intercept.high for each in found) >= 88


def test_extreme_probabilities_are_overconfident():
    probability, is_case = simulated(500)
    assert assess(special.expit(8 * special.logit(probability) - 6), is_case).is_overconfident
    certain = assess(probability.round(), is_case)
    assert certain.is_overconfident
    assert np.isnan([certain.intercept.value, certain.slope.value]).all()
    assert np.isfinite(assess(probability.round(1), is_case).slope.value)


@pytest.mark.parametrize("probability", [[0.1, 0.2, 0.8, 0.9], [0.0, 0, 1, 1], [0.3] * 4])
def test_slope_is_undefined_where_it_has_no_estimate(probability):
    found = assess(probability, np.array([False, False, True, True]))
    assert np.isnan(found.slope.value)
    assert found.undefined_because
    assert not found.is_overconfident


def test_the_intercept_is_withheld_only_under_perfect_separation():
    is_case = np.arange(200) % 2 == 0
    separated = assess(np.where(is_case, 0.999, 1e-6), is_case)
    assert np.isnan(separated.intercept.value)
    assert "separate the two groups" in separated.undefined_because
    assert assess(np.full(200, 0.2), is_case).intercept.value == pytest.approx(np.log(4))


@pytest.mark.parametrize("is_separated", [False, True])
def test_platt_scaling_maximises_firths_penalised_likelihood(is_separated):
    probability, is_case = simulated(300)
    score = (probability * 10).round()
    is_case = score > 5 if is_separated else is_case
    design = np.c_[np.ones(300), score]

    def loss(coefficients):
        logit = design @ coefficients
        weight = special.expit(logit) * special.expit(-logit)
        penalty = np.linalg.slogdet(design.T * weight @ design)[1] / 2
        return np.sum(np.logaddexp(0, logit) - is_case * logit) - penalty

    best = optimize.minimize(loss, [0, 0.1], method="Nelder-Mead", tol=1e-9)
    assert stats.platt_scaling(score, is_case) == pytest.approx(best.x, rel=1e-5)


def test_platt_scaling_is_finite_for_a_flawless_or_constant_score():
    is_case = np.arange(1000) >= 500
    assert np.isfinite(stats.platt_scaling(np.arange(1000.0), is_case)).all()
    assert stats.platt_scaling(np.ones(1000), is_case) == pytest.approx((0, 0))


def test_predictive_value_is_bayes_theorem():
    found, false_alarms = stats.wilson_interval(90, 100), stats.wilson_interval(10, 100)
    assert stats.predictive_value(found, false_alarms, 0.02).value == pytest.approx(18 / 116)


def test_no_false_alarm_in_a_sample_does_not_promise_none():
    found, nobody = stats.wilson_interval(45, 50), stats.wilson_interval(0, 50)
    flawless = stats.predictive_value(found, nobody, 0.02)
    assert flawless.value == 1
    assert flawless.low < 0.25
    assert np.isnan(stats.predictive_value(nobody, nobody, 0.02).value)


@given(st.integers(1, 30), st.integers(0, 40), st.floats(0.001, 0.999))
def test_a_predictive_value_lies_in_its_interval(found, false_alarms, prevalence):
    value = stats.predictive_value(
        stats.wilson_interval(found, 30), stats.wilson_interval(false_alarms, 40), prevalence
    )
    assert 0 <= value.low <= value.value <= value.high <= 1
