"""The plain sum of a questionnaire's items, as a classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats import ScoreCounts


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
    """

    def __init__(
        self,
        columns: Sequence[int] | None = None,
        point_from: int | None = None,
        cutoff: int | None = None,
    ) -> None:
        self.columns = columns
        self.point_from = point_from
        self.cutoff = cutoff

    def fit(self, X: Floats, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        if self.cutoff is None:
            self.threshold_ = youden_threshold(self.decision_function(X), y == self.classes_[1])
        else:
            self.threshold_ = float(self.cutoff)
        return self

    def decision_function(self, X: Floats) -> Floats:
        """Give the sum itself, which is what a clinician reads."""
        points = np.asarray(X) if self.columns is None else np.asarray(X)[:, self.columns]
        if self.point_from is not None:
            points = (points >= self.point_from).astype(float)
        return points.sum(axis=1, dtype=float)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[(self.decision_function(X) >= self.threshold_).astype(int)]


def youden_threshold(total: Floats, is_case: Bools) -> float:
    """Give the total from which to flag for the highest sensitivity plus specificity."""
    return ScoreCounts(total, is_case).youden_threshold(in_points=True)
