"""Sentences on what works and how surely. None endorses a result that cannot mean anything.

`evaluation` and `stats` are imported where they are used, so that an audit need not load them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from asdscreen.core import Cohort, counted, listed
from asdscreen.report._format import difference, estimate, fraction, number, percent
from asdscreen.report._statement import Statement

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Performance, Recommendation
    from asdscreen.study import Study

_PREVALENCE = 0.02
_MOST_NAMED = 3


def can_recommend(study: Study) -> bool:
    """Whether any view may call a model recommended."""
    comparison = study.comparison
    return bool(comparison and comparison.selected.beats_chance and not study.audit.circular)


def model_marks(study: Study) -> dict[str, str]:
    """Give the words that go beside a model's name, by its id."""
    if not study.comparison:
        return {}
    marks = {m.learner.id: "reference" for m in study.comparison.models if m.learner.is_reference}
    marks[study.comparison.selected.model] = "highest AUC"
    if can_recommend(study):
        marks[study.comparison.recommended.model] = "recommended"
    return marks


def item_topics(cohort: Cohort) -> dict[str, str]:
    """Give what each item asks about, where the cohort holds a whole instrument that says."""
    topics = cohort.instrument.topics if cohort.instrument else ()
    return dict(zip(cohort.items, topics, strict=True)) if len(topics) == len(cohort.items) else {}


def models(study: Study) -> Iterator[Statement]:
    if comparison := study.comparison:
        yield _recommendation(study, comparison)
        yield from _best(comparison)
        if sums := [text for each in comparison.sums if (text := _against_sum(comparison, each))]:
            yield Statement("Plain sum", " ".join(sums))


def _recommendation(study: Study, comparison: Comparison) -> Statement:
    choice = comparison.recommended.performance
    auc, sensitivity, specificity = (
        estimate(choice.metrics[name]) for name in ("auc", "sensitivity", "specificity")
    )
    figures = (
        f"{choice.learner.name} has AUC {auc}, sensitivity {sensitivity} and specificity "
        f"{specificity}"
    )
    if study.audit.circular:
        text = f"{figures}, but relearning a rule says nothing about screening."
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
    text = " ".join([f"{figures}, with 95% intervals.", _why(comparison.recommended), *doubts])
    return Statement("Recommended model", text, "warning" if doubts else "plain")


def _why(recommended: Recommendation) -> str:
    if not recommended.against_best:
        return recommended.reason
    gap = recommended.against_best.difference
    text = (
        "It is the simplest model that the best does not significantly beat, allowing for the "
        f"number of tests; its AUC minus the best's is {difference(gap)}."
    )
    if recommended.is_inconclusive:
        text += f" That comparison is inconclusive: it could be worse by {fraction(-gap.low)}."
    return text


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


def _against_sum(comparison: Comparison, plain: Performance) -> str:
    from asdscreen.evaluation import TOLERABLE_LOSS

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
        return f"No model significantly beats {named}{lead if is_worth_saying else ''}."
    if len(better) == 1:
        return f"{widest.learner.name} significantly beats {named}, by {gain}."
    return f"{len(better)} models significantly beat {named}, by up to {gain}."


def strongest_features(study: Study) -> Iterator[Statement]:
    if not study.ranking:
        return
    from asdscreen.stats import ALPHA

    table = study.ranking.table
    noun = "item" if study.cohort.items else "feature"
    if study.cohort.items:
        table = table[table["feature"].isin(study.cohort.items)]
    top = table[table["f_p_adjusted"] <= ALPHA].head(_MOST_NAMED)
    if top.empty:
        text = f"No {noun} is clearly correlated with the outcome, so their order may be chance."
        yield Statement(f"Strongest {noun}s", text)
        return
    topics = item_topics(study.cohort)
    named = listed(
        f"'{name}' ({topics[name] + ', ' if name in topics else ''}r = {number(r, 2)})"
        for name, r in zip(top["feature"], top["correlation"], strict=True)
    )
    text = (
        f"Taken alone, {named} {'goes' if len(top) == 1 else 'go'} most closely with the outcome."
    )
    if study.audit.circular:
        text += " That reflects the rule, not how well anything screens."
    elif (lowest := top["f_rank_high"].iloc[0]) > top["f_rank"].iloc[0]:
        text += f" The order is uncertain: in resamples the first falls as far as rank {lowest}."
    yield Statement(f"Strongest {noun}s", text)


def failures(study: Study) -> Iterator[Statement]:
    if study.comparison and (failed := study.comparison.failures):
        names = listed(failure.learner.name for failure in failed)
        text = f"{names} failed, so the comparison lacks {counted(len(failed), 'model')}."
        yield Statement("Failed models", text, "warning")


def precision(study: Study) -> Iterator[Statement]:
    if not study.comparison:
        return
    share = percent(study.cohort.n_cases / study.cohort.n_people)
    text = f"Precision in a sample with {share} cases will not carry over to a population."
    metrics = study.comparison.recommended.performance.metrics
    if can_recommend(study) and not math.isnan(metrics["precision"].value):
        # No false alarm in a sample does not mean none in a population.
        is_flawless = metrics["specificity"].value == 1
        specificity = metrics["specificity"].low if is_flawless else metrics["specificity"].value
        found = metrics["sensitivity"].value * _PREVALENCE
        expected = found / (found + (1 - specificity) * (1 - _PREVALENCE))
        text += (
            f" Here {percent(metrics['precision'].value)} of those whom the recommended model "
            f"flags are cases; at a prevalence of {percent(_PREVALENCE)} it "
            f"{'could be as few as' if is_flawless else 'would be about'} {percent(expected)}."
        )
    yield Statement("In a population", text)
