"""Paired tests between models, and choosing the best and the recommended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from asdscreen import stats
from asdscreen.evaluation._performance import Performance, Resampling
from asdscreen.evaluation._predictions import Predictions
from asdscreen.learners import Learner
from asdscreen.stats import Estimate

Metric = Literal["auc", "accuracy"]
METRICS: tuple[Metric, ...] = ("auc", "accuracy")


@dataclass(frozen=True)
class Contrast:
    """A model's figure minus a baseline's. `p_adjusted` is by Holm, within the family tested."""

    learner: Learner
    baseline: Learner
    metric: Metric
    test: str
    difference: stats.Difference
    p_adjusted: float

    @property
    def verdict(self) -> Literal["better", "worse", "no clear difference"]:
        if not self.p_adjusted <= stats.ALPHA:
            return "no clear difference"
        return "better" if self.difference.value > 0 else "worse"


def contrast_family(
    pairs: Sequence[tuple[Predictions, Predictions]], metric: Metric
) -> list[Contrast]:
    """Test each model against its baseline, as one family."""
    tests = [_paired_test(model, baseline, metric) for model, baseline in pairs]
    adjusted = stats.holm(np.array([difference.p for _, difference in tests]))
    return [
        Contrast(model.learner, baseline.learner, metric, name, _possible(difference), float(p))
        for (model, baseline), (name, difference), p in zip(pairs, tests, adjusted, strict=True)
    ]


def _possible(difference: stats.Difference) -> stats.Difference:
    """Cut an interval to what two fractions can differ by, which that of few folds may exceed."""
    return replace(difference, low=max(difference.low, -1.0), high=min(difference.high, 1.0))


def _paired_test(
    model: Predictions, baseline: Predictions, metric: Metric
) -> tuple[str, stats.Difference]:
    trials = model.trials
    is_of_totals = all(p.is_pooled and p.learner.is_total for p in (model, baseline))
    if metric == "auc" and (trials.is_hold_out or is_of_totals):
        placed = model.placed, baseline.placed
        return "DeLong's test", stats.delong_test(*placed, trials.is_case, trials.sampling)
    if trials.is_hold_out:
        name = "McNemar's exact test" if trials.sampling.weight is None else "a weighted z-test"
        return name, stats.mcnemar_test(model.right, baseline.right, trials.sampling)
    if metric == "auc":
        gaps = trials.towards_mean(model.fold_auc - baseline.fold_auc, trials.pairs)
    else:
        weight = None if trials.pairs is None else trials.sampling.weights
        gaps = trials.towards_mean(model.fold_accuracy - baseline.fold_accuracy, weight)
    difference = stats.corrected_t_test(gaps, trials.test_to_train)
    return "corrected resampled t-test", difference


TOLERABLE_LOSS = 0.02
"""The AUC that a simpler model may give up before a comparison is called inconclusive."""


@dataclass(frozen=True)
class Selection:
    """The model with the highest AUC, and the AUC to expect of whichever model comes top."""

    best: Performance
    auc: Estimate

    @property
    def model(self) -> str:
        return self.best.learner.id

    @property
    def beats_chance(self) -> bool:
        return stats.beats_chance(self.auc)


@dataclass(frozen=True)
class Recommendation:
    """The simplest model that the best does not significantly beat.

    Where the best is clearly better than chance, the recommended model must be so too.

    `against_best` is its AUC minus the best model's, or None when it is the best. With
    `is_withheld`, nothing is recommended, and `performance` is only what would have been.
    """

    performance: Performance
    against_best: Contrast | None
    reason: str
    is_withheld: bool = False

    @property
    def model(self) -> str | None:
        return None if self.is_withheld else self.performance.learner.id

    @property
    def is_inconclusive(self) -> bool:
        return _admits_loss(self.against_best)


def select(candidates: Sequence[Performance], resampling: Resampling) -> Selection:
    """Pick by AUC, with bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis 2018).

    Each draw picks its own winner, which is then scored on the people whom that draw missed.
    """
    # Among equals, the simplest wins.
    ordered = sorted(candidates, key=lambda model: model.learner.simplicity_order)
    best = max(ordered, key=lambda model: round(model.predictions.auc, 12))
    if len(ordered) == 1:
        return Selection(best, best.metrics["auc"])
    drawn, missed = np.stack([resampling.auc_draws(each.predictions) for each in ordered], axis=1)
    winners = drawn.clip(max=1).round(12).argmax(axis=0)
    fresh = missed[winners, np.arange(len(winners))]
    corrected = float(np.clip(np.nanmean(fresh), 0, best.predictions.auc))
    return Selection(best, resampling.auc_interval(corrected, fresh))


def recommend(
    candidates: Sequence[Performance], selected: Selection, against_best: Sequence[Contrast]
) -> Recommendation:
    """Recommend a model, given each other model's contrast with the best on AUC."""
    contrasts = {contrast.learner: contrast for contrast in against_best}
    beaten = {contrast.learner for contrast in against_best if contrast.verdict == "worse"}
    unbeaten = [model for model in candidates if model.learner not in beaten]
    # With few people and many tests, even a useless model may not be significantly beaten.
    choice = min(
        (model for model in unbeaten if _is_of_use(model, selected)),
        key=lambda model: (
            model.learner.simplicity_order,
            model is not selected.best,
            -model.predictions.auc,
        ),
    )
    contrast = contrasts.get(choice.learner)
    order = choice.learner.simplicity_order
    passes_over = any(model.learner.simplicity_order < order for model in unbeaten)
    reason = _reason(choice, candidates, selected, contrast, passes_over=passes_over)
    return Recommendation(choice, contrast, reason)


def _is_of_use(model: Performance, selected: Selection) -> bool:
    """Where nothing beats chance there is no useful model to prefer, and none is ruled out."""
    return (
        stats.beats_chance(model.metrics["auc"])
        or model is selected.best
        or not selected.beats_chance
    )


def _admits_loss(contrast: Contrast | None) -> bool:
    return contrast is not None and contrast.difference.low < -TOLERABLE_LOSS


def _reason(
    choice: Performance,
    candidates: Sequence[Performance],
    selected: Selection,
    contrast: Contrast | None,
    *,
    passes_over: bool,
) -> str:
    if contrast:
        gap = contrast.difference
        reason = (
            f"It is the simplest model {'clearly better than chance ' * passes_over}that the best "
            f"({contrast.baseline.name}) does not significantly beat, allowing for the number of "
            f"tests; its AUC minus the best's is {gap.value:+z.3f} ({gap.low:+z.3f} to "
            f"{gap.high:+z.3f}, unadjusted)."
        )
        if _admits_loss(contrast):
            reason += f" That comparison is inconclusive: it could be worse by {-gap.low:.3f}."
    elif passes_over:
        reason = (
            "It has the highest AUC, and every simpler model is significantly beaten or not "
            "clearly better than chance."
        )
    elif len(candidates) == 1:
        reason = "It is the only model compared."
    elif any(m.learner.simplicity_order < choice.learner.simplicity_order for m in candidates):
        reason = "It has the highest AUC and significantly beats every simpler model."
    else:
        reason = "No model has a higher AUC, and none is simpler."
    return reason
