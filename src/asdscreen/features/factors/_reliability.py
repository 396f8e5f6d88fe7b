"""The reliability of a sum: alpha, omega, and agreement between two sittings."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Floats
from asdscreen.features._consistency import Consistency, row_blocks
from asdscreen.features.factors._correlations import with_interval
from asdscreen.features.factors._fitting import FEWEST_FACTORED, MOST_FACTORED, extract
from asdscreen.stats import ALPHA, UNDEFINED, Estimate

_TAILS = np.array([ALPHA / 2, 1 - ALPHA / 2])


def cronbach_alpha(items: Consistency) -> Estimate:
    """Cronbach (1951), with Feldt's (1965) interval."""
    covariances, df = items.covariances, items.n_people - 1
    n_items, total = len(covariances), covariances.sum()
    if n_items < 2 or total <= 1e-12:
        return UNDEFINED
    alpha = n_items / (n_items - 1) * (1 - covariances.trace() / total)
    f = special.fdtri(df, df * (n_items - 1), _TAILS[::-1])
    return Estimate(float(alpha), *(1 - (1 - alpha) * f).tolist())


def mcdonald_omega(items: Consistency) -> Estimate:
    """McDonald (1999), from the signed loadings of one minres factor on Pearson's correlations.

    The interval is from each person's influence, on the scale of log(1 - omega), and so assumes
    no distribution of answers. An improper solution has no omega.
    """
    r = items.correlations
    if not FEWEST_FACTORED <= len(r) <= MOST_FACTORED or not items.spread.all():
        return UNDEFINED
    extracted = extract(r, 1, "minres")
    loadings = extracted.loadings[:, 0]
    if not extracted.converged or np.abs(loadings).max() >= 1:
        return UNDEFINED
    common, unique = loadings.sum() ** 2, (1 - loadings**2).sum()
    # Differentiating the equations that the loadings solve gives omega's gradient in each r.
    by_loading = 2 * (loadings.sum() * unique + common * loadings) / (common + unique) ** 2
    curvature = 2 * np.outer(loadings, loadings) - r
    np.fill_diagonal(curvature, loadings @ loadings - loadings**2)
    half = np.outer(np.linalg.lstsq(curvature, by_loading)[0], loadings)
    gradient = (half + half.T) / 2 * (1 - np.eye(len(r)))
    omega, error = common / (common + unique), _standard_error(items, gradient)
    limits = 1 - (1 - omega) * np.exp(
        (special.ndtri(_TAILS[::-1]) * error / (1 - omega)).clip(max=9)
    )
    return Estimate(float(omega), *limits.clip(0).tolist())


def _standard_error(items: Consistency, gradient: Floats) -> float:
    """Give that of a function of the correlations, by the infinitesimal jackknife."""
    weights = gradient / np.where(items.n_paired, items.n_paired - 1, np.inf)
    centre, variance = np.array([np.nanmean(column) for column in items.values.T]), 0.0
    for block in row_blocks(items.values):
        is_known = ~np.isnan(block)
        z = np.where(is_known, (block - centre) / items.spread, 0)
        influence = (z @ weights * z - z**2 * (is_known @ (weights * items.correlations))).sum(1)
        variance += influence @ influence
    return float(np.sqrt(variance))


@dataclass(frozen=True)
class Agreement:
    """Between two sittings: Pearson's `r`, the `icc`, and the mean `change` to the second."""

    r: Estimate
    icc: Estimate
    change: Estimate


def agreement(first: Floats, second: Floats) -> Agreement:
    """The ICC is for absolute agreement of single scores, ICC(A,1) of McGraw and Wong (1996)."""
    n, change = len(first), second - first
    margin = special.stdtrit(n - 1, _TAILS) * change.std(ddof=1) / np.sqrt(n)
    moved = Estimate(float(change.mean()), *(change.mean() + margin).tolist())
    if not (np.ptp(first) and np.ptp(second)):
        return Agreement(UNDEFINED, UNDEFINED, moved)
    r = with_interval(np.corrcoef(first, second)[0, 1], n)
    return Agreement(r, _icc(first + second, change), moved)


def _icc(both: Floats, change: Floats) -> Estimate:
    if not change.any():
        return Estimate(1.0, 1.0, 1.0)
    n = len(both)
    people, sittings, error = (
        both.var(ddof=1) / 2,
        n * change.mean() ** 2 / 2,
        change.var(ddof=1) / 2,
    )
    rest = (2 * sittings + (n - 2) * error) / n
    icc = (people - error) / (people + rest)
    a = 2 * icc / (n * (1 - icc))
    terms = np.array([a * sittings, (1 + a * (n - 1)) * error])
    df = terms.sum() ** 2 / (terms**2 / [1, n - 1]).sum()
    scaled = people / special.fdtri(n - 1, df, _TAILS[::-1])
    return Estimate(float(icc), *((scaled - error) / (scaled + rest)).tolist())
