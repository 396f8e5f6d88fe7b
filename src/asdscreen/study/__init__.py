"""The whole study: audit, description, ranking and comparison."""

from asdscreen.study._conduct import ANALYSES, conduct, versions
from asdscreen.study._description import Description
from asdscreen.study._experiment import Experiment, tabulate
from asdscreen.study._printed_tree import PrintedTree
from asdscreen.study._scorecard import PrintedScorecard
from asdscreen.study._study import CIRCULAR_CAVEAT, Run, Study

__all__ = [
    "ANALYSES",
    "CIRCULAR_CAVEAT",
    "Description",
    "Experiment",
    "PrintedScorecard",
    "PrintedTree",
    "Run",
    "Study",
    "conduct",
    "tabulate",
    "versions",
]
