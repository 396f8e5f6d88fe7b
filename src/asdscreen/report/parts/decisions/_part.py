"""Thresholds, predictive values, calibration, net benefit and sample size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.report._console import figures_table, heading, plain_text
from asdscreen.report._format import estimate, fraction, percent
from asdscreen.report._part import Part, Section
from asdscreen.report._statement import Statement
from asdscreen.report.parts.decisions import _words as words
from asdscreen.report.parts.decisions._data import decision_data, decision_tables, size_rows
from asdscreen.report.parts.decisions._methods import REFERENCES, decision_methods
from asdscreen.screening.decisions import Decisions

if TYPE_CHECKING:
    from asdscreen.report.figures._sheet import Sheet


class DecisionsPart(Part[Decisions]):
    def statements(self) -> Iterator[Statement]:
        return words.decision_verdicts(self.study, self.result)

    def blocks(self) -> Iterator[RenderableType]:
        plan = self.result.plan
        if not (plan.prevalence or plan.targets):
            return
        yield from heading(f"Predictive values, at {words.prevalence_words(self.result)}")
        if caveat := words.caveat(self.study):
            yield plain_text(caveat)
        yield figures_table(
            ("Model", "Sens.", "Spec.", "PPV (95% interval)", "NPV", "Indet."),
            (
                (
                    each.learner.label + (", targets" if each.is_for_targets else ""),
                    fraction(each.point.sensitivity.value),
                    fraction(each.point.specificity.value),
                    estimate(each.point.ppv),
                    fraction(each.point.npv.value),
                    percent(each.point.indeterminate.value) if each.has_band else "",
                )
                for each in self.result.strategies
            ),
        )

    def data(self) -> dict[str, Any]:
        is_sound = not words.caveat(self.study)
        return {"decisions": decision_data(self.result, supports_a_decision=is_sound)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return decision_tables(self.result)

    def sections(self) -> Iterator[Section]:
        context = {
            "decisions": self.result,
            "caveat": words.caveat(self.study),
            "words": words,
        }
        yield Section("predictive-values", "Predictive values", context)
        yield Section("calibration", "Calibration", context)
        if self.result.probabilities:
            yield Section("decision-curves", "Decision curves", context)
        size = self.result.sample_size
        context = {"verdict": words.size_words(size), "rows": size_rows(size)}
        yield Section("sample-size", "Sample size", context)

    def sheets(self) -> dict[str, Sheet]:
        from asdscreen.report.figures import _calibration, _decision_curve

        if not (probabilities := self.result.probabilities):
            return {}
        names = {each.learner.label: each.learner.name for each in self.result.strategies}
        return {
            "calibration": _calibration.draw(probabilities.calibration, self.result.learner.name),
            "decision-curves": _decision_curve.draw(
                probabilities.curves, names, words.prevalence_words(self.result)
            ),
        }

    def methods(self) -> Iterator[str]:
        return decision_methods(self.result)

    def references(self) -> dict[str, str]:
        return REFERENCES


PART = DecisionsPart
