"""Learning a decision rule from training people alone: for one sample, or in each fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from asdscreen.core import Bools, Cohort, Floats, InputError, Ints, Progress
from asdscreen.evaluation import Failure, Predictions, Trials, inner_folds, predict_out_of_fold
from asdscreen.learners import Learner, LearningData, Sample, Training
from asdscreen.screening.decisions._rule import NO_TARGETS, DecisionRule, Targets
from asdscreen.stats import ScoreCounts, platt_scaling, roc_curve

# 0.9 of 30 people is 27, whatever floating point says.
_ROUNDING = 1e-12
_STAGE = "Setting probabilities and thresholds"
_Scored = tuple[Floats, Bools, Floats | None]


def needs_inner_folds(learner: Learner) -> bool:
    """Whether its scores have learnt from the outcomes. Only a plain sum's have not."""
    return not learner.is_fixed


def _held_out_scores(
    cohort: Cohort, learner: Learner, samples: Iterable[Ints], seed: int, n_jobs: int | None
) -> Iterator[_Scored]:
    """Give the scores, outcomes and any weights of each sample, using nobody outside it."""
    if needs_inner_folds(learner):
        yield from (_inner_scores(cohort, learner, people, seed, n_jobs) for people in samples)
        return
    data = LearningData.of(cohort)
    for people in samples:
        sample, is_case = Sample(data, people), cohort.people.is_case[people]
        fitted = Training(sample, is_case, seed).fit(learner)
        yield (
            fitted.predict(fitted.view.inputs(sample))[0],
            is_case,
            cohort.people.sampling[people].weight,
        )


def _inner_scores(
    cohort: Cohort, learner: Learner, people: Ints, seed: int, n_jobs: int | None
) -> _Scored:
    folds = inner_folds(cohort.people, people, seed)
    cause = "A training set has only one person of a class."
    if len(folds) > 1:
        [inner] = predict_out_of_fold(cohort, [learner], folds, seed=seed, n_jobs=n_jobs)
        if not isinstance(inner, Failure):
            return inner.score, inner.trials.is_case, inner.trials.sampling.weight
        cause = inner.cause
    raise InputError(
        f"{cohort.source.name}: {learner.name} could not be fitted on the inner folds that set its "
        f"probabilities and thresholds. {cause.rstrip('.')}. Try another with --models.",
        "models",
    )


def fit_rule(
    cohort: Cohort,
    learner: Learner,
    people: Ints | None = None,
    *,
    targets: Targets = NO_TARGETS,
    seed: int = 0,
    n_jobs: int | None = None,
) -> DecisionRule:
    """Learn the rule for a learner that is trained on `people`, or on everyone.

    Raises
    ------
    InputError
        When the rule needs inner folds, and the learner cannot be fitted on them.
    """
    people = np.arange(cohort.n_people) if people is None else people
    [rule] = _fit_rules(cohort, learner, [people], targets, seed, n_jobs)
    return rule


def _fit_rules(
    cohort: Cohort,
    learner: Learner,
    samples: Sequence[Ints],
    targets: Targets,
    seed: int,
    n_jobs: int | None,
) -> Iterator[DecisionRule]:
    if not needs_fitting(learner, targets):
        return repeat(DecisionRule(), len(samples))
    return (
        DecisionRule(
            None if learner.gives_probability else platt_scaling(score, is_case, weight),
            choose_thresholds(score, is_case, targets, weight) if targets else None,
        )
        for score, is_case, weight in _held_out_scores(cohort, learner, samples, seed, n_jobs)
    )


def needs_fitting(learner: Learner, targets: Targets) -> bool:
    return bool(targets) or not learner.gives_probability


def choose_thresholds(
    score: Floats, is_case: Bools, targets: Targets, weight: Floats | None = None
) -> tuple[float, float]:
    """Give the highest threshold that meets the sensitivity and the lowest for the specificity."""
    curve = roc_curve(score, is_case, weight)
    values = curve.thresholds[1:]
    # Halfway between scores, so that one unseen in training goes to the nearer side.
    halfway = np.maximum((values[:-1] + values[1:]) / 2, np.nextafter(values[1:], np.inf))
    cuts = np.r_[np.inf, halfway, -np.inf]
    chosen = []
    if targets.sensitivity is not None:
        chosen.append(float(cuts[curve.sensitivity >= targets.sensitivity - _ROUNDING][0]))
    if targets.specificity is not None:
        specificity = 1 - curve.false_positive_rate
        chosen.append(float(cuts[specificity >= targets.specificity - _ROUNDING][-1]))
    lower, upper = chosen[0], chosen[-1]
    if lower <= upper:
        return lower, upper
    # They cross, so every threshold between them meets both targets and no band is needed.
    between = cuts[(upper <= cuts) & (cuts <= lower)]
    middle = float(between[len(between) // 2])
    return middle, middle


@dataclass(frozen=True, eq=False)
class FoldRules:
    """A rule a fold, and a probability and a `Zone` for each trial.

    `fold_rates` is as in `Predictions`, for the targets' thresholds.
    """

    rules: tuple[DecisionRule, ...]
    probability: Floats
    zones: Ints
    fold_rates: Floats | None


def fit_fold_rules(
    cohort: Cohort,
    predictions: Predictions,
    targets: Targets,
    seed: int,
    n_jobs: int | None,
    progress: Progress,
) -> FoldRules:
    folds, learner = predictions.trials.folds, predictions.learner
    rules, probabilities, zones = [], [], []
    start = 0
    fitted = _fit_rules(cohort, learner, [fold.train for fold in folds], targets, seed, n_jobs)
    for fold, rule in zip(folds, fitted, strict=True):
        tested = slice(start, start := start + len(fold.test))
        rules.append(rule)
        probabilities.append(rule.probability(predictions.score[tested]))
        zones.append(rule.zones(predictions.score[tested], predictions.flagged[tested]))
        progress(_STAGE, len(rules), len(folds))
    fold_rates = None
    if targets:
        trials = predictions.trials
        counts = ScoreCounts(predictions.score, trials.is_case, trials.sampling.weight)
        lower, upper = map(counts.rates, np.array([rule.thresholds for rule in rules]).T)
        fold_rates = np.column_stack([lower[:, 0], upper[:, 1]])
    return FoldRules(tuple(rules), np.concatenate(probabilities), np.concatenate(zones), fold_rates)


def first_repeats(predictions: Predictions, n_repeats: int) -> Predictions:
    folds = [fold for fold in predictions.trials.folds if fold.repeat < n_repeats]
    n_trials = sum(len(fold.test) for fold in folds)
    return replace(
        predictions,
        trials=Trials(predictions.trials.people, folds),
        score=predictions.score[:n_trials],
        flagged=predictions.flagged[:n_trials],
    )
