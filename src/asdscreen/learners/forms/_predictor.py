"""A fitted learner without its estimator: a preparation step, an encoding and a neutral form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from asdscreen.core import Bools, Floats, Ints
from asdscreen.features import FactorScores
from asdscreen.learners._encoding import Encoding
from asdscreen.learners._features import Features
from asdscreen.learners._learner import View
from asdscreen.learners._plain_forms import (
    GaussianBayes,
    KernelSum,
    Logistic,
    NearestRows,
    Network,
    PointSum,
)
from asdscreen.learners._preparation import Factoring, Imputation
from asdscreen.learners._scorecard import Condition, Scorecard
from asdscreen.learners._training import FittedLearner
from asdscreen.learners.bags import KernelVote, Rules
from asdscreen.learners.trees import TreeEnsemble
from asdscreen.learners.weka import BayesModel, BranchingTree, LinearModel, Neighbours, Terms

Form = (
    PointSum | Scorecard | Logistic | LinearModel | TreeEnsemble | BranchingTree | GaussianBayes
    | BayesModel | KernelSum | NearestRows | Neighbours | Network | Rules | KernelVote
)  # fmt: skip
_NEAREST_TO_CERTAIN = 1e-15

_STUMP = 3
"""The nodes of a tree that asks one question."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores features, and flags a score above `flags_above`.

    For a user's own estimator, `form` is the fitted learner itself, which cannot be stored.
    """

    step: Imputation | Factoring | None
    encoding: Encoding | None
    form: Form | FittedLearner
    gives_probability: bool
    flags_above: float

    @property
    def is_own(self) -> bool:
        return isinstance(self.form, FittedLearner)

    @property
    def own_estimator(self) -> Any:
        return self.form.estimator if isinstance(self.form, FittedLearner) else None

    @property
    def asks_estimator(self) -> bool:
        """Whether a user's estimator flags by its own `predict`, and `flags_above` is idle."""
        return isinstance(self.form, FittedLearner) and self.form.learner.flags_above is None

    @property
    def has_no_rule(self) -> bool:
        """Whether it looked for rules and found none. It then says nothing about anyone."""
        return isinstance(self.form, Rules) and not len(self.form)

    @property
    def holds_rows(self) -> bool:
        return isinstance(self.form, KernelSum | NearestRows | Neighbours | KernelVote)

    @property
    def has_deep_trees(self) -> bool:
        """Whether a leaf may lie behind more than one question."""
        if isinstance(self.form, TreeEnsemble):
            return bool(np.diff(self.form.roots, append=len(self.form.feature)).max() > _STUMP)
        return isinstance(self.form, BranchingTree)

    @property
    def is_additive(self) -> bool:
        """Whether its margin is a sum of one term for each input."""
        if isinstance(self.step, Factoring):
            return isinstance(self.form, Logistic | LinearModel)
        return isinstance(
            self.form, PointSum | Scorecard | Logistic | LinearModel | GaussianBayes | BayesModel
        )

    @property
    def adds_points(self) -> bool:
        """Whether it is a sum or a scorecard, whose total has known ends whatever is blank."""
        return self.is_additive and isinstance(self.form, PointSum | Scorecard)

    @property
    def takes_bags(self) -> bool:
        """Whether it scores all of a person's rows together."""
        if isinstance(self.form, FittedLearner):
            return self.form.learner.view is View.BAGS
        return isinstance(self.form, Rules | KernelVote)

    def predict(self, features: Features, person: Ints | None = None) -> tuple[Floats, Bools]:
        """Give scores and flags. With `takes_bags`, rows are each alone or in order of `person`."""
        if self.takes_bags and person is None:
            person = np.arange(len(features.values))
        if isinstance(self.form, FittedLearner):
            return self.form.predict(self.form.view.shaped(self._stepped(features), person))
        form: Any = self.form
        values = self._prepared(features)
        if self.takes_bags:
            score = form.score(values, person)
        elif self.gives_probability:
            score = form.probability(values)
        else:
            score = form.total(values) if isinstance(form, Scorecard) else form.score(values)
        return score, score > self.flags_above

    def margins(self, features: Features) -> Floats:
        """Give scores, with probabilities as log odds."""
        if isinstance(self.form, Logistic | LinearModel | GaussianBayes | BayesModel):
            return self.form.score(self._prepared(features))
        score, _ = self.predict(features)
        if self.gives_probability:
            return logit(score.clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
        return score

    def _stepped(self, features: Features) -> Features:
        return self.step.transform(features) if self.step else features

    def _prepared(self, features: Features) -> Floats:
        values = self._stepped(features).values
        return self.encoding.transform(values) if self.encoding else values

    def flagged_rows(self, features: Features, person: Ints) -> tuple[Bools, Ints] | None:
        """For a learner over bags, give the rows that it flags and by which feature (or -1)."""
        if self.encoding is None or not isinstance(self.form, Rules | KernelVote):
            return None
        values, by_none = self.encoding.transform(features.values), np.full(len(person), -1)
        if isinstance(self.form, KernelVote):
            return self.form.margins(values) > 0, by_none
        if not len(self.form):
            return by_none > 0, by_none
        margins = self.form.margins(values, person)
        return margins.max(axis=1) > 0, self.form.feature[margins.argmax(axis=1)]


# Model files use these names, and the names of these classes' fields. Neither may change.
STORED_TYPES: dict[str, type] = {
    "predictor": Predictor,
    "imputation": Imputation,
    "factoring": Factoring,
    "factor-scores": FactorScores,
    "encoding": Encoding,
    "sum": PointSum,
    "scorecard": Scorecard,
    "condition": Condition,
    "logistic": Logistic,
    "linear-terms": LinearModel,
    "terms": Terms,
    "tree-ensemble": TreeEnsemble,
    "branching-tree": BranchingTree,
    "gaussian-bayes": GaussianBayes,
    "mixed-bayes": BayesModel,
    "kernel": KernelSum,
    "five-neighbours": NearestRows,
    "nearest-neighbour": Neighbours,
    "network": Network,
    "rules": Rules,
    "kernel-vote": KernelVote,
}
