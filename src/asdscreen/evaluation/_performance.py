"""A model's metrics and their intervals. People are the sample; repeats are not extra people."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from asdscreen import stats
from asdscreen.core import Floats
from asdscreen.evaluation._predictions import Predictions, Trials
from asdscreen.learners import Learner
from asdscreen.stats import Bootstrap, Confusion, Estimate

N_DRAWS = 2_000


@dataclass(frozen=True, eq=False)
class Performance:
    """How one model did on people whom it had not seen.

    A fitted model's AUC is the mean over folds. The other metrics come from `confusion`, which
    counts each tested person once, averaged over repeats.
    """

    predictions: Predictions
    metrics: Mapping[str, Estimate]
    confusion: Confusion

    @property
    def learner(self) -> Learner:
        return self.predictions.learner


class Resampling:
    """One set of bootstrap draws of the tested people, shared by every model."""

    def __init__(self, trials: Trials, seed: int) -> None:
        self._trials = trials
        self._is_case = trials.people.is_case[trials.tested]
        self._sampling = trials.people.sampling[trials.tested]
        self._weight = self._sampling.weights
        self._sides = (self._is_case, ~self._is_case)
        self._bootstrap = Bootstrap(self._is_case, self._sampling.cluster, N_DRAWS, seed)
        self._sizes = np.array([self._weight @ side for side in self._sides])
        # Copies, relatives and unequal weights carry less information than as many people would.
        self._effective_sizes = np.array([self._sampling[side].least_size for side in self._sides])
        self.auc_draws = cache(self._auc_draws)

    def performance(self, predictions: Predictions) -> Performance:
        flagged = self._trials.mean_by_person(predictions.flagged)
        cells = np.array([side * share for side in self._sides for share in (flagged, 1 - flagged)])
        counts = cells @ self._weight
        drawn = np.array([self._bootstrap.totals(cell * self._weight) for cell in cells])
        metrics = self._confusion_metrics(counts, drawn) | self._proportions(counts, cells)
        if predictions.fold_rates is not None:
            metrics = self._with_threshold_spread(metrics, predictions.fold_rates)
        metrics = {"auc": self._auc(predictions), **metrics}
        if not (predictions.is_pooled or self._trials.is_hold_out):
            predictions.forget_placements()
        return Performance(predictions, metrics, Confusion(*counts.tolist()))

    def _auc_draws(self, predictions: Predictions) -> Floats:
        """Give two rows: the AUC in each draw, and among the people whom each draw missed.

        Each person carries their placement, averaged over repeats. To first order, a draw's AUC
        moves by the change in each class's mean placement (LeDell, Petersen and van der Laan 2015).
        """
        totals = self._bootstrap.totals_in_and_out
        placed = self._trials.mean_by_person(predictions.placed)
        draws, pairs = np.full((2, N_DRAWS), predictions.auc), self._trials.pairs
        weight = self._weight
        if pairs is not None and not predictions.is_pooled:
            weight = self._trials.mean_by_person(pairs)
        for side in self._sides:
            known = side & ~np.isnan(placed)
            gaps = np.where(known, placed - np.average(placed[known], weights=weight[known]), 0)
            with np.errstate(invalid="ignore"):
                draws += totals(gaps * weight) / totals(known * weight)
        return draws

    def auc_interval(self, auc: float, draws: Floats) -> Estimate:
        return self._widened(stats.percentile_interval(auc, draws.clip(0, 1)))

    def _auc(self, predictions: Predictions) -> Estimate:
        if self._trials.is_hold_out or predictions.is_pooled:
            trials = self._trials
            return self._widened(
                stats.delong_interval(predictions.placed, trials.is_case, trials.sampling)
            )
        # Everyone is both tested and learnt from, so the noise that training leaves in the scores
        # counts twice in the AUC's variance, and the draws hold it once.
        auc, widening = predictions.auc, np.sqrt(1 + predictions.training_noise)
        return self.auc_interval(auc, auc + widening * (self.auc_draws(predictions)[0] - auc))

    def _widened(self, auc: Estimate) -> Estimate:
        return stats.widened_auc(
            auc, *self._effective_sizes, is_skewed=not self._sampling.is_simple
        )

    def _confusion_metrics(self, counts: Floats, drawn: Floats) -> dict[str, Estimate]:
        values, draws = stats.confusion_metrics(counts), stats.confusion_metrics(drawn)
        cases, others = self._sizes
        flawless = stats.confusion_metrics(self._unseen_limits(np.array([cases, 0, 0, others])))
        unseen = stats.confusion_metrics(self._unseen_limits(counts))
        metrics = {}
        for name, value in values.items():
            estimate = stats.percentile_interval(float(value), draws[name])
            low = min(estimate.low, *flawless[name], *unseen[name])
            metrics[name] = Estimate(
                estimate.value, float(low), float(max(estimate.high, *unseen[name]))
            )
        return metrics

    def _proportions(self, counts: Floats, cells: Floats) -> dict[str, Estimate]:
        if not self._sampling.is_simple:
            parts = stats.proportions(cells).items()
            return {name: stats.ratio_interval(*part, self._sampling) for name, part in parts}
        values, metrics = stats.confusion_metrics(counts), {}
        information = self._effective_sizes / self._sizes
        for name, (_, whole) in stats.proportions(counts * information.repeat(2)).items():
            wilson = stats.wilson_interval(float(values[name] * whole), float(whole))
            metrics[name] = replace(wilson, value=float(values[name]))
        return metrics

    def _with_threshold_spread(
        self, metrics: dict[str, Estimate], fold_rates: Floats
    ) -> dict[str, Estimate]:
        """The figures average over the folds' thresholds, and the final model has just one."""
        (found, cleared), (cases, others) = fold_rates.T, self._sizes
        counts = [found * cases, (1 - found) * cases, (1 - cleared) * others, cleared * others]
        widened = {}
        for name, values in stats.confusion_metrics(np.array(counts)).items():
            defined = values[~np.isnan(values)]
            sd = float(defined.std()) if len(defined) else 0.0
            widened[name] = stats.with_spread(metrics[name], sd, -1 if name == "kappa" else 0)
        return widened

    def _unseen_limits(self, counts: Floats) -> Floats:
        """Give a confusion matrix a cell. No draw fills an empty cell, so Wilson's limit does."""
        limits = np.tile(counts[:, None], 4)
        for cell in np.flatnonzero(counts == 0):
            side, other_cell = cell // 2, cell ^ 1
            moved = self._sizes[side] * stats.wilson_interval(0, self._effective_sizes[side]).high
            limits[[cell, other_cell], cell] += (moved, -moved)
        return limits
