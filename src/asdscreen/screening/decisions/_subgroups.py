"""A model's figures within groups of people."""

from dataclasses import dataclass

import numpy as np

from asdscreen import stats
from asdscreen.core import Bools, Floats, Ints, policy
from asdscreen.evaluation import Predictions
from asdscreen.screening.decisions._groupings import Groupings
from asdscreen.screening.decisions._rule import Zone, zones_of
from asdscreen.stats import UNDEFINED, Estimate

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
