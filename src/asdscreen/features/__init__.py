"""Ranking features by their association with the outcome, and their factor structure."""

from asdscreen.features._ranking import N_RANK_DRAWS, Method, Ranking, rank, relevance
from asdscreen.features.factors import (
    FEWEST_FACTORED,
    MOST_FACTORED,
    N_PARALLEL_DRAWS,
    SALIENT,
    FactorAnalysis,
    FactorOptions,
    FactorScores,
    Solution,
    Structure,
    analyse_structure,
    check_n_factors,
    fit_factor_scores,
)

__all__ = [
    "FEWEST_FACTORED",
    "MOST_FACTORED",
    "N_PARALLEL_DRAWS",
    "N_RANK_DRAWS",
    "SALIENT",
    "FactorAnalysis",
    "FactorOptions",
    "FactorScores",
    "Method",
    "Ranking",
    "Solution",
    "Structure",
    "analyse_structure",
    "check_n_factors",
    "fit_factor_scores",
    "rank",
    "relevance",
]
