"""Which group of a column each person is in. No name points to few people."""

import numpy as np
import pandas as pd

from asdscreen.cohorts import label_of
from asdscreen.core import Cohort, Column, Exclusion, InputError, Role, policy, suggestion

_MOST_NAMED = 12
_MOST_CODES = 5
NOT_RECORDED = "(not recorded)"
AGE_UNITS = {"age-years": " years", "age-months": " months"}


def column_to_group(cohort: Cohort, name: str, option: str, refused: dict[Role, str]) -> Column:
    """Find the column that an option names. `refused` says why some roles will not do."""
    folded = {column.name.casefold(): column for column in cohort.columns}
    column = {each.name: each for each in cohort.columns}.get(name) or folded.get(name.casefold())
    if column is None:
        problem = f"there is no such column. {suggestion(name, cohort.covariates or folded)}"
    elif column.role in refused:
        problem = f"{refused[column.role]}. Name another column."
    elif column.role is Role.PERSON or column.exclusion in (
        Exclusion.IDENTIFIER,
        Exclusion.FREE_TEXT,
    ):
        problem = "its values tell people apart. Name a column with a few categories."
    else:
        return column
    raise InputError(f"{cohort.source.name}: --{option} names '{name}', but {problem}", option)


def grouping_by(cohort: Cohort, column: Column) -> pd.Categorical:
    """Give each person's category, or their band of a number."""
    values, labels = cohort.people.frame[column.name], cohort.value_labels.get(column.name, {})
    distinct = values.dropna().unique()
    if values.dtype == "category" or len(distinct) <= _MOST_CODES or set(distinct) <= set(labels):
        levels = values.astype("category").cat
        names = [label_of(v, labels) for v in levels.categories]
        return without_rare(levels.codes.to_numpy(np.int64), names)
    return _bands(values.to_numpy(), AGE_UNITS.get(column.meaning or "", ""))


def _bands(values: np.ndarray, unit: str) -> pd.Categorical:
    """Cut near the thirds. The outer bands are open, so the youngest and oldest stay unnamed."""
    known = values[~np.isnan(values)]
    is_whole = bool((known % 1 == 0).all())
    thirds = np.quantile(known, [1 / 3, 2 / 3], method="higher")
    cuts = np.unique(thirds if is_whole else [float(f"{cut:.3g}") for cut in thirds])
    cuts = cuts[cuts > known.min()]
    if not len(cuts):
        cuts = known[known > known.min()].min(keepdims=True)
    names = [f"under {cuts[0]:g}{unit}", f"{cuts[-1]:g}{unit} and over"]
    if len(cuts) > 1:
        end = f"{cuts[1] - 1:g}" if is_whole else f"under {cuts[1]:g}"
        names.insert(1, (end if end == f"{cuts[0]:g}" else f"{cuts[0]:g} to {end}") + unit)
    codes = np.where(np.isnan(values), -1, np.searchsorted(cuts, values, side="right"))
    return without_rare(codes, names)


def without_rare(codes: np.ndarray, names: list[str]) -> pd.Categorical:
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_NAMED]
    named = np.sort(commonest[counts[commonest] >= policy.FEWEST_SHARED])
    shown = np.array([*[policy.POOLED] * len(names), NOT_RECORDED], dtype=object)
    shown[named] = [names[level] for level in named]
    order = dict.fromkeys([*shown[named], policy.POOLED, NOT_RECORDED])
    return pd.Categorical(shown, list(order))[codes].remove_unused_categories()
