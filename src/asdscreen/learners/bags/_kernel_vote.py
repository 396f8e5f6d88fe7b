"""A fitted whole-set baseline, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays
from asdscreen.learners._forms import KernelSum
from asdscreen.learners.bags._bags import BagForm, Bags


@dataclass(frozen=True, eq=False)
class KernelVote(BagForm):
    """A fitted RBF support vector machine over rows, and the share of them that flags a person.

    `vectors` are standardised by `centre` and `spread`. A person is flagged above `threshold`.
    """

    tag = "kernel-vote"
    holds_rows = True

    centre: Floats
    spread: Floats
    vectors: Floats
    weights: Floats
    intercept: float
    gamma: float
    threshold: float

    @property
    def flags_above(self) -> float:
        return self.threshold

    def row_margins(self, values: Floats) -> Floats:
        """Give each row's decision value. Above 0, it votes for a flag."""
        machine = KernelSum(self.vectors, self.weights, self.intercept, self.gamma)
        return machine.score((values - self.centre) / self.spread)

    def score_bags(self, values: Floats, person: Ints) -> Floats:
        """Give the share of each person's rows that vote for a flag."""
        return Bags(values, person).share(self.row_margins(values) > 0)

    def flagged_rows(self, values: Floats, person: Ints) -> tuple[Bools, Ints]:
        return self.row_margins(values) > 0, np.full(len(person), -1)

    def check(self, n_levels: Ints) -> None:
        n_vectors = self.weights.size
        require_arrays(self, vectors=(n_vectors, len(n_levels)), weights=(n_vectors,))
        require_arrays(self, centre=n_levels.shape, spread=n_levels.shape)
        require(n_vectors and self.gamma > 0, "the kernels")
        require(self.spread > 0, "the spreads")
