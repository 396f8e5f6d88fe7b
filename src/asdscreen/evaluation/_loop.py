"""The one evaluation loop: fit every learner on every fold and predict the people left out."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np
import sklearn
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from asdscreen.core import Bools, Cohort, Floats, Progress, connect, no_progress
from asdscreen.evaluation._predictions import Failure, Predictions, Trials
from asdscreen.evaluation._splitters import Fold
from asdscreen.learners import Estimator, Learner, LearningData, Sample, Training, make_ready

_STAGE = "Comparing models"


@dataclass(frozen=True, eq=False)
class _Fit:
    seconds: float
    approximation: str | None
    rates: tuple[float, float] | None
    estimator: Estimator | None


def predict_out_of_fold(
    cohort: Cohort,
    learners: Sequence[Learner],
    folds: list[Fold],
    *,
    seed: int,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> list[Predictions | Failure]:
    """Give each learner's predictions, or the reason why it has none.

    Folds run on threads, or on a Dask cluster. A fold's seed depends on its position, not on which
    worker takes it.
    """
    seeds = np.random.SeedSequence(seed).generate_state(len(folds)).tolist()
    run = partial(_run_fold, LearningData.of(cohort), cohort.people.is_case, learners)
    trials = Trials(cohort.people, folds)
    ends = np.cumsum([0, *(len(fold.test) for fold in folds)]).tolist()
    scores, flags = (np.empty((len(learners), ends[-1]), kind) for kind in (float, bool))
    by_fold = []
    progress(_STAGE, 0, len(folds))
    if scheduler is None:
        make_ready(learners)
    with connect(scheduler) if scheduler is not None else threads(n_jobs) as workers:
        for (start, stop), ran in zip(pairwise(ends), workers.map(run, folds, seeds), strict=True):
            fits, scores[:, start:stop], flags[:, start:stop] = ran
            by_fold.append(fits)
            progress(_STAGE, len(by_fold), len(folds))
    by_learner = zip(learners, zip(*by_fold, strict=True), scores, flags, strict=True)
    return [_gather(trials, *each) for each in by_learner]


@contextmanager
def threads(n_jobs: int | None) -> Iterator[Executor]:
    # Libraries warn once a fold about such things as collinear items. What matters is a failure.
    # Recording also hides those that slip through as scikit-learn resets the filters in a thread.
    quiet = warnings.catch_warnings(record=True, action="ignore")
    with _native_threads().limit(limits=1), quiet:
        pool = ThreadPoolExecutor(n_jobs or cpu_count())
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _native_threads() -> ThreadpoolController:
    return ThreadpoolController()


def _run_fold(
    data: LearningData, is_case: Bools, learners: Sequence[Learner], fold: Fold, seed: int
) -> tuple[list[_Fit | str], Floats, Bools]:
    """Give each learner's fit or failure, with a row of scores and one of flags."""
    # Work is parallel at one level only, and OpenMP's limit holds just for the thread that sets it.
    _native_threads().limit(limits=1)
    training = Training(Sample(data, fold.train), is_case[fold.train], seed)
    test = Sample(data, fold.test)
    test_inputs = cache(lambda view: view.inputs(test))
    fits: list[_Fit | str] = []
    scores, flags = (np.zeros((len(learners), len(fold.test)), kind) for kind in (float, bool))
    with sklearn.config_context(skip_parameter_validation=True):
        for learner, score, flagged in zip(learners, scores, flags, strict=True):
            try:
                fitted = training.fit(learner)
                score[:], flagged[:] = fitted.predict(test_inputs(fitted.view))
                rates = None
                if learner.learns_cutoff:
                    _, learnt = fitted.predict(training.inputs(learner))
                    rates = _rates(np.r_[learnt, flagged], is_case[np.r_[fold.train, fold.test]])
                kept = fitted.estimator if learner.keeps_fits else None
                fits.append(_Fit(fitted.seconds, fitted.approximation, rates, kept))
            except Exception as error:  # An estimator may raise anything, and the others go on.
                fits.append(str(error).strip().partition("\n")[0] or type(error).__name__)
    return fits, scores, flags


def _rates(flagged: Bools, is_case: Bools) -> tuple[float, float]:
    return flagged[is_case].mean(), 1 - flagged[~is_case].mean()


def _gather(
    trials: Trials, learner: Learner, fits: Sequence[_Fit | str], score: Floats, flagged: Bools
) -> Predictions | Failure:
    causes = Counter(fit for fit in fits if isinstance(fit, str))
    if causes:
        [(commonest, _)] = causes.most_common(1)
        return Failure(learner, f"Failed in {causes.total()} of {len(fits)} folds: {commonest}")
    whole = [fit for fit in fits if isinstance(fit, _Fit)]
    return Predictions(
        learner,
        trials,
        score,
        flagged,
        fit_seconds=sum(fit.seconds for fit in whole),
        approximation=next(filter(None, (fit.approximation for fit in whole)), None),
        fold_rates=np.array([fit.rates for fit in whole]) if learner.learns_cutoff else None,
        estimators=tuple(fit.estimator for fit in whole if learner.keeps_fits),
    )
