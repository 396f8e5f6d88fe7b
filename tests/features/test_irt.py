"""The graded-response model against a plain likelihood and SciPy's general optimiser."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from asdscreen.features.irt import Categories, GradedItems, GroupModel, _graded, fit_graded

NODES = np.linspace(-6, 6, 61)
WEIGHTS = stats.norm.pdf(NODES) / stats.norm.pdf(NODES).sum()


def simulate(n_people, n_items=4, seed=0, shift=0.0):
    """Three answers to each item. Every second person has `shift` on the first item."""
    random = np.random.default_rng(seed)
    logits = np.repeat(1.4 * random.normal(size=(n_people, 1)), n_items, axis=1)
    logits[1::2, 0] += shift
    return np.searchsorted([-1, 1], random.logistic(logits)).astype(float)


def fitted(answers):
    return fit_graded(Categories.of(answers), np.eye(answers.shape[1]) / 2 + 0.5)


def log_likelihood(answers, items, mean=0.0, log_sd=0.0):
    joint = np.tile(WEIGHTS, (len(answers), 1))
    for column, (slope, *intercepts) in zip(answers.T, items, strict=True):
        trait = mean + np.exp(log_sd) * NODES
        reaching = special.expit(slope * trait + np.r_[np.inf, intercepts, -np.inf][:, None])
        known = ~np.isnan(column)
        joint[known] *= -np.diff(reaching, axis=0)[column[known].astype(int)]
    return np.log(joint.sum(axis=1).clip(1e-300)).sum()


def test_blanks_are_left_to_the_likelihood():
    answers = simulate(150)
    answers[np.random.default_rng(1).random(answers.shape) < 0.2] = np.nan
    fit = fitted(answers)

    def loss(flat):
        return -log_likelihood(answers, flat.reshape(4, 3))

    best = optimize.minimize(loss, np.tile([1.0, 1, -1], 4))
    assert fit.log_likelihood == pytest.approx(-best.fun, abs=1e-5)
    assert_allclose(fit.items.parameters.ravel(), best.x, atol=1e-3)
    hessian = optimize.approx_fprime(best.x, lambda x: optimize.approx_fprime(x, loss, 1e-4), 1e-4)
    assert_allclose(fit.slope_errors, np.sqrt(np.linalg.inv(hessian).diagonal()[::3]), rtol=0.03)


@pytest.mark.parametrize(
    ("lacking", "intercepts"),
    [(0, lambda d: [np.inf, d]), (1, lambda d: [d, d]), (2, lambda d: [d, -np.inf])],
)
def test_an_answer_that_one_group_never_gave(lacking, intercepts):
    answers = simulate(200)
    first, second = answers[::2], answers[1::2]
    second[second[:, 0] == lacking, 0] = (lacking + 1) % 3 if lacking < 2 else 1
    model = GroupModel(Categories.of(answers), np.arange(200) % 2, fitted(answers).items)
    contrast = model.free([0])

    def loss(flat):
        shared, (slope, intercept, *trait) = flat[:12].reshape(4, 3), flat[12:]
        own = [[slope, *intercepts(intercept)], *shared[1:]]
        return -log_likelihood(first, shared) - log_likelihood(second, own, *trait)

    best = optimize.minimize(loss, np.r_[np.tile([1.4, 1, -1], 4), 1, 0, 0, 0], method="SLSQP")
    assert contrast.chi2 == pytest.approx(2 * (-best.fun - model.fit.log_likelihood), abs=1e-2)
    assert contrast.df == 3


def test_a_start_from_a_sample_reaches_the_same_fit(monkeypatch):
    answers = simulate(1_500, n_items=8)
    answers[-1, 0] = 3
    whole = fitted(answers)
    monkeypatch.setattr(_graded, "_MOST_FOR_A_START", 200)
    assert_allclose(fitted(answers).items.parameters, whole.items.parameters, atol=5e-3)


def test_the_chance_of_a_total_is_that_of_its_patterns():
    points = np.array([[1, 2, 4], [0, 1, 1], [0, 0, 3]], float)
    items = GradedItems(np.array([[1, 1, -1], [2, 0.5, 0], [-0.5, 2, 1]]), points)
    chances, each = items.chances(NODES), np.arange(3)
    patterns = [p for p in product(each, repeat=3) if points[each, p].sum() >= 5]
    assert_allclose(
        items.chance_of_total(5, NODES), sum(chances[each, p].prod(0) for p in patterns)
    )


def test_stated_power_and_errors_are_those_of_repeated_samples():
    group, flagged, stated, effects = np.arange(600) % 2, [], [], []
    for seed in range(100):
        answers = simulate(600, seed=seed, shift=0.6)
        model = GroupModel(Categories.of(answers), group, fitted(answers).items)
        contrast = model.free([0])
        flagged.append(contrast.p < 0.05 and contrast.shift[0] >= 0.35)
        stated.append(model.power(0, 1, 0.05, 0.35).at(0.6))
        effects.append((contrast.signed[0], contrast.error[0]))
    assert np.mean(flagged) == pytest.approx(np.mean(stated), abs=0.1)
    assert np.std(effects, axis=0)[0] == pytest.approx(np.mean(effects, axis=0)[1], rel=0.15)
