"""SSI's fits, which the evaluation loop does not keep."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from asdscreen.core import Cohort, Ints
from asdscreen.evaluation import Fold, Predictions
from asdscreen.learners import Bags, FittedLearner, LearningData, Sample, Training


@dataclass(frozen=True, eq=False)
class FittedSsi:
    """The fits of the first round of folds, and the `final` one on the children in `train`.

    Those are everyone, or the training set of a single split.
    """

    cohort: Cohort
    data: LearningData
    by_fold: dict[Fold, FittedLearner]
    train: Ints
    final: FittedLearner

    @classmethod
    def of(cls, cohort: Cohort, ssi: Predictions, seed: int) -> Self:
        data, trials = LearningData.of(cohort), ssi.trials

        def fit(train: Ints) -> FittedLearner:
            training = Training(Sample(data, train), cohort.people.is_case[train], seed)
            return training.fit(ssi.learner)

        by_fold = {fold: fit(fold.train) for fold in trials.folds if fold.repeat == 0}
        train = trials.folds[0].train if trials.is_hold_out else np.arange(cohort.n_people)
        return cls(cohort, data, by_fold, train, fit(train))

    @property
    def usual_units(self) -> int:
        return round(np.median(np.bincount(self.cohort.person)[self.train]))

    def bags(self, fit: FittedLearner, children: Ints) -> Bags:
        """Give some children's units as a fit sees them."""
        sample = Sample(self.data, children)
        return Bags(np.asarray(fit.view.inputs(sample).features), sample.bags[1])
