"""All the figures for a decision on the recommended model."""

from dataclasses import dataclass, replace

import pandas as pd

from asdscreen import stats
from asdscreen.core import Cohort, InputError, Ints, Progress, no_progress
from asdscreen.evaluation import N_DRAWS, Comparison, Predictions
from asdscreen.learners import Learner
from asdscreen.screening.decisions._fit_rule import (
    FoldRules,
    first_repeats,
    fit_fold_rules,
    fit_rule,
    needs_fitting,
    needs_inner_folds,
)
from asdscreen.screening.decisions._operating import (
    OperatingPoint,
    at_prevalence,
    decision_curves,
    operating_point,
)
from asdscreen.screening.decisions._plan import DecisionPlan
from asdscreen.screening.decisions._rule import DecisionRule, zones_of
from asdscreen.screening.decisions._size import SampleSize, sample_size
from asdscreen.screening.decisions._subgroups import (
    ComparisonGroup,
    Subgroup,
    SubgroupTest,
    against_each,
    by_subgroup,
    differences_between,
)

# Repeats even out the luck of a split, of which a large cohort has little.
_ENOUGH_TRIALS = 100_000


@dataclass(frozen=True)
class Strategy:
    """A way to refer people: a learner at its own threshold, or at those set for the targets."""

    learner: Learner
    is_for_targets: bool
    point: OperatingPoint
    subgroups: tuple[Subgroup, ...]
    subgroup_tests: tuple[SubgroupTest, ...]
    against: tuple[ComparisonGroup, ...]

    @property
    def has_band(self) -> bool:
        """Whether anyone's result was indeterminate."""
        return self.point.indeterminate.value > 0


@dataclass(frozen=True, eq=False)
class Probabilities:
    """What rests on the rules that the folds learnt, in their first `n_repeats` repeats.

    `final_rule` is learnt from everyone. It is the one to use, and no figure comes from it.
    """

    final_rule: DecisionRule
    fold_rules: tuple[DecisionRule, ...]
    n_repeats: int
    calibration: stats.Calibration
    curves: pd.DataFrame

    @property
    def are_mapped(self) -> bool:
        return self.final_rule.log_odds is not None


@dataclass(frozen=True, eq=False)
class Decisions:
    """Figures for the recommended model, beside any published cut-off.

    Attributes
    ----------
    prevalence
        The plan's, or else the share of cases in the sample.
    strategies
        The model for the targets if there are any, the model as it is, then each cut-off.
    probabilities
        None where no rule could be fitted, for the reason in `unavailable`.
    """

    learner: Learner
    plan: DecisionPlan
    prevalence: float
    strategies: tuple[Strategy, ...]
    probabilities: Probabilities | None
    unavailable: str
    sample_size: SampleSize

    @property
    def uses_inner_folds(self) -> bool:
        return _uses_inner_folds(self.learner, self.plan)


def decide(
    cohort: Cohort,
    comparison: Comparison,
    plan: DecisionPlan,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> Decisions:
    """Work out the figures from a comparison's out-of-fold predictions."""
    prevalence = plan.prevalence or cohort.people.share_of_cases
    n_repeats = max(_ENOUGH_TRIALS // cohort.n_people, 1)
    cutoffs = [each for each in comparison.models if each.learner.is_reference]
    model, *references = (
        first_repeats(each.predictions, n_repeats)
        for each in (comparison.recommended.performance, *cutoffs)
    )
    strategies = [_strategy(each, None, plan, prevalence) for each in (model, *references)]
    if _uses_inner_folds(model.learner, plan):
        # Inner folds cost five fits for each one, so the other repeats are left out.
        model, *references = (first_repeats(each, 1) for each in (model, *references))
    probabilities, unavailable = None, ""
    try:
        by_fold = fit_fold_rules(cohort, model, plan.targets, seed, n_jobs, progress)
        final = fit_rule(cohort, model.learner, targets=plan.targets, seed=seed, n_jobs=n_jobs)
    except InputError as error:
        unavailable = str(error)
    else:
        probabilities = _probabilities(model, references, final, by_fold, prevalence, seed)
        if plan.targets:
            for_targets = replace(model, fold_rates=by_fold.fold_rates)
            strategies.insert(0, _strategy(for_targets, by_fold.zones, plan, prevalence))
    return Decisions(
        model.learner,
        plan,
        prevalence,
        tuple(strategies),
        probabilities,
        unavailable,
        sample_size(cohort),
    )


def _uses_inner_folds(learner: Learner, plan: DecisionPlan) -> bool:
    return needs_inner_folds(learner) and needs_fitting(learner, plan.targets)


def _strategy(
    predictions: Predictions, for_targets: Ints | None, plan: DecisionPlan, prevalence: float
) -> Strategy:
    trials = predictions.trials
    zones = zones_of(predictions.flagged) if for_targets is None else for_targets
    subgroups = by_subgroup(predictions, plan.groupings, zones)
    return Strategy(
        predictions.learner,
        for_targets is not None,
        operating_point(
            zones, trials.is_case, trials.sampling, prevalence, predictions.threshold_spread
        ),
        subgroups,
        differences_between(subgroups),
        against_each(predictions, plan.comparison_groups, zones),
    )


def _probabilities(
    model: Predictions,
    references: list[Predictions],
    final_rule: DecisionRule,
    by_fold: FoldRules,
    prevalence: float,
    seed: int,
) -> Probabilities:
    trials = model.trials
    sampling, share_of_cases = trials.sampling, trials.people.share_of_cases
    strategies = {
        model.learner.label: at_prevalence(by_fold.probability, share_of_cases, prevalence),
        **{each.learner.label: each.flagged.astype(float) for each in references},
    }
    # Binned by probability, people with one sum would be sorted by their fold's luck.
    order = model.score if model.learner.is_fixed else None
    return Probabilities(
        final_rule,
        by_fold.rules,
        trials.folds[-1].repeat + 1,
        stats.calibration(
            by_fold.probability,
            trials.is_case,
            sampling,
            n_draws=N_DRAWS,
            seed=seed,
            binned_by=order,
        ),
        decision_curves(strategies, trials.is_case, sampling, prevalence),
    )
