from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from asdscreen import stats
from asdscreen.core import Sampling

seeds = st.integers(0, 2**32 - 1)


def sample(seed, size=60):
    random = np.random.default_rng(seed)
    is_case = np.r_[True, False, random.random(size - 2) < 0.4]
    return random, is_case, (random.normal(size=size) + is_case).round(random.integers(3))


@given(seeds)
def test_placements_average_to_each_folds_auc(seed):
    random, is_case, score = sample(seed)
    fold = np.r_[0, 0, random.integers(4, size=58)]
    placed = stats.placements(score, is_case, fold)
    for members in (fold == number for number in np.unique(fold)):
        if len(set(is_case[members])) == 1:
            assert np.isnan(placed[members]).all()
            continue
        auc = metrics.roc_auc_score(is_case[members], score[members])
        assert placed[members & is_case].mean() == pytest.approx(auc)
        assert placed[members & ~is_case].mean() == pytest.approx(auc)


@given(seeds)
def test_roc_curve_is_scikit_learns(seed):
    _, is_case, score = sample(seed)
    curve = stats.roc_curve(score, is_case)
    expected = metrics.roc_curve(is_case, score, drop_intermediate=False)
    np.testing.assert_allclose(
        [curve.false_positive_rate, curve.sensitivity, curve.thresholds], expected
    )


@given(seeds)
def test_confusion_metrics_are_scikit_learns(seed):
    _, is_case, score = sample(seed)
    flagged = np.r_[True, False, score[2:] > 0.5]
    counts = metrics.confusion_matrix(is_case, flagged, labels=[True, False]).ravel()
    found = stats.confusion_metrics(counts.astype(float))
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(is_case, flagged))
    assert found["error_rate"] == pytest.approx(metrics.zero_one_loss(is_case, flagged))
    assert found["kappa"] == pytest.approx(metrics.cohen_kappa_score(is_case, flagged))
    for name, (positive, negative) in stats.PER_CLASS.items():
        oracle = getattr(metrics, f"{name}_score")
        per_class = oracle(is_case, flagged, average=None)
        assert [found[negative], found[positive]] == pytest.approx(per_class)
        for mean in ("macro", "weighted"):
            assert found[f"{name}_{mean}"] == pytest.approx(oracle(is_case, flagged, average=mean))


def test_precision_is_undefined_rather_than_zero_when_nobody_is_flagged():
    found = stats.confusion_metrics(np.array([0.0, 5, 0, 7]))
    assert np.isnan(found["precision"])
    assert found["sensitivity"] == 0


def test_mcnemar_is_the_exact_binomial_test_and_counts_a_group_once():
    first = np.repeat([True, False, True], [12, 4, 30])
    second = np.repeat([False, True, True], [12, 4, 30])
    group = np.arange(46)
    expected = binomtest(4, 16).pvalue
    assert stats.mcnemar_test(first, second, Sampling(group)).p == pytest.approx(expected)
    tripled = [np.tile(each, 3) for each in (first, second, group)]
    assert stats.mcnemar_test(*tripled[:2], Sampling(tripled[2])).p == pytest.approx(expected)


def test_equal_models_do_not_differ_and_a_constant_gap_does():
    assert stats.corrected_t_test(np.zeros(10), 1 / 9).p == 1
    assert stats.corrected_t_test(np.full(10, 0.25), 1 / 9).p == 2 * 0.5**10


def test_holm_leaves_out_undefined_p_values():
    np.testing.assert_allclose(stats.holm(np.array([0.02, np.nan, 0.01])), [0.02, np.nan, 0.02])


@pytest.mark.parametrize("n_people", [400, 20_000])
def test_bootstrap_totals_vary_as_theory_says_and_keep_the_classes(n_people):
    is_case = np.arange(n_people) % 4 == 0
    values = np.random.default_rng(0).normal(size=n_people)
    bootstrap = stats.Bootstrap(is_case, np.arange(n_people), 2000, seed=0)
    assert bootstrap.totals(values).std() == pytest.approx(np.sqrt(n_people), rel=0.1)
    assert (bootstrap.totals(is_case) == is_case.sum()).all()
    assert bootstrap.totals_in_and_out(is_case)[1].mean() / is_case.sum() == pytest.approx(
        0.368, abs=0.01
    )


@pytest.mark.parametrize(("n_folds", "is_significant"), [(2, False), (5, False), (10, True)])
def test_a_few_folds_that_happen_to_agree_prove_nothing(n_folds, is_significant):
    difference = stats.corrected_t_test(np.full(n_folds, 1 / 12), 1 / (n_folds - 1))
    assert (difference.p <= 0.05) is is_significant
    assert (difference.low > 0) is is_significant


@pytest.mark.parametrize(("auc", "n_cases"), [(0.5, 3), (0.75, 10), (0.9, 20)])
def test_an_auc_interval_covers_the_truth_with_few_cases(auc, n_cases):
    random, people = np.random.default_rng(0), np.arange(n_cases + 200)
    is_case, shift = people < n_cases, 2**0.5 * NormalDist().inv_cdf(auc)
    n_covered = 0
    for score in random.normal(size=(300, len(people))) + shift * is_case:
        plain = stats.delong_interval(stats.placements(score, is_case), is_case, Sampling(people))
        widened = stats.widened_auc(plain, n_cases, 200)
        n_covered += widened.low <= auc <= widened.high
    assert n_covered >= 0.93 * 300


@pytest.mark.parametrize("size", [2, 29, 30, 500_000])
def test_a_flawless_auc_keeps_a_lower_limit_and_its_opposite_an_upper(size):
    flawless = stats.widened_auc(stats.Estimate(1, 1, 1), size, size)
    assert 0.3 < flawless.low < flawless.high == 1
    if size < 30:
        opposite = stats.widened_auc(stats.Estimate(0, 0, 0), size, size)
        assert (opposite.low, opposite.high) == pytest.approx((0, 1 - flawless.low))
