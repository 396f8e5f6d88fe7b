"""What a whole study comes to: the first screen of its report, and of the terminal."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from asdscreen import stats
from asdscreen.core import counted
from asdscreen.report._format import fraction, percent, roughly, stated_percent, threshold
from asdscreen.report._part import Picture, Statement, Tone
from asdscreen.report._summary import summarise
from asdscreen.report._wording import a_rare_prevalence, lead_score
from asdscreen.screening.decisions import FEWEST_TO_JUDGE
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.evaluation import Performance
    from asdscreen.report.figures._canvas import Canvas
    from asdscreen.screening.accuracy import ScoreAccuracy

_N_BARS = 25
_WHY = {
    "given": "your cut-off",
    "published": "the published cut-off",
    "studied": "a cut-off that has been studied",
    "best": "the best here",
}


@dataclass(frozen=True)
class Verdict:
    """`figures` are those of the `rule`, by their titles. `alarms` say what undermines them."""

    heading: str
    sentences: tuple[str, ...]
    tone: Tone
    rule: str
    figures: dict[str, stats.Estimate]
    picture: Picture
    alarms: tuple[Statement, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class _Rule:
    name: str
    at_least: float | None
    why: str
    sensitivity: stats.Estimate
    specificity: stats.Estimate
    auc: stats.Estimate
    n_cases: int
    n_others: int
    is_learnt: bool = True

    @property
    def is_backward(self) -> bool:
        """Whether the cases clearly score lower than the others."""
        return stats.runs_backward(self.auc)

    @property
    def words(self) -> str:
        if self.at_least is None:
            return self.name
        return f"{self.name}, at {threshold(self.at_least)} or more"


def verdict_of(study: Study) -> Verdict:
    score = lead_score(study)
    model = study.comparison.recommended.performance if study.comparison else None
    if score:
        rule, picture = _rule_of_score(score), _picture_of_score(score)
    else:
        assert model
        rule, picture = _rule_of_model(model), _picture_of_model(model)
    alarms = tuple(s for s in summarise(study) if s.is_alarm)
    figures = {"Sensitivity": rule.sensitivity, "Specificity": rule.specificity, "AUC": rule.auc}
    label = f"{rule.words} ({rule.why})" if rule.why else rule.words
    if rule.is_backward:
        figures, label = {"AUC": rule.auc}, rule.name
    if study.objection:
        heading, text = _objection(study, score)
        shown = {} if study.cohort.lacks_negatives else figures
        return Verdict(heading, (text,), "critical", label, shown, picture, alarms)
    doubts = [*_doubts(rule)]
    # What is said of the rule comes before any other rule is named.
    sentences = (
        _found(study, rule),
        *(doubts or _in_use(study, rule)),
        *_against_models(study, score),
        *_elsewhere(study),
    )
    is_sound = not any(each.tone == "critical" or each.label == "Confounding" for each in alarms)
    is_sound = is_sound and not (doubts or rule.is_backward or _fails_elsewhere(study))
    heading = "What the study found" if is_sound else "Read these figures with caution"
    tone: Tone = "plain" if is_sound else "warning"
    return Verdict(heading, sentences, tone, label, figures, picture, alarms)


def _rule_of_score(score: ScoreAccuracy) -> _Rule:
    why, cutoff = score.marks[0] if score.marks else ("", None)
    point = None if cutoff is None else score.at(cutoff)
    rates = [point.sensitivity, point.specificity] if point else [stats.UNDEFINED] * 2
    words = _WHY.get(score.word_for(why), "")
    if why == "best" and score.held_out:
        rates = [score.held_out.metrics[name] for name in ("sensitivity", "specificity")]
        words = "the best here, with figures from people who had no part in choosing it"
    sizes = score.n_cases, score.n_people - score.n_cases
    return _Rule(
        score.test.title, cutoff, words, rates[0], rates[1], score.auc, *sizes, why == "best"
    )


def _rule_of_model(model: Performance) -> _Rule:
    trials = model.predictions.trials
    n_cases = int(trials.people.is_case[trials.tested].sum())
    found, cleared, auc = (model.metrics[n] for n in ("sensitivity", "specificity", "auc"))
    name, least, why = model.learner.name, model.predictions.threshold, "on people it had not seen"
    return _Rule(name, least, why, found, cleared, auc, n_cases, len(trials.tested) - n_cases)


def _objection(study: Study, score: ScoreAccuracy | None) -> tuple[str, str]:
    heading = "These data cannot show how well the screen works"
    if study.audit.circular:
        return heading, (
            "The outcome is circular: it follows from the answers themselves. The figures below "
            "only measure how well that rule is relearnt, so nothing is recommended."
        )
    if study.cohort.lacks_negatives:
        text = "At some scores next to nobody was assessed, so the cases missed are not known."
        if score and score.cutoffs:
            first = score.cutoffs[0]
            text += (
                f" Of those assessed at {first.at_least:g} or more, "
                f"{percent(first.ppv.value)} were "
                f"cases (95% interval {percent(first.ppv.low)} to {percent(first.ppv.high)})."
            )
        return heading, text
    if not study.audit.leaks:
        return "Nothing here does clearly better than chance", (
            "No score or model clearly tells the cases from the others, so none is fit for use. "
            "In a small sample, that does not show that the screen is of no use."
        )
    cause = "The data give the outcome away"
    if confounding := next((f for f in study.audit.leaks if f.code == "confounding"), None):
        cause = f"The groups differ in '{confounding.columns[0]}', and that may be all that is seen"
    return heading, f"{cause}. No figure below can be trusted, and nothing is recommended."


def _found(study: Study, rule: _Rule) -> str:
    if rule.is_backward:
        return f"Cases have the lower {rule.name}, so referring high scores does not find them."
    design = study.cohort.design
    corrected = ", once weighted" * bool(design.weight)
    corrected += ", corrected for who was assessed" * bool(design.verification)
    found, false_alarms = percent(rule.sensitivity.value), percent(1 - rule.specificity.value)
    subject = f"{rule.words}{',' * (rule.at_least is not None)}"
    if rule.is_learnt:
        return (
            f"{subject} can be expected to refer {found} of cases and {false_alarms} of others, "
            f"going by {rule.n_cases:,} cases and {rule.n_others:,} others{corrected}."
        )
    return (
        f"{subject} refers {found} of the {rule.n_cases:,} cases and {false_alarms} of the "
        f"{rule.n_others:,} others{corrected}."
    )


def _doubts(rule: _Rule) -> Iterator[str]:
    for n_people, noun in ((rule.n_cases, "case"), (rule.n_others, "other")):
        if n_people < FEWEST_TO_JUDGE:
            yield f"With only {counted(n_people, noun)}, the true figures could be very different."
    if not rule.is_backward and rule.sensitivity.value + rule.specificity.value <= 1:
        yield "That rule does no better than chance."


def _against_models(study: Study, score: ScoreAccuracy | None) -> Iterator[str]:
    assert study.comparison
    choice = study.comparison.recommended.performance
    if score is None:
        return
    if choice.learner.item_sum != score.test:
        auc = fraction(choice.metrics["auc"].value)
        yield f"{choice.learner.name} is recommended instead, with an AUC of {auc}."
        return
    if any(not model.learner.item_sum for model in study.comparison.models):
        yield "No fitted model does clearly better, so this plain score is recommended."
    saved, least = study.final and study.final.model, choice.predictions.threshold
    is_saved = saved and saved.card.model == choice.learner.label and not saved.rule.thresholds
    if least is not None and score.marks and least != score.marks[0][1]:
        best = f"{threshold(least)} or more"
        if is_saved:
            yield f"The saved model refers at {best} instead, which does best here."
        else:
            yield f"The score does best here at {best}."


def _elsewhere(study: Study) -> Iterator[str]:
    """Where the second file undermines its own figures, an alarm gives them."""
    found = study.validation
    if found and not (found.is_training_file or found.audit.circular or found.audit.leaks):
        yield (
            f"In {found.audit.cohort.source.name}, {found.card.name} has an AUC of "
            f"{fraction(found.performance.metrics['auc'].value)}"
            f"{', which is not clearly better than chance' * _fails_elsewhere(study)}."
        )


def _fails_elsewhere(study: Study) -> bool:
    found = study.validation
    return found is not None and not stats.beats_chance(found.performance.metrics["auc"])


def _in_use(study: Study, rule: _Rule) -> Iterator[str]:
    stated = study.decisions.plan.prevalence if study.decisions else None
    share = study.cohort.people.share_of_cases
    prevalence = stated or a_rare_prevalence(share) or share
    ppv = stats.predictive_value(rule.sensitivity, stats.complement(rule.specificity), prevalence)
    if math.isnan(ppv.value) or rule.is_backward:
        return
    # No false alarm in a sample does not mean none in a population.
    many = roughly(ppv.low, "as few as") if rule.specificity.value == 1 else roughly(ppv.value)
    where = f"Where {stated_percent(stated or float(f'{prevalence:.2g}'))} of people are cases"
    if prevalence == share:
        where += ", as here" + " once weighted" * (study.cohort.design.weights is not None)
    yield f"{where}, {many} of those whom that rule refers would be cases."


_CAPTION = "Each bar is a share of its own group."


def _picture_of_score(score: ScoreAccuracy) -> Picture:
    def draw() -> Canvas:
        from asdscreen.report.figures import _accuracy

        marks = [(score.word_for(why), at) for why, at in score.marks if not score.is_backward]
        return _accuracy.draw_scores(score.edges, score.shares, marks, score.test.title)

    return Picture("scores", f"{score.test.title} by group. {_CAPTION}", draw)


def _picture_of_model(model: Performance) -> Picture:
    def draw() -> Canvas:
        from asdscreen.report.figures import _accuracy

        predictions = model.predictions
        edges, trials = np.histogram_bin_edges(predictions.score, _N_BARS), predictions.trials
        shares = stats.shares_by_class(predictions.score, trials.is_case, trials.sampling, edges)
        marks = [] if predictions.threshold is None else [("threshold", predictions.threshold)]
        return _accuracy.draw_scores(edges, shares, marks, f"Score from {model.learner.name}")

    return Picture("scores", f"Held-out scores by group. {_CAPTION}", draw)
