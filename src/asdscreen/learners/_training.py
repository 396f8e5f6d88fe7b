"""Fitting learners on one training set, whose views are prepared once for all of them."""

import time
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats
from asdscreen.learners._learner import Estimator, Learner, View
from asdscreen.learners._preparation import Preparation, Step
from asdscreen.learners._views import FittedView, Inputs, Sample


@dataclass(frozen=True, eq=False)
class FittedLearner:
    """A learner after training. `seconds` is the processor time of the estimator's own fit."""

    learner: Learner
    view: FittedView
    estimator: Estimator
    seconds: float

    def predict(self, inputs: Inputs) -> tuple[Floats, Bools]:
        """Give a graded score and a flag for each person, from `view.inputs`."""
        estimator, features = self.estimator, inputs.features.copy()
        if hasattr(estimator, "predict_proba"):
            score = estimator.predict_proba(features, **inputs.keywords)[:, 1]
        else:
            score = estimator.decision_function(features, **inputs.keywords)
        if not np.isfinite(score).all():
            raise ValueError("some of its scores are not numbers")
        if self.learner.flags_above is None:
            return score, estimator.predict(inputs.features.copy(), **inputs.keywords) == 1
        return score, score > self.learner.flags_above


class Training:
    """The people to learn from. `is_case` has one value for each of them."""

    def __init__(self, sample: Sample, is_case: Bools, seed: int) -> None:
        self._sample = sample
        self._is_case = is_case
        self._seed = seed
        self._steps: dict[Preparation, Step] = {}
        self._views: dict[tuple[Preparation, View], tuple[FittedView, Inputs]] = {}

    def fit(self, learner: Learner) -> FittedLearner:
        view, inputs = self._view(learner.preparation, learner.view)
        is_case = self._is_case if inputs.person is None else self._is_case[inputs.person]
        estimator = learner.build(self._seed)
        start = time.thread_time()
        # A copy, since an estimator may write to its input.
        estimator.fit(inputs.features.copy(), is_case.astype(np.int64), **inputs.keywords)
        return FittedLearner(learner, view, estimator, time.thread_time() - start)

    def _view(self, preparation: Preparation, view: View) -> tuple[FittedView, Inputs]:
        if preparation not in self._steps:
            step = preparation.fit(self._sample.features, self._is_case, self._seed)
            self._steps[preparation] = step
        if (preparation, view) not in self._views:
            fitted = FittedView.fit(view, self._steps[preparation], self._sample)
            self._views[preparation, view] = fitted, fitted.inputs(self._sample)
        return self._views[preparation, view]
