"""The scorecard that the `points` learner makes from everyone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from asdscreen.core import Cohort

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison


@dataclass(frozen=True, eq=False)
class PrintedScorecard:
    """Each line's `feature`, `condition`, `points` and points `if_blank`, and the total to flag."""

    lines: pd.DataFrame
    cutoff: int


def print_scorecard(cohort: Cohort, comparison: Comparison, seed: int) -> PrintedScorecard | None:
    from asdscreen.learners import Complexity, Training

    learners = (model.learner for model in comparison.models if not model.learner.is_prepared)
    learner = next((each for each in learners if each.complexity is Complexity.POINTS), None)
    if learner is None:
        return None
    training = Training.on_everyone(cohort, seed)
    card = training.fit(learner).estimator.form_
    return PrintedScorecard(card.to_frame(training.sample.features), card.cutoff)
