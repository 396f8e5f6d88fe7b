"""What the evaluation loop needs to know about a learner."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any

import numpy as np

from asdscreen.core import Bools, Floats, ItemSum

Estimator = Any
"""A scikit-learn classifier."""


class View(Enum):
    """The form in which a learner receives the features."""

    POINTS = auto()
    """An array of item points, with blanks filled."""
    RAW = auto()
    """A DataFrame with categories and gaps."""
    ENCODED = auto()
    """An array with gaps filled, numbers standardised and categories as indicators."""


class Complexity(IntEnum):
    """Kinds of model, from the one that is easiest to use and explain."""

    SUM = auto()
    LINEAR = auto()
    TREE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Learner:
    """An entry in the catalogue, or a user's own estimator.

    Attributes
    ----------
    build
        Makes a new estimator from a seed.
    flags_above
        The score above which the estimator flags. When None, its `predict` is asked.
    item_sum
        The sum that the learner scores by, if it is one.
    is_reference
        It is shown on the leaderboard but is never selected or recommended.
    is_compiled
        It runs our compiled code.
    """

    id: str
    name: str
    build: Callable[[int], Estimator]
    view: View = View.ENCODED
    complexity: Complexity = Complexity.OTHER
    flags_above: float | None = None
    item_sum: ItemSum | None = None
    is_reference: bool = False
    is_compiled: bool = False

    @property
    def simplicity_order(self) -> tuple[int, int]:
        """Sorts the shortest sum first, then by kind."""
        return self.complexity, len(self.item_sum.items) if self.item_sum else 0

    def predict(self, fitted: Estimator, features: Any) -> tuple[Floats, Bools]:
        """Give a graded score and a flag for each row."""
        if hasattr(fitted, "predict_proba"):
            score = fitted.predict_proba(features)[:, 1]
        else:
            score = fitted.decision_function(features)
        if not np.isfinite(score).all():
            raise ValueError("some of its scores are not numbers")
        if self.flags_above is None:
            return score, fitted.predict(features) == 1
        return score, score > self.flags_above
