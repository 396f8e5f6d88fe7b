"""A fitted learner without its estimator: a preparation step, an encoding and a fitted form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from asdscreen.core import Bools, Floats, Ints
from asdscreen.features import FactorScores
from asdscreen.learners import bags, trees, weka
from asdscreen.learners._checks import require
from asdscreen.learners._features import Encoding, Features
from asdscreen.learners._forms import (
    FittedForm,
    GaussianBayes,
    KernelSum,
    KeyedSum,
    Logistic,
    NearestRows,
    Network,
    PointSum,
    ScoreBounds,
)
from asdscreen.learners._preparation import FactorProjection, Imputation
from asdscreen.learners._scorecard import Condition, Scorecard, WeightTable


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores features, and flags a score above `flags_above`."""

    step: Imputation | FactorProjection | None
    encoding: Encoding | None
    form: FittedForm
    gives_probability: bool
    flags_above: float

    @property
    def own_estimator(self) -> Any:
        """A user's own estimator, which a model file cannot hold. None for the catalogue's."""
        return None

    @property
    def asks_estimator(self) -> bool:
        """Whether a user's estimator flags by its own `predict`, and `flags_above` is unused."""
        return False

    @property
    def has_no_rule(self) -> bool:
        return self.form.has_no_rule

    @property
    def takes_bags(self) -> bool:
        return self.form.takes_bags

    @property
    def is_additive(self) -> bool:
        """Whether its margin is a sum of one term for each input."""
        return self.form.is_linear if self._mixes_columns else self.form.is_additive

    @property
    def adds_points(self) -> bool:
        return self.is_additive and self.form.adds_points

    def predict(self, features: Features, person: Ints | None = None) -> tuple[Floats, Bools]:
        """Give scores and flags: for each row, or with `takes_bags` for each `person`, in order."""
        values = self._prepared(features)
        if person is not None:
            score = self.form.score_bags(values, person)
        elif self.gives_probability:
            score = self.form.score(values)
        else:
            score = self.form.margin(values)
        return score, score > self.flags_above

    def margins(self, features: Features) -> Floats:
        """Give scores, with probabilities as log odds."""
        return self.form.margin(self._prepared(features))

    def flagged_rows(self, features: Features, person: Ints) -> tuple[Bools, Ints] | None:
        """For a form over bags, give the rows that it flags and by which feature (or -1)."""
        if not self.form.takes_bags:
            return None
        return self.form.flagged_rows(self._prepared(features), person)

    def bounds(self, n_features: int) -> ScoreBounds | None:
        """Give None unless it is trees that split on the features themselves."""
        return None if self._mixes_columns else self.form.bounds(self.encoding, n_features)

    def check(self, n_levels: Ints) -> None:
        """Follow columns with so many categories each (0 for a number) through every stage."""
        form = self.form
        if self.step:
            n_levels = self.step.check(n_levels)
        if self.encoding:
            n_levels = self.encoding.check(n_levels)
        require(self.encoding or form.takes_codes, "the model's stages")
        require(not (form.takes_bags and self.step), "the model's stages")
        is_as_declared = self.gives_probability == form.gives_probability
        require(is_as_declared or form.may_score_by_margin, "the model's scores")
        form.check(n_levels)

    @property
    def _mixes_columns(self) -> bool:
        return self.step is not None and self.step.mixes_columns

    def _stepped(self, features: Features) -> Features:
        return self.step.transform(features) if self.step else features

    def _prepared(self, features: Features) -> Floats:
        values = self._stepped(features).values
        return self.encoding.transform(values) if self.encoding else values


# Model files use these tags, the forms' own, and the names of all their fields. None may change.
PREDICTOR_TAGS: dict[type, str] = {
    Predictor: "predictor",
    Imputation: "imputation",
    FactorProjection: "factoring",
    FactorScores: "factor-scores",
    Encoding: "encoding",
    Condition: "condition",
    weka.Terms: "terms",
}


def stored_forms() -> Iterator[type[FittedForm]]:
    """Give the forms that a model file may hold."""
    yield from (PointSum, KeyedSum, Scorecard, WeightTable, Logistic, Network, GaussianBayes)
    yield from (KernelSum, NearestRows)
    yield from (weka.LinearModel, weka.BayesModel, bags.ThresholdRules, bags.KernelVote)
    # Importing these loads Numba, so they come last: a search for any other form stops short.
    yield from (trees.TreeEnsemble, weka.BranchingTree, weka.Neighbours)
