"""A learner that gives each answer of each item its own whole number of points."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize

from asdscreen.core import Bools, Floats, Ints
from asdscreen.instruments import MOST_ANSWERS
from asdscreen.learners._estimator import TwoClassClassifier
from asdscreen.learners._scorecard import WeightTable
from asdscreen.stats import platt_scaling

_HEAVIEST = 20
_MOST_IN_A_CLASS = 5_000
_N_INNER_FOLDS = 5
# The allowance for overlap between items gets half its full effect from this many people.
_PEOPLE_FOR_OVERLAP = 1_000
# Where held-out totals tell nothing, probabilities are all but flat and still keep their order.
_LEAST_SLOPE = 1e-3


class AnswerWeights(TwoClassClassifier):
    """Learn a `WeightTable` from item points that have no gaps.

    Each answer starts from its log likelihood ratio. These are shrunk towards the plain sum as far
    as their differences could be chance, kept from falling, and lowered for items that repeat
    others. The total's probability is fitted on held-out scores.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points = np.asarray(X, float)
        everyone = self._learn_classes(y, len(points))
        random = np.random.default_rng(self.random_state)
        sides = [np.flatnonzero(side) for side in (~everyone, everyone)]
        drawn = [random.permutation(side)[:_MOST_IN_A_CLASS] for side in sides]
        rows = np.concatenate(drawn)
        answers, level = _levels(points[rows])
        is_case = everyone[rows]
        weights = _weights(answers, level, is_case)
        intercept, slope = _calibration(answers, level, is_case)
        intercept += np.log(len(sides[1]) / len(drawn[1]) * len(drawn[0]) / len(sides[0]))
        whole = np.rint(weights * _HEAVIEST / (weights.max() or 1)).astype(np.int64)
        totals = _totals(whole, level)
        slope /= totals.std() or 1
        intercept -= slope * totals.mean()
        self.form_ = WeightTable(answers, whole, float(intercept), float(slope))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        probability = self.form_.score(np.asarray(X, float))
        return np.column_stack([1 - probability, probability])

    def predict(self, X: ArrayLike) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _levels(points: Floats) -> tuple[Floats, Ints]:
    """Give the answers, and which each cell is. The means of a person's rows are rounded."""
    if len(answers := np.unique(points)) > MOST_ANSWERS:
        points = np.rint(points)
        answers = np.unique(points)
    return answers, np.searchsorted(answers, points)


def _totals(weights: Floats | Ints, level: Ints) -> Floats:
    return weights[np.arange(len(weights)), level].sum(axis=1, dtype=float)


def _calibration(answers: Floats, level: Ints, is_case: Bools) -> tuple[float, float]:
    """Give the log odds at the mean total, and their slope on the total in standard deviations."""
    prior = float(np.log(is_case.sum() / (~is_case).sum()))
    n_folds = min(_N_INNER_FOLDS, is_case.sum(), (~is_case).sum())
    if n_folds < 2:
        return prior, _LEAST_SLOPE
    # The rows are shuffled within each class, so these folds are stratified.
    fold, held_out = np.arange(len(level)) % n_folds, np.empty(len(level))
    for is_held in (fold == each for each in range(n_folds)):
        totals = _totals(_weights(answers, level[~is_held], is_case[~is_held]), level)
        held_out[is_held] = (totals[is_held] - totals.mean()) / (totals.std() or 1)
    intercept, slope = platt_scaling(held_out.round(6), is_case)
    return (intercept, slope) if slope > _LEAST_SLOPE else (prior, _LEAST_SLOPE)


def _weights(answers: Floats, level: Ints, is_case: Bools) -> Floats:
    """Give each item's weights in log odds, rising from zero."""
    n_items, n_answers = level.shape[1], len(answers)
    if n_answers < 2:
        return np.zeros((n_items, 1))
    cells = (is_case[:, None] * n_items + np.arange(n_items)) * n_answers + level
    counts = np.bincount(cells.ravel(), minlength=2 * n_items * n_answers).reshape(2, n_items, -1)
    # Each class gets one more person an answer, who answer as everyone does.
    usual = counts.sum(axis=0) + 0.5
    smoothed = counts + n_answers * usual / usual.sum(axis=1, keepdims=True)
    precision = 1 / (1 / smoothed).sum(axis=0)
    ratios = _shrunk(np.log(smoothed[1] / smoothed[0]), precision, answers, counts.sum(axis=0) > 0)
    rising = np.array(
        [
            optimize.isotonic_regression(r, weights=p).x
            for r, p in zip(ratios, precision, strict=True)
        ]
    )
    rising -= rising[:, :1]
    return rising * _allowances(rising[np.arange(n_items), level], is_case)[:, None]


def _shrunk(ratios: Floats, precision: Floats, answers: Floats, is_given: Bools) -> Floats:
    """Draw each item towards a straight line, and its slope towards the items' common one.

    Both are empirical Bayes, with variances by moments (DerSimonian and Laird 1986).
    """
    share = precision / precision.sum(axis=1, keepdims=True)
    x = answers - (share @ answers)[:, None]
    y = ratios - (share * ratios).sum(axis=1, keepdims=True)
    information = (precision * x**2).sum(axis=1)
    slopes = (precision * x * y).sum(axis=1) / information
    bends = (y - slopes[:, None] * x) * is_given
    leverage = share + precision * x**2 / information[:, None]
    n_bends = (is_given.sum(axis=1) - 2).clip(0).sum()
    bends *= _reliability(bends, precision, n_bends, (precision * (1 - leverage)).sum())
    common, n_varying = np.average(slopes, weights=information), (is_given.sum(axis=1) > 1).sum()
    room = information.sum() - information @ information / information.sum()
    slopes = common + (slopes - common) * _reliability(
        slopes - common, information, n_varying - 1, room
    )
    return slopes[:, None] * x + bends


def _reliability(deviations: Floats, precision: Floats, df: int, scale: float) -> Floats:
    """Give the share of each deviation that is not expected to be chance."""
    excess = (precision * deviations**2).sum() - df
    variance = excess / scale if df > 0 and excess > 0 else 0.0
    return variance / (variance + 1 / precision)


def _allowances(scored: Floats, is_case: Bools) -> Floats:
    """Give each item a factor of zero or more, by a discriminant shrunk towards equal ones."""
    allowances, spread = np.zeros(scored.shape[1]), scored.std(axis=0)
    varies = spread > 1e-9
    if not varies.any():
        return allowances
    scored, spread = scored[:, varies] / spread[varies], spread[varies]
    means = np.array([scored[side].mean(axis=0) for side in (~is_case, is_case)])
    within = scored - means[is_case.astype(int)]
    covariance, gap = within.T @ within / len(within), means[1] - means[0]
    ridge = _PEOPLE_FOR_OVERLAP / (4 * is_case.mean() * (~is_case).sum())
    # Items that part the classes without exception have no spread within them to scale by.
    equal = spread * (spread @ gap) / max(spread @ covariance @ spread, spread @ spread / 100)
    root = linalg.cholesky(covariance + ridge * np.eye(len(gap)))
    target = linalg.solve_triangular(root, gap + ridge * equal, trans="T")
    allowances[varies] = optimize.nnls(root, target)[0] / spread
    return allowances
