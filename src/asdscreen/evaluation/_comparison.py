"""Comparing learners on a cohort."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from asdscreen.core import Cohort, InputError, Progress, no_progress
from asdscreen.evaluation._loop import predict_out_of_fold, threads
from asdscreen.evaluation._performance import Performance, Resampling
from asdscreen.evaluation._predictions import Failure, Predictions, Trials
from asdscreen.evaluation._selection import (
    METRICS,
    Contrast,
    Metric,
    Recommendation,
    Selection,
    contrast_family,
    recommend,
    select,
)
from asdscreen.evaluation._splitters import Splitter
from asdscreen.evaluation._thresholds import set_thresholds
from asdscreen.learners import Learner
from asdscreen.stats import Estimate


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every learner's figures on the same folds.

    Attributes
    ----------
    threshold
        The probability above which fitted models flagged, or None for Youden's index.
    learners
        All that were asked for, in that order.
    models
        The learners that ran, by falling AUC.
    contrasts
        Each model against the best and against each plain sum, on AUC and on accuracy. One
        baseline and one metric make a family.
    preparation_contrasts
        Each prepared model against its plain form. One preparation and one metric make a family.
    """

    splitter: Splitter
    threshold: float | None
    learners: tuple[Learner, ...]
    models: tuple[Performance, ...]
    failures: tuple[Failure, ...]
    contrasts: tuple[Contrast, ...]
    preparation_contrasts: tuple[Contrast, ...]
    selected: Selection
    recommended: Recommendation

    @property
    def trials(self) -> Trials:
        return self.models[0].predictions.trials

    @property
    def featured(self) -> tuple[Performance, ...]:
        """The plain models, with the best and the recommended even if they are prepared."""
        picked = (self.selected.best, self.recommended.performance)
        return tuple(m for m in self.models if not m.learner.is_prepared or m in picked)

    @property
    def with_curves(self) -> tuple[Performance, ...]:
        """The featured models but for cut-offs, each of which is a point on its sum's curve."""
        return tuple(model for model in self.featured if not model.learner.is_reference)

    @property
    def sums(self) -> tuple[Performance, ...]:
        return _sums(self.models)

    @property
    def approximations(self) -> list[str]:
        """Sentences on the short cuts that learners took for the cohort's size."""
        return sorted({model.predictions.approximation or "" for model in self.models} - {""})

    def against(self, baseline: Performance, metric: Metric) -> list[Contrast]:
        return _against(self.contrasts, baseline, metric)


def compare(
    cohort: Cohort,
    learners: Sequence[Learner],
    splitter: Splitter,
    *,
    threshold: float | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    predict = partial(
        predict_out_of_fold,
        cohort,
        seed=seed,
        n_jobs=n_jobs,
        scheduler=scheduler,
        progress=progress,
    )
    results = set_thresholds(predict(learners, splitter.split(cohort, seed)), threshold, predict)
    predictions = [result for result in results if isinstance(result, Predictions)]
    failures = tuple(result for result in results if isinstance(result, Failure))
    if all(each.learner.is_reference for each in predictions):
        raise InputError(
            f"{cohort.source.name}: no model could be fitted. {failures[0].learner.name}: "
            f"{failures[0].cause} Try others with --models.",
            "models",
        )
    if splitter.reports_as_weka:
        predictions = [replace(each, averages_folds=True) for each in predictions]
    resampling = Resampling(predictions[0].trials, seed)
    with threads(n_jobs) as workers:
        performances = dict(
            zip(predictions, workers.map(resampling.performance, predictions), strict=True)
        )
    predictions.sort(
        key=lambda each: (
            -round(each.auc, 12),
            each.learner.simplicity_order,
            each.learner.is_reference,
        )
    )
    models = tuple(performances[each] for each in predictions)
    if splitter.reports_as_weka and predictions[0].trials.folds[-1].repeat:
        models = tuple(map(_with_mean_accuracy, models))
    candidates = [model for model in models if not model.learner.is_reference]
    selected = select(candidates, resampling)
    contrasts = tuple(
        contrast
        for baseline in dict.fromkeys([selected.best, *_sums(models)])
        for metric in METRICS
        for contrast in contrast_family(
            [(m.predictions, baseline.predictions) for m in candidates if m is not baseline], metric
        )
    )
    recommended = recommend(candidates, selected, _against(contrasts, selected.best, "auc"))
    with_and_without = _preparation_contrasts(learners, predictions)
    return Comparison(
        splitter,
        threshold,
        tuple(learners),
        models,
        failures,
        contrasts,
        with_and_without,
        selected,
        recommended,
    )


def _with_mean_accuracy(model: Performance) -> Performance:
    """Give the accuracy of WEKA's Experimenter, which is the mean over folds."""
    accuracy = float(model.predictions.fold_accuracy.mean())
    metrics = dict(model.metrics)
    for name, value in (("accuracy", accuracy), ("error_rate", 1 - accuracy)):
        pooled = metrics[name]
        metrics[name] = Estimate(value, min(pooled.low, value), max(pooled.high, value))
    return replace(model, metrics=metrics)


def _preparation_contrasts(
    learners: Sequence[Learner], predictions: Sequence[Predictions]
) -> tuple[Contrast, ...]:
    by_label = {each.learner.label: each for each in predictions}
    families = defaultdict(list)
    for learner in learners:
        if learner.is_prepared and {learner.label, learner.id} <= by_label.keys():
            families[learner.preparation].append((by_label[learner.label], by_label[learner.id]))
    return tuple(
        contrast
        for pairs in families.values()
        for metric in METRICS
        for contrast in contrast_family(pairs, metric)
    )


def _sums(models: Sequence[Performance]) -> tuple[Performance, ...]:
    return tuple(m for m in models if m.learner.item_sum and not m.learner.is_reference)


def _against(
    contrasts: Sequence[Contrast], baseline: Performance, metric: Metric
) -> list[Contrast]:
    return [c for c in contrasts if c.baseline is baseline.learner and c.metric == metric]
