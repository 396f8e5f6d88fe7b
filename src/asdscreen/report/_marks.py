"""The words that go beside a model's or an item's name in every view."""

from asdscreen.core import Cohort
from asdscreen.study import Study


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
