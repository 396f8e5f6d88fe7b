"""WEKA's IBk as a scikit-learn estimator."""

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners.weka._estimator import ProbabilisticClassifier, counted_rows
from asdscreen.learners.weka._neighbours import Neighbours


class WekaIBk(ProbabilisticClassifier):
    """WEKA's IBk with one neighbour.

    Parameters
    ----------
    widen_ranges
        Let each row to be predicted widen the ranges that scale it and the rows after it, as WEKA
        does. A prediction then depends on the rows that came before.
    """

    def __init__(self, *, widen_ranges: bool = False) -> None:
        self.widen_ranges = widen_ranges

    def _learn(self, values: Floats, n_levels: Ints, is_case: Bools) -> Neighbours:
        rows, counts = counted_rows(values, is_case)
        return Neighbours(n_levels > 0, rows.copy(), counts)

    def _probability(self, values: Floats) -> Floats:
        return self.form_.score(values, widen_ranges=bool(self.widen_ranges))
