"""A model's accuracy and calibration on other people, beside the instrument's own cut-off."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.audit import Audit, Finding
from asdscreen.core import Bools, Cohort, Floats, InputError, Ints, Question
from asdscreen.evaluation import (
    N_DRAWS,
    Contrast,
    Fold,
    Performance,
    Predictions,
    Resampling,
    Trials,
    contrast_family,
)
from asdscreen.learners import Learner, Sample, Training, choose_learners
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models import (
    NO_RULE,
    BlankImpact,
    Blanks,
    Card,
    Model,
    Summary,
    effects_of,
    profile,
    read_inputs,
)
from asdscreen.screening.validation._external import Basis, External, check_coding, reversed_coding


@dataclass(frozen=True, eq=False)
class Validation:
    """How a model did on other people.

    Attributes
    ----------
    audit, tested
        Of the other people's file, and those of its people on whom the model was tested.
    performance
        Only `refer` counts as a flag. `indeterminate` is the share in a band, if there is one.
    cutoffs, contrasts
        Each published cut-off that the file can be scored by, and the model's AUC minus its sum's.
    calibration
        None for a model that gives no probability.
    differences
        A row a `variable`: its mean in `training` and `here`, whether that `is_share`, and the
        standardised difference `smd` (Austin 2009).
    was_compared
        Whether people shared with the training file could be looked for.
    n_undecided, n_unchecked
        Those whose blanks could change their result, and those with too many fillings to tell. They
        are tested as filled in: leaving out the people near the threshold would flatter the model.
    """

    card: Card
    audit: Audit
    tested: Cohort
    performance: Performance
    indeterminate: stats.Estimate | None
    cutoffs: tuple[Performance, ...]
    contrasts: tuple[Contrast, ...]
    calibration: stats.Calibration | None
    differences: pd.DataFrame
    overlap: Finding | None
    was_compared: bool
    n_shared: int
    n_incomplete: int
    n_undecided: int
    n_unchecked: int

    @property
    def n_people(self) -> int:
        return len(self.performance.predictions.score)

    @property
    def n_cases(self) -> int:
        return int(self.performance.predictions.trials.is_case.sum())

    @property
    def is_training_file(self) -> bool:
        return self.card.sha256 is not None and self.card.sha256 == self.audit.cohort.source.sha256


def validate(model: Model, external: External, seed: int = 0) -> Validation | Question:
    """Nothing is refitted: the model's own probabilities and thresholds are what is tested.

    The question is which values mark a case, where the scores go against what was taken.
    """
    cohort, card = external.audit.cohort, model.card
    if model.predictor.has_no_rule:
        raise InputError(f"{NO_RULE} There is nothing to validate.")
    rows = external.table.frame.index.get_indexer(cohort.frame.index)
    values = read_inputs(external.table, model.schema, external.reading).values(rows)
    scored = model.score(values, cohort.person)
    people = external.people[scored.is_complete[external.people]]
    external.check_enough(people, "among those who have enough answers, ")
    if question := check_coding(cohort, external.basis, card.outcome, scored.score[people], people):
        return question
    trials = Trials(cohort.people, [Fold(0, 0, people[:0], people)])
    score, zone = scored.score[people], scored.zone[people]
    named = Learner(card.model, card.name, lambda _: model)
    own = Predictions(named, trials, score, zone == Zone.REFER, fit_seconds=0)
    cutoffs = _cutoffs(cohort, trials)
    resampling = Resampling(trials, seed)
    performance = resampling.performance(own)
    if external.basis is not Basis.STATED and stats.runs_backward(performance.metrics["auc"]):
        return reversed_coding(cohort)
    lower, upper = model.rule.thresholds or (0, 0)
    summary = model.summarise(values, cohort.person)
    here = profile(cohort, people, model.schema, summary[people])
    n_by_impact = np.bincount(_blank_impacts(model, summary[people]), minlength=len(BlankImpact))
    return Validation(
        card=card,
        audit=external.audit,
        tested=_tested(cohort, external.people, scored.is_complete),
        performance=performance,
        indeterminate=(
            stats.share_interval(zone == Zone.INDETERMINATE, trials.sampling)
            if lower < upper
            else None
        ),
        cutoffs=tuple(map(resampling.performance, cutoffs)),
        contrasts=tuple(contrast_family([(own, each) for each in cutoffs], "auc")),
        calibration=_calibration(model, score, trials, seed),
        differences=_differences(card.profile, here),
        overlap=external.overlap.finding if external.overlap else None,
        was_compared=external.overlap is not None,
        n_shared=cohort.n_people - len(external.people),
        n_incomplete=len(external.people) - len(people),
        n_undecided=int(n_by_impact[BlankImpact.CHANGES]),
        n_unchecked=int(n_by_impact[BlankImpact.UNKNOWN]),
    )


def _tested(cohort: Cohort, unshared: Ints, is_complete: Bools) -> Cohort:
    is_shared = ~np.isin(np.arange(cohort.n_people), unshared)
    cohort = cohort.without(is_shared, "being in the training file too")
    return cohort.without(~is_complete[~is_shared], "having too many blanks for a score")


def _blank_impacts(model: Model, values: Floats) -> Ints:
    if model.schema.takes_cries or not np.isnan(values).any():
        return np.full(len(values), BlankImpact.NONE)
    return Blanks(model, effects_of(model)).impacts(values, model.score(values))


def _cutoffs(cohort: Cohort, trials: Trials) -> list[Predictions]:
    cutoffs = []
    for learner in choose_learners(cohort):
        if learner.is_reference:
            training = Training.on_everyone(cohort, seed=0)
            fitted = training.fit(learner)
            inputs = fitted.view.inputs(Sample(training.sample.data, trials.person))
            cutoffs.append(Predictions(learner, trials, *fitted.predict(inputs), fit_seconds=0))
    return cutoffs


def _calibration(
    model: Model, score: Floats, trials: Trials, seed: int
) -> stats.Calibration | None:
    if not model.gives_probability:
        return None
    probability = model.rule.probability(score)
    return stats.calibration(
        probability, trials.is_case, trials.sampling, n_draws=N_DRAWS, seed=seed
    )


def _differences(training: tuple[Summary, ...], here: list[Summary]) -> pd.DataFrame:
    by_name = {each.variable: each for each in here}
    rows = []
    for then in training:
        if now := by_name.pop(then.variable, None):
            smd = stats.standardised_difference(now.mean - then.mean, then.sd**2, now.sd**2)
            rows.append((then.variable, then.mean, now.mean, then.is_share, smd))
    columns = ["variable", "training", "here", "is_share", "smd"]
    return pd.DataFrame(rows, columns=columns).astype({"smd": float})
