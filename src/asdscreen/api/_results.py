"""What the analyses return. Each result has the audit, its own parts and no others."""

from __future__ import annotations

import html
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import Console

from asdscreen import report
from asdscreen.audit import Audit, Finding
from asdscreen.core import Cohort, InputError, user_path
from asdscreen.report import experiment as experiment_views
from asdscreen.study import (
    Description,
    Experiment,
    PrintedScorecard,
    PrintedTree,
    PrintedWeights,
    Run,
    Study,
)

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Recommendation, Selection
    from asdscreen.features import FactorAnalysis, Ranking
    from asdscreen.screening.accuracy import Accuracy
    from asdscreen.screening.items import ItemAnalysis
    from asdscreen.screening.short_forms import ShortForms
    from asdscreen.screening.validation import Validation


class Shown(ABC):
    """A result with views. Printing it gives the summary; a notebook shows the report."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Give what `--json` prints."""

    @abstractmethod
    def to_html(self) -> str:
        """Give the report as one self-contained page."""

    @abstractmethod
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the folder that `--out` would, and give the path of the report in it."""

    @abstractmethod
    def show(self, console: Console | None = None) -> None:
        """Print the summary that the command line prints."""

    def __repr__(self) -> str:
        console = Console(force_terminal=False, force_jupyter=False, width=100)
        with console.capture() as captured:
            self.show(console)
        return captured.get()

    def _repr_html_(self) -> str:
        # Without a base, the page's own links would lead to the notebook's address.
        page = self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="asdscreen report" sandbox style="width:100%;height:48rem;border:0" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )


class _FromStudy:
    """An attribute that is the study's of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: CohortResult | None, owner: type) -> Any:
        return self if result is None else getattr(result._study, self._name)


def from_study() -> Any:
    return _FromStudy()


class CohortResult(Shown):
    """What every analysis of one cohort gives."""

    cohort: Cohort = from_study()
    audit: Audit = from_study()
    run: Run = from_study()

    def __init__(self, study: Study) -> None:
        self._study = study

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.audit.findings

    @property
    def is_circular(self) -> bool:
        """Whether the outcome is a rule on the answers."""
        return self.audit.circular is not None

    @property
    def summary(self) -> list[dict[str, str]]:
        """The report's first screen: each line's `label`, `text` and `tone`."""
        return [statement.as_data() for statement in report.summarise(self._study)]

    def to_dict(self) -> dict[str, Any]:
        return report.as_data(self._study)

    def to_html(self) -> str:
        page, _ = report.html_report(self._study)
        return page

    def save(self, folder: str | os.PathLike[str]) -> Path:
        return save_together([self], folder)[0]

    def show(self, console: Console | None = None) -> None:
        report.print_study(self._study, console or Console())


def save_together(results: Sequence[CohortResult], folder: str | os.PathLike[str]) -> list[Path]:
    """Write one result, or a folder for each of several, and give the reports' paths."""
    return report.write_results([result._study for result in results], user_path(folder))


class AuditResult(CohortResult):
    """The findings, a description of the people, and the rows that an earlier file has too."""

    description: Description = from_study()
    overlap: pd.DataFrame | None = from_study()


class RankResult(CohortResult):
    """The features ranked, in `ranking.table`."""

    ranking: Ranking = from_study()


class FactorResult(CohortResult):
    """The analysis in `factors`, whose `solution` holds loadings and scores."""

    factors: FactorAnalysis = from_study()


class ItemResult(CohortResult):
    """The analysis in `items`: reliability, each item, the graded model and DIF."""

    items: ItemAnalysis = from_study()


class CompareResult(CohortResult):
    """The models compared. `experiment` needs a baseline, and the rest their learners."""

    accuracy: Accuracy | None = from_study()
    experiment: Experiment | None = from_study()
    tree: PrintedTree | None = from_study()
    scorecard: PrintedScorecard | None = from_study()
    answer_weights: PrintedWeights | None = from_study()

    @property
    def comparison(self) -> Comparison:
        if self._study.comparison is None:
            raise InputError(f"No model was compared, because {self._study.objection}.")
        return self._study.comparison

    @property
    def cutoffs(self) -> pd.DataFrame:
        """A row for each cut-off of each sum and total, as in `tables/cutoffs.csv`."""
        return report.cutoffs_table(self.accuracy.scores if self.accuracy else ())

    @property
    def leaderboard(self) -> pd.DataFrame:
        """A row a model, by falling AUC. Each metric has `_low` and `_high` columns beside it."""
        return report.leaderboard_table(self.comparison, self._study.judged_apart)

    @property
    def tests(self) -> pd.DataFrame:
        """Each model against the best and against each plain sum."""
        return report.contrasts_table(self.comparison.contrasts)

    @property
    def preparations(self) -> pd.DataFrame:
        """Each model with and without each preparation, and the paired test."""
        return report.preparations_table(self.comparison)

    @property
    def predictions(self) -> pd.DataFrame:
        """Every out-of-fold prediction, as in `predictions.csv`."""
        frames = (model.predictions.to_frame() for model in self.comparison.models)
        return pd.concat(frames, ignore_index=True)

    @property
    def estimators(self) -> dict[str, tuple[Any, ...]]:
        """Each model's fitted estimators by its label, fold after fold as in `predictions`."""
        models = self.comparison.models
        if not models[0].learner.keeps_fits:
            raise InputError(
                "The fitted estimators were not kept. Pass keep_estimators=True.", "keep_estimators"
            )
        return {model.learner.label: model.predictions.estimators for model in models}

    @property
    def selected(self) -> Selection:
        return self.comparison.selected

    @property
    def recommended(self) -> Recommendation:
        """Its `model` is None where nothing is recommended, and its `reason` then says why."""
        return self._study.recommendation


class ShortenResult(CohortResult):
    """The cohort's short forms."""

    short_forms: ShortForms = from_study()

    @property
    def forms(self) -> pd.DataFrame:
        """A row a length, with its items, its cut-off and its metrics."""
        return report.short_forms_table(self.short_forms)


class ValidationResult(CohortResult):
    """An audit of other people's file, and a model's figures on them."""

    validation: Validation = from_study()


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
        return experiment_views.as_data(self.experiment, self._studies)

    def to_html(self) -> str:
        return experiment_views.html_report(self.experiment, self._studies)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        experiment_views.write_results(self.experiment, self._studies, user_path(folder))
        return user_path(folder) / report.REPORT

    def show(self, console: Console | None = None) -> None:
        experiment_views.print_experiment(self.experiment, self._studies, console or Console())

    @property
    def _studies(self) -> dict[str, Study]:
        return {name: result._study for name, result in self.files.items()}
