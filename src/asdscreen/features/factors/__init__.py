"""Exploratory factor analysis, to describe items and to prepare them for a learner."""

from asdscreen.features.factors._extraction import FEWEST_FACTORED, MOST_FACTORED, most_factors
from asdscreen.features.factors._scores import FactorScores, fit_factor_scores

__all__ = ["FEWEST_FACTORED", "MOST_FACTORED", "FactorScores", "fit_factor_scores", "most_factors"]
