"""Sentences on what works and how surely. None endorses a result that cannot mean anything."""

import math
from collections.abc import Iterator

from asdscreen.core import counted, listed
from asdscreen.evaluation import TOLERABLE_LOSS, Comparison, Performance
from asdscreen.report._format import difference, estimate, fraction, percent, threshold
from asdscreen.report._marks import can_recommend
from asdscreen.report._statement import Statement
from asdscreen.report.parts.decisions import per_1000
from asdscreen.stats import complement, predictive_value
from asdscreen.study import Study

_PREVALENCE = 0.02
# Short of 0.5, which one interval in forty would fall below by chance.
_CLEARLY_BACKWARDS = 0.45


def verdicts(study: Study, comparison: Comparison) -> Iterator[Statement]:
    yield _recommendation(study, comparison)
    yield from _best(comparison)
    yield from plain_sums(comparison)
    yield from failed_models(comparison)
    yield _precision(study, comparison)


def plain_sums(comparison: Comparison) -> Iterator[Statement]:
    if sums := [text for each in comparison.sums if (text := _against_sum(comparison, each))]:
        is_suspect = any(map(_runs_backwards, comparison.sums))
        yield Statement("Plain sum", " ".join(sums), "warning" if is_suspect else "plain")


def failed_models(comparison: Comparison) -> Iterator[Statement]:
    if failed := comparison.failures:
        names = listed(failure.learner.name for failure in failed)
        text = f"{names} failed, so the comparison lacks {counted(len(failed), 'model')}."
        yield Statement("Failed models", text, "warning")


def _recommendation(study: Study, comparison: Comparison) -> Statement:
    choice = comparison.recommended.performance
    auc, sensitivity, specificity = (
        estimate(choice.metrics[name]) for name in ("auc", "sensitivity", "specificity")
    )
    figures = (
        f"{choice.learner.name} has AUC {auc}, sensitivity {sensitivity} and specificity "
        f"{specificity}"
    )
    if (least := choice.predictions.threshold) is not None:
        figures += f" when it refers at a score of {threshold(least)} or more"
    if study.audit.circular:
        text = f"{figures}, but relearning a rule says nothing about screening."
        return Statement("No recommendation", text, "warning")
    if study.audit.leaks:
        text = f"Nothing is fit for use, because {study.objection}. No figure below can be trusted."
        return Statement("No recommendation", text, "warning")
    if not comparison.selected.beats_chance:
        text = (
            f"No model is clearly better than chance (AUC 0.5), so none is fit for use. {figures}."
        )
        return Statement("No recommendation", text, "warning")
    doubts = []
    if not choice.metrics["auc"].low > 0.5:
        doubts.append("It is not itself clearly better than chance.")
    if study.audit.is_critical:
        doubts.append("Do not rely on these figures until what is marked critical is resolved.")
    text = " ".join(
        [f"{figures}. Brackets hold 95% intervals.", comparison.recommended.reason, *doubts]
    )
    return Statement("Recommended model", text, "warning" if doubts else "plain")


def _best(comparison: Comparison) -> Iterator[Statement]:
    n_candidates = sum(not model.learner.is_reference for model in comparison.models)
    if n_candidates > 1:
        best = comparison.selected.best
        yield Statement(
            "Highest AUC",
            f"{best.learner.name} came top of {n_candidates} models with "
            f"{fraction(best.metrics['auc'].value)}. Corrected for having been picked, that is "
            f"{estimate(comparison.selected.auc)}.",
        )


def _runs_backwards(plain: Performance) -> bool:
    return plain.metrics["auc"].high < _CLEARLY_BACKWARDS


def _against_sum(comparison: Comparison, plain: Performance) -> str:
    if _runs_backwards(plain):
        return (
            f"Cases have the lower {plain.learner.name}, so beating it means nothing: read the "
            f"other way, its AUC is {estimate(complement(plain.metrics['auc']))}. Unless the form "
            "is scored that way, check --positive and --coding."
        )
    contrasts = comparison.against(plain, "auc")
    if not contrasts:
        return ""
    named = f"the {plain.learner.name} (AUC {fraction(plain.metrics['auc'].value)})"
    better = [contrast for contrast in contrasts if contrast.verdict == "better"]
    widest = max(better or contrasts, key=lambda contrast: contrast.difference.value)
    gain = difference(widest.difference)
    if not better:
        lead = f", although {widest.learner.name} leads it by {gain}"
        is_worth_saying = widest.difference.value > TOLERABLE_LOSS
        # An interval is not adjusted, so it can exclude zero where the adjusted test does not.
        allowing = " after allowing for the number of tests" if widest.difference.low > 0 else ""
        return f"No model significantly beats {named}{allowing}{lead if is_worth_saying else ''}."
    if len(better) == 1:
        return f"{widest.learner.name} significantly beats {named}, by {gain}."
    return f"{len(better)} models significantly beat {named}, by up to {gain}."


def _precision(study: Study, comparison: Comparison) -> Statement:
    if study.decisions and study.decisions.plan.prevalence and can_recommend(study):
        return per_1000(study.decisions)
    share = percent(study.cohort.n_cases / study.cohort.n_people)
    text = f"Precision in a sample with {share} cases will not carry over to a population."
    metrics = comparison.recommended.performance.metrics
    if can_recommend(study) and not math.isnan(metrics["precision"].value):
        expected = predictive_value(
            metrics["sensitivity"], complement(metrics["specificity"]), _PREVALENCE
        )
        text += (
            f" Here {percent(metrics['precision'].value)} of those whom the recommended model "
            f"flags are cases; at a prevalence of {percent(_PREVALENCE)} it "
        )
        # No false alarm in a sample does not mean none in a population.
        if metrics["specificity"].value == 1:
            text += f"could be as few as {percent(expected.low)}."
        else:
            text += f"would be about {percent(expected.value)}."
    return Statement("In a population", text)
