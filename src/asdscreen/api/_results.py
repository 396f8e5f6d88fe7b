"""What the public functions return: a study, with its views and its tables at hand."""

from __future__ import annotations

import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
from rich.console import Console

from asdscreen import report
from asdscreen.api._shown import Shown
from asdscreen.audit import Finding
from asdscreen.core import InputError
from asdscreen.study import Description, Study

if TYPE_CHECKING:
    from asdscreen.api._models import ScreeningModel
    from asdscreen.evaluation import Comparison, Recommendation, Selection
    from asdscreen.features import FactorAnalysis, Ranking
    from asdscreen.screening.decisions import Decisions
    from asdscreen.screening.models import FinalModel
    from asdscreen.screening.short_forms import ShortForms
    from asdscreen.screening.validation import Validation


class AuditResult(Study, Shown):
    """A cohort and its findings. Printing it gives the summary; a notebook shows the report."""

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls(**{field.name: getattr(study, field.name) for field in fields(study)})

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.audit.findings

    @property
    def is_circular(self) -> bool:
        """Whether the outcome is a rule on the answers."""
        return self.audit.circular is not None

    def to_dict(self) -> dict[str, Any]:
        """Give what `--json` prints."""
        return report.as_data(self)

    def to_html(self) -> str:
        """Give the report as one self-contained page."""
        page, _ = report.html_report(self)
        return page

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the folder that `--out` would, and give the path of the report in it."""
        return report.write_results([self], Path(folder))[0]

    def show(self, console: Console | None = None) -> None:
        """Print the summary that the command line prints."""
        report.print_study(self, console or Console())


class RankResult(AuditResult):
    """An audit, and the features ranked in `ranking.table`."""

    ranking: Ranking


class FactorResult(AuditResult):
    """An audit, and the analysis in `factors`, whose `solution` holds loadings and scores."""

    factors: FactorAnalysis


class CompareResult(AuditResult):
    """An audit, and the models compared."""

    comparison: Comparison

    @property
    def leaderboard(self) -> pd.DataFrame:
        """A row a model, by falling AUC. Each metric has `_low` and `_high` columns beside it."""
        return report.leaderboard_table(self.comparison)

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
        return self.recommendation


class ShortenResult(AuditResult):
    """An audit, and the cohort's short forms."""

    short_forms: ShortForms

    @property
    def forms(self) -> pd.DataFrame:
        """A row a length, with its items, its cut-off and its metrics."""
        return report.short_forms_table(self.short_forms)


class StudyResult(RankResult, CompareResult):
    """A whole study."""

    description: Description
    factors: FactorAnalysis
    decisions: Decisions
    final: FinalModel

    @property
    def model(self) -> ScreeningModel:
        """The recommended model, or `save_model`, fitted on everyone."""
        from asdscreen.api._models import ScreeningModel

        if self.final.model is None:
            raise InputError(self.final.withheld, "save_model")
        return ScreeningModel(self.final.model, withheld=self.final.withheld)


class ValidationResult(AuditResult):
    """An audit of other people's file, and a model's figures on them."""

    validation: Validation
