"""Fitted models as plain arrays: their interface, and the forms of scikit-learn's learners.

scikit-learn is imported only by the forms that need it, so that the others open quickly.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from scipy.special import expit, logit

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays
from asdscreen.learners._features import Encoding, Features

_NEAREST_TO_CERTAIN = 1e-15
_MOST_LAYERS = 10
_MOST_UNITS = 1_000
_ROWS_AT_ONCE = 4_096
# Past this, scikit-learn's search tree is slower than comparing every pair.
_MOST_TREE_ROWS = 2_000


class ScoreBounds(Protocol):
    """Bounds a score over ranges of the features, without trying each value."""

    def thresholds(self, feature: int) -> Floats: ...

    def between(self, least: Features, most: Features) -> tuple[Floats, Ints]: ...


class FittedForm:
    """What a learner has learnt, without its estimator.

    A form is a frozen dataclass, whose fields are what a model file holds. It sets `tag` and the
    traits that it has, defines `score` and `check`, and is listed in `stored_forms`.
    """

    tag: ClassVar[str]
    """Its `type` in a model file."""
    gives_probability: ClassVar[bool] = False
    may_score_by_margin: ClassVar[bool] = False
    """It also serves a learner whose margin is not in log odds, and so gives no probability."""
    takes_codes: ClassVar[bool] = False
    """It takes categories as codes, and so needs no encoding."""
    takes_bags: ClassVar[bool] = False
    """It scores all of a person's rows together, and defines `score_bags` and `flagged_rows`."""
    holds_rows: ClassVar[bool] = False
    """It is made of training people's rows."""
    is_additive: ClassVar[bool] = False
    """Its margin is a sum of one term for each column."""
    is_linear: ClassVar[bool] = False
    """Its margin is a weighted sum, and so is additive in the columns behind factor scores too."""
    adds_points: ClassVar[bool] = False
    """It is a sum or a scorecard, whose total has known ends whatever is blank."""

    @property
    def flags_above(self) -> float | None:
        """Its own threshold, if it learnt one."""
        return None

    @property
    def has_no_rule(self) -> bool:
        """Whether it looked for rules and found none. It then says nothing about anyone."""
        return False

    @property
    def has_deep_trees(self) -> bool:
        """Whether a leaf may lie behind more than one split."""
        return False

    def score(self, values: Floats) -> Floats:
        """Give each row's score, which with `gives_probability` is that of being a case."""
        raise NotImplementedError

    def margin(self, values: Floats) -> Floats:
        """Give each row's score, with a probability as log odds."""
        score = self.score(values)
        return log_odds(score) if self.gives_probability else score

    def score_bags(self, values: Floats, person: Ints) -> Floats:
        """Give each person's score, from rows in order of `person`."""
        raise NotImplementedError

    def flagged_rows(self, values: Floats, person: Ints) -> tuple[Bools, Ints]:
        """Give the rows that count towards a person's flag, and by which column (or -1)."""
        raise NotImplementedError

    def bounds(self, encoding: Encoding | None, n_features: int) -> ScoreBounds | None:
        """Give what bounds its score over ranges of the features, if it is made of trees."""
        return None

    def check(self, n_levels: Ints) -> None:
        """Raise ValueError unless it is safe to run on columns with so many categories each.

        A number has none. A form may come from any file, and compiled code checks no index.
        """
        raise NotImplementedError


class LogOddsForm(FittedForm):
    """A form whose `margin` adds up log odds, from which its probability follows."""

    gives_probability = is_additive = True

    def score(self, values: Floats) -> Floats:
        return expit(self.margin(values))

    def margin(self, values: Floats) -> Floats:
        raise NotImplementedError


def log_odds(probability: Floats) -> Floats:
    """Give log odds that stay finite at certainty."""
    return logit(probability.clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))


@dataclass(frozen=True)
class PointSum(FittedForm):
    tag = "sum"
    takes_codes = is_additive = adds_points = True

    def score(self, values: Floats) -> Floats:
        return values.sum(axis=1)

    def check(self, n_levels: Ints) -> None:
        """Any columns can be added up."""


@dataclass(frozen=True, eq=False)
class KeyedSum(FittedForm):
    """A sum with some items turned round. `offset` brings those back on to the form's scale."""

    tag = "keyed-sum"
    takes_codes = is_additive = adds_points = True

    signs: Floats
    offset: float

    def score(self, values: Floats) -> Floats:
        return values @ self.signs + self.offset

    def check(self, n_levels: Ints) -> None:
        require_arrays(self, signs=n_levels.shape)


@dataclass(frozen=True, eq=False)
class Logistic(LogOddsForm):
    tag = "logistic"
    is_linear = True

    weights: Floats
    intercept: float

    @classmethod
    def of(cls, linear: Any) -> Self:
        """Take the coefficients of one of scikit-learn's linear classifiers."""
        return cls(linear.coef_[0], float(linear.intercept_[0]))

    def margin(self, values: Floats) -> Floats:
        return values @ self.weights + self.intercept

    def check(self, n_levels: Ints) -> None:
        require_arrays(self, weights=n_levels.shape)


@dataclass(frozen=True, eq=False)
class Network(FittedForm):
    """Layers of rectified linear units, and a logistic unit on the last."""

    tag = "network"
    gives_probability = True

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    output: Logistic

    @classmethod
    def of(cls, network: Any) -> Self:
        """Take the layers of an `MLPClassifier`."""
        *weights, last_weights = network.coefs_
        *biases, last_bias = network.intercepts_
        return cls(tuple(weights), tuple(biases), Logistic(last_weights[:, 0], float(last_bias[0])))

    def score(self, values: Floats) -> Floats:
        for weights, biases in zip(self.weights, self.biases, strict=True):
            values = np.maximum(values @ weights + biases, 0)
        return self.output.score(values)

    def check(self, n_levels: Ints) -> None:
        width = len(n_levels)
        require(len(self.weights) == len(self.biases) <= _MOST_LAYERS, "the layers")
        for weights, biases in zip(self.weights, self.biases, strict=True):
            require(biases.ndim == 1 and 0 < len(biases) <= _MOST_UNITS, "the layers")
            require(weights.shape == (width, len(biases)), "the layers")
            width = len(biases)
        require_arrays(self.output, weights=(width,))


@dataclass(frozen=True, eq=False)
class GaussianBayes(LogOddsForm):
    """`prior` is in log odds. `mean` and `variance` have a row for controls and one for cases."""

    tag = "gaussian-bayes"

    prior: float
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, bayes: Any) -> Self:
        """Take the moments of a `GaussianNB`."""
        control, case = np.log(bayes.class_prior_)
        return cls(float(case - control), bayes.theta_, bayes.var_)

    def margin(self, values: Floats) -> Floats:
        control, case = (
            ((values - mean) ** 2 / variance).sum(axis=1) + np.log(variance).sum()
            for mean, variance in zip(self.mean, self.variance, strict=True)
        )
        return self.prior + (control - case) / 2

    def check(self, n_levels: Ints) -> None:
        require_arrays(self, mean=(2, len(n_levels)), variance=(2, len(n_levels)))


@dataclass(frozen=True, eq=False)
class KernelSum(FittedForm):
    """A weighted sum of radial kernels, whose `centres` are training rows."""

    tag = "kernel"
    holds_rows = True

    centres: Floats
    weights: Floats
    intercept: float
    gamma: float

    def score(self, values: Floats) -> Floats:
        from sklearn.metrics.pairwise import rbf_kernel

        blocks = np.split(values, range(_ROWS_AT_ONCE, len(values), _ROWS_AT_ONCE))
        sums = [rbf_kernel(rows, self.centres, self.gamma) @ self.weights for rows in blocks]
        return np.concatenate(sums) + self.intercept

    def check(self, n_levels: Ints) -> None:
        n_centres = self.weights.size
        require(n_centres and self.gamma > 0, "the kernels")
        require_arrays(self, centres=(n_centres, len(n_levels)), weights=(n_centres,))


@dataclass(frozen=True, eq=False)
class NearestRows(FittedForm):
    """The share of cases among the five nearest training rows."""

    tag = "five-neighbours"
    gives_probability = holds_rows = True

    rows: Floats
    outcomes: Ints

    @cached_property
    def search(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        algorithm = "auto" if len(self.rows) <= _MOST_TREE_ROWS else "brute"
        return KNeighborsClassifier(algorithm=algorithm).fit(self.rows, self.outcomes)

    def score(self, values: Floats) -> Floats:
        return self.search.predict_proba(values)[:, 1]

    def check(self, n_levels: Ints) -> None:
        n_rows = self.outcomes.size
        require_arrays(self, rows=(n_rows, len(n_levels)), outcomes=(n_rows,))
        require(np.array_equal(np.unique(self.outcomes), [0, 1]), "the outcomes")
