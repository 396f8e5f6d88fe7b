"""What a rule does to the people whom it screens: its operating point and its net benefit."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.core import Bools, Floats, Ints, Sampling
from asdscreen.screening.decisions._rule import Zone
from asdscreen.stats import Estimate, complement, predictive_value, share_interval, with_spread

EVERYONE = "refer everyone"


@dataclass(frozen=True)
class Counts:
    """The people in each zone, of 1,000 screened."""

    below: float
    indeterminate: float
    referred: float


@dataclass(frozen=True)
class OperatingPoint:
    """A rule's results on people whom it had not seen.

    Attributes
    ----------
    sensitivity, specificity
        The cases who are not below the lower threshold, and the others who are not referred. So an
        indeterminate result is neither a miss nor a false alarm.
    indeterminate
        The share of the sample between the thresholds.
    ppv, npv, cases_per_1000, others_per_1000
        At the prevalence given. The predictive values are of a referral and of a result below.
    """

    sensitivity: Estimate
    specificity: Estimate
    indeterminate: Estimate
    ppv: Estimate
    npv: Estimate
    cases_per_1000: Counts
    others_per_1000: Counts


def operating_point(
    zones: Ints,
    is_case: Bools,
    sampling: Sampling,
    prevalence: float,
    spread: tuple[float, float] = (0, 0),
) -> OperatingPoint:
    """Assess each trial's `Zone`. A group's trials, such as a person's repeats, count once.

    `spread` is the standard deviation of sensitivity and of specificity over the folds' thresholds.
    """

    def share(side: Bools, zone: Zone) -> Estimate:
        sd = spread[0] if side is is_case else spread[1]
        return with_spread(share_interval(zones[side] == zone, sampling[side]), sd)

    def per_1000(side: Bools, share_of_people: float) -> Counts:
        shares = np.bincount(zones[side], sampling[side].weight, len(Zone))
        shares = shares / shares.sum()
        return Counts(*(1000 * share_of_people * shares).tolist())

    missed, false_alarms = share(is_case, Zone.BELOW), share(~is_case, Zone.REFER)
    return OperatingPoint(
        sensitivity=complement(missed),
        specificity=complement(false_alarms),
        indeterminate=share_interval(zones == Zone.INDETERMINATE, sampling),
        ppv=predictive_value(share(is_case, Zone.REFER), false_alarms, prevalence),
        npv=predictive_value(share(~is_case, Zone.BELOW), missed, 1 - prevalence),
        cases_per_1000=per_1000(is_case, prevalence),
        others_per_1000=per_1000(~is_case, 1 - prevalence),
    )


def decision_curves(
    probabilities: Mapping[str, Floats], is_case: Bools, sampling: Sampling, prevalence: float
) -> pd.DataFrame:
    """Give `strategy`, `threshold`, `net_benefit`, `low` and `high`, at the prevalence given."""
    thresholds = _thresholds(prevalence)
    rows = [
        {"strategy": strategy, "threshold": threshold, **asdict(benefit)}
        for strategy, probability in {**probabilities, EVERYONE: np.ones(len(is_case))}.items()
        for threshold, benefit in zip(
            thresholds,
            stats.decision_curve(probability, is_case, sampling, prevalence, thresholds),
            strict=True,
        )
    ]
    return pd.DataFrame(rows).rename(columns={"value": "net_benefit"})


def _thresholds(prevalence: float) -> Floats:
    """Span the range in which a screen could help, which is low for a rare outcome."""
    if prevalence >= 0.25:
        return np.arange(1, 91) / 100
    if prevalence > 0.03:
        return np.arange(1, 51) / 100
    return np.arange(1, 51) / (2 * 10 ** np.ceil(-np.log10(prevalence)))


def at_prevalence(probability: Floats, share_of_cases: float, prevalence: float) -> Floats:
    """Move probabilities from the sample that they were learnt on to another prevalence."""
    if prevalence == share_of_cases:
        return probability
    for_case = probability * prevalence / share_of_cases
    return for_case / (for_case + (1 - probability) * (1 - prevalence) / (1 - share_of_cases))
