"""Out-of-fold predictions, from which every figure is computed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints, People, Sampling
from asdscreen.evaluation._splitters import Fold
from asdscreen.learners import Estimator, Learner
from asdscreen.stats import pair_weights, placements, roc_curve


@dataclass(frozen=True, eq=False)
class Trials:
    """Each testing of a person, fold after fold. Every learner's predictions are in this order."""

    people: People
    folds: list[Fold]

    @cached_property
    def person(self) -> Ints:
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def fold(self) -> Ints:
        """The position in `folds`."""
        return np.repeat(np.arange(len(self.folds)), [len(fold.test) for fold in self.folds])

    @cached_property
    def repeat(self) -> Ints:
        return np.array([fold.repeat for fold in self.folds])[self.fold]

    @cached_property
    def is_case(self) -> Bools:
        return self.people.is_case[self.person]

    @cached_property
    def tested(self) -> Ints:
        """The people who were tested at all."""
        return np.flatnonzero(np.bincount(self.person))

    @cached_property
    def sampling(self) -> Sampling:
        sampling, n_repeats = self.people.sampling, len(self.person) / len(self.tested)
        return replace(sampling[self.person], unseen_weight=sampling.unseen_weight * n_repeats)

    @property
    def are_sites(self) -> bool:
        return self.folds[0].is_site

    @cached_property
    def pairs(self) -> Floats | None:
        """Each trial's pairs of a case and another in its fold, where folds differ in those."""
        if self.sampling.is_simple and not self.are_sites:
            return None
        return pair_weights(self.is_case, self.fold, self.sampling.weights)

    def towards_mean(self, by_fold: Floats, weight: Floats | None) -> Floats:
        """Rescale the folds that have a figure, so that their plain mean is the weighted one."""
        is_known = ~np.isnan(by_fold)
        if weight is None:
            return by_fold[is_known]
        values, shares = by_fold[is_known], np.bincount(self.fold, weight)[is_known]
        mean = np.average(values, weights=shares)
        return mean + (values - mean) * shares / shares.mean()

    @property
    def is_hold_out(self) -> bool:
        return len(self.folds) == 1

    @property
    def test_to_train(self) -> float:
        return len(self.person) / sum(len(fold.train) for fold in self.folds)

    def mean_by_fold(self, values: Floats | Bools) -> Floats:
        return _means(self.fold, values, self.sampling.weight)

    def mean_by_person(self, values: Floats | Bools) -> Floats:
        """Average over repeats, for the people in `tested`."""
        return _means(self.person, values)[self.tested]


@dataclass(frozen=True, eq=False)
class Predictions:
    """One learner's score and flag in each trial.

    Attributes
    ----------
    fit_seconds
        The processor time of all its fits together.
    threshold
        The score from which its fit on everyone should flag. None where its own flag stands.
    fold_rates
        Where each fold learnt a threshold: a row a fold, with the sensitivity and specificity that
        it has on everyone. Their spread is how far the final rule may lie from the folds' mean.
    averages_folds
        Even a sum's AUC is the mean over folds, as in WEKA.
    estimators
        Each fold's fit, where the learner keeps them.
    """

    learner: Learner
    trials: Trials
    score: Floats
    flagged: Bools
    fit_seconds: float
    approximation: str | None = None
    threshold: float | None = None
    fold_rates: Floats | None = None
    averages_folds: bool = False
    estimators: tuple[Estimator, ...] = ()

    @property
    def final_learner(self) -> Learner:
        """The learner to fit on everyone."""
        learner = self.learner
        return learner if self.threshold is None else learner.flagging_from(self.threshold)

    @property
    def threshold_spread(self) -> tuple[float, float]:
        """The standard deviations of `fold_rates`."""
        return (0, 0) if self.fold_rates is None else tuple(self.fold_rates.std(axis=0))

    @property
    def is_pooled(self) -> bool:
        """Whether nothing was fitted, so that people of different folds can be compared."""
        return self.learner.is_fixed and not (self.averages_folds or self.trials.are_sites)

    @cached_property
    def placed(self) -> Floats:
        return self._placed(None if self.is_pooled else self.trials.fold)

    def forget_placements(self) -> None:
        """Free as much memory as the scores take. The figures made from them stay."""
        vars(self).pop("placed", None)

    def _placed(self, fold: Ints | None) -> Floats:
        return placements(self.score, self.trials.is_case, fold, self.trials.sampling.weight)

    @cached_property
    def fold_auc(self) -> Floats:
        """NaN for a fold that tests one class only."""
        trials = self.trials
        placed = self._placed(trials.fold) if self.is_pooled else self.placed
        # Both classes' placements average to the AUC, so everyone's do.
        return trials.mean_by_fold(placed)

    @cached_property
    def auc(self) -> float:
        if self.is_pooled:
            return self.trials.sampling.mean(self.placed)
        return float(self.trials.towards_mean(self.fold_auc, self.trials.pairs).mean())

    @cached_property
    def roc(self) -> Floats:
        """Rows of false positive rate and sensitivity, from the scores of every trial."""
        return roc_curve(self.score, self.trials.is_case, self.trials.sampling.weight).thinned()

    @cached_property
    def training_noise(self) -> float:
        """The share of the scores' variance that another training sample would change.

        A person's score varies between repeats because a different fold of the others is left out.
        The jackknife scales that up to a whole new sample. One repeat shows none of it.
        """
        trials = self.trials
        n_retests = len(self.score) - len(trials.tested)
        if not n_retests or not self.score.var():
            return 0.0
        usual = _means(trials.person, self.score)[trials.person]
        between_repeats = ((self.score - usual) ** 2).sum() / n_retests
        share = between_repeats / trials.test_to_train / self.score.var()
        return min(round(float(share), 12), 1.0)

    @property
    def right(self) -> Bools:
        return self.flagged == self.trials.is_case

    @cached_property
    def fold_accuracy(self) -> Floats:
        return self.trials.mean_by_fold(self.right)

    def to_frame(self) -> pd.DataFrame:
        """Give a row a trial. Repeats, folds, rows and people are counted from 1."""
        trials = self.trials
        repeat, number = np.array([(fold.repeat, fold.number) for fold in trials.folds]).T + 1
        return pd.DataFrame(
            {
                "model": self.learner.id,
                "prepare": self.learner.preparation.id,
                "repeat": repeat[trials.fold],
                "fold": number[trials.fold],
                "row": trials.people.frame.index.to_numpy()[trials.person],
                "person": trials.person + 1,
                "outcome": trials.is_case.astype(np.int8),
                "score": self.score,
                "flagged": self.flagged.astype(np.int8),
            }
        )


@dataclass(frozen=True)
class Failure:
    """A learner that could not be fitted or could not predict."""

    learner: Learner
    cause: str


def _means(key: Ints, values: Floats | Bools, weight: Floats | None = None) -> Floats:
    known = ~np.isnan(values)
    values = np.where(known, values, 0)
    amounts = (values, known) if weight is None else (values * weight, known * weight)
    with np.errstate(invalid="ignore"):
        return np.bincount(key, amounts[0]) / np.bincount(key, amounts[1])
