"""WEKA's two linear learners, Logistic and SMO."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._encoding import filled, means_and_modes
from asdscreen.learners.weka._bfgs import fit_coefficients
from asdscreen.learners.weka._estimator import (
    ProbabilisticClassifier,
    RawClassifier,
    Rows,
    counted_rows,
)
from asdscreen.learners.weka._linear_model import LinearModel, Terms

_MOST_DISTINCT_SHARE = 0.99


class WekaLogistic(ProbabilisticClassifier):
    """WEKA's Logistic: a ridge of 1e-8 on standardised terms (le Cessie and van Houwelingen 1992).

    Where the classes can be separated, the fit depends on where the optimiser stops, so this
    follows WEKA's path and not a library's.
    """

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> LinearModel:
        fill = means_and_modes(values, n_levels > 0)
        terms = Terms.of(fill, n_levels, _useful_columns(filled(values, fill), n_levels))
        design = terms.transform(values)
        centre, spread = design.mean(axis=0), design.std(axis=0, ddof=1)
        varies = spread > 0
        standard = (design - centre)[:, varies] / spread[varies]
        beta = fit_coefficients(
            np.where(is_case, -1.0, 1.0)[:, None] * np.insert(standard, 0, 1, axis=1),
            intercept=np.log((is_case.sum() + 1) / ((~is_case).sum() + 1)),
            n_parameters=len(centre) + 1,
        )
        weights = np.zeros(len(centre))
        weights[varies] = beta[1:] / spread[varies]
        return LinearModel(terms, weights, float(beta[0] - centre @ weights))


class WekaSMO(RawClassifier):
    """WEKA's SMO: a linear support vector machine with C = 1, on terms scaled to their range.

    libsvm solves it. Where WEKA gives a probability of 0 or 1, this gives the margin.
    """

    def decision_function(self, X: Rows) -> Floats:
        """Give each row's margin, which is positive for `classes_[1]`."""
        values = self._values(X)
        return self.form_.margin(values)

    def predict(self, X: Rows) -> NDArray[Any]:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> LinearModel:
        terms = Terms.of(means_and_modes(values, n_levels > 0), n_levels, np.arange(len(n_levels)))
        rows, counts = counted_rows(values, is_case)
        row, side = np.nonzero(counts)
        design = terms.transform(rows[row])
        low, width = design.min(axis=0), np.ptp(design, axis=0)
        width[width == 0] = np.inf
        machine = SVC(kernel="linear").fit((design - low) / width, side, counts[row, side])
        weights = machine.coef_[0] / width
        return LinearModel(terms, weights, float(machine.intercept_[0] - low @ weights))


def _useful_columns(complete: Floats, n_levels: Ints) -> Ints:
    """Leave out constants, and nominal columns in which nearly every row has its own value."""
    n_distinct = 1 + np.count_nonzero(np.diff(np.sort(complete, axis=0), axis=0), axis=0)
    names_rows = (n_levels > 0) & (n_distinct > _MOST_DISTINCT_SHARE * len(complete))
    return np.flatnonzero((n_distinct > 1) & ~names_rows)
