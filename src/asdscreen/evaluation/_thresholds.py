"""Where each model flags. No threshold comes from the scores of the people whom it is tested on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from asdscreen.core import Floats
from asdscreen.evaluation._predictions import Failure, Predictions
from asdscreen.evaluation._splitters import Fold, inner_folds
from asdscreen.learners import Learner
from asdscreen.stats import ScoreCounts

OWN_BOUNDARY = 0.5
"""The probability at which every estimator flags by itself, as in WEKA and the papers."""

Results = list[Predictions | Failure]


def set_thresholds(
    results: Results,
    probability: float | None,
    predict: Callable[[Sequence[Learner], list[Fold]], Results],
) -> Results:
    """Flag by Youden's index, or above `probability` where a model gives one.

    `predict` runs learners on other folds, which a single split needs.
    """
    ran = [each for each in results if isinstance(each, Predictions)]
    ruled = [each for each in ran if not each.learner.has_own_rule]
    by_youden = [each for each in ruled if probability is None or each.learner.item_sum]
    flagged: dict[Predictions | Failure, Predictions | Failure] = {}
    if probability is not None and probability != OWN_BOUNDARY:
        flagged |= {p: _above(p, probability) for p in ruled if p.learner.gives_probability}
    if by_youden and (trials := ran[0].trials).is_hold_out:
        folds = inner_folds(trials.people, trials.folds[0].train, seed=0)
        inner = predict([each.learner for each in by_youden], folds)
        flagged |= dict(zip(by_youden, map(_by_inner_folds, by_youden, inner), strict=True))
    else:
        flagged |= {each: _by_other_folds(each) for each in by_youden}
    return [flagged.get(each, each) for each in results]


def _above(predictions: Predictions, probability: float) -> Predictions:
    return _at(predictions, float(np.nextafter(probability, np.inf)))


def _at(predictions: Predictions, threshold: float) -> Predictions:
    return replace(predictions, flagged=predictions.score >= threshold, threshold=threshold)


def _by_inner_folds(
    predictions: Predictions, inner: Predictions | Failure
) -> Predictions | Failure:
    if isinstance(inner, Failure):
        return replace(inner, cause=f"Its threshold needs inner folds. {inner.cause}")
    inner = _by_other_folds(inner)
    assert inner.threshold is not None
    # A sum's saved rule is the one that was tested. Any other model is fitted again first.
    fold_rates = None if inner.learner.is_fixed else inner.fold_rates
    return replace(_at(predictions, inner.threshold), fold_rates=fold_rates)


def _by_other_folds(predictions: Predictions) -> Predictions:
    """A fold's training people are those whom its repeat's other folds have scored."""
    trials, score, learner = predictions.trials, predictions.score, predictions.learner
    everyone = ScoreCounts(score, trials.is_case, trials.sampling.weight)
    thresholds: list[float] = []
    rates: list[Floats] = []
    start = 0
    for _, folds in groupby(trials.folds, lambda fold: fold.repeat):
        ends = np.cumsum([0, *(len(fold.test) for fold in folds)]).tolist()
        repeat = slice(start, start := start + ends[-1])
        is_all = ends[-1] == len(score)
        weight = trials.sampling[repeat].weight
        counts = everyone if is_all else ScoreCounts(score[repeat], trials.is_case[repeat], weight)
        chosen = [_youden(learner, counts, slice(*tested)) for tested in pairwise(ends)]
        thresholds += chosen
        rates.append(counts.rates(np.array(chosen)))
    return replace(
        predictions,
        flagged=score >= np.array(thresholds)[trials.fold],
        threshold=_youden(learner, everyone),
        fold_rates=np.vstack(rates),
    )


def _youden(learner: Learner, counts: ScoreCounts, without: slice = slice(0)) -> float:
    return counts.youden_threshold(without, in_points=learner.item_sum is not None)
