"""The learners over bags, as estimators that take each row's person and score people."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from asdscreen.core import Floats, Ints
from asdscreen.learners.bags._bags import Bags
from asdscreen.learners.bags._clusters import cluster_rules
from asdscreen.learners.bags._tails import find_rules
from asdscreen.learners.bags._vote import fit_vote


class SubsetInstance(BaseEstimator):
    """Flag a person when any of their rows lies where only cases' rows lay in training.

    With `plain`, it clusters on all features at once and ignores a person's number of rows, as
    Khozaei et al. (2020) did. `form_` holds all that was learnt.
    """

    def __init__(self, *, plain: bool = False, random_state: int = 0) -> None:
        self.plain = plain
        self.random_state = random_state

    def fit(self, X: Floats, y: Ints, person: Ints) -> Self:
        bags = Bags(X, person)
        if self.plain:
            self.form_ = cluster_rules(bags, y == 1, self.random_state)
        else:
            self.form_ = find_rules(bags, y[bags.starts] == 1)
        return self

    def decision_function(self, X: Floats, person: Ints) -> Floats:
        return self.form_.score_bags(X, person)

    def predict(self, X: Floats, person: Ints) -> Ints:
        return (self.decision_function(X, person) > 0).astype(np.int64)


class WholeSet(BaseEstimator):
    """Flag a person when most of their rows look like a case's.

    With `tuned`, the share is learnt from the training people. `form_` holds all that was learnt.
    """

    def __init__(self, *, tuned: bool = False, random_state: int = 0) -> None:
        self.tuned = tuned
        self.random_state = random_state

    def fit(self, X: Floats, y: Ints, person: Ints) -> Self:
        self.form_ = fit_vote(Bags(X, person), y == 1, self.random_state, tuned=self.tuned)
        return self

    def decision_function(self, X: Floats, person: Ints) -> Floats:
        return self.form_.score_bags(X, person)

    def predict(self, X: Floats, person: Ints) -> Ints:
        return (self.decision_function(X, person) > self.form_.threshold).astype(np.int64)
