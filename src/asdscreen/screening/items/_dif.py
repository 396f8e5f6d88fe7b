"""Which items work differently across a column's groups, and what that does to referrals."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, Column, Ints, Progress, Role, policy, split_names
from asdscreen.features.irt import Categories, Contrast, GroupModel
from asdscreen.screening._groupings import NOT_RECORDED, column_to_group, grouping_by
from asdscreen.screening.items._results import DIF_COLUMNS, Cutoff, Dif, TraitModel, as_columns
from asdscreen.stats import ALPHA, Estimate, holm, normal_test

POWER_SHIFT = 0.5
_USUAL_POWER = 0.8
_FEWEST_ANCHORS = 2
_REFUSED = {
    Role.ITEM: "it is one of the items",
    Role.TOTAL: "it is made from the items",
}


def dif_groupings(cohort: Cohort, names: Sequence[str]) -> dict[str, pd.Categorical]:
    """Group people by the columns named, or else by sex."""
    names = split_names(names, list(cohort.frame))
    if [name.casefold() for name in names] == ["none"]:
        return {}
    columns = [column_to_group(cohort, name, "dif", _REFUSED) for name in names] or [
        each for each in cohort.columns if each.role is Role.COVARIATE and each.meaning == "sex"
    ][:1]
    return {column.name: _grouping(cohort, column) for column in columns}


def _grouping(cohort: Cohort, column: Column) -> pd.Categorical:
    if column.role is Role.OUTCOME:
        return outcome_grouping(cohort)
    grouping = grouping_by(cohort, column)
    return grouping.set_categories([each for each in grouping.categories if each != NOT_RECORDED])


def outcome_grouping(cohort: Cohort) -> pd.Categorical:
    return pd.Categorical.from_codes(cohort.people.is_case.astype(int), ["others", "cases"])


def find_dif(
    by: str,
    grouping: pd.Categorical,
    answers: Categories,
    model: TraitModel,
    cutoffs: Sequence[Cutoff],
    seed: int,
    progress: Progress,
) -> Dif:
    labels, group = _groups(grouping)
    if len(labels) < 2:
        return Dif(by, f"it has no two groups of {policy.DIF_FEWEST_IN_A_GROUP} people or more")
    fitted = GroupModel(answers, group, model.items, seed)
    if not fitted.fit.converged:
        return Dif(by, "the model of its groups did not converge")
    n_items, smallest = len(model.names), 1 + int(np.argmin(fitted.sizes[1:]))
    contrasts, powers = [], []
    for item in range(n_items):
        progress(f"Comparing the items by {by}", item, n_items)
        powers.append(fitted.power(item, smallest, ALPHA / n_items, policy.DIF_LEAST_SHIFT))
        contrasts.append(fitted.free([item]))
    table = pd.DataFrame([_test(each, labels) for each in contrasts], columns=DIF_COLUMNS)
    table = table.assign(item=model.names, by=by)
    table["p_adjusted"] = holm(table["p"].to_numpy(float))
    suspects = table[(table["p_adjusted"] <= ALPHA) & (table["shift"] >= policy.DIF_LEAST_SHIFT)]
    flagged = _confirmed(
        fitted, contrasts, suspects.sort_values("chi2", ascending=False).index.tolist()
    )
    table["flagged"] = table.index.isin(flagged)
    table["power"] = np.where(table["p"].isna(), 0, [each.at(POWER_SHIFT) for each in powers])
    typical = int(np.argsort(table["power"].to_numpy())[(n_items - 1) // 2])
    detectable = powers[typical].shift_for(_USUAL_POWER)
    groups = {
        "group": labels,
        "people": np.bincount(group[group >= 0]),
        "used": fitted.sizes,
        "trait_mean": fitted.means,
        "trait_sd": fitted.spreads,
    }
    return Dif(
        by,
        n_left_out=int(np.sum(group < 0)),
        groups=pd.DataFrame(groups),
        table=table,
        impact=pd.DataFrame(_impact(fitted, flagged, labels, cutoffs)),
        power=float(table["power"][typical]),
        detectable_shift=detectable,
        detectable_points=detectable * float(fitted.points_a_logit[smallest - 1, typical]),
    )


def _groups(grouping: pd.Categorical) -> tuple[list[str], Ints]:
    """Give those that are large enough. The reference is the first of two, or the largest."""
    sizes = grouping.value_counts()
    labels = list(sizes.index[sizes >= policy.DIF_FEWEST_IN_A_GROUP])
    if len(labels) > 2:
        labels.insert(0, labels.pop(labels.index(sizes.idxmax())))
    return labels, grouping.set_categories(labels).codes.astype(np.int64)


def _confirmed(
    fitted: GroupModel, contrasts: Sequence[Contrast], suspects: Sequence[int]
) -> tuple[int, ...]:
    """Keep those that still pass once the stronger ones are no longer anchors.

    An anchor that differs one way makes every sound item seem to differ the other way.
    """
    if not suspects:
        return ()
    kept = contrasts[suspects[0]]
    for item in suspects[1:]:
        trial, n_left = fitted.free([item], after=kept), len(contrasts) - len(kept.freed)
        if trial.p * n_left <= ALPHA and (trial.shift >= policy.DIF_LEAST_SHIFT).any():
            kept = trial
    return kept.freed


def _test(contrast: Contrast, labels: Sequence[str]) -> dict[str, object]:
    if np.isnan(contrast.p):
        return {}
    at = int(np.nanargmax(contrast.shift))
    return {
        "group": labels[at + 1],
        "chi2": contrast.chi2,
        "df": contrast.df,
        "p": contrast.p,
        **as_columns(effect=_points(contrast, at)),
        "effect_unsigned": contrast.unsigned[at],
        "shift": contrast.shift[at],
    }


def _points(contrast: Contrast, at: int) -> Estimate:
    return normal_test(float(contrast.signed[at]), float(contrast.error[at]))


def _impact(
    fitted: GroupModel, flagged: Sequence[int], labels: Sequence[str], cutoffs: Sequence[Cutoff]
) -> Iterator[dict[str, object]]:
    if not 0 < len(flagged) <= fitted.points_a_logit.shape[1] - _FEWEST_ANCHORS:
        return
    together = fitted.free(flagged)
    for at, label in enumerate(labels[1:] if together.converged else ()):
        effect = {"group": label, **as_columns(points=_points(together, at))}
        if not cutoffs:
            yield effect
        for each in cutoffs:
            own, as_reference = together.shares_reaching(each.at_least, each.points, at + 1)
            yield effect | {
                "scale": each.item_sum.name,
                "cutoff": each.item_sum.cutoff,
                "referred": own,
                "referred_as_reference": as_reference,
            }
