"""Which subgroup each person is in, and a model's figures in each. No name points to few people."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.core import (
    Bools,
    Cohort,
    Column,
    Exclusion,
    Floats,
    InputError,
    Ints,
    Role,
    policy,
    suggestion,
)
from asdscreen.evaluation import Predictions
from asdscreen.screening.decisions._rule import Zone, zones_of
from asdscreen.stats import UNDEFINED, Estimate

_MOST_NAMED = 12
_MOST_CODES = 5
_POOLED, _MISSING = "(rarer values)", "(not recorded)"
_UNITS = {"age-years": " years", "age-months": " months"}

Groupings = Mapping[str, pd.Categorical]
"""For each column, the subgroup of each person."""


def choose_groupings(cohort: Cohort, names: Iterable[str] = ()) -> Groupings:
    """Group people by sex and by age band where the file gives them, and by the columns named."""
    usual = [
        column
        for column in cohort.columns
        if column.role is Role.COVARIATE
        and (column.meaning in ("sex", *_UNITS) or column.name.casefold() == "age")
    ]
    usual.sort(key=lambda column: column.meaning != "sex")
    columns = [*usual, *(_look_up(cohort, name) for name in names)]
    return {column.name: _grouping(cohort, column) for column in columns}


def _look_up(cohort: Cohort, name: str) -> Column:
    folded = {column.name.casefold(): column for column in cohort.columns}
    column = {each.name: each for each in cohort.columns}.get(name) or folded.get(name.casefold())
    if column is None:
        problem = f"there is no such column. {suggestion(name, cohort.covariates or folded)}"
    elif column.role is Role.OUTCOME:
        problem = "it is the outcome, so no group would hold both classes. Name another column."
    elif column.role is Role.PERSON or column.exclusion in (
        Exclusion.IDENTIFIER,
        Exclusion.FREE_TEXT,
    ):
        problem = "its values tell people apart. Name a column with a few categories."
    else:
        return column
    raise InputError(f"{cohort.source.name}: --subgroup names '{name}', but {problem}", "subgroup")


def _grouping(cohort: Cohort, column: Column) -> pd.Categorical:
    values, labels = cohort.people.frame[column.name], cohort.value_labels.get(column.name, {})
    distinct = values.dropna().unique()
    if values.dtype == "category" or len(distinct) <= _MOST_CODES or set(distinct) <= set(labels):
        levels = values.astype("category").cat
        names = [labels.get(v, v if isinstance(v, str) else f"{v:g}") for v in levels.categories]
        return _without_rare(levels.codes.to_numpy(np.int64), names)
    return _bands(values.to_numpy(), _UNITS.get(column.meaning or "", ""))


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
    return _without_rare(codes, names)


def _without_rare(codes: np.ndarray, names: list[str]) -> pd.Categorical:
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_NAMED]
    named = np.sort(commonest[counts[commonest] >= policy.FEWEST_SHARED])
    shown = np.array([*[_POOLED] * len(names), _MISSING], dtype=object)
    shown[named] = [names[level] for level in named]
    order = dict.fromkeys([*shown[named], _POOLED, _MISSING])
    return pd.Categorical(shown, list(order))[codes].remove_unused_categories()


FEWEST_TO_JUDGE = 10
"""The cases that a sensitivity needs, and the other people that a specificity needs."""


@dataclass(frozen=True)
class Subgroup:
    """The people tested who share one `level` of a column.

    A figure that rests on fewer than `FEWEST_TO_JUDGE` people is undefined. `n_cases` is None
    where the group is so small that it would tell of a person's outcome.
    """

    column: str
    level: str
    n_people: int
    n_cases: int | None
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate
    indeterminate: Estimate

    @property
    def is_too_small(self) -> bool:
        return bool(np.isnan(self.auc.value))


def by_subgroup(
    predictions: Predictions, groupings: Groupings, zones: Ints | None = None
) -> tuple[Subgroup, ...]:
    """Give figures for each subgroup, at the learner's own threshold unless `zones` are given.

    A fold holds too few of a subgroup for an AUC, so scores are pooled within each repeat.
    """
    trials = predictions.trials
    zones = zones_of(predictions.flagged) if zones is None else zones
    group = trials.people.group[trials.person]
    by_trial: list[np.ndarray] = [predictions.score, zones, trials.is_case, group, trials.repeat]
    is_case = trials.people.is_case[trials.tested]
    subgroups = []
    for column, grouping in groupings.items():
        of_trial, of_person = grouping.codes[trials.person], grouping.codes[trials.tested]
        for code in np.unique(of_person):
            inside, outcomes = np.flatnonzero(of_trial == code), is_case[of_person == code]
            subgroups.append(
                Subgroup(
                    column,
                    grouping.categories[code],
                    len(outcomes),
                    int(outcomes.sum()) if len(outcomes) >= policy.FEWEST_SHARED else None,
                    **_figures(
                        *(each[inside] for each in by_trial), spread=predictions.threshold_spread
                    ),
                )
            )
    return tuple(subgroups)


def _figures(
    score: Floats,
    zones: Ints,
    is_case: Bools,
    group: Ints,
    repeat: Ints,
    *,
    spread: tuple[float, float],
) -> dict[str, Estimate]:
    def share(is_counted: Bools, among: Bools, sd: float = 0) -> Estimate:
        if stats.effective_size(group[among]) < FEWEST_TO_JUDGE:
            return UNDEFINED
        return stats.with_spread(stats.share_interval(is_counted[among], group[among]), sd)

    auc = UNDEFINED
    sizes = [stats.effective_size(group[side]) for side in (is_case, ~is_case)]
    if min(sizes) >= FEWEST_TO_JUDGE:
        auc = stats.delong_interval(stats.placements(score, is_case, repeat), is_case, group)
        auc = stats.widened_auc(auc, *sizes)
    return {
        "auc": auc,
        "sensitivity": share(zones != Zone.BELOW, is_case, spread[0]),
        "specificity": share(zones != Zone.REFER, ~is_case, spread[1]),
        "indeterminate": share(zones == Zone.INDETERMINATE, np.ones_like(is_case)),
    }
