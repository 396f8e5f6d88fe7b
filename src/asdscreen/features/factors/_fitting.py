"""Fitting the common factor model: the number of factors, extraction, rotation and scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Literal

import numpy as np

from asdscreen.core import Floats, InputError

Extraction = Literal["minres", "ml"]
Rotation = Literal["varimax", "oblimin", "promax", "none"]

N_PARALLEL_DRAWS = 200
_CHANCE_QUANTILE = 0.95
FEWEST_FACTORED = 3
MOST_FACTORED = 300
LEAST_UNIQUENESS = 0.005
"""The bound that R's `factanal` and `psych::fa` also use. A column on it is a Heywood case."""
_GRADIENT_TOLERANCE = 1e-4
_MOST_STEPS = 5000
_PROMAX_POWER = 4
_R_TOLERANCE = 1e-5
_NEGLIGIBLE_ANGLE = 0.005
"""In radians. A smaller rotation moves no loading by half of its last printed digit."""
SINGULAR_BELOW = 1e-8
"""An eigenvalue of a correlation matrix that is smaller than this counts as zero."""


# The number of factors


def most_factors(n_columns: int) -> int:
    """Give the most factors that the correlations can determine (Ledermann 1937)."""
    return int((2 * n_columns + 1 - np.sqrt(8 * n_columns + 1)) / 2)


def check_n_factors(n_factors: int | None, n_columns: int, source: str) -> None:
    if n_factors is not None and not 1 <= n_factors <= most_factors(n_columns):
        raise InputError(
            f"{source}: --factors must be from 1 to {most_factors(n_columns)}, the most that "
            f"{n_columns} columns can determine, not {n_factors}.",
            "factors",
        )


def eigenvalues_of(correlations: Floats) -> Floats:
    """Give the eigenvalues of one matrix or of a stack, largest first."""
    return np.linalg.eigvalsh(correlations)[..., ::-1].astype(float)


def chance_eigenvalues(
    n_rows: int, n_columns: int, seed: int, inflation: Floats | float = 1.0
) -> Floats:
    """Give each eigenvalue's 95th percentile in uncorrelated data (Horn 1965; Glorfeld 1995).

    Each matrix is drawn whole by Bartlett's decomposition, so the rows cost nothing. `inflation`
    is each correlation's standard error under chance, relative to Pearson's on `n_rows` rows.
    """
    random = np.random.default_rng(seed)
    rank = min(n_rows - 1, n_columns)
    draws = []
    for _ in range(N_PARALLEL_DRAWS):
        root = np.triu(random.standard_normal((rank, n_columns)))
        np.fill_diagonal(root, np.sqrt(random.chisquare(n_rows - 1 - np.arange(rank))))
        root /= np.linalg.norm(root, axis=0)
        correlations = np.clip(root.T @ root * inflation, -1, 1)
        np.fill_diagonal(correlations, 1)
        draws.append(eigenvalues_of(correlations))
    return np.quantile(draws, _CHANCE_QUANTILE, axis=0)


@lru_cache(maxsize=256)
def _pearson_chance_eigenvalues(n_rows: int, n_columns: int, seed: int) -> Floats:
    """Cache the result, since the folds of a comparison share a few shapes."""
    return chance_eigenvalues(n_rows, n_columns, seed)


def n_above(eigenvalues: Floats, threshold: Floats | float) -> int:
    """Count the leading eigenvalues above the threshold, up to the first that does not."""
    return int(np.cumprod(eigenvalues > threshold).sum())


def n_before_elbow(eigenvalues: Floats) -> int:
    """Count those before the sharpest bend: the acceleration factor (Raîche et al. 2013)."""
    return int(np.argmax(np.diff(eigenvalues, 2))) + 1


# Extraction, by minimum residuals or maximum likelihood


@dataclass(frozen=True, eq=False)
class Extracted:
    """Unrotated loadings, a row a column of the data, and each column's unique variance."""

    loadings: Floats
    uniqueness: Floats
    converged: bool


def extract(correlations: Floats, n_factors: int, method: Extraction) -> Extracted:
    """Optimise the unique variances, given which the loadings have a closed form (Jöreskog 1967).

    Maximum likelihood needs a positive definite matrix.
    """
    from scipy.optimize import fmin_l_bfgs_b

    fit = _FITS[method]
    # The ridge lets a singular matrix give a start.
    unexplained = 1 / np.diag(np.linalg.inv(correlations + 1e-6 * np.eye(len(correlations))))
    uniqueness, _, search = fmin_l_bfgs_b(
        lambda each: fit(correlations, each, n_factors)[:2],
        np.clip(unexplained, 0.05, 0.95),
        bounds=[(LEAST_UNIQUENESS, 1.0)] * len(correlations),
        factr=10,
        pgtol=_GRADIENT_TOLERANCE / 100,
    )
    projected_gradient = np.clip(uniqueness - search["grad"], LEAST_UNIQUENESS, 1) - uniqueness
    _, _, loadings = fit(correlations, uniqueness, n_factors)
    return Extracted(
        loadings, uniqueness, bool(np.abs(projected_gradient).max() < _GRADIENT_TOLERANCE)
    )


def _least_squares(
    correlations: Floats, uniqueness: Floats, n_factors: int
) -> tuple[float, Floats, Floats]:
    """Give the discrepancy, its gradient and the loadings (Harman and Jones 1966)."""
    reduced = correlations - np.diag(uniqueness)
    loadings = _leading_axes(reduced, n_factors)
    residuals = reduced - loadings @ loadings.T
    return np.vdot(residuals, residuals) / 2, -residuals.diagonal(), loadings


def _likelihood(
    correlations: Floats, uniqueness: Floats, n_factors: int
) -> tuple[float, Floats, Floats]:
    """Give the discrepancy, its gradient and the loadings (Lawley and Maxwell 1971)."""
    scale = np.sqrt(uniqueness)[:, None]
    reduced = correlations - np.diag(uniqueness)
    loadings = scale * _leading_axes(reduced / scale / scale.T, n_factors)
    implied = loadings @ loadings.T + np.diag(uniqueness)
    discrepancy = np.linalg.slogdet(implied)[1] + np.trace(np.linalg.solve(implied, correlations))
    return discrepancy, (implied - correlations).diagonal() / uniqueness**2, loadings


def _leading_axes(matrix: Floats, n_axes: int) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    largest = slice(None, -n_axes - 1, -1)
    return vectors[:, largest] * np.sqrt(np.maximum(values[largest], 0))


_FITS: dict[Extraction, Callable[[Floats, Floats, int], tuple[float, Floats, Floats]]] = {
    "minres": _least_squares,
    "ml": _likelihood,
}


# Rotation


@dataclass(frozen=True, eq=False)
class Rotated:
    """The pattern of loadings, and the factors' correlations."""

    loadings: Floats
    phi: Floats
    converged: bool

    @property
    def structure(self) -> Floats:
        """Each column's correlation with each factor."""
        return self.loadings @ self.phi

    @property
    def variance(self) -> Floats:
        """The variance that each factor accounts for."""
        return (self.loadings * self.structure).sum(axis=0)


def rotate(loadings: Floats, rotation: Rotation) -> Rotated:
    """Rotate, then put the largest factor first and make each one's loadings mostly positive.

    As in R's psych, varimax and promax use Kaiser's normalisation and oblimin does not.
    """
    transform, converged = _rotation_matrix(loadings, rotation)
    rotated = Rotated(
        loadings @ transform, np.linalg.inv(transform.T @ transform).astype(float), converged
    )
    signs = np.where(rotated.loadings.sum(axis=0) < 0, -1.0, 1.0)
    arrange = np.diag(signs)[:, np.argsort(-rotated.variance, kind="stable")]
    return Rotated(rotated.loadings @ arrange, arrange.T @ rotated.phi @ arrange, converged)


def _rotation_matrix(loadings: Floats, rotation: Rotation) -> tuple[Floats, bool]:
    if rotation == "none" or loadings.shape[1] == 1:
        return np.eye(loadings.shape[1]), True
    if rotation == "oblimin":
        return _oblimin(loadings)
    normalised = loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    transform, converged = _varimax(normalised)
    return (
        transform @ _promax(normalised @ transform) if rotation == "promax" else transform
    ), converged


def _varimax(loadings: Floats) -> tuple[Floats, bool]:
    """Rotate all factors at once, stopping where R's `varimax` does so that the figures agree."""
    transform, before = np.eye(loadings.shape[1]), 0.0
    for _ in range(_MOST_STEPS):
        rotated = loadings @ transform
        gradient = loadings.T @ (rotated * (rotated**2 - (rotated**2).mean(axis=0)))
        left, singular_values, right = np.linalg.svd(gradient)
        transform = left @ right
        if singular_values.sum() <= before * (1 + _R_TOLERANCE):
            break
        before = singular_values.sum()
    return _finish_varimax(loadings, transform)


def _finish_varimax(loadings: Floats, transform: Floats) -> tuple[Floats, bool]:
    """Rotate each pair of factors that is still off its best angle (Kaiser 1958).

    On clean, equal clusters, rotating all at once oscillates and stops far from the optimum.
    """
    n_columns = len(loadings)
    # Stacked under the loadings, the rotation matrix accumulates the same rotations.
    stacked = np.vstack([loadings @ transform, transform])
    for _ in range(_MOST_STEPS):
        converged = True
        for first, second in combinations(range(len(transform)), 2):
            plane = stacked[:, first] + 1j * stacked[:, second]
            squares = plane[:n_columns] ** 2
            spread = squares @ squares - squares.sum() ** 2 / n_columns
            if abs(spread) > 1e-12 and abs(angle := np.angle(spread) / 4) > _NEGLIGIBLE_ANGLE:
                plane *= np.exp(-1j * angle)
                stacked[:, first], stacked[:, second] = plane.real, plane.imag
                converged = False
        if converged:
            break
    return stacked[n_columns:], converged


def _promax(varimax: Floats) -> Floats:
    """Rotate obliquely towards a power of the loadings (Hendrickson and White 1964)."""
    target = varimax * np.abs(varimax) ** (_PROMAX_POWER - 1)
    transform = np.linalg.lstsq(varimax, target)[0]
    return transform * np.sqrt(np.diag(np.linalg.inv(transform.T @ transform)))


def _oblimin(loadings: Floats) -> tuple[Floats, bool]:
    """Minimise the quartimin criterion by gradient projection (Jennrich 2002)."""
    axes, step = np.eye(loadings.shape[1]), 1.0
    value, gradient = _quartimin(loadings, axes)
    for _ in range(_MOST_STEPS):
        squared_norm = np.vdot(gradient, gradient)
        if converged := bool(squared_norm < 1e-12):
            break
        step *= 4
        for _ in range(20):
            step /= 2
            trial = axes - step * gradient
            trial /= np.linalg.norm(trial, axis=0)
            trial_value, trial_gradient = _quartimin(loadings, trial)
            if value - trial_value > squared_norm * step / 2:
                break
        axes, value, gradient = trial, trial_value, trial_gradient
    return np.linalg.inv(axes).T.astype(float), converged


def _quartimin(loadings: Floats, axes: Floats) -> tuple[float, Floats]:
    """Give the criterion, and its gradient among axes of unit length."""
    inverse = np.linalg.inv(axes)
    pattern = loadings @ inverse.T
    elsewhere = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
    gradient = -(pattern.T @ (pattern * elsewhere) @ inverse).T
    return np.vdot(pattern**2, elsewhere) / 4, gradient - axes * (axes * gradient).sum(axis=0)


# Factor scores, which are learnt from some people and given to others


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
        chance = _pearson_chance_eigenvalues(n_rows, n_varying, seed)
        suggested = n_above(eigenvalues_of(correlations), chance)
        n_factors = max(min(suggested, most_factors(n_varying)), 1)
    rotated = rotate(extract(correlations, n_factors, "minres").loadings, "varimax")
    weights, loadings = np.zeros((2, n_columns, n_factors))
    weights[varies], loadings[varies] = regression_weights(correlations, rotated), rotated.loadings
    return FactorScores(centre, spread, weights, loadings)


def regression_weights(correlations: Floats, rotated: Rotated) -> Floats:
    """Give Thurstone's (1935) weights for standardised columns. Copies share their weight."""
    return np.linalg.lstsq(correlations, rotated.structure, rcond=SINGULAR_BELOW)[0].astype(float)
