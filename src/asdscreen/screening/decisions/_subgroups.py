"""A model's figures within groups of people."""

from dataclasses import dataclass, replace

import numpy as np

from asdscreen import stats
from asdscreen.core import Bools, Floats, Ints
from asdscreen.evaluation import Predictions
from asdscreen.screening.decisions._groupings import FEWEST_NAMED, Groupings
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
    repeat = np.array([fold.repeat for fold in trials.folds])[trials.fold]
    is_right = np.where(trials.is_case, zones != Zone.BELOW, zones != Zone.REFER)
    subgroups = []
    for column, grouping in groupings.items():
        for code, level in enumerate(grouping.categories):
            inside = np.flatnonzero(grouping.codes[trials.person] == code)
            outcomes = trials.people.is_case[trials.tested][grouping.codes[trials.tested] == code]
            figures = _figures(
                *(each[inside] for each in (predictions.score, is_right, trials.is_case)),
                group[inside],
                repeat[inside],
            )
            n_cases = int(outcomes.sum()) if len(outcomes) >= FEWEST_NAMED else None
            subgroups.append(Subgroup(column, level, len(outcomes), n_cases, *figures))
    return tuple(each for each in subgroups if each.n_people)


def _figures(
    score: Floats, is_right: Bools, is_case: Bools, group: Ints, repeat: Ints
) -> tuple[Estimate, Estimate, Estimate]:
    sizes = [stats.effective_size(group[side]) for side in (is_case, ~is_case)]
    sensitivity, specificity = (
        stats.share_interval(is_right[side], group[side]) if size >= FEWEST_TO_JUDGE else UNDEFINED
        for side, size in zip((is_case, ~is_case), sizes, strict=True)
    )
    if min(sizes) < FEWEST_TO_JUDGE:
        return UNDEFINED, sensitivity, specificity
    auc = stats.delong_interval(stats.placements(score, is_case, repeat), is_case, group)
    return replace(auc, low=min(auc.low, stats.flawless_auc_low(*sizes))), sensitivity, specificity
