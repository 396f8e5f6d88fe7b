"""Ranking features by their association with the outcome."""

from asdscreen.features._association import Method, relevance
from asdscreen.features._ranking import N_RANK_DRAWS, Ranking, rank

__all__ = ["N_RANK_DRAWS", "Method", "Ranking", "rank", "relevance"]
