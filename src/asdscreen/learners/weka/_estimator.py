"""What WEKA's learners share: they take categories and gaps as they are."""

from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._features import Features
from asdscreen.learners._two_classes import TwoClassClassifier
from asdscreen.learners.trees import distinct_rows

Rows: TypeAlias = Features | pd.DataFrame | ArrayLike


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
    counts = np.bincount(2 * which + is_case, minlength=2 * len(distinct))
    return distinct, counts.reshape(-1, 2).astype(float)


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
