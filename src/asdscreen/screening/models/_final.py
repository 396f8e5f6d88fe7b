"""Fitting one of a study's models on everyone."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from asdscreen.audit import Audit, Severity
from asdscreen.core import MODEL_FILE, Cohort, Exclusion, InputError, policy, quoted
from asdscreen.evaluation import Comparison, Performance, compare
from asdscreen.learners import Features, Training, export, with_large_leaves
from asdscreen.screening.decisions import DecisionRule, Decisions, Targets, fit_rule
from asdscreen.screening.models._card import Card, profile
from asdscreen.screening.models._file import fits_in_a_file, write_model
from asdscreen.screening.models._model import Model
from asdscreen.screening.models._schema import InputSchema, summary_of, without_rare_names
from asdscreen.stats import Estimate

_ON_LEAKY_DATA = ", on data that give the outcome away, so they cannot be trusted"
_PERSONAL = (Exclusion.IDENTIFIER, Exclusion.FREE_TEXT)


@dataclass(frozen=True, eq=False)
class FinalModel:
    """A study's model, if it could be fitted. `withheld` says why it is not saved, if it is not."""

    model: Model | None
    withheld: str = ""

    def save_in(self, folder: Path) -> None:
        if self.model and not self.withheld:
            write_model(self.model, folder / MODEL_FILE)

    def for_cries(self, analysis: str | None) -> Self:
        """Record the audio settings that made the features."""
        if self.model is None:
            return self
        schema = replace(self.model.schema, cry_analysis=analysis)
        return replace(self, model=replace(self.model, schema=schema))


def finalise(
    audit: Audit,
    comparison: Comparison,
    decisions: Decisions,
    label: str | None,
    *,
    seed: int,
    n_jobs: int | None,
    versions: Mapping[str, str],
) -> FinalModel:
    """Fit the model with this label on everyone, or else the recommended one."""
    by_label = {each.learner.label: each for each in comparison.models}
    if label and label not in by_label:
        return FinalModel(None, f"'{label}' failed in the comparison, so no model was saved.")
    performance = by_label[label] if label else comparison.recommended.performance
    learner, cohort = performance.learner, without_rare_names(audit.cohort)
    shareable = None if label else with_large_leaves(learner, policy.FEWEST_SHARED)
    try:
        if shareable:  # It is another model, so its card needs figures of its own.
            learner = shareable
            [performance] = compare(
                cohort,
                [learner],
                comparison.splitter,
                threshold=comparison.threshold,
                seed=seed,
                n_jobs=n_jobs,
            ).models
        with warnings.catch_warnings(action="ignore"):
            fitted = Training.on_everyone(cohort, seed).fit(performance.predictions.final_learner)
    except Exception as error:  # As in the folds, a learner neither warns nor stops the study.
        return FinalModel(None, f"{learner.name} could not be fitted on everyone: {error}")
    names, predictor = export(fitted, cohort)
    schema = InputSchema.of(cohort, names, learner.item_sum)
    rule = _rule(cohort, performance, decisions, seed, n_jobs)
    values = Features.of(summary_of(cohort, names, learner.item_sum)).values
    kept = [column for column in cohort.kept if column.name in names]
    card = Card(
        model=learner.label,
        name=learner.name,
        **_origin(audit),
        kept=tuple(column.name for column in kept),
        has_large_leaves=shareable is not None,
        design=comparison.splitter.description + _ON_LEAKY_DATA * bool(audit.leaks),
        metrics=_metrics(performance, rule, decisions),
        targets=decisions.plan.targets if rule.thresholds else Targets(),
        profile=tuple(profile(cohort, np.arange(cohort.n_people), schema, values)),
        seed=seed,
        versions=dict(versions),
    )
    model = Model(card, schema, predictor, rule)
    personal = [column.name for column in kept if column.exclusion in _PERSONAL]
    if audit.leaks and not label:
        return FinalModel(
            model,
            "The data give the outcome away, so a model from them is not fit for use. To save one "
            f"all the same, give --save-model {card.model}.",
        )
    return FinalModel(model, _why_withheld(model, personal, is_named=label is not None))


def _origin(audit: Audit) -> dict[str, Any]:
    """Give the card's fields on the training file."""
    cohort, found = audit.cohort, {(each.code, each.severity) for each in audit.findings}
    return {
        "source": cohort.source.name,
        "sha256": cohort.source.sha256,
        "is_simulated": cohort.source.simulated,
        "n_people": cohort.n_people,
        "n_cases": cohort.n_cases,
        "outcome": cohort.outcome,
        "positive_values": cohort.options.positive,
        "person": cohort.person_column,
        "is_circular": audit.circular is not None,
        "is_near_rule": audit.find("near-rule") is not None,
        "is_confounded": ("recording-confound", Severity.CRITICAL) in found,
    }


def _rule(
    cohort: Cohort, performance: Performance, decisions: Decisions, seed: int, n_jobs: int | None
) -> DecisionRule:
    learner = performance.learner
    if learner is decisions.learner and decisions.probabilities:
        return decisions.probabilities.final_rule
    # With too few people for inner folds, the learner's own score and flag stand.
    with suppress(InputError):
        return fit_rule(cohort, learner, targets=decisions.plan.targets, seed=seed, n_jobs=n_jobs)
    return DecisionRule()


def _metrics(
    performance: Performance, rule: DecisionRule, decisions: Decisions
) -> dict[str, Estimate]:
    """Give sensitivity and specificity only if they were measured at the model's thresholds."""
    metrics = {name: performance.metrics[name] for name in ("auc", "sensitivity", "specificity")}
    if rule.thresholds is None:
        return metrics
    for each in decisions.strategies:
        if each.is_for_targets and each.learner is performance.learner:
            point = each.point
            return metrics | {"sensitivity": point.sensitivity, "specificity": point.specificity}
    return {"auc": metrics["auc"]}


def _why_withheld(model: Model, personal: list[str], *, is_named: bool) -> str:
    card = model.card
    if model.predictor.own_estimator is not None:
        return (
            f"{card.name} is your own estimator, which a model file cannot hold. To save one of "
            "the catalogue's, name it with --save-model."
        )
    if not fits_in_a_file(model):
        return f"{card.name} is too large for a model file. Name another with --save-model."
    holds = model.holds_people or quoted(personal)
    if is_named or not holds:
        return ""
    return (
        f"{card.name} holds {holds}, and model files get shared. To save it all the same, give "
        f"--save-model {card.model}; or name another model."
    )
