"""WEKA's learners as scikit-learn estimators. They take categories and gaps as they are."""

from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.svm import SVC
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._estimator import TwoClassClassifier
from asdscreen.learners._features import Features, filled, means_and_modes
from asdscreen.learners.trees import distinct_rows
from asdscreen.learners.weka._bfgs import fit_coefficients
from asdscreen.learners.weka._forms import BayesModel, LinearModel, Terms, level_places, rounded
from asdscreen.learners.weka._neighbours import Neighbours
from asdscreen.stats import counts_by_outcome

Rows: TypeAlias = Features | pd.DataFrame | ArrayLike
_DEFAULT_PRECISION = 0.01
_MOST_DISTINCT_SHARE = 0.99


class RawClassifier(TwoClassClassifier):
    """Fits `form_`, which holds plain arrays and scores `classes_[1]` by itself.

    In a DataFrame, text and categories are nominal, and a category that training did not declare
    counts as missing. Every column of a plain array is numeric.
    """

    def fit(self, X: Rows, y: ArrayLike) -> Self:
        """Learn from a table, which may have gaps, and an outcome with two values."""
        features = self._read(X, reset=True)
        is_case = self._learn_classes(y, len(features.values))
        self.categories_ = features.categories
        n_levels = np.array([len(levels or ()) for levels in features.categories], dtype=np.int64)
        self.form_ = self._learn(features.values, n_levels, is_case)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> Any:
        """Fit to values that are coded as in `Features`. A numeric column has no levels."""
        raise NotImplementedError

    def _values(self, table: Rows) -> Floats:
        """Code new rows as the training rows were coded."""
        check_is_fitted(self, "form_")
        features = self._read(table, reset=False)
        if features.categories == self.categories_:
            return features.values
        return np.column_stack(
            list(map(_recoded, features.values.T, features.categories, self.categories_))
        )

    def _read(self, table: Rows, *, reset: bool) -> Features:
        if isinstance(table, Features):
            self.n_features_in_ = len(table.names)
            return table
        if isinstance(table, pd.DataFrame):
            validate_data(self, table, reset=reset, skip_check_array=True)
            is_text = ~table.dtypes.map(pd.api.types.is_numeric_dtype).astype(bool)
            kinds = {name: "category" if text else float for name, text in is_text.items()}
            features = Features.of(table.astype(kinds))
            if not features.values.size or np.isinf(features.values).any():
                raise ValueError("The table must have rows and columns, and no infinite value.")
            return features
        values = validate_data(self, table, reset=reset, dtype=float, ensure_all_finite="allow-nan")
        n_columns = values.shape[1]
        return Features(values, tuple(map(str, range(n_columns))), (None,) * n_columns)


class ProbabilisticClassifier(RawClassifier):
    def predict_proba(self, X: Rows) -> Floats:
        """Give each row's probability of each of `classes_`."""
        probability = self._probability(self._values(X))
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Rows) -> NDArray[Any]:
        """Give each row's likelier class, and the first class in a tie."""
        is_second = self.predict_proba(X)[:, 1] > 0.5
        return self.classes_[is_second.astype(int)]

    def _probability(self, values: Floats) -> Floats:
        return self.form_.score(values)


def counted_rows(values: Floats, is_case: Bools) -> tuple[Floats, Floats]:
    """Give the distinct rows, and for each its number of controls and of cases."""
    distinct, which = distinct_rows(values)
    return distinct, counts_by_outcome(which, is_case).astype(float)


def _recoded(
    cells: Floats, given: tuple[str, ...] | None, trained: tuple[str, ...] | None
) -> Floats:
    if given == trained or np.isnan(cells).all():
        return cells
    if trained is None:
        raise ValueError("A column that held numbers in training now holds text.")
    if given is not None:
        cells = np.array([*given, None], dtype=object)[np.nan_to_num(cells, nan=-1).astype(int)]
    codes = pd.Index(trained).get_indexer(cells)
    return np.where(codes < 0, np.nan, codes)


class WekaNaiveBayes(ProbabilisticClassifier):
    """WEKA's NaiveBayes: counts start from one, numbers are normal, and gaps are skipped."""

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> BayesModel:
        sides = (~is_case, is_case)
        places = level_places(values, n_levels)
        control, case = (_log_shares(places[side], n_levels[n_levels > 0]) for side in sides)
        numbers = values[:, n_levels == 0]
        precision = _precision(numbers)
        mean, sd = np.stack([_moments(rounded(numbers[side], precision)) for side in sides], 1)
        prior = float(np.log((is_case.sum() + 1) / ((~is_case).sum() + 1)))
        return BayesModel(
            n_levels, prior, case - control, precision, mean, np.maximum(sd, precision / 6)
        )


def _log_shares(places: Ints, n_levels: Ints) -> Floats:
    counts = np.bincount(places.ravel(), minlength=n_levels.sum() + 1)[:-1] + 1
    column = np.repeat(np.arange(len(n_levels)), n_levels)
    return np.log(counts / np.bincount(column, counts)[column])


def _precision(numbers: Floats) -> Floats:
    """Give each column's mean gap between neighbouring distinct values."""
    gaps = np.nan_to_num(np.diff(np.sort(numbers, axis=0), axis=0))
    n_gaps = np.count_nonzero(gaps, axis=0)
    # Added in order, since the last digit decides which way a value on a bin's edge is rounded.
    return np.where(n_gaps, gaps.cumsum(axis=0)[-1] / np.maximum(n_gaps, 1), _DEFAULT_PRECISION)


def _moments(numbers: Floats) -> Floats:
    n_known = np.maximum(np.count_nonzero(~np.isnan(numbers), axis=0), 1)
    mean = np.nansum(numbers, axis=0) / n_known
    return np.array([mean, np.sqrt(np.nansum((numbers - mean) ** 2, axis=0) / n_known)])


class WekaIBk(ProbabilisticClassifier):
    """WEKA's IBk with one neighbour.

    Parameters
    ----------
    widen_ranges
        Let each row to be predicted widen the ranges that scale it and the rows after it, as WEKA
        does. A prediction then depends on the rows that came before.
    """

    def __init__(self, *, widen_ranges: bool = False) -> None:
        self.widen_ranges = widen_ranges

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> Neighbours:
        rows, counts = counted_rows(values, is_case)
        return Neighbours(n_levels > 0, rows.copy(), counts)

    def _probability(self, values: Floats) -> Floats:
        return self.form_.score(values, widen_ranges=bool(self.widen_ranges))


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
