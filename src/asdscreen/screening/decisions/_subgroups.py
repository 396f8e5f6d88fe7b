"""Which subgroup each person is in, and a model's figures in each. No name points to few people."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.cohorts import label_of, outcome_key
from asdscreen.core import (
    Bools,
    Cohort,
    Ints,
    Role,
    Sampling,
    policy,
)
from asdscreen.evaluation import Predictions
from asdscreen.screening._groupings import (
    AGE_UNITS,
    NOT_RECORDED,
    column_to_group,
    grouping_by,
    without_rare,
)
from asdscreen.screening.decisions._rule import Zone, zones_of
from asdscreen.stats import UNDEFINED, Estimate

_LEAST_VARIANCE = 1e-9
_NO_SUBGROUPS = {Role.OUTCOME: "it is the outcome, so no group would hold both classes"}

Groupings = Mapping[str, pd.Categorical]
"""For each column, the subgroup of each person."""


def choose_groupings(cohort: Cohort, names: Iterable[str] = ()) -> Groupings:
    """Group people by sex and by age band where the file gives them, and by the columns named."""
    usual = [
        column
        for column in cohort.columns
        if column.role is Role.COVARIATE
        and (column.meaning in ("sex", *AGE_UNITS) or column.name.casefold() == "age")
    ]
    usual.sort(key=lambda column: column.meaning != "sex")
    columns = [
        *usual,
        *(column_to_group(cohort, name, "subgroup", _NO_SUBGROUPS) for name in names),
    ]
    return {column.name: grouping_by(cohort, column) for column in columns}


def comparison_groups(cohort: Cohort) -> pd.Categorical | None:
    """Give each person's value of the outcome, if those who are not cases form several groups."""
    column, is_case = cohort.outcome.column, cohort.people.is_case
    # A person's rows agree on being a case, so any one of their values will do.
    values = cohort.frame[column][cohort.people.frame.index].mask(is_case)
    codes, distinct = pd.factorize(values)
    labels = cohort.value_labels.get(column, {})
    names = [label_of(v, labels) for v in distinct]
    spelt = [outcome_key(name) for name in names]
    codes = np.array([*map(spelt.index, spelt), -1])[codes]
    groups = without_rare(codes, names)
    return groups if len(set(groups.categories) - {policy.POOLED, NOT_RECORDED}) > 1 else None


FEWEST_TO_JUDGE = 10
"""The cases that a sensitivity needs, and the other people that a specificity needs."""


@dataclass(frozen=True)
class Subgroup:
    """The people tested who share one `level` of a column.

    A figure that rests on fewer than `FEWEST_TO_JUDGE` people is undefined. `n_cases` is None
    where the group is so small that it would tell of a person's outcome. `precision` serves the
    tests: the AUC's variance, and the effective number of people behind each other figure.
    """

    column: str
    level: str
    n_people: int
    n_cases: int | None
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate
    indeterminate: Estimate
    precision: Mapping[str, float]

    @property
    def is_too_small(self) -> bool:
        return bool(np.isnan(self.auc.value))


@dataclass(frozen=True)
class SubgroupTest:
    """Whether a figure differs between a column's subgroups. `p_adjusted` is by Holm, over all."""

    column: str
    metric: str
    statistic: float
    df: float
    p: float
    p_adjusted: float


@dataclass(frozen=True)
class ComparisonGroup:
    """How well the cases are told from one group of the others."""

    group: str
    n_people: int
    auc: Estimate
    specificity: Estimate


def by_subgroup(
    predictions: Predictions, groupings: Groupings, zones: Ints | None = None
) -> tuple[Subgroup, ...]:
    """Give figures for each subgroup, at the learner's own threshold unless `zones` are given.

    A fold holds too few of a subgroup for an AUC, so scores are pooled within each repeat.
    """
    trials = predictions.trials
    zones = zones_of(predictions.flagged) if zones is None else zones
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
                    **_figures(predictions, zones, inside),
                )
            )
    return tuple(subgroups)


def against_each(
    predictions: Predictions, groups: pd.Categorical | None, zones: Ints
) -> tuple[ComparisonGroup, ...]:
    if groups is None:
        return ()
    trials, found = predictions.trials, []
    for code, name in enumerate(groups.categories):
        if name != NOT_RECORDED:
            inside = np.flatnonzero(trials.is_case | (groups.codes[trials.person] == code))
            figures = _figures(predictions, zones, inside)
            n_people = int(np.sum(groups.codes[trials.tested] == code))
            found.append(ComparisonGroup(name, n_people, figures["auc"], figures["specificity"]))
    return tuple(found)


def _figures(predictions: Predictions, zones: Ints, inside: Ints) -> dict[str, Any]:
    trials, spread = predictions.trials, predictions.threshold_spread
    zones, is_case, sampling = zones[inside], trials.is_case[inside], trials.sampling[inside]

    def can_judge(among: Bools) -> bool:
        return Sampling(sampling.group[among]).size >= FEWEST_TO_JUDGE

    def share(is_counted: Bools, among: Bools, sd: float = 0) -> Estimate:
        if not can_judge(among):
            return UNDEFINED
        return stats.with_spread(stats.share_interval(is_counted[among], sampling[among]), sd)

    area = None
    if can_judge(is_case) and can_judge(~is_case):
        area = stats.Area.of(predictions.score[inside], is_case, sampling, trials.repeat[inside])
    return {
        "auc": area.estimate if area else UNDEFINED,
        "precision": {
            "auc": area.off_the_edge[1] if area else np.nan,
            "sensitivity": stats.share_size(zones[is_case] != Zone.BELOW, sampling[is_case]),
            "specificity": stats.share_size(zones[~is_case] != Zone.REFER, sampling[~is_case]),
        },
        "sensitivity": share(zones != Zone.BELOW, is_case, spread[0]),
        "specificity": share(zones != Zone.REFER, ~is_case, spread[1]),
        "indeterminate": share(zones == Zone.INDETERMINATE, np.ones_like(is_case)),
    }


def differences_between(subgroups: Iterable[Subgroup]) -> tuple[SubgroupTest, ...]:
    """Test each figure across each column's named subgroups, where two or more have it."""
    tests = []
    named = (each for each in subgroups if each.level not in (policy.POOLED, NOT_RECORDED))
    for column, members in groupby(named, lambda each: each.column):
        table = list(members)
        for metric in ("auc", "sensitivity", "specificity"):
            rows = [(getattr(s, metric).value, s.precision[metric], s.n_people) for s in table]
            values, precision, sizes = np.array(rows)[~np.isnan(np.array(rows)[:, 0])].T
            if len(values) < 2:
                continue
            variances = precision
            if metric != "auc":  # As in Pearson's test, at the share that they would all have.
                shared = np.average(values, weights=precision)
                variances = max(shared * (1 - shared), _LEAST_VARIANCE) / precision
            tests.append((column, metric, *stats.homogeneity_test(values, variances, sizes)))
    adjusted = stats.holm(np.array([test[-1] for test in tests])).tolist()
    return tuple(SubgroupTest(*test, p) for test, p in zip(tests, adjusted, strict=True))
