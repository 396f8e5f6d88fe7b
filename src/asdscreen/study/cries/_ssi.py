"""A close look at SSI: its rules, each child's result, and a permutation test."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints, People, Progress
from asdscreen.evaluation import Fold, Predictions
from asdscreen.learners import Bags, FittedLearner, LearningData, Sample, Training, find_rules
from asdscreen.stats import permutation_p, placements
from asdscreen.study.cries._cohort import HeldApart


@dataclass(frozen=True, eq=False)
class FittedSsi:
    """The fits of the first round of folds, and the `final` one on the children in `train`.

    Those are everyone, or the training set of a single split.
    """

    cohort: Cohort
    data: LearningData
    by_fold: dict[Fold, FittedLearner]
    train: Ints
    final: FittedLearner

    @classmethod
    def of(cls, cohort: Cohort, ssi: Predictions, seed: int) -> Self:
        data, trials = LearningData.of(cohort), ssi.trials

        def fit(train: Ints) -> FittedLearner:
            training = Training(Sample(data, train), cohort.people.is_case[train], seed)
            return training.fit(ssi.learner)

        by_fold = {fold: fit(fold.train) for fold in trials.folds if fold.repeat == 0}
        train = trials.folds[0].train if trials.is_hold_out else np.arange(cohort.n_people)
        return cls(cohort, data, by_fold, train, fit(train))

    @property
    def usual_units(self) -> int:
        return round(np.median(np.bincount(self.cohort.person)[self.train]))

    def bags(self, fit: FittedLearner, children: Ints) -> Bags:
        """Give some children's units as a fit sees them."""
        sample = Sample(self.data, children)
        return Bags(np.asarray(fit.view.inputs(sample).features), sample.bags[1])


N_PERMUTATIONS = 199
_STAGE = "Shuffling outcomes"


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """SSI's AUC in one round of folds, and the same figure from each shuffle of the outcomes."""

    auc: float
    shuffled: Floats

    @property
    def p(self) -> float:
        return permutation_p(self.auc, self.shuffled)


def shuffle_outcomes(
    people: People, folds: Sequence[Fold], n_permutations: int, seed: int
) -> Bools:
    """Give the true outcomes, then a row for each shuffle.

    Outcomes move only among children tested together, or never tested. Each shuffle then fits the
    stratified folds as well as the truth does, which makes the test exact with the folds fixed.
    """
    stratum = np.zeros(len(people.is_case), dtype=np.int64)
    for number, fold in enumerate(folds, start=1):
        stratum[fold.test] = number
    _, first, group = np.unique(people.group, return_index=True, return_inverse=True)
    shuffled = np.tile(people.is_case[first], (n_permutations, 1))
    random = np.random.default_rng(seed)
    for number in np.unique(stratum):
        inside = stratum[first] == number
        shuffled[:, inside] = random.permuted(shuffled[:, inside], axis=1)
    return np.vstack([people.is_case, shuffled[:, group]])


def permutation_test(
    ssi: FittedSsi, n_permutations: int, seed: int, progress: Progress
) -> PermutationTest:
    """Find the rules afresh for each shuffle (Ojala and Garriga 2010).

    A fold's view and peaks do not depend on outcomes, so they serve every shuffle.
    """
    outcomes = shuffle_outcomes(ssi.cohort.people, list(ssi.by_fold), n_permutations, seed)
    aucs = np.empty((len(ssi.by_fold), len(outcomes)))
    for number, (fold, fit) in enumerate(ssi.by_fold.items()):
        train, test = ssi.bags(fit, fold.train), ssi.bags(fit, fold.test)
        for shuffle, is_case in enumerate(outcomes):
            score = find_rules(train, is_case[fold.train]).score_bags(test.values, test.person)
            aucs[number, shuffle] = placements(score, is_case[fold.test]).mean()
            progress(_STAGE, number * len(outcomes) + shuffle + 1, aucs.size)
    means = np.nanmean(aucs, axis=0)
    return PermutationTest(float(means[0]), means[1:])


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
            "child": cohort.people.frame[cohort.person_column].to_numpy(),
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
