"""Whether columns share enough to be factored, and whether items add up to one score."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Floats
from asdscreen.stats import ALPHA, UNDEFINED, Estimate


@dataclass(frozen=True)
class Bartlett:
    """The test that no two columns are correlated."""

    chi2: float = np.nan
    df: float = np.nan
    p: float = np.nan


def bartlett(correlations: Floats, n_people: int) -> Bartlett:
    """Bartlett (1950). The matrix is Pearson's and positive definite."""
    n_columns = len(correlations)
    chi2 = -(n_people - 1 - (2 * n_columns + 5) / 6) * np.linalg.slogdet(correlations)[1]
    df = n_columns * (n_columns - 1) // 2
    return Bartlett(float(chi2), df, float(special.chdtrc(df, chi2)))


def kmo(correlations: Floats) -> tuple[float, Floats]:
    """Give the Kaiser-Meyer-Olkin measure, overall and for each column (Kaiser and Rice 1974)."""
    inverse = np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    apart = 1 - np.eye(len(correlations))
    shared, paired = (((each * apart) ** 2).sum(axis=0) for each in (correlations, partial))
    with np.errstate(invalid="ignore"):
        return float(shared.sum() / (shared + paired).sum()), shared / (shared + paired)


def cronbach_alpha(covariances: Floats, n_people: int) -> Estimate:
    """Cronbach (1951), with Feldt's (1965) interval."""
    n_items, total = len(covariances), covariances.sum()
    if n_items < 2 or total <= 0:
        return UNDEFINED
    alpha = n_items / (n_items - 1) * (1 - covariances.trace() / total)
    f = special.fdtri(n_people - 1, (n_people - 1) * (n_items - 1), [1 - ALPHA / 2, ALPHA / 2])
    return Estimate(float(alpha), *(1 - (1 - alpha) * f).tolist())


def without_each_item(covariances: Floats) -> tuple[Floats, Floats]:
    """Give alpha without each item, and the item's correlation with the sum of the rest."""
    n_left, own = len(covariances) - 1, covariances.diagonal()
    with_rest = covariances.sum(axis=0) - own
    rest = covariances.sum() - 2 * with_rest - own
    rest[rest <= 0] = np.nan
    factor = n_left / (n_left - 1) if n_left > 1 else np.nan
    return factor * (1 - (own.sum() - own) / rest), with_rest / np.sqrt(own * rest)
