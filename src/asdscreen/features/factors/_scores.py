"""Factor scores that are learnt from some people and given to others."""

from dataclasses import dataclass

import numpy as np

from asdscreen.core import Floats
from asdscreen.features.factors._extraction import extract, most_factors
from asdscreen.features.factors._number import eigenvalues_of, n_above, pearson_chance_eigenvalues
from asdscreen.features.factors._rotation import Rotated, rotate

SINGULAR_BELOW = 1e-8
"""An eigenvalue of a correlation matrix that is smaller than this counts as zero."""


@dataclass(frozen=True, eq=False)
class FactorScores:
    """Each column's mean and standard deviation, and a row of weights and of loadings for it."""

    centre: Floats
    spread: Floats
    weights: Floats
    loadings: Floats

    def transform(self, values: Floats) -> Floats:
        """Give a row of scores for each complete row of values."""
        return (values - self.centre) @ (self.weights / self.spread[:, None])


def fit_factor_scores(values: Floats, n_factors: int | None, seed: int = 0) -> FactorScores:
    """Fit minres factors to Pearson correlations, with varimax rotation and regression scores.

    `values` has no gaps. A constant column gets no weight. Without `n_factors`, parallel analysis
    picks one or more; calls that share a seed and a shape share its simulation.
    """
    n_rows, n_columns = values.shape
    varies = (values != values[0]).any(axis=0)
    n_varying = int(varies.sum())
    if n_varying <= (n_factors or 1):
        raise ValueError(f"only {n_varying} of the {n_columns} columns to be factored vary")
    centre = values.mean(axis=0)
    centred = values - centre
    covariances = centred.T @ centred / (n_rows - 1)
    spread = np.where(varies, np.sqrt(covariances.diagonal()), 1.0)
    correlations = (covariances / np.outer(spread, spread))[np.ix_(varies, varies)]
    if n_factors is None:
        chance = pearson_chance_eigenvalues(n_rows, n_varying, seed)
        suggested = n_above(eigenvalues_of(correlations), chance)
        n_factors = max(min(suggested, most_factors(n_varying)), 1)
    rotated = rotate(extract(correlations, n_factors, "minres").loadings, "varimax")
    weights, loadings = np.zeros((2, n_columns, n_factors))
    weights[varies], loadings[varies] = regression_weights(correlations, rotated), rotated.loadings
    return FactorScores(centre, spread, weights, loadings)


def regression_weights(correlations: Floats, rotated: Rotated) -> Floats:
    """Give Thurstone's (1935) weights for standardised columns. Copies share their weight."""
    return np.linalg.lstsq(correlations, rotated.structure, rcond=SINGULAR_BELOW)[0].astype(float)
