"""The learners over bags, as estimators that take each row's person and score people."""

import threading
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.bags._forms import Bags, KernelVote
from asdscreen.learners.bags._rule_search import cluster_rules, find_rules
from asdscreen.stats import roc_curve

_MOST_FITTED = 2_000
"""A kernel takes the square of the rows in time and memory, so more are sampled."""
_MAJORITY = 0.5
_TUNING_FOLDS = 3
_latest = threading.local()
"""Both forms of WSI fit one machine to a fold's rows, so the first leaves it for the second."""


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
        self.form_ = _fit_vote(Bags(X, person), y == 1, self.random_state, tuned=self.tuned)
        return self

    def decision_function(self, X: Floats, person: Ints) -> Floats:
        return self.form_.score_bags(X, person)

    def predict(self, X: Floats, person: Ints) -> Ints:
        return (self.decision_function(X, person) > self.form_.threshold).astype(np.int64)


@dataclass(frozen=True, eq=False)
class _Vote:
    """A majority vote, with all that it was `given`, and the kernel of the `rows` that it took."""

    given: tuple[Any, ...]
    rows: Ints
    kernel: Floats
    form: KernelVote


def _fit_vote(bags: Bags, is_case: Bools, seed: int, *, tuned: bool) -> KernelVote:
    """Fit the machine to rows that each take their person's outcome. Tune the share if asked."""
    given: tuple[Any, ...] = (bags.values, bags.person, is_case, seed)
    vote: _Vote | None = vars(_latest).pop("vote", None)
    if not (vote and all(map(np.array_equal, vote.given, given))):
        vote = _majority_vote(bags, is_case, seed)
    if not tuned:
        _latest.vote = replace(vote, given=deepcopy(given))
        return vote.form
    person = np.unique(bags.person[vote.rows], return_inverse=True)[1]
    share = _tuned_share(Bags(vote.kernel, person), is_case[vote.rows], seed)
    return replace(vote.form, threshold=share)


def _majority_vote(bags: Bags, is_case: Bools, seed: int) -> _Vote:
    rows = bags.at_most(_MOST_FITTED, is_case, seed)
    centre, gamma = bags.values.mean(axis=0), 1 / bags.values.shape[1]
    scaled = (bags.values[rows] - centre) / bags.spread
    kernel = rbf_kernel(scaled, gamma=gamma)
    machine = _machine(kernel, is_case[rows])
    weights, intercept = machine.dual_coef_[0], float(machine.intercept_[0])
    vectors = scaled[machine.support_]
    form = KernelVote(centre, bags.spread, vectors, weights, intercept, gamma, _MAJORITY)
    return _Vote((bags.values, bags.person, is_case, seed), rows, kernel, form)


def _machine(kernel: Floats, is_case: Bools) -> SVC:
    return SVC(kernel="precomputed", class_weight="balanced").fit(kernel, is_case)


def _tuned_share(bags: Bags, is_case: Bools, seed: int) -> float:
    """Pick by Youden's index on training people left out in turn: fitted rows vote too well.

    The bags' values are the kernel's rows.
    """
    outcome = is_case[bags.starts]
    n_folds = min(_TUNING_FOLDS, outcome.sum(), (~outcome).sum())
    if n_folds < 2:
        return _MAJORITY
    votes = np.empty(len(is_case), dtype=bool)
    for _, out in StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(outcome, outcome):
        test = np.isin(bags.person, out)
        to_train = bags.values.compress(~test, axis=1)
        votes[test] = _machine(to_train[~test], is_case[~test]).predict(to_train[test])
    curve = roc_curve(bags.share(votes), outcome)
    youden = (curve.sensitivity - curve.false_positive_rate)[1:-1].round(12)
    if youden.max(initial=0) <= 0:
        return _MAJORITY
    best = youden.argmax() + 1
    return float(curve.thresholds[best : best + 2].mean())
