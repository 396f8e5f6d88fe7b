"""The leaderboard, its tests, curves and matrices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.evaluation import Comparison
from asdscreen.report._console import figures_table, heading, labelled
from asdscreen.report._format import estimate, fraction
from asdscreen.report._marks import can_recommend, model_marks
from asdscreen.report._part import Part, Section
from asdscreen.report._statement import Statement
from asdscreen.report._tables import contrasts_table, leaderboard_table
from asdscreen.report.parts._thresholds import threshold_method
from asdscreen.report.parts.comparison._data import comparison_data
from asdscreen.report.parts.comparison._methods import (
    REFERENCES,
    comparison_methods,
)
from asdscreen.report.parts.comparison._words import verdicts
from asdscreen.stats import PER_CLASS

if TYPE_CHECKING:
    from asdscreen.report.figures._sheet import Sheet


class ComparisonPart(Part[Comparison]):
    def statements(self) -> Iterator[Statement]:
        return verdicts(self.study, self.result)

    def blocks(self) -> Iterator[RenderableType]:
        marks = model_marks(self.study)
        yield from heading(f"Models, by {self.result.splitter.description}")
        yield figures_table(
            ("Model", "AUC (95% interval)", "Sens.", "Spec.", "Accuracy", ""),
            (
                (
                    model.learner.label,
                    estimate(model.metrics["auc"]),
                    *(
                        fraction(model.metrics[name].value)
                        for name in ("sensitivity", "specificity", "accuracy")
                    ),
                    marks.get(model.learner.label, ""),
                )
                for model in self.result.featured
            ),
        )
        for failure in self.result.failures:
            yield labelled(failure.learner.label, failure.cause, "warning")

    def data(self) -> dict[str, Any]:
        return comparison_data(self.result, self.study.recommendation)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "leaderboard": leaderboard_table(self.result),
            "tests": contrasts_table(self.result.contrasts),
        }

    def sections(self) -> Iterator[Section]:
        yield Section("leaderboard", "Leaderboard", {"thresholds": threshold_method(self.result)})
        yield Section("classes", "Metrics by class", {"per_class": PER_CLASS})
        if self.result.contrasts:
            yield Section("tests", "Paired tests")
        yield Section("roc", "ROC curves")
        yield Section("confusion", "Confusion matrices")

    def sheets(self) -> dict[str, Sheet]:
        from asdscreen.report.figures import _confusion, _leaderboard, _roc

        marks = model_marks(self.study)
        return {
            "leaderboard": _leaderboard.draw(self.result, marks),
            "roc": _roc.draw_together(self.result, marks),
            "roc-by-model": _roc.draw_apart(self.result.with_curves),
            "confusion": _confusion.draw(self.result),
        }

    def methods(self) -> Iterator[str]:
        recommends = can_recommend(self.study)
        return comparison_methods(self.study.cohort, self.result, recommends=recommends)

    def references(self) -> dict[str, str]:
        return REFERENCES


PART = ComparisonPart
