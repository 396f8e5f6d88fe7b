"""Exploratory factor analysis, to describe items and to prepare them for a learner."""

from asdscreen.features.factors._analysis import analyse_structure
from asdscreen.features.factors._fitting import (
    FEWEST_FACTORED,
    MOST_FACTORED,
    N_PARALLEL_DRAWS,
    FactorScores,
    check_n_factors,
    fit_factor_scores,
)
from asdscreen.features.factors._results import (
    SALIENT,
    FactorAnalysis,
    FactorOptions,
    Solution,
    Structure,
)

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
