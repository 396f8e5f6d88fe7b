"""Comparing the same models on several files, as WEKA's Experimenter does."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
from rich.console import Console

from asdscreen.api._analyses import run_on_each
from asdscreen.api._options import Comparing
from asdscreen.api._reading import Data
from asdscreen.api._results import CompareResult
from asdscreen.api._shown import Shown
from asdscreen.core import InputError, Progress, no_progress
from asdscreen.report import REPORT
from asdscreen.report import experiment as views
from asdscreen.study import Experiment, tabulate


@dataclass(frozen=True, eq=False, repr=False)
class ExperimentResult(Shown):
    """Data sets by models against a baseline, and each file's own comparison by its name."""

    experiment: Experiment
    files: Mapping[str, CompareResult]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each file, model and metric, with its verdict against the baseline."""
        return self.experiment.cells

    def to_dict(self) -> dict[str, Any]:
        return views.as_data(self.experiment, self.files)

    def to_html(self) -> str:
        return views.html_report(self.experiment, self.files)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        views.write_results(self.experiment, self.files, Path(folder))
        return Path(folder) / REPORT

    def show(self, console: Console | None = None) -> None:
        views.print_experiment(self.experiment, self.files, console or Console())


def compare_files(
    several: Iterable[Data],
    *,
    weka: bool = False,
    progress: Progress = no_progress,
    **options: Unpack[Comparing],
) -> ExperimentResult:
    """Compare models on each file, and test them against `baseline`.

    It takes the options of `compare_models`. The baseline is the first model unless given.
    """
    if isinstance(several, str | os.PathLike | pd.DataFrame) or not (files := list(several)):
        raise InputError("compare_files takes a list of files or DataFrames.")
    studies = run_on_each("compare", files, options, progress, weka=weka)
    results = [CompareResult.of(study) for study in studies]
    names = [result.cohort.source.name for result in results]
    uses = Counter(names)
    by_name = {
        name if uses[name] == 1 else f"{name} ({position})": result
        for position, (name, result) in enumerate(zip(names, results, strict=True), start=1)
    }
    comparisons = {name: result.comparison for name, result in by_name.items()}
    return ExperimentResult(tabulate(comparisons, options.get("baseline")), by_name)
