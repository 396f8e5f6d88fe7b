"""The net benefit of a model's probabilities, beside fixed rules and referring everyone."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.core import Bools, Floats, Ints

EVERYONE = "refer everyone"


def decision_curves(
    probabilities: Mapping[str, Floats], is_case: Bools, group: Ints, prevalence: float
) -> pd.DataFrame:
    """Give `strategy`, `threshold`, `net_benefit`, `low` and `high`, at the prevalence given."""
    thresholds = _thresholds(prevalence)
    rows = [
        {"strategy": strategy, "threshold": threshold, **asdict(benefit)}
        for strategy, probability in {**probabilities, EVERYONE: np.ones(len(group))}.items()
        for threshold, benefit in zip(
            thresholds,
            stats.decision_curve(probability, is_case, group, prevalence, thresholds),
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
