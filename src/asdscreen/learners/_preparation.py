"""Steps that change the features before a learner sees them. Each is fitted inside the fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from asdscreen.core import Bools, Floats, Ints, counted
from asdscreen.features import FactorScores, Method, fit_factor_scores, relevance
from asdscreen.learners._checks import require, require_arrays, require_within
from asdscreen.learners._features import Features, filled, means_and_modes, medians

Names = tuple[str, ...]


class PreparationStep:
    """A fitted preparation."""

    def transform(self, features: Features) -> Features:
        raise NotImplementedError

    def export(self, names: Names) -> "tuple[Names, Imputation | FactorProjection | None]":
        """Give the features that a saved model asks for, and any step that it must still take."""
        raise NotImplementedError


@dataclass(frozen=True)
class Preparation:
    """`fit` takes the training features, their outcomes and a seed.

    `name` follows a learner's name, and `method` follows "by" in a methods paragraph.
    """

    id: str
    name: str
    fit: Callable[[Features, Bools, int], PreparationStep]
    method: str = ""


@dataclass(frozen=True)
class Unchanged(PreparationStep):
    def transform(self, features: Features) -> Features:
        return features

    def export(self, names: Names) -> tuple[Names, None]:
        return names, None


@dataclass(frozen=True, eq=False)
class ColumnSelection(PreparationStep):
    columns: Ints

    def transform(self, features: Features) -> Features:
        return features.columns(self.columns)

    def export(self, names: Names) -> tuple[Names, None]:
        return tuple(names[column] for column in self.columns), None


@dataclass(frozen=True, eq=False)
class Imputation(PreparationStep):
    mixes_columns: ClassVar[bool] = False

    fill: Floats

    def transform(self, features: Features) -> Features:
        return replace(features, values=filled(features.values, self.fill))

    def export(self, names: Names) -> tuple[Names, Self]:
        return names, self

    def check(self, n_levels: Ints) -> Ints:
        """Check it as `FittedForm.check` would, and give the `n_levels` that come out of it."""
        require_arrays(self, fill=n_levels.shape)
        require_within(self.fill[n_levels > 0], n_levels[n_levels > 0])
        return n_levels


@dataclass(frozen=True, eq=False)
class FactorProjection(PreparationStep):
    """Puts factor scores in the place of `columns`. Other features stay beside them."""

    mixes_columns: ClassVar[bool] = True

    columns: Ints
    fill: Floats
    scores: FactorScores

    def transform(self, features: Features) -> Features:
        scores = self.scores.transform(filled(features.columns(self.columns).values, self.fill))
        rest = features.columns(np.setdiff1d(np.arange(len(features.names)), self.columns))
        names = tuple(f"Factor {number}" for number in range(1, scores.shape[1] + 1))
        return Features(
            np.hstack([scores, rest.values]),
            names + rest.names,
            (None,) * len(names) + rest.categories,
        )

    def export(self, names: Names) -> tuple[Names, Self]:
        return names, self

    def check(self, n_levels: Ints) -> Ints:
        n_columns, n_factors = self.columns.size, self.scores.weights.shape[-1]
        each, table = (n_columns,), (n_columns, n_factors)
        require_arrays(self, columns=each, fill=each)
        require_arrays(self.scores, centre=each, spread=each, weights=table, loadings=table)
        require_within(self.columns, len(n_levels))
        require(np.diff(self.columns) > 0, "the factored columns")
        require(0 < n_factors <= n_columns, "the factors")
        return np.r_[np.zeros(n_factors, np.int64), np.delete(n_levels, self.columns)]


NO_PREPARATION = Preparation("none", "", lambda *_: Unchanged())


def _fit_imputation(train: Features, _is_case: Bools, _seed: int) -> Imputation:
    return Imputation(means_and_modes(train.values, train.is_category))


IMPUTE = Preparation(
    "impute",
    "gaps filled by mean or mode",
    _fit_imputation,
    "filling gaps with the mean or the commonest category",
)


def factoring(names: Names, n_factors: int | None) -> Preparation:
    """Score the named columns on factors, whose number parallel analysis picks unless given."""

    def fit(train: Features, _is_case: Bools, _seed: int) -> FactorProjection:
        columns = np.flatnonzero(np.isin(train.names, names))
        values = train.columns(columns).values
        fill = medians(values)
        # The fold's seed is not passed on, so that the folds share one parallel analysis's null.
        return FactorProjection(columns, fill, fit_factor_scores(filled(values, fill), n_factors))

    factors = counted(n_factors, "factor") if n_factors else "factors"
    method = (
        f"replacing {len(names)} columns with regression scores on {factors} (Pearson "
        f"correlations, minres, varimax{'' if n_factors else '; number by parallel analysis'})"
    )
    return Preparation("factors", "on factors", fit, method)


def top_features(preparation_id: str, n_features: int, method: Method, words: str) -> Preparation:
    def fit(train: Features, is_case: Bools, _seed: int) -> ColumnSelection:
        best_first = np.argsort(-relevance(train.to_frame(), is_case, method), kind="stable")
        return ColumnSelection(np.sort(best_first[:n_features]))

    kept = f"keeping the {counted(n_features, 'feature')} ranked highest by {words}"
    return Preparation(preparation_id, f"top {n_features} by {words}", fit, kept)


def correlated_features(preparation_id: str, threshold: float) -> Preparation:
    def fit(train: Features, is_case: Bools, _seed: int) -> ColumnSelection:
        sizes = relevance(train.to_frame(), is_case, "correlation")
        if not (sizes >= threshold).any():
            raise ValueError(f"no feature's correlation with the outcome reaches {threshold:g}")
        return ColumnSelection(np.flatnonzero(sizes >= threshold))

    kept = f"keeping the features whose correlation with the outcome reached {threshold:g} in size"
    return Preparation(preparation_id, f"correlation of {threshold:g} or more", fit, kept)
