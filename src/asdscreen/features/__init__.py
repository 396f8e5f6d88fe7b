"""Ranking features by their association with the outcome, and their factor structure."""

from asdscreen.features._association import Method, relevance
from asdscreen.features._ranking import N_RANK_DRAWS, Ranking, rank
from asdscreen.features.factors import FactorScores, fit_factor_scores

__all__ = [
    "N_RANK_DRAWS",
    "FactorScores",
    "Method",
    "Ranking",
    "fit_factor_scores",
    "rank",
    "relevance",
]
