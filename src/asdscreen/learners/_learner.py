"""What the evaluation loop needs to know about a learner."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Any, Self

from asdscreen.core import ItemSum
from asdscreen.learners._preparation import NO_PREPARATION, Preparation

Estimator = Any
"""A scikit-learn classifier."""


class View(Enum):
    """The form in which a learner receives the features."""

    POINTS = auto()
    """An array of item points, with blanks filled."""
    RAW = auto()
    """A DataFrame with categories and gaps."""
    CODED = auto()
    """The raw view as `Features`, which spares our own learners the cost of a DataFrame."""
    ENCODED = auto()
    """An array with gaps filled, numbers standardised and categories as indicators."""
    BAGS = auto()
    """Every row of each person, as an array in the features' own units with gaps filled.

    The estimator's `fit` and `decision_function` also take `person`, one number a row that rises
    from 0, and it gives one score a person.
    """


class Complexity(IntEnum):
    """Kinds of model, from the one that is easiest to use and explain."""

    SUM = auto()
    POINTS = auto()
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
    takes_weights
        It gives the same model from distinct rows with `sample_weight`, which is quicker.
    preparation
        What is done to the features first, inside the fold.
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
    takes_weights: bool = False
    preparation: Preparation = NO_PREPARATION

    @property
    def label(self) -> str:
        """What tells it from every other learner of a comparison, such as 'lr+factors'."""
        return f"{self.id}+{self.preparation.id}" if self.is_prepared else self.id

    @property
    def is_prepared(self) -> bool:
        return self.preparation.id != NO_PREPARATION.id

    def after(self, preparation: Preparation) -> Self:
        return replace(self, name=f"{self.name}, {preparation.name}", preparation=preparation)

    @property
    def simplicity_order(self) -> tuple[int, int, bool]:
        """Sorts the shortest sum first, then by kind, and the plain form before a prepared one."""
        return self.complexity, len(self.item_sum.items) if self.item_sum else 0, self.is_prepared
