"""The items of STARD 2015 that a run can fill (Bossuyt et al. 2015). The descriptions are ours."""

from collections.abc import Iterator

import pandas as pd

from asdscreen.core import counted, listed, quoted
from asdscreen.report._format import estimate, threshold
from asdscreen.report._part import Grid, Part, Section
from asdscreen.report._wording import flow_sentence
from asdscreen.screening.models import FinalModel
from asdscreen.study import Study

_NOTE = (
    "Towards the STARD 2015 checklist (Bossuyt and colleagues, BMJ 2015;351:h5527). The "
    "numbers are "
    "the checklist's and the descriptions are ours. Every other item is the author's to complete."
)


class StardPart(Part[FinalModel]):
    def data(self) -> dict[str, pd.DataFrame]:
        rows = list(_items(self.study))
        return {"stard": pd.DataFrame(rows, columns=["item", "topic", "text"])} if rows else {}

    def tables(self) -> dict[str, pd.DataFrame]:
        return self.data()

    def sections(self) -> Iterator[Section]:
        if rows := [[f"{item}. {topic}", text] for item, topic, text in _items(self.study)]:
            grid = Grid("What this run can say", ["Item", "Notes"], rows, _NOTE, n_words=2)
            yield Section("stard", "STARD", is_appendix=True, exhibits=[grid])


PART = StardPart


def _items(study: Study) -> Iterator[tuple[str, str, str]]:
    if not study.accuracy:
        return
    cohort, scores, outcome = study.cohort, study.accuracy.scores, study.cohort.outcome
    tests = cohort.instrument.cited if cohort.instrument else listed(s.test.title for s in scores)
    marks = [
        f"{score.test.title} at {threshold(at)} or more ({score.word_for(why)})"
        for score in scores
        for why, at in score.marks
    ]
    groupings = [*(study.decisions.plan.groupings if study.decisions else ())]
    groupings += [study.sites.column] if study.sites else []
    verification = study.audit.find("partial-verification")
    yield "10a", "The index test", f"{tests}."
    yield (
        "10b",
        "The reference standard",
        f"'{outcome.column}'; source: {outcome.source or 'not stated'}.",
    )
    yield (
        "12a",
        "The test's cut-offs",
        f"{listed(marks, most=30) or 'None'}. A best cut-off was chosen from these data.",
    )
    yield "12b", "Who counts as a case", f"'{outcome.positive}', against '{outcome.negative}'."
    yield "14", "Estimating and comparing accuracy", "See Methods."
    yield (
        "15",
        "Indeterminate results",
        "Impossible answers, and outcomes such as 'pending', counted as missing.",
    )
    yield (
        "16",
        "Missing data",
        "A blank item in a form that was otherwise nearly complete took the median answer. "
        + (verification.message if verification else "Rows with no outcome were left out."),
    )
    yield (
        "17",
        "Variation in accuracy",
        f"By {quoted(groupings, most=30)}." if groupings else "Not examined.",
    )
    yield "19", "The flow of participants", flow_sentence(cohort) or "No row was left out."
    yield "20", "Their characteristics", "See Participants."
    yield (
        "21a",
        "Those with the condition",
        "Their scores are drawn by group; add any measure of severity.",
    )
    yield "21b", "Those without it", f"Their outcome is '{outcome.negative}'."
    yield "23", "The test against the reference", "See Every cut-off for the counts."
    aucs = [
        f"{score.test.title}: AUC {estimate(score.auc)} in "
        f"{counted(score.n_people, 'person', 'people')}."
        for score in scores
    ]
    yield (
        "24",
        "Accuracy and its precision",
        "They cannot be estimated." if cohort.lacks_negatives else " ".join(aucs),
    )
