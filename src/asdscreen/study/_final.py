"""The model that a study leaves behind, and its test on another file."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from asdscreen.audit import Finding, Severity
from asdscreen.core import (
    Cohort,
    InputError,
    Plan,
    Progress,
    Question,
    Role,
    Table,
    given_in,
    split_names,
)
from asdscreen.study._study import Study

if TYPE_CHECKING:
    from asdscreen.learners import Learner
    from asdscreen.screening.validation import External

_EXTERNAL_OPTIONS = ("outcome", "positive", "coding")


def with_model_to_save(
    learners: tuple[Learner, ...], cohort: Cohort, plan: Plan
) -> tuple[Learner, ...]:
    """Compare the model that --save-model names too, since its card needs its figures."""
    from asdscreen.learners import choose_learners, with_preparations

    label = _label(plan, learners)
    if label is None or any(learner.label == label for learner in learners):
        return learners
    learner_id, _, preparation = label.partition("+")
    try:
        plain = [each for each in choose_learners(cohort, [learner_id]) if each.id == learner_id]
        added = with_preparations(plain, cohort, [preparation or "none"], plan.factors)
    except InputError as error:
        raise InputError(f"--save-model {label}: {error}", "save_model") from None
    if not any(learner.label == label for learner in added):
        raise InputError(f"--save-model {label}: '{learner_id}' is not prepared so.", "save_model")
    known = {learner.label for learner in learners}
    return (*learners, *(learner for learner in added if learner.label not in known))


def fit_final(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.models import finalise

    assert study.comparison
    assert study.decisions
    progress("Fitting the final model", 0, 0)
    final = finalise(
        study.audit,
        study.comparison,
        study.decisions,
        _label(plan, study.comparison.learners),
        seed=plan.seed,
        n_jobs=plan.n_jobs,
        versions=study.run.versions,
    )
    return replace(study, final=final)


def prepare_external(cohort: Cohort, plan: Plan, table: Table | None) -> External | None:
    """Match the other file to the cohort, so that it is refused before any model is fitted."""
    if table is None:
        if plan.external_outcome or plan.external_positive or plan.external_coding:
            raise InputError("Name the other file with --external.", "external")
        return None
    from asdscreen.core import Reading
    from asdscreen.screening.models import InputSchema
    from asdscreen.screening.validation import read_external

    as_trained = {
        **given_in(cohort.options),
        "outcome": cohort.outcome.column,
        "person": next(iter(cohort.named(Role.PERSON)), None),
    }
    reading = Reading(
        outcome=plan.external_outcome,
        positive=split_names(plan.external_positive),
        coding=plan.external_coding,
    )
    schema = InputSchema.of(cohort, cohort.features)
    try:
        external = read_external(table, schema, reading, as_trained)
        external = external.checked_against(cohort, schema)
    except InputError as error:
        if error.question and error.option in _EXTERNAL_OPTIONS:
            raise InputError.asking(_of_external(error.question)) from None
        raise InputError(str(error), "external") from None
    return external.without(cohort)


def with_validation(study: Study, external: External, seed: int) -> Study:
    from asdscreen.screening.validation import validate

    if external.overlap and (shared := external.overlap.finding):
        study = replace(study, audit=study.audit.adding(shared), overlap=external.overlap.pairs)
    if study.final is None or study.final.model is None or study.final.model.predictor.has_no_rule:
        return study
    found = validate(study.final.model, external, seed)
    if not isinstance(found, Question):
        return replace(study, validation=found)
    # Only the model could show this, and the rest of the study is worth keeping.
    message = f"The model's figures on other people are withheld. {_of_external(found).message}"
    finding = Finding("outcome-coding", Severity.CRITICAL, (), message)
    return replace(study, audit=study.audit.adding(finding))


def _of_external(question: Question) -> Question:
    """Ask for the option that is for the other file."""
    return replace(question, option=f"external_{question.option}")


def _label(plan: Plan, learners: tuple[Learner, ...]) -> str | None:
    given = plan.save_model
    if given is None or any(learner.label == given for learner in learners):
        return given
    return given.replace(" ", "").lower().removesuffix("+none")
