"""Exploratory factor analysis, to describe items and to prepare them for a learner."""

from asdscreen.features.factors._analysis import analyse_structure
from asdscreen.features.factors._extraction import FEWEST_FACTORED, MOST_FACTORED, check_n_factors
from asdscreen.features.factors._number import N_PARALLEL_DRAWS
from asdscreen.features.factors._results import (
    SALIENT,
    FactorAnalysis,
    FactorOptions,
    Solution,
    Structure,
)
from asdscreen.features.factors._scores import FactorScores, fit_factor_scores

__all__ = [
    "FEWEST_FACTORED",
    "MOST_FACTORED",
    "N_PARALLEL_DRAWS",
    "SALIENT",
    "FactorAnalysis",
    "FactorOptions",
    "FactorScores",
    "Solution",
    "Structure",
    "analyse_structure",
    "check_n_factors",
    "fit_factor_scores",
]
