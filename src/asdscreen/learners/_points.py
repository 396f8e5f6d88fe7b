"""Classifiers that add up points: a questionnaire's plain sum, and a learnt scorecard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._estimator import shuffled_rows
from asdscreen.learners._features import Encoding, Features, commonest_first
from asdscreen.learners._forms import KeyedSum
from asdscreen.learners._scorecard import Condition, Scorecard
from asdscreen.stats import ScoreCounts, find_key, fit_logistic, placements

_MOST_CUTS = 9
_MOST_ROWS = 20_000
# A condition must earn its line: this is the gain in chi-squared that Akaike's criterion asks for.
_LEAST_GAIN = 2.0


class SumRule(ClassifierMixin, BaseEstimator):
    """Flag a person whose item points add up to a threshold or more.

    Parameters
    ----------
    columns
        The positions of the items to add. All of them when None.
    point_from
        When set, an item gives one point at this value or more.
    cutoff
        The threshold. When None it is learnt by Youden's index, the more sensitive of equals.
    finds_key
        Turn round the items that run against the rest in the training people.
    """

    def __init__(
        self,
        columns: Sequence[int] | None = None,
        point_from: int | None = None,
        cutoff: float | None = None,
        finds_key: bool = False,
    ) -> None:
        self.columns = columns
        self.point_from = point_from
        self.cutoff = cutoff
        self.finds_key = finds_key

    def fit(self, X: Floats, y: Ints) -> Self:
        self.classes_ = np.sort(pd.unique(np.asarray(y)))
        self.key_: KeyedSum | None = None
        if self.finds_key:
            points = self._points(X)
            signs = find_key(points, y == self.classes_[1])
            self.key_ = KeyedSum(signs, float((points.min() + points.max()) * np.sum(signs < 0)))
        if self.cutoff is None:
            self.threshold_ = youden_threshold(self.decision_function(X), y == self.classes_[1])
        else:
            self.threshold_ = float(self.cutoff)
        return self

    def decision_function(self, X: Floats) -> Floats:
        """Give the sum itself, which is what a clinician reads."""
        points = self._points(X)
        return self.key_.score(points) if self.key_ else points.sum(axis=1, dtype=float)

    def _points(self, X: Floats) -> Floats:
        points = np.asarray(X) if self.columns is None else np.asarray(X).take(self.columns, 1)
        return points if self.point_from is None else (points >= self.point_from).astype(float)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[(self.decision_function(X) >= self.threshold_).astype(int)]


def youden_threshold(total: Floats, is_case: Bools) -> float:
    """Give the total from which to flag for the highest sensitivity plus specificity."""
    return ScoreCounts(total, is_case).youden_threshold(in_points=True)


class PointsRule(ClassifierMixin, BaseEstimator):
    """Learn a `Scorecard` by selecting, regressing and rounding (Jung et al. 2020).

    Conditions, at most one a feature, enter a ridge logistic regression by its score test. The
    weights are then scaled and rounded, and the cut-off is Youden's.
    """

    def __init__(
        self, max_conditions: int = 6, max_points: int = 3, random_state: int | None = None
    ) -> None:
        self.max_conditions = max_conditions
        self.max_points = max_points
        self.random_state = random_state

    def fit(self, X: Any, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        rows = shuffled_rows(np.asarray(y), _MOST_ROWS, self.random_state)
        features = _as_features(X).rows(rows)
        is_case = np.asarray(y)[rows] == self.classes_[1]
        chosen, weights = _select(features, is_case, self.max_conditions)
        cards = (_rounded(chosen, weights, most) for most in range(1, self.max_points + 1))
        best = max(cards, key=lambda card: placements(card.score(features.values), is_case).mean())
        cutoff = int(np.ceil(youden_threshold(best.score(features.values), is_case)))
        self.form_ = Scorecard(best.conditions, cutoff)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Give the total of points."""
        return self.form_.score(_as_features(X).values)

    def predict(self, X: Any) -> Ints:
        return self.classes_[(self.decision_function(X) >= self.form_.cutoff).astype(int)]


def _as_features(table: Any) -> Features:
    return table if isinstance(table, Features) else Features.of(pd.DataFrame(table))


def _candidates(features: Features) -> list[Condition]:
    is_category = features.is_category
    fills = Encoding.fit(features.values, is_category).fill
    return [
        Condition(column, float(value), bool(is_category[column]), float(fills[column]))
        for column, cells in enumerate(features.values.T)
        for value in (commonest_first(cells)[:_MOST_CUTS] if is_category[column] else _cuts(cells))
    ]


def _cuts(cells: Floats) -> Floats:
    known = cells[~np.isnan(cells)]
    distinct = np.unique(known)
    if len(distinct) <= _MOST_CUTS + 1:
        return distinct[1:]
    deciles = np.quantile(known, np.linspace(0, 1, _MOST_CUTS + 2)[1:-1], method="nearest")
    # Rounded to a tenth of the spread or finer, so that a person can read them.
    places = 1 - int(np.floor(np.log10(known.std())))
    return np.unique(deciles.round(places))


def _select(features: Features, is_case: Bools, most: int) -> tuple[list[Condition], Floats]:
    candidates = _candidates(features)
    met = np.array([each.is_met(features.values) for each in candidates], dtype=np.float32)
    met = met.reshape(len(candidates), len(is_case))
    column = np.array([each.column for each in candidates])
    chosen: list[int] = []
    while True:
        design = np.column_stack([np.ones(len(is_case)), met[chosen].T])
        ridge = np.r_[0.0, np.ones(len(chosen))]
        weights = fit_logistic(design.T, is_case, ridge=ridge)
        probability = expit(design @ weights)
        weighted = design * (probability * (1 - probability))[:, None]
        information = design.T @ weighted + np.diag(ridge)
        shared = met @ weighted.astype(np.float32)
        own = shared[:, 0] + 1 - (shared * np.linalg.solve(information, shared.T).T).sum(axis=1)
        gain = (met @ (is_case - probability).astype(np.float32)) ** 2 / own
        gain[np.isin(column, column[chosen])] = 0
        if len(chosen) == most or gain.max(initial=0) < _LEAST_GAIN:
            return [candidates[position] for position in chosen], weights[1:]
        chosen.append(int(gain.argmax()))


def _rounded(conditions: list[Condition], weights: Floats, most_points: int) -> Scorecard:
    points = np.rint(np.abs(weights) * most_points / np.abs(weights).max(initial=1e-12))
    lines = (
        replace(condition, is_negated=bool(weight < 0), points=int(worth))
        for condition, weight, worth in zip(conditions, weights, points, strict=True)
        if worth
    )
    return Scorecard(tuple(sorted(lines, key=lambda line: line.column)), cutoff=0)
