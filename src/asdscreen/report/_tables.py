"""Results as tables and as JSON, in which numbers stay unrounded and undefined ones are null."""

from __future__ import annotations

import json
import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from asdscreen.audit import Audit
from asdscreen.core import Cohort

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Contrast, Performance
    from asdscreen.learners import Learner
    from asdscreen.screening.accuracy import ScoreAccuracy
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


def leaderboard_table(comparison: Comparison, apart: Iterable[Performance] = ()) -> pd.DataFrame:
    """Give a row for each model, with `<metric>`, `<metric>_low` and `<metric>_high`.

    The totals that were judged `apart`, on other `people`, come after those that were ranked.
    """
    ran = [
        {
            **learner_keys(model.learner),
            "status": "ok",
            **_metric_columns(model),
            "threshold": model.predictions.threshold,
            "reason": "",
            "people": len(model.predictions.trials.tested),
        }
        for model in (*comparison.models, *apart)
    ]
    failed = [
        {**learner_keys(failure.learner), "status": "failed", "reason": failure.cause}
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


def learner_keys(learner: Learner) -> dict[str, str]:
    return {"model": learner.id, "prepare": learner.preparation.id, "name": learner.name}


def _metric_columns(model: Performance) -> dict[str, Any]:
    figures: dict[str, float] = {}
    for name, metric in model.metrics.items():
        figures |= {name: metric.value, f"{name}_low": metric.low, f"{name}_high": metric.high}
    return figures | asdict(model.confusion) | {"fit_seconds": model.predictions.fit_seconds}


def short_forms_table(found: ShortForms) -> pd.DataFrame:
    """Give a row for each length, with its items and the figures of choosing that many."""
    return pd.DataFrame(
        {
            "length": len(form.items),
            "items": form.items,
            "cutoff": form.cutoff,
            "share_of_folds": form.share_of_folds,
            **_metric_columns(form.performance),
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


def flat_table(records: list[dict[str, Any]]) -> pd.DataFrame:
    """Spread each estimate over `<name>`, `<name>_low` and `<name>_high`, as on the leaderboard."""
    rows = [
        {
            name if inner == "value" else f"{name}_{inner}": figure
            for name, cell in record.items()
            for inner, figure in (cell if isinstance(cell, dict) else {"value": cell}).items()
        }
        for record in records
    ]
    return pd.DataFrame(rows)


def cutoff_records(scores: Iterable[ScoreAccuracy]) -> list[dict[str, Any]]:
    """A mark that falls between two scores is on the row of the higher, which has its figures."""
    records = []
    for score in scores:
        cuts = [each.at_least for each in score.cutoffs]
        marked = [(why, bisect_left(cuts, at)) for why, at in score.marks]
        for place, each in enumerate(score.cutoffs):
            figures = {n: dict(vars(v)) if hasattr(v, "low") else v for n, v in vars(each).items()}
            marks = [why for why, at in marked if at == place]
            records.append(
                {"model": score.test.id, **figures, "youden": each.youden, "marks": marks}
            )
    return records


def cutoffs_table(scores: Iterable[ScoreAccuracy]) -> pd.DataFrame:
    return flat_table(
        [each | {"marks": ", ".join(each["marks"])} for each in cutoff_records(scores)]
    )


def flow_data(cohort: Cohort) -> dict[str, Any]:
    """Account for every row of the file."""
    return {
        "rows": cohort.n_rows_read,
        "analysed": cohort.n_people,
        "analysed_rows": cohort.n_rows,
        "left_out": [
            {
                "reason": each.reason,
                "people": each.n_people,
                "rows": each.n_rows,
                "positives": each.n_cases,
            }
            for each in cohort.left_out
        ],
    }


def to_json(data: Any) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def plain_data(value: Any) -> Any:
    """Turn tables, arrays and undefined figures into what JSON can hold."""
    match value:
        case pd.DataFrame():
            return plain_data(value.to_dict("records"))
        case np.ndarray() | np.generic():
            return plain_data(value.tolist())
        case dict():
            return {key: plain_data(each) for key, each in value.items()}
        case list() | tuple():
            return [plain_data(each) for each in value]
        case float() if not math.isfinite(value):
            return None
        case str():
            return str(value)
    return value
