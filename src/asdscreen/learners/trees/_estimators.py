"""The five tree learners as scikit-learn estimators, with that library's names and defaults."""

import math
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted, validate_data

from asdscreen.core import Floats
from asdscreen.learners._estimator import TwoClassClassifier
from asdscreen.learners.trees._grower import TreeSettings
from asdscreen.learners.trees._methods import (
    ADAPTIVE,
    ALL_ROWS,
    BOOTSTRAP,
    GRADIENT,
    EnsembleSettings,
    grow_ensemble,
)
from asdscreen.learners.trees._rows import BinnedRows, bin_rows, distinct_rows

Seed = int | np.random.RandomState | None
MaxFeatures = int | float | str | None


class _TreeLearner(TwoClassClassifier):
    """Fits `form_`, a `TreeEnsemble` that gives the probability of `classes_[1]`."""

    # What a learner is held to where it has no parameter of the name.
    n_estimators: int = 1
    learning_rate: float = 1.0
    max_depth: int | None = 1
    min_samples_leaf: int = 1
    max_features: MaxFeatures = None
    random_state: Seed = None

    _method = ALL_ROWS
    _random_thresholds = False

    def fit(self, X: ArrayLike, y: ArrayLike, rows: BinnedRows | None = None) -> Self:
        """Learn from a dense, finite matrix and an outcome with two values.

        `rows` are the same already binned, as when several learners share them.
        """
        table = validate_data(self, X, skip_check_array=_is_ready(X), dtype=np.float64)
        is_case = self._learn_classes(y, len(table))
        settings = self._settings(table.shape[1])
        seed = self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31 - 1)
        rows = rows or bin_rows(*distinct_rows(table), is_case)
        self.form_ = grow_ensemble(rows, settings, np.random.default_rng(seed))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give each row's probability of each of `classes_`."""
        check_is_fitted(self, "form_")
        table = validate_data(self, X, reset=False, skip_check_array=_is_ready(X), dtype=np.float64)
        probability = self.form_.score(table)
        return np.column_stack([1 - probability, probability])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each row's likelier class, and the first class in a tie."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def _settings(self, n_features: int) -> EnsembleSettings:
        rate = self.learning_rate
        if not (isinstance(rate, Real) and 0 < rate < math.inf):
            raise ValueError(f"learning_rate must be a positive number, not {rate!r}.")
        tree = TreeSettings(
            max_depth=2**31 if self.max_depth is None else _count("max_depth", self.max_depth),
            max_features=_features_to_try(self.max_features, n_features),
            least_weight=_count("min_samples_leaf", self.min_samples_leaf),
            random_thresholds=self._random_thresholds,
            targets_are_cases=self._method != GRADIENT,
        )
        return EnsembleSettings(
            self._method, _count("n_estimators", self.n_estimators), float(rate), tree
        )


class DecisionTree(_TreeLearner):
    """One classification tree, split by Gini's index (CART: Breiman et al. 1984)."""

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: MaxFeatures = None,
        random_state: Seed = None,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state


class _Forest(_TreeLearner):
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: MaxFeatures = "sqrt",
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state


class RandomForest(_Forest):
    """Trees on bootstrap samples, trying a few features at each node (Breiman 2001).

    A row drawn twice counts twice towards `min_samples_leaf`, where scikit-learn counts it once.
    """

    _method = BOOTSTRAP


class ExtraTrees(_Forest):
    """Trees on all rows, with thresholds drawn at random (Geurts, Ernst and Wehenkel 2006)."""

    _random_thresholds = True


class AdaBoost(_TreeLearner):
    """A weighted vote of stumps, each upweighting the errors of the last (SAMME: Zhu et al. 2009).

    If no stump beats chance, every probability is one half, where scikit-learn refuses to fit.
    """

    _method = ADAPTIVE

    def __init__(
        self, n_estimators: int = 50, *, learning_rate: float = 1.0, random_state: Seed = None
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.random_state = random_state


class GradientBoosting(_TreeLearner):
    """Small trees fitted in turn to the residuals of the log loss (Friedman 2001)."""

    _method = GRADIENT

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        learning_rate: float = 0.1,
        max_depth: int | None = 3,
        min_samples_leaf: int = 1,
        max_features: MaxFeatures = None,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state


def _is_ready(table: Any) -> bool:
    """Whether scikit-learn's conversions, which take longer than a small tree, have no work."""
    is_matrix = type(table) is np.ndarray and table.ndim == 2 and table.dtype == np.float64
    return is_matrix and table.size > 0 and bool(np.isfinite(table).all())


def _count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)


def _features_to_try(setting: MaxFeatures, n_features: int) -> int:
    if setting is None:
        return n_features
    if setting == "sqrt":
        return math.isqrt(n_features)
    if setting == "log2":
        return max(1, int(math.log2(n_features)))
    if isinstance(setting, float) and 0 < setting <= 1:
        return max(1, int(setting * n_features))
    return _count('max_features, unless "sqrt", "log2", None or a fraction,', setting)
