"""scikit-learn's SVM, KNN and LDA, with approximations for very large training sets."""

from typing import Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import check_random_state

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._estimator import shuffled_rows
from asdscreen.learners._forms import KernelSum, NearestRows

MOST_EXACT_SVM_ROWS = 2_500
N_LANDMARKS = 400
MOST_LANDMARK_ROWS = 20_000
MOST_NEIGHBOUR_ROWS = 10_000
MOST_DISCRIMINANT_ROWS = 100_000
_RIDGE = 0.5
_LEAST_PIVOT = 1e-3


class KernelSvm(ClassifierMixin, BaseEstimator):
    """`SVC` at its defaults, for rows that may each stand for several people.

    Past `MOST_EXACT_SVM_ROWS` rows it is a least-squares SVM on the same kernel, restricted to
    random landmarks (Williams and Seeger 2001). Either way `form_` holds what was learnt.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        mean = np.average(X.mean(axis=1), weights=weight)
        variance = np.average(((X - mean) ** 2).mean(axis=1), weights=weight)
        gamma = float(1 / (X.shape[1] * variance)) if variance else 1.0
        self.classes_, self.approximation_ = np.unique(y), None
        if len(X) <= MOST_EXACT_SVM_ROWS:
            fitted = SVC(gamma=gamma).fit(X, y, sample_weight=weight)
            intercept = float(fitted.intercept_[0])
            self.form_ = KernelSum(fitted.support_vectors_, fitted.dual_coef_[0], intercept, gamma)
        else:
            self.approximation_ = (
                f"With over {MOST_EXACT_SVM_ROWS:,} distinct training rows, the support vector "
                f"machine was a least-squares one on {N_LANDMARKS} random landmarks."
            )
            kept = shuffled_rows(y, MOST_LANDMARK_ROWS, self.random_state)
            landmarks = kept[check_random_state(self.random_state).permutation(len(kept))]
            self.form_ = _least_squares(
                X[kept],
                y[kept] == self.classes_[1],
                weight[kept],
                X[landmarks[:N_LANDMARKS]],
                gamma,
            )
        return self

    def decision_function(self, X: Floats) -> Floats:
        return self.form_.score(X)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def _least_squares(
    rows: Floats, is_case: Bools, weight: Floats, centres: Floats, gamma: float
) -> KernelSum:
    """Do a ridge regression on Nystroem features. Landmarks that others imply are dropped."""
    root, order, rank, _ = linalg.lapack.dpstrf(rbf_kernel(centres, gamma=gamma), tol=1e-12)
    root, centres = root[:rank, :rank], centres[order[:rank] - 1]
    share, scale, target = weight / weight.sum(), np.sqrt(weight), np.where(is_case, 1.0, -1.0)
    kernel = rbf_kernel(rows, centres, gamma)
    usual = share @ kernel
    kernel -= usual
    kernel *= scale[:, None]
    # Whitening the rows takes as long as all the rest, and only a nearly singular kernel needs it.
    if is_whitened := root[-1, -1] < _LEAST_PIVOT:
        kernel = linalg.solve_triangular(root, kernel.T, trans="T", overwrite_b=True).T
    penalty = np.eye(rank) if is_whitened else rbf_kernel(centres, gamma=gamma)
    weights = np.linalg.solve(kernel.T @ kernel + _RIDGE * penalty, (scale * target) @ kernel)
    weights = linalg.solve_triangular(root, weights) if is_whitened else weights
    return KernelSum(centres, weights, float(share @ target - usual @ weights), gamma)


class FiveNeighbours(ClassifierMixin, BaseEstimator):
    """`KNeighborsClassifier` at its defaults, among at most `MOST_NEIGHBOUR_ROWS` random rows.

    Of rows equally near it takes the first that it meets, so they are shuffled: a file that is
    sorted by outcome would otherwise hand every tie to one class.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: Floats, y: Ints) -> Self:
        kept = shuffled_rows(y, MOST_NEIGHBOUR_ROWS, self.random_state)
        self.form_ = NearestRows(X[kept], y[kept])
        self.approximation_ = None
        if len(y) > MOST_NEIGHBOUR_ROWS:
            self.approximation_ = (
                f"Neighbours were sought among {MOST_NEIGHBOUR_ROWS:,} random training rows."
            )
        self.classes_ = self.form_.search.classes_
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.form_.search.predict_proba(X)

    def predict(self, X: Floats) -> Ints:
        return self.form_.search.predict(X)


class Discriminant(LinearDiscriminantAnalysis):
    """LDA on at most `MOST_DISCRIMINANT_ROWS` rows, since its solver keeps five copies of them."""

    def fit(self, X: Floats, y: Ints) -> Self:
        self.approximation_ = None
        if len(y) > MOST_DISCRIMINANT_ROWS:
            self.approximation_ = (
                f"The linear discriminant learnt from {MOST_DISCRIMINANT_ROWS:,} random rows."
            )
            kept = shuffled_rows(y, MOST_DISCRIMINANT_ROWS, 0)
            X, y = X[kept], y[kept]
        return super().fit(X, y)
