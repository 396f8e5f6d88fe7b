"""Labels, sentences and citations that several parts of a report share."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from asdscreen.core import Cohort, LeftOut, counted
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.screening.accuracy import ScoreAccuracy

_IN_A_POPULATION = 0.02

METRIC_TITLES = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
CRONBACH = {
    "Cronbach 1951": "Cronbach LJ (1951). Coefficient alpha and the internal structure of tests. "
    "Psychometrika 16, 297–334.",
}
HOLM = {
    "Holm 1979": "Holm S (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6, 65–70.",
}


def can_recommend(study: Study) -> bool:
    """Whether any view may call a model recommended."""
    return study.comparison is not None and not study.objection


def model_marks(study: Study) -> dict[str, str]:
    """Give the words that go beside a model's name, by its label."""
    if not study.comparison:
        return {}
    marks = {
        m.learner.label: "reference" for m in study.comparison.models if m.learner.is_reference
    }
    marks[study.comparison.selected.best.learner.label] = "highest AUC"
    if can_recommend(study):
        marks[study.comparison.recommended.performance.learner.label] = "recommended"
    return marks


def item_topics(cohort: Cohort) -> dict[str, str]:
    """Give what each item asks about, where the cohort holds a whole instrument that says."""
    topics = cohort.instrument.topics if cohort.instrument else ()
    return dict(zip(cohort.items, topics, strict=True)) if len(topics) == len(cohort.items) else {}


def item_names(cohort: Cohort) -> dict[str, str]:
    """Call a known instrument's items by their number and topic."""
    topics = item_topics(cohort)
    return {
        item: f"item {number}" + (f" ({topics[item]})" if topics else "")
        for number, item in enumerate(cohort.items if cohort.instrument else (), 1)
    }


def item_namer(cohort: Cohort) -> Callable[[str], str]:
    """Give a function that puts `item_names` in place of the quoted columns of a text."""
    names, topics = item_names(cohort), item_topics(cohort)
    quoted = re.compile(f"'({'|'.join(map(re.escape, names))})'( \\()?")

    def name(found: re.Match[str]) -> str:
        item = found[1]
        if not (found[2] and topics):
            return names[item] + (found[2] or "")
        # The text's own brackets follow, and may hold the topic already.
        has_topic = found.string.startswith(topics[item], found.end())
        return names[item].partition("(")[0] + "(" + f"{topics[item]}; " * (not has_topic)

    def rename(text: str) -> str:
        text = quoted.sub(name, text) if names else text
        return re.sub(r"(^|\. )item(?= \d)", r"\1Item", text)

    return rename


def lead_score(study: Study) -> ScoreAccuracy | None:
    """Give the recommended sum or total, or else the first, if the study has any."""
    if not study.accuracy:
        return None
    chosen = study.comparison and study.comparison.recommended.performance.learner.item_sum
    scores = study.accuracy.scores
    asked = (each for each in scores if each.given)
    return next(asked, next((each for each in scores if each.test == chosen), scores[0]))


def a_rare_prevalence(share_of_cases: float) -> float | None:
    """Give a population's prevalence, if the sample has so many more cases that it matters."""
    return _IN_A_POPULATION if share_of_cases >= 2.5 * _IN_A_POPULATION else None


def flow_sentence(cohort: Cohort) -> str:
    """Say who was left out, if anyone."""
    if not cohort.left_out:
        return ""
    clauses = "; ".join(f"{who_was_left_out(each)} for {each.reason}" for each in cohort.left_out)
    return f"Of {counted(cohort.n_rows_read, 'row')} read, we left out {clauses}."


def who_was_left_out(left_out: LeftOut) -> str:
    if left_out.n_cases is None:
        return counted(left_out.n_rows, "row")
    n_others = left_out.n_people - left_out.n_cases
    groups = f"{counted(left_out.n_cases, 'case')} and {counted(n_others, 'other')}"
    rows = f" in {left_out.n_rows:,} rows" * (left_out.n_rows > left_out.n_people)
    return f"{counted(left_out.n_people, 'person', 'people')}{rows} ({groups})"
