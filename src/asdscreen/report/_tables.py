"""The tables that both the library and the reports give."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.audit import Audit

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Contrast, Performance
    from asdscreen.learners import Learner
    from asdscreen.screening.short_forms import ShortForms

_CONTRAST_COLUMNS = [
    *("model", "prepare", "baseline", "metric", "test", "difference", "low", "high"),
    *("statistic", "p", "p_adjusted", "verdict"),
]


def findings_table(audit: Audit) -> pd.DataFrame:
    rows = [
        (f.code, f.severity.value, list(f.columns), f.message, dict(f.evidence))
        for f in audit.findings
    ]
    return pd.DataFrame(rows, columns=["code", "severity", "columns", "message", "evidence"])


def leaderboard_table(comparison: Comparison) -> pd.DataFrame:
    """Give a row a model. Each metric has its value, then `<metric>_low` and `<metric>_high`."""
    ran = [
        {
            **named(model.learner),
            "status": "ok",
            **_figures(model),
            "threshold": model.predictions.threshold,
            "reason": "",
        }
        for model in comparison.models
    ]
    failed = [
        {**named(failure.learner), "status": "failed", "reason": failure.cause}
        for failure in comparison.failures
    ]
    return pd.DataFrame([*ran, *failed])


def contrasts_table(contrasts: Iterable[Contrast]) -> pd.DataFrame:
    rows = [
        {
            "model": contrast.learner.id,
            "prepare": contrast.learner.preparation.id,
            "baseline": contrast.baseline.label,
            "metric": contrast.metric,
            "test": contrast.test,
            "difference": contrast.difference.value,
            **asdict(contrast.difference),
            "p_adjusted": contrast.p_adjusted,
            "verdict": contrast.verdict,
        }
        for contrast in contrasts
    ]
    return pd.DataFrame(rows, columns=_CONTRAST_COLUMNS)


def named(learner: Learner) -> dict[str, str]:
    return {"model": learner.id, "prepare": learner.preparation.id, "name": learner.name}


def _figures(model: Performance) -> dict[str, Any]:
    figures: dict[str, float] = {}
    for name, metric in model.metrics.items():
        figures |= {name: metric.value, f"{name}_low": metric.low, f"{name}_high": metric.high}
    return figures | asdict(model.confusion) | {"fit_seconds": model.predictions.fit_seconds}


def short_forms_table(found: ShortForms) -> pd.DataFrame:
    """Give a row a length, with its items and the figures of choosing that many."""
    return pd.DataFrame(
        {
            "length": len(form.items),
            "items": form.items,
            "cutoff": form.cutoff,
            "share_of_folds": form.share_of_folds,
            **_figures(form.performance),
        }
        for form in found.forms
    )


def preparations_table(comparison: Comparison) -> pd.DataFrame:
    """Give a row for each prepared model and metric: `without`, `with` and their paired test."""
    contrasts = comparison.preparation_contrasts
    table = contrasts_table(contrasts).drop(columns="baseline")
    figures = [without_and_with(comparison, contrast) for contrast in contrasts]
    for position, name in enumerate(("without", "with")):
        table.insert(table.columns.get_loc("difference"), name, [f[position] for f in figures])
    return table


def without_and_with(comparison: Comparison, contrast: Contrast) -> tuple[float, float]:
    metrics = {model.learner.label: model.metrics[contrast.metric] for model in comparison.models}
    return metrics[contrast.baseline.label].value, metrics[contrast.learner.label].value
