"""Who took part, as a paper's first table, and what each column holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.cohorts import label_of
from asdscreen.core import Bools, Cohort, policy
from asdscreen.stats import standardised_difference

_MOST_CATEGORIES = 8
_GROUPS = ("all", "positive", "negative")


@dataclass(frozen=True, eq=False)
class Description:
    """Two tables about a cohort.

    Attributes
    ----------
    participants
        `variable` and `level` (empty for a number), then for `all`, `positive` and `negative`
        people: `_n`, with `_share` of those who have a value for a level, or `_mean`, `_sd` and
        `_median` for a number. `missing` counts people without a value. `smd` is the standardised
        difference between the two groups (Austin 2009).
    columns
        Every column of the file: `column`, `role`, `feature` (whether learners see it), `kind`,
        `distinct`, `missing` and `missing_share` of rows, and the `reason` for an exclusion.
    """

    participants: pd.DataFrame
    columns: pd.DataFrame


def describe(cohort: Cohort) -> Description:
    return Description(_participants(cohort), _columns(cohort))


def _participants(cohort: Cohort) -> pd.DataFrame:
    people = cohort.people
    groups = (np.ones_like(people.is_case), people.is_case, ~people.is_case)
    sides = dict(zip(_GROUPS, groups, strict=True))
    rows: list[dict[str, Any]] = []
    for name in cohort.covariates:
        column, labels = people.frame[name], cohort.value_labels.get(name, {})
        values = column.dropna().unique()
        is_coded = len(values) <= 2 or (bool(labels) and set(values) <= set(labels))
        if column.dtype == "category" or is_coded:
            rows.extend(_level_rows(name, column, labels, sides))
        else:
            rows.append(_number_row(name, column, sides))
    for item_sum in cohort.sums:
        points = item_sum.keyed_points(people.frame)
        rows.append(_number_row(item_sum.title, points.sum(axis=1, skipna=False), sides))
    figures = [f"{side}_{x}" for side in _GROUPS for x in ("n", "share", "mean", "sd", "median")]
    return pd.DataFrame(rows, columns=["variable", "level", *figures, "missing", "smd"])


def _number_row(name: str, column: pd.Series, sides: Mapping[str, Bools]) -> dict[str, Any]:
    cells = column.to_numpy()
    is_known = ~np.isnan(cells)
    row: dict[str, Any] = {"variable": name, "level": "", "missing": int((~is_known).sum())}
    for side, members in sides.items():
        values = cells[members & is_known]
        is_shown = len(values) >= policy.FEWEST_SHOWN
        row |= {
            f"{side}_n": len(values),
            f"{side}_mean": values.mean() if is_shown else np.nan,
            f"{side}_sd": values.std(ddof=1) if is_shown else np.nan,
            f"{side}_median": np.median(values) if is_shown else np.nan,
        }
    gap = row["positive_mean"] - row["negative_mean"]
    return row | {
        "smd": standardised_difference(gap, row["positive_sd"] ** 2, row["negative_sd"] ** 2)
    }


def _level_rows(
    name: str, column: pd.Series, labels: Mapping[float | str, str], sides: Mapping[str, Bools]
) -> Iterator[dict[str, Any]]:
    codes, values = pd.factorize(column, sort=True)
    is_known = codes >= 0
    counts = np.column_stack(
        [np.bincount(codes[each & is_known], minlength=len(values)) for each in sides.values()]
    )
    commonest = np.argsort(-counts[:, 0], kind="stable")[:_MOST_CATEGORIES]
    shown = commonest[counts[commonest, 0] >= policy.FEWEST_SHOWN]
    levels = [(label_of(values[code], labels), counts[code]) for code in shown]
    totals = counts.sum(axis=0)
    if (pooled := totals - counts[shown].sum(axis=0)).any():
        levels.append((policy.POOLED, pooled))
    for level, in_level in levels:
        _, positive, negative = shares = in_level / np.where(totals, totals, np.nan)
        yield {
            "variable": name,
            "level": level,
            **{f"{side}_n": int(n) for side, n in zip(sides, in_level, strict=True)},
            **{f"{side}_share": share for side, share in zip(sides, shares, strict=True)},
            "missing": len(codes) - int(totals[0]),
            "smd": standardised_difference(
                positive - negative, positive * (1 - positive), negative * (1 - negative)
            ),
        }


def _columns(cohort: Cohort) -> pd.DataFrame:
    features = set(cohort.features)
    cells = [cohort.frame[column.name] for column in cohort.columns]
    missing = np.array([each.isna().sum() for each in cells])
    return pd.DataFrame(
        {
            "column": [column.name for column in cohort.columns],
            "role": [column.role.value for column in cohort.columns],
            "feature": [column.name in features for column in cohort.columns],
            "kind": ["text" if each.dtype == "category" else "number" for each in cells],
            "distinct": [each.nunique() for each in cells],
            "missing": missing,
            "missing_share": missing / cohort.n_rows,
            "reason": [column.reason for column in cohort.columns],
        }
    )
