"""A finished model on other people: all of `validate`, and a study's `--external`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.audit import Audit
from asdscreen.evaluation import Performance
from asdscreen.report._card import origin_lines
from asdscreen.report._console import figures_table, heading
from asdscreen.report._flow import flow_data
from asdscreen.report._format import estimate
from asdscreen.report._part import Part, Section
from asdscreen.report._statement import Statement
from asdscreen.report._tables import findings_table
from asdscreen.report.parts.validation import _words as words
from asdscreen.screening.validation import Validation

if TYPE_CHECKING:
    from asdscreen.report.figures._sheet import Sheet

_SHOWN = ("auc", "sensitivity", "specificity")
_MOST_DIFFERENCES = 30


class ValidationPart(Part[Validation]):
    @property
    def audit(self) -> Audit:
        return self.result.audit

    @property
    def _models(self) -> tuple[Performance, ...]:
        return (self.result.performance, *self.result.cutoffs)

    @property
    def _is_alone(self) -> bool:
        """Whether the rest of the report is about the same file."""
        return self.result.audit is self.study.audit

    def alarms(self) -> Iterator[Statement]:
        if self._is_alone and self.result.card.is_circular:
            yield words.origin(self.result)

    def statements(self) -> Iterator[Statement]:
        if self._is_alone and not self.result.card.is_circular:
            yield words.origin(self.result)
        yield from words.verdicts(self.result)

    def blocks(self) -> Iterator[RenderableType]:
        yield from heading(f"On {self.result.audit.cohort.source.name}, with 95% intervals")
        yield figures_table(
            ("Model", "AUC", "Sensitivity", "Specificity", ""),
            (
                (each.learner.id, *(estimate(each.metrics[name]) for name in _SHOWN), "")
                for each in self._models
            ),
        )

    def data(self) -> dict[str, Any]:
        found, cohort = self.result, self.result.audit.cohort
        calibration = found.calibration and {
            **asdict(found.calibration),
            "overconfident": found.calibration.is_overconfident,
        }
        validation = {
            "file": cohort.source.name,
            "sha256": cohort.source.sha256,
            "circular": found.audit.circular is not None,
            "people": found.n_people,
            "positives": found.n_cases,
            "shared": found.n_shared if found.was_compared else None,
            "incomplete": found.n_incomplete,
            "undecided": found.n_undecided,
            "unchecked": found.n_unchecked,
            **_figures(found.performance),
            "indeterminate": found.indeterminate and asdict(found.indeterminate),
            "cutoffs": [
                {**_figures(each), "auc_difference": asdict(contrast.difference)}
                for each, contrast in zip(found.cutoffs, found.contrasts, strict=True)
            ],
            "calibration": calibration,
            "differences": found.differences,
        }
        flow = {"flow": flow_data(found.tested)}
        if self._is_alone:
            return flow | {"validation": validation, "model": {"card": asdict(found.card)}}
        return {"validation": validation | flow | {"findings": findings_table(found.audit)}}

    def tables(self) -> dict[str, pd.DataFrame]:
        figures = pd.json_normalize([_figures(each) for each in self._models], sep="_")
        return {
            "validation": figures.rename(columns=lambda name: name.removesuffix("_value")),
            "cohort-differences": self.result.differences,
        }

    def sections(self) -> Iterator[Section]:
        differences = self.result.differences
        largest = differences["smd"].abs().nlargest(_MOST_DIFFERENCES).index.sort_values()
        context = {
            "found": self.result,
            "models": self._models,
            "is_alone": self._is_alone,
            "origin": origin_lines(self.result.card).values(),
            "caveat": words.caveat(self.result),
            "differences": differences.loc[largest],
        }
        yield Section("validation", "On other people", context)

    def sheets(self) -> dict[str, Sheet]:
        from asdscreen.report.figures import _calibration

        if not (calibration := self.result.calibration):
            return {}
        return {"validation-calibration": _calibration.draw(calibration, self.result.card.name)}

    def methods(self) -> Iterator[str]:
        found = self.result
        yield (
            f"The final model ({found.card.name}), with its thresholds unchanged, "
            f"was tested on {found.n_people:,} people from {found.audit.cohort.source.name}."
            f"{words.left_out(found)} Its AUC has DeLong's interval, and its sensitivity and "
            "specificity have Wilson's."
        )


def _figures(performance: Performance) -> dict[str, Any]:
    metrics = {name: asdict(figure) for name, figure in performance.metrics.items()}
    return {"model": performance.learner.id, **metrics}


PART = ValidationPart
