"""SSI's rules, units and children as tables."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, Floats, Ints, Role
from asdscreen.learners import FittedLearner
from asdscreen.study.cries._fitted import FittedSsi
from asdscreen.study.cries._younger import HeldApart

_PAPERS_FEATURES = ("mfcc7_vftd", "sone6_vftd")
_CHILD_COLUMNS = ["child", "person", "group", "outcome", "units", "flagged_units", "flagged"]


def rules_table(ssi: FittedSsi) -> pd.DataFrame:
    rules, *by_fold = (fit.estimator.form_ for fit in (ssi.final, *ssi.by_fold.values()))
    train, is_case = ssi.bags(ssi.final, ssi.train), ssi.cohort.people.is_case[ssi.train]
    fires = rules.row_margins(train.values, train.person) > 0
    flags = np.logical_or.reduceat(fires, train.starts)
    tails = [set(zip(each.feature, each.direction, strict=True)) for each in by_fold]
    return pd.DataFrame(
        {
            "feature": [ssi.cohort.features[position] for position in rules.feature],
            "side": np.where(rules.direction > 0, "above", "below"),
            "threshold": rules.thresholds(ssi.usual_units),
            "growth": rules.growth * np.log(2),
            "units": fires.sum(axis=0),
            "cases": flags[is_case].sum(axis=0),
            "others": flags[~is_case].sum(axis=0),
            "folds": [
                sum(tail in found for found in tails)
                for tail in zip(rules.feature, rules.direction, strict=True)
            ],
        }
    )


def scatter_table(cohort: Cohort, ruled: Sequence[str]) -> pd.DataFrame:
    """Sort the units, so that their order does not tell whose they are."""
    papers = [name for name in _PAPERS_FEATURES if name in cohort.features]
    names = list(dict.fromkeys([*ruled, *papers, *cohort.features]))[:2]
    units = cohort.frame[names].assign(is_case=cohort.is_case).dropna()
    return units.sort_values(names, ignore_index=True)


def children_table(ssi: FittedSsi, others: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Give the cohort's children with their flagged units, then the `others`."""
    cohort = ssi.cohort
    flagged_units = np.full(cohort.n_people, np.nan)
    for fold, fit in ssi.by_fold.items():
        test = ssi.bags(fit, fold.test)
        flagged_units[fold.test] = _flagged_units(fit, test.values, test.person)
    studied = pd.DataFrame(
        {
            "child": cohort.people.frame[cohort.named(Role.PERSON)[0]].to_numpy(),
            "person": np.arange(cohort.n_people) + 1,
            "group": np.where(np.isnan(flagged_units), "training", "tested"),
            "outcome": cohort.people.is_case.astype(float),
            "units": np.bincount(cohort.person),
            "flagged_units": flagged_units,
        }
    )
    table = pd.concat([studied, *(each for each in others if len(each))], ignore_index=True)
    table["flagged"] = table["flagged_units"].clip(upper=1)
    counts = dict.fromkeys(["person", "outcome", "units", "flagged_units", "flagged"], "Int64")
    return table[_CHILD_COLUMNS].astype(counts)


def flagged_by_sex(children: pd.DataFrame, sexes: Iterable[pd.Categorical]) -> dict[str, list[int]]:
    """Count the flagged cases and the flagged others of each sex, from `children_table`."""
    flagged = children[(children["group"] == "tested") & (children["flagged"] == 1)]
    sides = [flagged.index[flagged["outcome"] == outcome] for outcome in (1, 0)]
    return {
        level: [int((sex[side] == level).sum()) for side in sides]
        for sex in sexes
        for level in sex.categories
    }


def younger_rows(ssi: FittedSsi, younger: HeldApart | None) -> Iterator[pd.DataFrame]:
    fit = ssi.final
    if younger is None or fit.view.encoding is None:
        return
    person, names = pd.factorize(younger.child)
    values = fit.view.encoding.transform(younger.features.to_numpy())
    yield pd.DataFrame(
        {
            "child": np.asarray(names),
            "group": "younger",
            "outcome": younger.outcome.groupby(person).max(),
            "units": np.bincount(person),
            "flagged_units": _flagged_units(fit, values, person),
        }
    )


def _flagged_units(fit: FittedLearner, values: Floats, person: Ints) -> Floats:
    fires = (fit.estimator.form_.row_margins(values, person) > 0).any(axis=1)
    return np.bincount(person, fires).astype(float)
