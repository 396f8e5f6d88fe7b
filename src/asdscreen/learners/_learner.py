"""What the evaluation loop needs to know about a learner."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Any, Self

from asdscreen.core import ItemSum
from asdscreen.learners._forms import FittedForm
from asdscreen.learners._preparation import NO_PREPARATION, Preparation

Estimator = Any
"""A scikit-learn classifier."""


class View(Enum):
    """The form in which a learner receives the features."""

    POINTS = auto()
    """An array of item points, with blanks filled."""
    TOTALS = auto()
    """An array of the totals that are judged as tests."""
    RAW = auto()
    """A DataFrame with categories and gaps."""
    CODED = auto()
    """The raw view as `Features`, which spares our own learners the cost of a DataFrame."""
    ENCODED = auto()
    """An array with gaps filled, numbers standardised and categories as indicators."""
    FILLED = auto()
    """A DataFrame in the features' own units, with gaps filled."""
    NUMERIC = auto()
    """The same, with categories as indicators that are named as `pandas.get_dummies` would."""
    BAGS = auto()
    """Every row of each person, as an array in the features' own units with gaps filled.

    The estimator's `fit` and `decision_function` also take `person`, one number a row that rises
    from 0, and it gives one score a person.
    """


class Complexity(IntEnum):
    """Kinds of model, from the one that is easiest to use and explain."""

    SUM = auto()
    POINTS = auto()
    WEIGHTS = auto()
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
    has_own_rule
        Its flags are part of the method, as with a published cut-off or a cry rule. Any other
        learner's are replaced by those of the study's threshold.
    item_sum
        The sum that the learner scores by, if it is one.
    is_reference
        It is shown on the leaderboard but is never selected or recommended.
    cutoff
        The sum from which such a reference refers.
    is_compiled
        It runs our compiled code.
    takes_weights
        It gives the same model from distinct rows with `sample_weight`, which is quicker.
    keeps_fits
        The loop gives back each fold's fitted estimator.
    preparation
        What is done to the features first, inside the fold.
    export
        Gives a fitted estimator's form. A user's own estimator has none, and cannot be saved.
    """

    id: str
    name: str
    build: Callable[[int], Estimator]
    view: View = View.ENCODED
    complexity: Complexity = Complexity.OTHER
    flags_above: float | None = None
    has_own_rule: bool = False
    item_sum: ItemSum | None = None
    is_reference: bool = False
    cutoff: float | None = None
    is_compiled: bool = False
    takes_weights: bool = False
    keeps_fits: bool = False
    preparation: Preparation = NO_PREPARATION
    export: Callable[[Estimator], FittedForm] | None = None

    @property
    def label(self) -> str:
        """What tells it from every other learner of a comparison, such as 'lr+factors'."""
        return f"{self.id}+{self.preparation.id}" if self.is_prepared else self.id

    @property
    def is_prepared(self) -> bool:
        return self.preparation.id != NO_PREPARATION.id

    @property
    def gives_probability(self) -> bool:
        return hasattr(self.build(0), "predict_proba")

    @property
    def is_fixed(self) -> bool:
        """Whether its scores owe nothing to the training people, as those of a plain sum do."""
        return self.item_sum is not None and not self.item_sum.backward

    @property
    def grows_trees(self) -> bool:
        """Whether it is one of the five that share the tree grower."""
        return self.is_compiled and self.view is View.ENCODED

    @property
    def is_total(self) -> bool:
        return self.view is View.TOTALS

    @property
    def learns_cutoff(self) -> bool:
        """Whether it makes its own points and so picks its own cut-off, as a scorecard does."""
        return self.complexity <= Complexity.POINTS and not self.item_sum

    def flagging_from(self, threshold: float) -> Self:
        return replace(self, flags_above=math.nextafter(threshold, -math.inf))

    def after(self, preparation: Preparation) -> Self:
        return replace(self, name=f"{self.name}, {preparation.name}", preparation=preparation)

    @property
    def simplicity_order(self) -> tuple[int, bool, int, bool]:
        """Sorts sums from the shortest, totals, then by kind, and plain forms before prepared."""
        length = len(self.item_sum.items) if self.item_sum else 0
        return self.complexity, self.is_total, length, self.is_prepared
