"""Each learner with and without each preparation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import listed
from asdscreen.evaluation import Comparison, Contrast
from asdscreen.learners import Preparation
from asdscreen.report._format import difference, fraction, p_value
from asdscreen.report._part import Part, Section, Statement
from asdscreen.report._tables import preparations_table, without_and_with
from asdscreen.report._terminal import heading, number_table
from asdscreen.report._wording import HOLM

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_METRICS = {"auc": "AUC", "accuracy": "accuracy"}
_EFFECTS = {"better": "helps", "worse": "hurts", "no clear difference": "unclear"}


class PreparationsPart(Part[Comparison]):
    @cached_property
    def families(self) -> dict[Preparation, dict[str, list[Contrast]]]:
        """The tests, by preparation and then by the metric's name."""
        families: dict[Preparation, dict[str, list[Contrast]]] = {}
        for contrast in self.result.preparation_contrasts:
            by_metric = families.setdefault(contrast.learner.preparation, defaultdict(list))
            by_metric[_METRICS[contrast.metric]].append(contrast)
        return families

    def statements(self) -> Iterator[Statement]:
        sentences = [_effects(*family) for family in self.families.items()]
        if sentences:
            if self.study.audit.circular:
                sentences.append("That concerns relearning the rule, not screening.")
            yield Statement("With and without", " ".join(sentences), is_aside=True)

    def blocks(self) -> Iterator[RenderableType]:
        for preparation, by_metric in self.families.items():
            # A whole study tries factors unasked, and leaves their tables to its report.
            if self.study.is_whole and preparation.id == "factors":
                continue
            for metric, contrasts in by_metric.items():
                yield from heading(f"With and without {preparation.id}: {metric} (Holm-adjusted p)")
                yield number_table(
                    ("Model", "Without", "With", "Difference (95%)", "p", "Effect"),
                    (
                        (
                            contrast.baseline.label,
                            *map(fraction, without_and_with(self.result, contrast)),
                            difference(contrast.difference),
                            p_value(contrast.p_adjusted),
                            _EFFECTS[contrast.verdict],
                        )
                        for contrast in contrasts
                    ),
                )

    def data(self) -> dict[str, pd.DataFrame]:
        return self.tables()

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"preparations": preparations_table(self.result)} if self.families else {}

    def sections(self) -> Iterator[Section]:
        if self.families:
            context = {
                "families": self.families,
                "effects": _EFFECTS,
                "without_and_with": lambda contrast: without_and_with(self.result, contrast),
            }
            yield Section("preparations", "With and without", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _comparison

        return {
            f"preparation-{number}": _comparison.draw_preparations(preparation.id, by_metric)
            for number, (preparation, by_metric) in enumerate(self.families.items(), start=1)
        }

    def methods(self) -> Iterator[str]:
        if self.families:
            ways = "; and by ".join(each.method or each.name for each in self.families)
            yield (
                f"Classifiers were also fitted after preparing the features by {ways}. Each "
                "preparation was learnt from the training data alone, and each prepared model was "
                "compared with its plain form on the same people by the same tests, adjusted "
                "within each preparation and metric (Holm 1979)."
            )

    def references(self) -> dict[str, str]:
        return HOLM


def _effects(preparation: Preparation, by_metric: dict[str, list[Contrast]]) -> str:
    clauses = []
    for metric, contrasts in by_metric.items():
        moves = [
            f"{verb} for {listed(names)}"
            for verdict, verb in (("better", "rises"), ("worse", "falls"))
            if (names := [c.baseline.label for c in contrasts if c.verdict == verdict])
        ]
        if moves:
            clauses.append(f"{metric} {', and '.join(moves)}")
    found = "; ".join(clauses) or "no model's AUC or accuracy clearly changes"
    return f"With '{preparation.id}', {found}."


PART = PreparationsPart
