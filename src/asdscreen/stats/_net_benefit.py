"""Decision curves (Vickers and Elkin 2006)."""

from dataclasses import astuple

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.stats._confusion import wilson_interval
from asdscreen.stats._estimate import Estimate
from asdscreen.stats._shares import effective_size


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
    probability: Floats, is_case: Bools, group: Ints, prevalence: float, thresholds: Floats
) -> list[Estimate]:
    """Give the net benefit of referring at each rising threshold or above it.

    A rule that refers the same people at every threshold has probabilities of 0 and 1. Intervals
    are recovered from Wilson's for the two rates (Zou and Donner 2008). Unlike a bootstrap's, they
    keep their width at a threshold that few people reach. A group's rows count once.
    """
    n_reached = np.searchsorted(thresholds, probability, side="right")
    (found, fewest_found, most_found), (alarms, fewest_alarms, most_alarms) = (
        _shares_reaching(n_reached[side], group[side], len(thresholds))
        for side in (is_case, ~is_case)
    )
    benefit = net_benefit(found, alarms, prevalence, thresholds)

    def margin(found_limit: Floats, alarms_limit: Floats) -> Floats:
        return np.hypot(
            net_benefit(found_limit, alarms, prevalence, thresholds) - benefit,
            net_benefit(found, alarms_limit, prevalence, thresholds) - benefit,
        )

    low = benefit - margin(fewest_found, most_alarms)
    high = benefit + margin(most_found, fewest_alarms)
    return [Estimate(*each) for each in np.column_stack([benefit, low, high]).tolist()]


def _shares_reaching(n_reached: Ints, group: Ints, n_thresholds: int) -> Floats:
    """Give the share at each threshold or above it, then its lower and its upper limits."""
    at_least = np.bincount(n_reached, minlength=n_thresholds + 1)[::-1].cumsum()[::-1]
    shares, size = at_least[1:] / at_least[0], effective_size(group)
    return np.array([astuple(wilson_interval(share * size, size)) for share in shares]).T
