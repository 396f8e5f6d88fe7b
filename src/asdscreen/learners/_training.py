"""What learners see of a cohort, and fitting them on a training set.

A training set turns the features into each view once, for all the learners that take it.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints
from asdscreen.learners._features import Encoding, Features, filled, medians
from asdscreen.learners._learner import Estimator, Learner, View
from asdscreen.learners._preparation import Preparation, PreparationStep
from asdscreen.learners.trees import BinnedRows, bin_rows, distinct_rows
from asdscreen.stats import counts_by_outcome


@dataclass(frozen=True, eq=False)
class LearningData:
    """Features and item points, one row a person; and every row, with whose it is."""

    features: Features
    points: Floats
    rows: Features
    row_person: Ints
    totals: Floats | None = None

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        summary = cohort.people.frame
        as_written = cohort.convention.as_written
        cells = cohort.learnt_from.loc[summary.index] if as_written else summary
        features = Features.of(cells[list(cohort.features)])
        same = cohort.items == cohort.features and not as_written
        points = features.values if same else summary[list(cohort.items)].to_numpy(float)
        if cohort.informative_blanks and not as_written:
            is_case = cohort.people.is_case
            features = replace(features, values=_with_gaps_evened(features.values, is_case))
            points = features.values if same else _with_gaps_evened(points, is_case)
        is_one_each = cohort.n_rows == cohort.n_people
        rows = features if is_one_each else Features.of(cohort.frame[list(cohort.features)])
        totals = summary[[each.name for each in cohort.tests]].to_numpy(float)
        return cls(features, points, rows, cohort.person, totals)


def _with_gaps_evened(values: Floats, is_case: Bools) -> Floats:
    """Give each person the gaps of someone from the other group too, so that gaps tell nothing.

    No way of filling them would do: a model can tell filled answers from real ones.
    """
    random, partner = np.random.default_rng(0), np.empty(len(values), np.int64)
    for side in (is_case, ~is_case):
        partner[side] = random.choice(np.flatnonzero(~side), side.sum())
    return np.where(np.isnan(values)[partner], np.nan, values)


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of the people, in the order given."""

    data: LearningData
    people: Ints

    @cached_property
    def features(self) -> Features:
        return self.data.features.rows(self.people)

    @property
    def points(self) -> Floats:
        if self.data.points is self.data.features.values:
            return self.features.values
        return self.data.points.take(self.people, axis=0)

    def added_in(self, view: View) -> Floats:
        if view is View.POINTS:
            return self.points
        assert self.data.totals is not None
        return self.data.totals[self.people]

    @cached_property
    def bags(self) -> tuple[Features, Ints]:
        """Their rows, and for each row its person's position in `people`."""
        position = np.full(len(self.data.features.values), -1)
        position[self.people] = np.arange(len(self.people))
        of_row = position[self.data.row_person]
        rows = np.argsort(of_row, kind="stable")[np.count_nonzero(of_row < 0) :]
        return self.data.rows.rows(rows), of_row[rows]


@dataclass(frozen=True, eq=False)
class Inputs:
    """An estimator's arguments. Only learners over bags are told each row's person."""

    features: Floats | pd.DataFrame | Features
    person: Ints | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        return {} if self.person is None else {"person": self.person}

    @cached_property
    def distinct(self) -> tuple[Floats, Ints]:
        """The distinct rows of an array, and which of them each row is."""
        return distinct_rows(np.asarray(self.features))


@dataclass(frozen=True, eq=False)
class FittedView:
    """All that was learnt from training people on the way to an estimator's input."""

    view: View
    step: PreparationStep
    encoding: Encoding | None = None
    point_fill: Floats | None = None

    @classmethod
    def fit(cls, view: View, step: PreparationStep, train: Sample) -> Self:
        if view in (View.POINTS, View.TOTALS):
            return cls(view, step, point_fill=medians(train.added_in(view)))
        if view in (View.RAW, View.CODED):
            return cls(view, step)
        features = step.transform(train.bags[0] if view is View.BAGS else train.features)
        scale = view is View.ENCODED
        return cls(view, step, Encoding.fit(features.values, features.is_category, scale=scale))

    def inputs(self, sample: Sample) -> Inputs:
        if self.point_fill is not None:
            return Inputs(filled(sample.added_in(self.view), self.point_fill))
        features, person = sample.bags if self.view is View.BAGS else (sample.features, None)
        return self.shaped(self.step.transform(features), person)

    def shaped(self, features: Features, person: Ints | None = None) -> Inputs:
        """Put prepared features in the view's form."""
        if self.encoding is None:
            return Inputs(features if self.view is View.CODED else features.to_frame())
        if self.view is View.FILLED:
            # A saved model codes an unseen category as -1.
            known = np.where(features.is_category & (features.values < 0), np.nan, features.values)
            return Inputs(replace(features, values=filled(known, self.encoding.fill)).to_frame())
        values = self.encoding.transform(features.values)
        if self.view is View.NUMERIC:
            return Inputs(pd.DataFrame(values, columns=self.encoding.names(features)))
        return Inputs(values, person)


@dataclass(frozen=True, eq=False)
class FittedLearner:
    """A learner after training. `seconds` is the processor time of the estimator's own fit."""

    learner: Learner
    view: FittedView
    estimator: Estimator
    seconds: float

    @property
    def gives_probability(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def approximation(self) -> str | None:
        """A sentence on any short cut that the estimator took for the training set's size."""
        return getattr(self.estimator, "approximation_", None)

    def predict(self, inputs: Inputs) -> tuple[Floats, Bools]:
        """Give a graded score and a flag for each person, from `view.inputs`."""
        if self.learner.view is not View.ENCODED:
            return self._predict(inputs.features, inputs.keywords)
        # Answers repeat, so each pattern is scored once.
        rows, which = inputs.distinct
        score, flagged = self._predict(rows, {})
        return score[which], flagged[which]

    def _predict(self, features: Any, keywords: Mapping[str, Any]) -> tuple[Floats, Bools]:
        if self.gives_probability:
            score = self.estimator.predict_proba(_lent(features, self.learner), **keywords)[:, 1]
        elif hasattr(self.estimator, "decision_function"):
            score = self.estimator.decision_function(_lent(features, self.learner), **keywords)
        else:
            raise TypeError(
                "it has neither predict_proba nor decision_function, and labels alone give no AUC"
            )
        if not np.isfinite(score).all():
            raise ValueError("some of its scores are not numbers")
        if self.learner.flags_above is None:
            return score, self.estimator.predict(_lent(features, self.learner), **keywords) == 1
        return score, score > self.learner.flags_above


def _lent(features: Any, learner: Learner) -> Any:
    """Learners share their inputs, and a user's own estimator may write to them."""
    return features if learner.export or learner.item_sum else features.copy()


class Training:
    """The people to learn from. `is_case` has one value for each of them."""

    def __init__(self, sample: Sample, is_case: Bools, seed: int) -> None:
        self.sample = sample
        self._is_case = is_case
        self._seed = seed
        self._step: tuple[Preparation, PreparationStep] | None = None
        self._views: dict[View, tuple[FittedView, Inputs]] = {}
        self._bins: tuple[Inputs, BinnedRows] | None = None

    @classmethod
    def on_everyone(cls, cohort: Cohort, seed: int) -> Self:
        everyone = Sample(LearningData.of(cohort), np.arange(cohort.n_people))
        return cls(everyone, cohort.people.is_case, seed)

    def fit(self, learner: Learner) -> FittedLearner:
        view, inputs = self._view(learner.preparation, learner.view)
        is_case = self._is_case if inputs.person is None else self._is_case[inputs.person]
        features, outcome, keywords = inputs.features, is_case.astype(np.int64), inputs.keywords
        if learner.takes_weights:
            rows, which = inputs.distinct
            counts = counts_by_outcome(which, is_case).ravel()
            cells = np.flatnonzero(counts)
            features, outcome = rows[cells // 2], cells % 2
            keywords = {"sample_weight": counts[cells].astype(float)}
        if learner.grows_trees:
            keywords = {"rows": self._binned(inputs)}
        estimator = learner.build(self._seed)
        start = time.thread_time()
        estimator.fit(_lent(features, learner), outcome, **keywords)
        return FittedLearner(learner, view, estimator, time.thread_time() - start)

    def inputs(self, learner: Learner) -> Inputs:
        """Give the training people as the learner sees them."""
        return self._view(learner.preparation, learner.view)[1]

    def _binned(self, inputs: Inputs) -> BinnedRows:
        if self._bins is None or self._bins[0] is not inputs:
            self._bins = inputs, bin_rows(*inputs.distinct, self._is_case)
        return self._bins[1]

    def _view(self, preparation: Preparation, view: View) -> tuple[FittedView, Inputs]:
        # Learners come a preparation at a time, so the last one's views would only take up memory.
        if self._step is None or self._step[0] != preparation:
            self._views, self._bins = {}, None
            self._step = (
                preparation,
                preparation.fit(self.sample.features, self._is_case, self._seed),
            )
        if view not in self._views:
            fitted = FittedView.fit(view, self._step[1], self.sample)
            self._views[view] = fitted, fitted.inputs(self.sample)
        return self._views[view]
