"""A study: its parts, the stages that make them, and which of those each analysis runs.

Each stage imports its own package, so that an audit need not load SciPy or scikit-learn.
"""

from __future__ import annotations

import platform
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from asdscreen.audit import (
    Audit,
    Finding,
    Severity,
    check_verification,
    flag_confounded_model,
    flag_good_model,
    run_audit,
)
from asdscreen.cohorts import OutcomeNeed
from asdscreen.core import (
    WEKA,
    Cohort,
    InputError,
    ItemSum,
    LeftOut,
    Origin,
    Plan,
    Progress,
    Question,
    Reading,
    Table,
    given_in,
    listed,
    no_progress,
    split_names,
)
from asdscreen.study._description import Description, describe
from asdscreen.study._experiment import check_baseline, tabulate
from asdscreen.study._printed import print_scorecard, print_tree, print_weights

if TYPE_CHECKING:
    import pandas as pd

    from asdscreen.evaluation import Comparison, Performance, Recommendation, Splitter
    from asdscreen.features import FactorAnalysis, Ranking
    from asdscreen.learners import Learner
    from asdscreen.screening.accuracy import Accuracy, Sites
    from asdscreen.screening.decisions import DecisionPlan, Decisions
    from asdscreen.screening.items import ItemAnalysis
    from asdscreen.screening.models import FinalModel
    from asdscreen.screening.short_forms import ShortForms
    from asdscreen.screening.validation import External, Validation
    from asdscreen.study._experiment import Experiment
    from asdscreen.study._printed import PrintedScorecard, PrintedTree, PrintedWeights
    from asdscreen.study.cries import Cries, CryUnits, Spectrogram


AUDIT = "Audit"
_NO_ORIGIN = Origin("")
_UNVERIFIED = "at some scores next to nobody was assessed"
CIRCULAR_CAVEAT = "Circular outcome: this is not evidence of screening accuracy."


@dataclass(frozen=True)
class Run:
    """What is needed to run a study again, beside the file's hash in `cohort.source`.

    `command` is a shell command, or a Python call where no command would do the same.
    """

    command: str
    seed: int | None
    versions: Mapping[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`kind` names what was run, such as 'Audit', for the report's heading."""

    kind: str
    audit: Audit
    run: Run
    description: Description | None = None
    ranking: Ranking | None = None
    comparison: Comparison | None = None
    accuracy: Accuracy | None = None
    factors: FactorAnalysis | None = None
    items: ItemAnalysis | None = None
    decisions: Decisions | None = None
    experiment: Experiment | None = None
    tree: PrintedTree | None = None
    scorecard: PrintedScorecard | None = None
    answer_weights: PrintedWeights | None = None
    short_forms: ShortForms | None = None
    cries: Cries | None = None
    final: FinalModel | None = None
    validation: Validation | None = None
    overlap: pd.DataFrame | None = None
    """The pairs of rows that are one person in two files, as `Overlap.pairs` gives them."""
    origin: Origin = _NO_ORIGIN
    settings: Mapping[str, str] = field(default_factory=dict)
    """The files that would repeat the user's choices, by name."""

    @property
    def cohort(self) -> Cohort:
        return self.audit.cohort

    @property
    def objection(self) -> str:
        """Why no model may be recommended, as a clause. Empty where one may."""
        if self.audit.circular:
            return "the outcome is circular"
        if self.cohort.lacks_negatives:
            return _UNVERIFIED
        if leaks := self.audit.leaks:
            return f"the data give the outcome away ({listed(leak.code for leak in leaks)})"
        if self.comparison and not self.comparison.selected.beats_chance:
            return "no model is clearly better than chance"
        return ""

    @property
    def recommendation(self) -> Recommendation:
        if self.comparison is None:
            raise InputError(f"No model was compared, because {self.objection}.")
        if not self.objection:
            return self.comparison.recommended
        reason = f"Nothing is recommended, because {self.objection}."
        return replace(self.comparison.recommended, reason=reason, is_withheld=True)

    @property
    def sites(self) -> Sites | None:
        return self.accuracy.sites if self.accuracy else None

    @property
    def judged_apart(self) -> tuple[Performance, ...]:
        """The totals that too few of those compared have, each on its own people."""
        compared = self.cohort.scores
        totals = self.accuracy.totals if self.accuracy else ()
        return tuple(
            each.held_out for each in totals if each.held_out and each.test not in compared
        )

    @property
    def is_audit(self) -> bool:
        return self.kind == AUDIT

    @property
    def only_validates(self) -> bool:
        """Whether a saved model was tested on the cohort, and nothing was learnt from it."""
        return self.validation is not None and self.validation.audit is self.audit

    @property
    def is_whole(self) -> bool:
        """Whether it ran from the audit to a final model, rather than one part alone."""
        return self.final is not None


_LIBRARIES = ("asdscreen", "numpy", "scipy", "pandas", "scikit-learn", "numba")

Stage = Callable[[Study, Plan, Progress], Study]
"""Gives the study with one more part."""


@dataclass(frozen=True)
class Analysis:
    """What a command runs after the audit, which always runs. `title` heads its report."""

    title: str
    stages: tuple[Stage, ...]
    outcome: OutcomeNeed = OutcomeNeed.NEEDED


def conduct(
    cohort: Cohort,
    command: str,
    plan: Plan,
    rerun: str,
    progress: Progress = no_progress,
    second_file: Table | None = None,
) -> Study:
    """Run a command's analysis. `rerun` is how to run it again."""
    analysis = ANALYSES[command]
    dif, subgroup = (split_names(each, cohort.frame.columns) for each in (plan.dif, plan.subgroup))
    plan = replace(plan, dif=dif, subgroup=subgroup)
    if cohort.lacks_negatives and {_compare, _shorten}.intersection(analysis.stages):
        if analysis is not _WHOLE_STUDY:
            found = next(check_verification(cohort))
            raise InputError(f"{cohort.source.name}: no model can be judged. {found.message}")
        analysis = _STUDY_WITHOUT_NEGATIVES
    if _decide in analysis.stages:
        _decision_plan(cohort, plan)  # A bad option is refused before the long work.
    external = prepare_external(cohort, plan, second_file)
    seed = None if analysis.title == AUDIT else plan.seed
    study = Study(analysis.title, run_audit(cohort), Run(rerun, seed, versions()))
    for stage in analysis.stages:
        study = stage(study, plan, progress)
    return _with_validation(study, external, plan.seed) if external else study


def conduct_cry_study(
    units: CryUnits,
    plan: Plan,
    rerun: str,
    progress: Progress = no_progress,
    spectrogram: Spectrogram | None = None,
) -> Study:
    """Audit, rank and compare as for a questionnaire, then look closely at SSI."""
    from asdscreen.study import cries

    cohort, younger = cries.hold_apart(units.table, units.reading, plan.younger_than)
    if n_silent := len(units.without_cry):
        n_cases = int(units.without_cry["outcome"].sum())
        silent = LeftOut("having no usable cry", 0, n_silent, n_cases)
        cohort = replace(cohort, left_out=(*cohort.left_out, silent))
    plan = replace(plan, models=cries.with_ssi(plan.models))
    study = conduct(cohort, "cry study", plan, rerun, progress)
    if study.final and units.settings:
        study = replace(study, final=study.final.for_cries(str(units.settings)))
    assert study.comparison
    found = cries.examine_ssi(units, cohort, younger, study.comparison, plan, progress, spectrogram)
    features = set(cohort.features)
    described = replace(cohort, columns=tuple(c for c in cohort.columns if c.name not in features))
    return replace(study, description=describe(described), cries=found)


def versions() -> dict[str, str]:
    """Give the releases on which figures depend."""
    return {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}


def _describe(study: Study, _plan: Plan, _progress: Progress) -> Study:
    return replace(study, description=describe(study.cohort))


def _rank(study: Study, plan: Plan, _progress: Progress) -> Study:
    from asdscreen.features import rank

    return replace(study, ranking=rank(study.cohort, seed=plan.seed))


def _factor(study: Study, plan: Plan, _progress: Progress) -> Study:
    from asdscreen.features import FactorOptions, analyse_structure

    names = ("correlation", "method", "rotation")
    given = {name: getattr(plan, name) for name in names if getattr(plan, name) is not None}
    options = FactorOptions(plan.factors, **given)
    return replace(study, factors=analyse_structure(study.cohort, options, plan.seed))


def _items(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.items import examine_items

    return replace(study, items=examine_items(study.cohort, plan, progress))


def _items_if_any(study: Study, plan: Plan, progress: Progress) -> Study:
    is_wanted = study.cohort.items or plan.dif or plan.keyed_items
    return _items(study, plan, progress) if is_wanted else study


def _compare(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.evaluation import compare
    from asdscreen.learners import choose_learners, default_preparations, with_preparations

    cohort = study.cohort
    prepare = plan.prepare or (default_preparations(cohort) if study.factors else ())
    learners = with_preparations(
        choose_learners(cohort, plan.models, _cutoffs(cohort, plan)), cohort, prepare, plan.factors
    )
    learners = _with_model_to_save(learners, cohort, plan)
    if plan.keep_estimators:
        learners = tuple(replace(learner, keeps_fits=True) for learner in learners)
    _refuse_idle_options(study, plan, {learner.preparation.id for learner in learners})
    check_baseline(learners, plan.baseline, cohort.source.name)
    comparison = compare(
        cohort,
        learners,
        _splitter(cohort, plan),
        threshold=_flagging_probability(cohort, plan),
        seed=plan.seed,
        n_jobs=plan.n_jobs,
        scheduler=plan.scheduler,
        progress=progress,
    )
    if plan.baseline or comparison.splitter.reports_as_weka:
        study = replace(study, experiment=tabulate({cohort.source.name: comparison}, plan.baseline))
    return replace(
        study,
        audit=flag_confounded_model(flag_good_model(study.audit, comparison), comparison),
        comparison=comparison,
        tree=print_tree(cohort, comparison, plan.seed),
        scorecard=print_scorecard(cohort, comparison, plan.seed),
        answer_weights=print_weights(cohort, comparison, plan.seed),
    )


def _cutoffs(cohort: Cohort, plan: Plan) -> Mapping[ItemSum, tuple[float, ...]]:
    from asdscreen.screening.accuracy import given_cutoffs

    return given_cutoffs(cohort, plan.cutoffs)


def _judge(study: Study, plan: Plan, _progress: Progress) -> Study:
    from asdscreen.screening.accuracy import judge_scores

    cutoffs = _cutoffs(study.cohort, plan)
    return replace(
        study, accuracy=judge_scores(study.cohort, study.comparison, cutoffs, seed=plan.seed)
    )


def _judge_if_asked(study: Study, plan: Plan, progress: Progress) -> Study:
    is_asked = study.cohort.tests or plan.cutoff or plan.split or study.cohort.options.site
    return _judge(study, plan, progress) if is_asked and not study.cohort.options.weka else study


def _fit_nothing(study: Study, _plan: Plan, _progress: Progress) -> Study:
    from asdscreen.screening.models import FinalModel

    return replace(study, final=FinalModel(None, f"No model was fitted, because {_UNVERIFIED}."))


def _refuse_idle_options(study: Study, plan: Plan, prepared: set[str]) -> None:
    if prepared == {"none"} and {name.lower() for name in plan.prepare} - prepared:
        raise InputError(
            "--prepare would change nothing, as none of these models takes prepared features. Add "
            "a classifier such as lr to --models, or leave it out.",
            "models",
        )
    if plan.factors is not None and not study.factors and "factors" not in prepared:
        raise InputError(
            "--factors would change nothing, as no model here takes factors. Add --prepare "
            "factors, or leave it out.",
            "prepare",
        )


def _decide(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.decisions import decide

    assert study.comparison
    asked = _decision_plan(study.cohort, plan)
    decisions = decide(
        study.cohort, study.comparison, asked, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress
    )
    return replace(study, decisions=decisions)


def _shorten(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.short_forms import shorten

    if study.cohort.items and study.cohort.options.features == "all":
        raise InputError("A short form holds items only, so leave out --features all.", "features")
    splitter = _splitter(study.cohort, plan)
    found = shorten(study.cohort, splitter, seed=plan.seed, n_jobs=plan.n_jobs, progress=progress)
    return replace(study, short_forms=found)


def _splitter(cohort: Cohort, plan: Plan) -> Splitter:
    from asdscreen.evaluation import (
        CrossValidation,
        GivenSplit,
        HoldOut,
        LeaveSiteOut,
        OwnSplitter,
        WekaFolds,
    )

    n_folds = CrossValidation.n_folds if plan.folds is None else plan.folds
    if cohort.convention == WEKA:
        for name in given_in(plan).keys() & {"holdout", "cv", "split"}:
            spelt = name if name == "cv" else f"--{name}"
            raise InputError(f"--weka draws folds, so it cannot go with {spelt}.", name)
        return WekaFolds(n_folds, WekaFolds.n_repeats if plan.repeats is None else plan.repeats)
    if plan.cv is not None:
        return OwnSplitter(plan.cv)
    if plan.split:
        if not cohort.design.site:
            problem = "--split site needs a column of sites. Name it with --site."
            raise InputError(f"{cohort.source.name}: {problem}", "site")
        return LeaveSiteOut(cohort.design.site)
    if plan.holdout is not None:
        return HoldOut(plan.holdout)
    given = [column.name for column in cohort.columns if column.meaning == "split"]
    if given and (plan.folds, plan.repeats) == (None, None):
        return GivenSplit(given[0])
    if plan.repeats is None:
        return CrossValidation.for_people(cohort.n_people, n_folds)
    return CrossValidation(n_folds, plan.repeats)


def _flagging_probability(cohort: Cohort, plan: Plan) -> float | None:
    """Give the probability above which fitted models flag, or None for Youden's index."""
    if plan.threshold is None:
        return cohort.convention.threshold
    given = str(plan.threshold).strip()
    if given.lower() == "youden":
        return None
    with suppress(ValueError):
        if 0 < float(given) < 1:
            return float(given)
    raise InputError(
        f"--threshold is youden or a probability such as 0.5, not '{given}'.", "threshold"
    )


def _decision_plan(cohort: Cohort, plan: Plan) -> DecisionPlan:
    from asdscreen.screening.decisions import DecisionPlan

    return DecisionPlan.of(
        cohort,
        prevalence=plan.prevalence,
        target_sensitivity=plan.target_sensitivity,
        target_specificity=plan.target_specificity,
        subgroup=plan.subgroup,
    )


# The model that a study leaves behind, and its test on another file

_EXTERNAL_OPTIONS = ("outcome", "positive", "coding", "answers")


def _with_model_to_save(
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


def _fit_final(study: Study, plan: Plan, progress: Progress) -> Study:
    from asdscreen.screening.models import finalise

    assert study.comparison
    assert study.decisions
    progress("Fitting the final model", 0, 0)
    final = finalise(
        study.audit,
        study.comparison,
        study.decisions,
        _label(plan, study.comparison.learners) or _given_rule(study, plan),
        seed=plan.seed,
        n_jobs=plan.n_jobs,
        versions=study.run.versions,
    )
    return replace(study, final=final)


def _given_rule(study: Study, plan: Plan) -> str | None:
    """Where a plain score is recommended, the user's cut-off for it is the rule to save."""
    assert study.comparison
    chosen = study.comparison.recommended.performance.learner.item_sum
    given = _cutoffs(study.cohort, plan).get(chosen) if chosen else None
    if study.objection or not given or plan.target_sensitivity or plan.target_specificity:
        return None
    learners = study.comparison.learners
    return next(
        each.label for each in learners if (each.item_sum, each.cutoff) == (chosen, given[0])
    )


def prepare_external(cohort: Cohort, plan: Plan, table: Table | None) -> External | None:
    """Match the other file to the cohort, so that it is refused before any model is fitted."""
    if table is None:
        if any(name.startswith("external_") for name in given_in(plan)):
            raise InputError("Name the other file with --external.", "external")
        return None
    from asdscreen.screening.models import InputSchema
    from asdscreen.screening.validation import read_external

    as_trained = {
        **given_in(cohort.options),
        "outcome": cohort.outcome.column,
        "person": cohort.person_column,
    }
    reading = Reading(
        outcome=plan.external_outcome,
        positive=plan.external_positive,
        coding=plan.external_coding,
        answers=plan.external_answers,
    ).split_at_commas(table)
    schema = InputSchema.of(cohort, cohort.features)
    try:
        external = read_external(table, schema, reading, as_trained)
        external = external.checked_against(cohort, schema)
    except InputError as error:
        if error.question and error.option in _EXTERNAL_OPTIONS:
            raise InputError.asking(_of_external(error.question)) from None
        raise InputError(str(error), "external") from None
    return external.without(cohort)


def _with_validation(study: Study, external: External, seed: int) -> Study:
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
    label = given.replace(" ", "").lower().removesuffix("+none")
    return next((each.label for each in learners if each.label.lower() == label), label)


# Stages that can still refuse an option or the cohort come first.
_WHOLE_STUDY = Analysis(
    "Study", (_factor, _items_if_any, _compare, _judge, _decide, _fit_final, _describe, _rank)
)
_STUDY_WITHOUT_NEGATIVES = Analysis(
    "Study", (_factor, _items_if_any, _judge, _fit_nothing, _describe)
)
ANALYSES = {
    "audit": Analysis(AUDIT, (_describe,), OutcomeNeed.EXPECTED),
    "rank": Analysis("Feature ranking", (_rank,)),
    "factors": Analysis("Factor analysis", (_factor,), OutcomeNeed.OPTIONAL),
    "items": Analysis("Item analysis", (_items,), OutcomeNeed.OPTIONAL),
    "compare": Analysis("Model comparison", (_compare, _judge_if_asked)),
    "shorten": Analysis("Short forms", (_shorten,)),
    "study": _WHOLE_STUDY,
    "demo": _WHOLE_STUDY,
    "cry study": Analysis("Cry study", (_compare, _decide, _fit_final, _rank)),
}
