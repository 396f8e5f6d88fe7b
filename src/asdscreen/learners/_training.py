"""Fitting learners on one training set, whose views are prepared once for all of them."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from asdscreen.core import Bools, Cohort, Floats
from asdscreen.learners._learner import Estimator, Learner, View
from asdscreen.learners._preparation import Preparation, PreparationStep
from asdscreen.learners._views import FittedView, Inputs, LearningData, Sample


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
            score = self.estimator.predict_proba(features.copy(), **keywords)[:, 1]
        elif hasattr(self.estimator, "decision_function"):
            score = self.estimator.decision_function(features.copy(), **keywords)
        else:
            raise TypeError(
                "it has neither predict_proba nor decision_function, and labels alone give no AUC"
            )
        if not np.isfinite(score).all():
            raise ValueError("some of its scores are not numbers")
        if self.learner.flags_above is None:
            return score, self.estimator.predict(features.copy(), **keywords) == 1
        return score, score > self.learner.flags_above


class Training:
    """The people to learn from. `is_case` has one value for each of them."""

    def __init__(self, sample: Sample, is_case: Bools, seed: int) -> None:
        self.sample = sample
        self._is_case = is_case
        self._seed = seed
        self._step: tuple[Preparation, PreparationStep] | None = None
        self._views: dict[View, tuple[FittedView, Inputs]] = {}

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
            counts = np.bincount(2 * which + outcome)
            cells = np.flatnonzero(counts)
            features, outcome = rows[cells // 2], cells % 2
            keywords = {"sample_weight": counts[cells].astype(float)}
        estimator = learner.build(self._seed)
        start = time.thread_time()
        # A copy, since an estimator may write to its input.
        estimator.fit(features.copy(), outcome, **keywords)
        return FittedLearner(learner, view, estimator, time.thread_time() - start)

    def inputs(self, learner: Learner) -> Inputs:
        """Give the training people as the learner sees them."""
        return self._view(learner.preparation, learner.view)[1]

    def _view(self, preparation: Preparation, view: View) -> tuple[FittedView, Inputs]:
        # Learners come a preparation at a time, so the last one's views would only take up memory.
        if self._step is None or self._step[0] != preparation:
            self._views.clear()
            self._step = (
                preparation,
                preparation.fit(self.sample.features, self._is_case, self._seed),
            )
        if view not in self._views:
            fitted = FittedView.fit(view, self._step[1], self.sample)
            self._views[view] = fitted, fitted.inputs(self.sample)
        return self._views[view]
