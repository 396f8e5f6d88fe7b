"""Each fold's rule, learnt from its training people and applied to those whom it tests."""

from dataclasses import dataclass, replace

import numpy as np

from asdscreen.core import Cohort, Floats, Ints, Progress
from asdscreen.evaluation import Predictions, Trials
from asdscreen.screening.decisions._fit_rule import fit_rules
from asdscreen.screening.decisions._rule import DecisionRule, Targets
from asdscreen.stats import ScoreCounts

_STAGE = "Setting probabilities and thresholds"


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
    fitted = fit_rules(cohort, learner, [fold.train for fold in folds], targets, seed, n_jobs)
    for fold, rule in zip(folds, fitted, strict=True):
        tested = slice(start, start := start + len(fold.test))
        rules.append(rule)
        probabilities.append(rule.probability(predictions.score[tested]))
        zones.append(rule.zones(predictions.score[tested], predictions.flagged[tested]))
        progress(_STAGE, len(rules), len(folds))
    fold_rates = None
    if targets:
        counts = ScoreCounts(predictions.score, predictions.trials.is_case)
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
