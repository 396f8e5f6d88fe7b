"""Decision curves (Vickers and Elkin 2006)."""

import numpy as np

from asdscreen.core import Bools, Floats
from asdscreen.stats._bootstrap import Bootstrap, percentile_interval
from asdscreen.stats._estimate import Estimate


def net_benefit(
    sensitivity: Floats | float,
    false_positive_rate: Floats | float,
    prevalence: float,
    thresholds: Floats,
) -> Floats:
    """Give the cases found a person screened, less false alarms weighted by the threshold's odds.

    Rates and a prevalence serve a case-control sample too (Rousson and Zumbrunn 2011).
    """
    harm = thresholds / (1 - thresholds)
    return sensitivity * prevalence - false_positive_rate * (1 - prevalence) * harm


def decision_curve(
    probability: Floats, is_case: Bools, prevalence: float, thresholds: Floats, bootstrap: Bootstrap
) -> list[Estimate]:
    """Give the net benefit of referring at each rising threshold or above it.

    A rule that refers the same people at every threshold has probabilities of 0 and 1.
    """
    n_reached = np.searchsorted(thresholds, probability, side="right")
    rates = []
    for side in (is_case, ~is_case):
        drawn = bootstrap.level_totals(n_reached, side)
        counts = np.zeros((1 + len(drawn), 1 + len(thresholds)))
        counts[:, : drawn.shape[1]] = np.vstack([np.bincount(n_reached, side), drawn])
        at_least = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
        rates.append(at_least[:, 1:] / at_least[:, :1])
    benefit = net_benefit(rates[0], rates[1], prevalence, thresholds)
    return [percentile_interval(each[0], each[1:]) for each in benefit.T]
