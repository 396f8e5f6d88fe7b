"""A study's results as DataFrames, for the library and for `tables/*.csv`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.audit import Audit
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Contrast, Performance
    from asdscreen.learners import Learner

_CONTRAST_COLUMNS = [
    *("model", "baseline", "metric", "test", "difference", "low", "high"),
    *("statistic", "p", "p_adjusted", "verdict"),
]


def study_tables(study: Study) -> dict[str, pd.DataFrame]:
    findings = findings_table(study.audit)
    tables = {"findings": findings.assign(columns=findings["columns"].map("; ".join))}
    if study.comparison:
        tables["leaderboard"] = leaderboard_table(study.comparison)
        tables["tests"] = contrasts_table(study.comparison.contrasts)
    if study.ranking:
        tables["ranking"] = study.ranking.table
        tables["correlations"] = study.ranking.correlations.reset_index(names="")
    if study.description:
        tables["participants"] = study.description.participants
        tables["columns"] = study.description.columns
    return tables


def findings_table(audit: Audit) -> pd.DataFrame:
    rows = [(f.code, f.severity.value, list(f.columns), f.message) for f in audit.findings]
    return pd.DataFrame(rows, columns=["code", "severity", "columns", "message"])


def leaderboard_table(comparison: Comparison) -> pd.DataFrame:
    """Give a row a model. Each metric has its value, then `<metric>_low` and `<metric>_high`."""
    ran = [
        {**_named(model.learner), "status": "ok", **_figures(model), "reason": ""}
        for model in comparison.models
    ]
    failed = [
        {**_named(failure.learner), "status": "failed", "reason": failure.cause}
        for failure in comparison.failures
    ]
    return pd.DataFrame([*ran, *failed])


def contrasts_table(contrasts: Iterable[Contrast]) -> pd.DataFrame:
    rows = [
        {
            "model": contrast.learner.id,
            "baseline": contrast.baseline.id,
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


def _named(learner: Learner) -> dict[str, str]:
    return {"model": learner.id, "prepare": "none", "name": learner.name}


def _figures(model: Performance) -> dict[str, Any]:
    figures: dict[str, float] = {}
    for name, metric in model.metrics.items():
        figures |= {name: metric.value, f"{name}_low": metric.low, f"{name}_high": metric.high}
    return figures | asdict(model.confusion) | {"fit_seconds": model.predictions.fit_seconds}
