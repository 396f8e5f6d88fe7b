"""Whether SSI does better on unseen children than it does when outcomes are shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, People, Progress
from asdscreen.evaluation import Fold
from asdscreen.learners import find_rules
from asdscreen.stats import permutation_p, placements
from asdscreen.study.cries._fitted import FittedSsi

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
