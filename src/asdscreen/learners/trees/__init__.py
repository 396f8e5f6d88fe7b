"""Five tree learners on one compiled grower, and the neutral form that they are fitted to."""

from asdscreen.learners.trees._ensemble import TreeEnsemble
from asdscreen.learners.trees._estimators import (
    AdaBoost,
    DecisionTree,
    ExtraTrees,
    GradientBoosting,
    RandomForest,
)
from asdscreen.learners.trees._rows import distinct_rows

__all__ = [
    "AdaBoost",
    "DecisionTree",
    "ExtraTrees",
    "GradientBoosting",
    "RandomForest",
    "TreeEnsemble",
    "distinct_rows",
]
