"""What the user asks of the figures for a decision, checked before any model is fitted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import pandas as pd

from asdscreen.core import Cohort, InputError, as_flag
from asdscreen.screening.decisions._rule import Targets
from asdscreen.screening.decisions._subgroups import Groupings, choose_groupings, comparison_groups

Share = float | str
"""A fraction, such as 0.02, or a percentage with its sign, such as '2%'."""

_SHARE = re.compile(r"\s*(\d*\.?\d+(?:e-\d+)?)\s*(%?)\s*")


@dataclass(frozen=True, eq=False)
class DecisionPlan:
    prevalence: float | None
    targets: Targets
    groupings: Groupings
    comparison_groups: pd.Categorical | None

    @classmethod
    def of(
        cls,
        cohort: Cohort,
        *,
        prevalence: Share | None = None,
        target_sensitivity: Share | None = None,
        target_specificity: Share | None = None,
        subgroup: Iterable[str] | None = None,
    ) -> Self:
        targets = Targets(
            _read_share(target_sensitivity, "target_sensitivity", 0.9, may_be_all=True),
            _read_share(target_specificity, "target_specificity", 0.9, may_be_all=True),
        )
        return cls(
            _read_share(prevalence, "prevalence", 0.02, may_be_all=False),
            targets,
            choose_groupings(cohort, subgroup or ()),
            comparison_groups(cohort),
        )


def _read_share(
    given: Share | None, option: str, example: float, *, may_be_all: bool
) -> float | None:
    if given is None:
        return None
    remedy = f"Write it as {example:g} or {example:.0%}."
    if match := _SHARE.fullmatch(str(given)):
        number = float(match[1])
        share = number / 100 if match[2] else number
        if 0 < share < 1 or (share == 1 and may_be_all):
            return share
        if not match[2] and 1 <= number < 100:
            remedy = f"If you mean a percentage, write {number:g}% or {number / 100:g}."
    limit = "at most" if may_be_all else "below"
    raise InputError(
        f"{as_flag(option)} is a share above 0 and {limit} 1, not '{given}'. {remedy}",
        option,
    )
