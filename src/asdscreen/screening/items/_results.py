"""What an item analysis gives. A figure with an interval has `_low` and `_high` columns too."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from asdscreen.core import Floats, ItemSum
from asdscreen.features import Problem
from asdscreen.features.irt import GradedItems, Residuals
from asdscreen.stats import Estimate

EVERYONE = "everyone"
DIF_COLUMNS = [
    *("item", "by", "group", "chi2", "df", "p", "p_adjusted", "effect", "effect_low"),
    *("effect_high", "effect_unsigned", "shift", "flagged", "power"),
]


def as_columns(**estimates: Estimate) -> dict[str, float]:
    return {
        f"{name}{end}": figure
        for name, each in estimates.items()
        for end, figure in (("", each.value), ("_low", each.low), ("_high", each.high))
    }


@dataclass(frozen=True, eq=False)
class Cutoff:
    """A sum that refers from `at_least`, counted in the `points` of the modelled items alone."""

    item_sum: ItemSum
    points: Floats
    at_least: float


@dataclass(frozen=True, eq=False)
class TraitModel:
    """The graded-response model of the items that vary, which are `names`.

    Attributes
    ----------
    converged
        False also where a slope has no finite estimate.
    fits
        Whether one trait accounts for the items' correlations, or None if the data cannot tell.
    cutoffs
        A row for each `scale` that has a `cutoff`: the `trait` at which its expected total reaches
        that, and the `information` and standard `error` there.
    curve
        By `trait`: the `information`, standard `error` and `expected_total`.
    scores
        Each person's posterior mean `trait` and its `trait_sd`, by data row.
    spread
        The `people` of each outcome `group` whose score is nearest each `trait`, if not too few.
    """

    names: tuple[str, ...]
    items: GradedItems
    log_likelihood: float
    converged: bool
    residuals: Residuals
    fits: bool | None
    cutoffs: pd.DataFrame
    curve: pd.DataFrame
    scores: pd.DataFrame
    spread: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Dif:
    """Differential item functioning across the groups of the column `by`.

    Attributes
    ----------
    obstacle
        Why nothing was tested, as a clause, if that is so.
    n_left_out
        People with no value in the column, or in too small a group.
    groups
        Each `group`, with the reference first: its `people`, how many were `used`, and its
        `trait_mean` and `trait_sd`.
    table
        A row an item. `effect` is in points, for the `group` that differs most from the reference,
        `effect_unsigned` ignores the gap's direction, and `shift` is that in logits. `power` is the
        chance of flagging a shift of `POWER_SHIFT` in the smallest group but the reference.
    impact
        With the flagged items freed together, a row for each `group` and `scale`: the `points`
        that they add to the whole total, and at any `cutoff` the share `referred` and that
        `referred_as_reference`. Empty if none is flagged, or too few are left as anchors.
    power, detectable_shift, detectable_points
        For the item of median power: that, and the shift that has 80%, in logits and in points.
    """

    by: str
    obstacle: str = ""
    n_left_out: int = 0
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=DIF_COLUMNS))
    impact: pd.DataFrame = field(default_factory=pd.DataFrame)
    power: float = np.nan
    detectable_shift: float = np.nan
    detectable_points: float = np.nan

    @property
    def flagged(self) -> pd.DataFrame:
        """The flagged items' rows, largest effect first."""
        rows = self.table[self.table["flagged"].astype(bool)]
        return rows.sort_values("effect_unsigned", ascending=False)


@dataclass(frozen=True, eq=False)
class ItemAnalysis:
    """Each person counts once, by their first form.

    Attributes
    ----------
    reliability
        `alpha` and `omega` of each `scale`, with its `items`, among the `people` of each `group`
        of a column `by`. The first row is the total in everyone, which `alpha` and `omega` repeat.
    retest
        For each `scale` and two sittings (`between`): `people`, `r`, `icc`, the mean `change`, and
        the share with the `same_result` at a cut-off. `is_column` marks a total of the file's own.
    table
        A row an `item`: `people`, `mean`, `item_rest`, `alpha_if_dropped`, `auc`, and the model's
        `slope`, `slope_error` and `intercepts`, one for each answer given but the lowest.
    answers
        The `people` and `share` of each `group` who scored so many `points` on each `item`.
    model
        None where a critical problem says why.
    keyed
        Each person's points, with their outcome and groups, if they were asked for.
    """

    n_people: int
    alpha: Estimate
    omega: Estimate
    reliability: pd.DataFrame
    retest: pd.DataFrame
    table: pd.DataFrame
    answers: pd.DataFrame
    model: TraitModel | None
    dif_by: tuple[Dif, ...]
    problems: tuple[Problem, ...]
    keyed: pd.DataFrame | None

    @property
    def dif(self) -> pd.DataFrame:
        """The tests by every column, as one table."""
        tables = [each.table for each in self.dif_by if not each.obstacle]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=DIF_COLUMNS)
