"""The two studies that stand beside each questionnaire paper."""

from asdscreen.papers._recipe import Rerun
from asdscreen.study import Study


def honest(study: Study, how: str) -> Rerun:
    return Rerun("A stricter protocol", f"{how} Everything is fitted inside the folds.", study)


def diagnosed(study: Study) -> Rerun:
    return Rerun(
        "On real diagnoses",
        f"The same classifiers on the ten yes/no Q-CHAT-10 items of {study.cohort.n_people:,} "
        "Polish toddlers, who have a diagnosis or are typically developing controls. Expect "
        "lower figures in a clinic, where the two are harder to tell apart.",
        study,
    )
