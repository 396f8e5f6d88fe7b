"""The whole study: audit, description, ranking and comparison."""

from asdscreen.study._description import Description
from asdscreen.study._experiment import Experiment, tabulate
from asdscreen.study._printed import PrintedScorecard, PrintedTree, PrintedWeights
from asdscreen.study._study import (
    ANALYSES,
    CIRCULAR_CAVEAT,
    Run,
    Study,
    conduct,
    conduct_cry_study,
    prepare_external,
    versions,
)

__all__ = [
    "ANALYSES",
    "CIRCULAR_CAVEAT",
    "Description",
    "Experiment",
    "PrintedScorecard",
    "PrintedTree",
    "PrintedWeights",
    "Run",
    "Study",
    "conduct",
    "conduct_cry_study",
    "prepare_external",
    "tabulate",
    "versions",
]
