"""A random-effects pool of several sites' AUCs, on the logit scale (Snell et al. 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from asdscreen.core import Floats
from asdscreen.stats._intervals import ALPHA, Estimate, Z
from asdscreen.stats._roc import Area

_MOST_STEPS = 10_000
_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Pool:
    """`prediction` is where a new site's AUC would lie. `tau2` is the variance between logits."""

    auc: Estimate
    prediction: Estimate
    tau2: float
    i2: float
    q: float
    q_p: float
    n_sites: int


def pool_areas(areas: Sequence[Area]) -> Pool:
    """Pool by REML, with Hartung and Knapp's (2001) interval on k - 1 degrees of freedom.

    Where the sites happen to agree closely, that interval is narrower than if they were known to
    be alike. It is then widened to the fixed-effect one.
    """
    auc, variance = np.array([each.off_the_edge for each in areas]).T
    logit, variance = special.logit(auc), variance / (auc * (1 - auc)) ** 2
    df, tau2 = len(areas) - 1, _reml(logit, variance)
    weight, fixed = 1 / (variance + tau2), 1 / variance
    mean, t = np.average(logit, weights=weight), special.stdtrit(df, 1 - ALPHA / 2)
    error = np.sqrt(np.average((logit - mean) ** 2, weights=weight) / df)
    error = max(error, Z / t / np.sqrt(fixed.sum()))
    q = float(fixed @ (logit - np.average(logit, weights=fixed)) ** 2)
    typical = df * fixed.sum() / (fixed.sum() ** 2 - fixed @ fixed)

    def around(margin: float) -> Estimate:
        return Estimate(*special.expit([mean, mean - margin, mean + margin]).tolist())

    return Pool(
        around(t * error),
        around(t * np.sqrt(tau2 + error**2)),
        tau2,
        float(tau2 / (tau2 + typical)),
        q,
        float(special.chdtrc(df, q)),
        len(areas),
    )


def _reml(values: Floats, variances: Floats) -> float:
    """Iterate the estimating equation (Viechtbauer 2005), from a start above any other root."""
    tau2 = float(values.var(ddof=1))
    for _ in range(_MOST_STEPS):
        weight = 1 / (variances + tau2)
        squares = (values - np.average(values, weights=weight)) ** 2 - variances
        new = max(float(np.average(squares, weights=weight**2) + 1 / weight.sum()), 0.0)
        if abs(new - tau2) < _TOLERANCE:
            break
        tau2 = (tau2 + new) / 2
    return new
