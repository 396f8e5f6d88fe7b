"""The public data and the one evaluation loop, as a recipe uses them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from asdscreen.cohorts import DATASETS, build_cohort, locate
from asdscreen.core import (
    Cohort,
    InputError,
    Plan,
    Progress,
    Reading,
    Role,
    Table,
    no_progress,
    quoted,
)
from asdscreen.evaluation import OWN_BOUNDARY, Comparison, Performance, Splitter, compare
from asdscreen.learners import Learner
from asdscreen.study import Study, conduct
from asdscreen.tables import load_table

DIAGNOSED = "polish-qchat"
_REPEATS = 10
_DIAGNOSES = Reading(outcome="group", positive=("1",), outcome_source="clinical diagnosis")


@dataclass(frozen=True)
class Scores:
    """Learners' performances by label. Asking for one that failed raises the cause."""

    ran: Mapping[str, Performance]
    failed: Mapping[str, str]

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        return cls(
            {model.learner.label: model for model in comparison.models},
            {failure.learner.label: failure.cause for failure in comparison.failures},
        )

    def __getitem__(self, label: str) -> Performance:
        if label in self.failed:
            raise InputError(f"{label} could not be fitted. {self.failed[label]}")
        return self.ran[label]


class Workbench:
    """Reads each data set once, from `folder` or else the cache, and runs learners on it."""

    def __init__(
        self,
        folder: Path | None,
        command: str = "",
        n_jobs: int | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.folder = folder
        self.command = command
        self.n_jobs = n_jobs
        self.progress = progress
        self.tables: dict[str, Table] = {}
        """The data sets that have been read."""
        self._problems: dict[str, InputError] = {}
        self._cohorts: dict[tuple[str, Reading | None], Cohort] = {}

    def table(self, name: str) -> Table:
        if name not in self.tables and name not in self._problems:
            try:
                self.tables[name] = load_table(locate(DATASETS[name], self.folder))
            except InputError as error:
                self._problems[name] = error
        if name in self._problems:
            raise self._problems[name].with_traceback(None)
        return self.tables[name]

    def cohort(self, name: str, reading: Reading | None = None) -> Cohort:
        """Give a data set as any study would read it."""
        if (name, reading) not in self._cohorts:
            self._cohorts[name, reading] = build_cohort(self.table(name), reading or Reading())
        return self._cohorts[name, reading]

    def coded(self, name: str, columns: Sequence[str]) -> Cohort:
        """Give a data set as a usual script has it: every row a person, and every cell a number.

        Text is numbered in sorted order, as written, with a gap as the text 'nan'. A missing
        number takes the median of the whole file.
        """
        cohort, written = self.cohort(name), self.table(name).written
        if absent := [column for column in columns if column not in written]:
            raise InputError(f"{cohort.source.name}: it has no column {quoted(absent, last='or')}.")
        frame = written.loc[cohort.frame.index, list(columns)].apply(_numbered)
        each = np.arange(cohort.n_rows)
        return replace(
            cohort, frame=frame, features=tuple(columns), person=each, group=each, sums=()
        )

    def diagnosed(self) -> Cohort:
        """Give the Polish children with the Q-CHAT-10's ten yes/no points as their only items."""
        table, whole = self.table(DIAGNOSED), self.cohort(DIAGNOSED, _DIAGNOSES)
        short = next((each for each in whole.sums if each.short_form == "qchat10"), None)
        if short is None:
            raise InputError(f"{table.source.name}: it does not hold the 25 Q-CHAT items.")
        points = short.points(whole.frame)
        points.columns = [f"A{number}" for number in range(1, len(short.items) + 1)]
        frame = table.frame.drop(columns=[*whole.items, *whole.named(Role.TOTAL)]).join(points)
        reading = replace(_DIAGNOSES, instrument="qchat10", coding="points")
        return build_cohort(replace(table, frame=frame, written=frame), reading)

    def score(
        self, cohort: Cohort, learners: Sequence[Learner], splitter: Splitter, seed: int = 0
    ) -> Scores:
        """Run a paper's own protocol."""
        comparison = compare(
            cohort,
            learners,
            splitter,
            threshold=OWN_BOUNDARY,
            seed=seed,
            n_jobs=self.n_jobs,
            progress=self.progress,
        )
        return Scores.of(comparison)

    def study(
        self,
        cohort: Cohort,
        models: Iterable[str | Learner],
        prepare: tuple[str, ...] = (),
        **options: Any,
    ) -> Study:
        """Run what `asdscreen compare` would with these options: the audit, the sum and models."""
        options = {"repeats": _REPEATS, "threshold": OWN_BOUNDARY, "jobs": self.n_jobs, **options}
        plan = Plan(models=tuple(models), prepare=prepare, **options)
        return conduct(cohort, "compare", plan, self.command, self.progress)


def _numbered(column: pd.Series) -> pd.Series:
    if column.dtype != "category":
        return column.fillna(column.median())
    texts = column.astype(object).fillna("nan").to_numpy(str)
    return pd.Series(np.unique(texts, return_inverse=True)[1], column.index, float)
