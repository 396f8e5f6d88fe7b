"""Holding the youngest children apart, as Khozaei et al. (2020) did with those under 18 months."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, InputError, LeftOut, Reading, Role, Table, counted
from asdscreen.study.cries._cohort import as_numbers, cry_cohort

YOUNGER_THAN = 18
_FEWEST_LEFT = 10


@dataclass(frozen=True, eq=False)
class HeldApart:
    """Units that no model learns from. `child` and `outcome` (1, 0 or NaN) have a value a unit."""

    months: int
    features: pd.DataFrame
    child: pd.Series
    outcome: pd.Series


def hold_apart(
    table: Table, reading: Reading, months: int | None
) -> tuple[Cohort, HeldApart | None]:
    """Give the cohort of older children, and the rest, who need have no outcome.

    Unless `months` is given, that is done only where enough older children remain for a study.
    """
    cohort = cry_cohort(table, reading)
    ages = [column for column in cohort.columns if column.meaning == "age-months"]
    if months and not ages:
        raise InputError(
            f"{table.source.name}: --younger-than needs ages. Give them as numbers, in a column "
            "called age_months.",
            "younger_than",
        )
    if not ages or months == 0:
        return cohort, None
    limit, age = months or YOUNGER_THAN, ages[0]
    child = table.frame[cohort.named(Role.PERSON)[0]]
    # The cohort's ages are rid of impossible values, but it lacks the children with no outcome.
    by_unit = as_numbers(table.frame[age.name])
    by_unit[cohort.frame.index] = as_numbers(cohort.frame[age.name])
    in_months = by_unit.groupby(child, observed=True).transform("max")
    is_younger = in_months.between(0, limit, inclusive="left")
    if not is_younger.any():
        return cohort, None
    who = f"{counted(child[is_younger].nunique(), 'child', 'children')} under {limit} months"
    is_left = ~is_younger[cohort.people.frame.index].to_numpy()
    fewest_left = np.bincount(cohort.people.is_case[is_left], minlength=2).min()
    if fewest_left < (2 if months else _FEWEST_LEFT) and not is_left.all():
        if months:
            raise InputError(
                f"{table.source.name}: without the {who}, too few are left for a study. Lower "
                "--younger-than, or give 0 to keep everyone.",
                "younger_than",
            )
        return _noted(cohort, f"The {who} stay in the study, since too few are older."), None
    older = cry_cohort(replace(table, frame=table.frame[~is_younger]), reading)
    units = table.frame[is_younger]
    outcome = pd.Series(cohort.is_case.astype(float), cohort.frame.index).reindex(units.index)
    n_cases = child[outcome.index[outcome == 1]].nunique()
    held = LeftOut(f"being under {limit} months", len(units), child[is_younger].nunique(), n_cases)
    older = replace(older, left_out=(*older.left_out, held))
    return (
        _noted(older, f"Held apart by '{age.name}': {who}. --younger-than 0 keeps them in."),
        HeldApart(limit, units[list(older.features)], child[is_younger], outcome),
    )


def _noted(cohort: Cohort, note: str) -> Cohort:
    return replace(cohort, notes=(*cohort.notes, note))
