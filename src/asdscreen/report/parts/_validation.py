"""External validation of a finished model: all of `validate`, and a study's `--external`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen import stats
from asdscreen.audit import Audit
from asdscreen.core import counted, listed, policy
from asdscreen.evaluation import Performance
from asdscreen.report._card import origin_lines
from asdscreen.report._format import difference, estimate, fraction, measurement, percent
from asdscreen.report._part import Chapter, Part, Section, Statement
from asdscreen.report._tables import findings_table, flat_table, flow_data
from asdscreen.report._terminal import estimates_table, heading
from asdscreen.report._wording import METRIC_TITLES
from asdscreen.screening.validation import Validation
from asdscreen.stats import Calibration

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_NOTABLE_SMD = 0.25
_MOST_NAMED = 4
_MOST_DIFFERENCES = 30


class ValidationPart(Part[Validation]):
    chapter = Chapter.ACCURACY

    @property
    def audit(self) -> Audit:
        return self.result.audit

    @property
    def _models(self) -> tuple[Performance, ...]:
        return (self.result.performance, *self.result.cutoffs)

    def alarms(self) -> Iterator[Statement]:
        if self.study.only_validates and self.result.card.is_circular:
            yield _origin(self.result)

    def statements(self) -> Iterator[Statement]:
        if self.study.only_validates and not self.result.card.is_circular:
            yield _origin(self.result)
        yield from _statements(self.result)
        if not self.study.only_validates:
            yield from _doubts(self.audit)

    def blocks(self) -> Iterator[RenderableType]:
        yield from heading(f"On {self.result.audit.cohort.source.name}, with 95% intervals")
        yield estimates_table(
            ("Model", *METRIC_TITLES.values()),
            (
                (each.learner.id, *(estimate(each.metrics[name]) for name in METRIC_TITLES))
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
            **_metrics_data(found.performance),
            "indeterminate": found.indeterminate and asdict(found.indeterminate),
            "cutoffs": [
                {**_metrics_data(each), "auc_difference": asdict(contrast.difference)}
                for each, contrast in zip(found.cutoffs, found.contrasts, strict=True)
            ],
            "calibration": calibration,
            "differences": found.differences,
        }
        flow = {"flow": flow_data(found.tested)}
        if self.study.only_validates:
            return flow | {"validation": validation, "model": {"card": asdict(found.card)}}
        return {"validation": validation | flow | {"findings": findings_table(found.audit)}}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "validation": flat_table([_metrics_data(each) for each in self._models]),
            "cohort-differences": self.result.differences,
        }

    def sections(self) -> Iterator[Section]:
        differences = self.result.differences
        largest = differences["smd"].abs().nlargest(_MOST_DIFFERENCES).index.sort_values()
        context = {
            "found": self.result,
            "models": self._models,
            "origin": origin_lines(self.result.card).values(),
            "caveat": _caveat(self.result),
            "differences": differences.loc[largest],
        }
        yield Section("validation", "On other people", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _decisions

        if not (calibration := self.result.calibration):
            return {}
        return {
            "validation-calibration": _decisions.draw_calibration(
                calibration, self.result.card.name
            )
        }

    def methods(self) -> Iterator[str]:
        found = self.result
        yield (
            f"The final model ({found.card.name}), with its thresholds unchanged, "
            f"was tested on {found.n_people:,} people from {found.audit.cohort.source.name}."
            f"{_left_out(found)} Its AUC has DeLong's interval, and its sensitivity and "
            "specificity have Wilson's."
        )


PART = ValidationPart


def _metrics_data(performance: Performance) -> dict[str, Any]:
    metrics = {name: asdict(figure) for name, figure in performance.metrics.items()}
    return {"model": performance.learner.id, **metrics}


# The summary


def _origin(found: Validation) -> Statement:
    card = found.card
    if card.is_circular:
        return Statement(
            "Circular model", " ".join((*card.caveats, f"It is {card.summary}")), "critical"
        )
    return Statement("The model", " ".join((card.summary, *card.caveats)))


def _statements(found: Validation) -> Iterator[Statement]:
    warning = _caveat(found)
    yield Statement(
        "On other people",
        f"{warning} {_accuracy(found)}".strip(),
        "critical" if warning else "plain",
    )
    if found.calibration:
        yield _calibration(found.calibration)
    yield Statement("The two cohorts", _differences(found), is_aside=True)


def _doubts(audit: Audit) -> Iterator[Statement]:
    for found in audit.findings:
        if found in audit.leaks or found.code in ("confounding", "partial-verification"):
            text = f"In {audit.cohort.source.name}: {found.message}"
            yield Statement(
                "The other file", text, "critical" if found in audit.leaks else "warning"
            )


def _caveat(found: Validation) -> str:
    if found.is_training_file:
        return "This is the file that the model learnt from, so these figures are no validation."
    if found.audit.circular:
        return (
            f"The outcome of {found.audit.cohort.source.name} is circular, so these figures are "
            "not evidence of screening accuracy."
        )
    if stats.runs_backward(found.performance.metrics["auc"]):
        return (
            f"Those given as cases ('{found.audit.cohort.outcome.positive}') score lower than the "
            "others. Check how the outcome and the answers are coded before using these figures."
        )
    return ""


def _accuracy(found: Validation) -> str:
    text = (
        f"For {found.n_people:,} people in {found.audit.cohort.source.name}, with "
        f"{counted(found.n_cases, 'case')}, {found.card.name} has {_metrics(found.performance)}."
    )
    if found.indeterminate:
        text += (
            f" Results are indeterminate for {percent(found.indeterminate.value)}, who count here "
            "as not referred."
        )
    for cutoff, contrast in zip(found.cutoffs, found.contrasts, strict=True):
        text += (
            f" The {cutoff.learner.name} has {_metrics(cutoff)}. The model's AUC minus that is "
            f"{difference(contrast.difference)}: {contrast.verdict}."
        )
    if min(found.n_cases, found.n_people - found.n_cases) < policy.ENOUGH_IN_A_GROUP:
        text += f" With under {policy.ENOUGH_IN_A_GROUP} of either outcome, these are imprecise."
    return text + _left_out(found)


def _metrics(performance: Performance) -> str:
    metrics = performance.metrics
    return (
        f"AUC {estimate(metrics['auc'])}, sensitivity {fraction(metrics['sensitivity'].value)} and "
        f"specificity {fraction(metrics['specificity'].value)}"
    )


def _left_out(found: Validation) -> str:
    reasons = {
        "who also occur in the training file": found.n_shared,
        "with too many gaps for a score": found.n_incomplete,
    }
    clauses = [f"{n:,} {reason}" for reason, n in reasons.items() if n]
    text = f" Left out: {listed(clauses)}." if clauses else ""
    if found.n_undecided:
        text += (
            f" For {found.n_undecided:,}, blanks were filled in that could change the result; "
            "in use, they would be incomplete."
        )
    if found.n_unchecked:
        text += (
            f" For {found.n_unchecked:,}, there are too many ways to fill the blanks to tell "
            "whether they matter; in use, they would be incomplete."
        )
    return text


def _calibration(found: Calibration) -> Statement:
    faults, why = _calibration_faults(found), found.undefined_because
    if math.isnan(found.intercept.value):
        text = (
            f"The calibration slope and intercept cannot be estimated, as {why}. The Brier score "
            f"is {estimate(found.brier)}."
        )
    else:
        verdict = f"are {listed(faults)}" if faults else "show no clear fault"
        slope = f"cannot be estimated, as {why}" if why else f"is {estimate(found.slope)}"
        text = (
            f"The model's probabilities {verdict}. The calibration intercept is "
            f"{estimate(found.intercept)}, and the slope {slope}."
        )
    return Statement("Calibration there", text, "warning" if faults else "plain", is_aside=True)


def _calibration_faults(calibration: Calibration) -> list[str]:
    faults = {
        "overconfident (too near 0 and 1)": calibration.is_overconfident,
        "too cautious": calibration.slope.low > 1,
        "too high on the whole": calibration.intercept.high < 0,
        "too low on the whole": calibration.intercept.low > 0,
    }
    return [fault for fault, applies in faults.items() if applies]


def _differences(found: Validation) -> str:
    notable = [row for row in found.differences.itertuples() if math.fabs(row.smd) >= _NOTABLE_SMD]
    clauses = [
        f"{row.variable} {shown(row.here)} against {shown(row.training)}"
        for row in notable
        for shown in [percent if row.is_share else measurement]
    ]
    text = (
        f"These people differ from those in training: {listed(clauses, most=_MOST_NAMED)}."
        if clauses
        else f"None of the {len(found.differences)} figures compared differs by a quarter of a "
        "standard deviation."
    )
    if not found.was_compared:
        text += (
            " A model file cannot show whether anyone is in both; asdscreen audit, given both "
            "files, can."
        )
    return text
