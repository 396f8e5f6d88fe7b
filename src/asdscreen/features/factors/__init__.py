"""Exploratory factor analysis, to describe items or prepare them for a learner, and reliability."""

from asdscreen.features.factors._analysis import analyse_structure
from asdscreen.features.factors._fitting import (
    FEWEST_FACTORED,
    MOST_FACTORED,
    N_PARALLEL_DRAWS,
    FactorScores,
    check_n_factors,
    fit_factor_scores,
)
from asdscreen.features.factors._reliability import agreement, cronbach_alpha, mcdonald_omega
from asdscreen.features.factors._results import (
    SALIENT,
    FactorAnalysis,
    FactorOptions,
    Problem,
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
    "Problem",
    "Solution",
    "Structure",
    "agreement",
    "analyse_structure",
    "check_n_factors",
    "cronbach_alpha",
    "fit_factor_scores",
    "mcdonald_omega",
]
