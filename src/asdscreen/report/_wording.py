"""Labels, sentences and citations that several parts of a report share."""

from asdscreen.core import Cohort, LeftOut, counted
from asdscreen.study import Study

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


def flow_sentence(cohort: Cohort) -> str:
    """Say who was left out, if anyone."""
    if not cohort.left_out:
        return ""
    clauses = "; ".join(f"{_who(each)} for {each.reason}" for each in cohort.left_out)
    return f"Of {counted(cohort.n_rows_read, 'row')} read, we left out {clauses}."


def _who(left_out: LeftOut) -> str:
    if left_out.n_cases is None:
        return counted(left_out.n_rows, "row")
    n_others = left_out.n_people - left_out.n_cases
    groups = f"{counted(left_out.n_cases, 'case')} and {counted(n_others, 'other')}"
    rows = f" in {left_out.n_rows:,} rows" * (left_out.n_rows > left_out.n_people)
    return f"{counted(left_out.n_people, 'person', 'people')}{rows} ({groups})"
