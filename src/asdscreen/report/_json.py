"""A study as plain data. Fractions stay unrounded, and an undefined figure is null."""

from __future__ import annotations

import json
import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from asdscreen.core import Cohort
from asdscreen.report._summary import summarise
from asdscreen.report._tables import contrasts_table, findings_table
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Performance


def as_data(study: Study) -> dict[str, Any]:
    data: dict[str, Any] = {
        "circular": study.audit.circular is not None,
        "summary": [asdict(statement) for statement in summarise(study)],
        "cohort": _cohort(study.cohort),
        "findings": findings_table(study.audit),
    }
    if study.comparison:
        data |= _comparison(study.comparison)
        if study.audit.circular:
            data["recommended"]["reason"] += " The outcome is circular, so it only repeats a rule."
    if study.ranking:
        correlations = study.ranking.correlations
        data["ranking"] = study.ranking.table
        data["correlations"] = {"columns": list(correlations), "values": correlations.to_numpy()}
    if study.description:
        data["participants"] = study.description.participants
        data["columns"] = study.description.columns
    source = study.cohort.source
    data["run"] = {"file": source.name, "sha256": source.sha256, **asdict(study.run)}
    return _plain(data)


def to_json(data: Any) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def _cohort(cohort: Cohort) -> dict[str, Any]:
    return {
        "rows": cohort.n_rows,
        "people": cohort.n_people,
        "positives": cohort.n_cases,
        "outcome": cohort.outcome.column,
        "positive": cohort.outcome.positive,
        "negative": cohort.outcome.negative,
        "outcome_source": cohort.outcome.source or "not stated",
        "instrument": cohort.instrument.id if cohort.instrument else None,
        "items": cohort.items,
        "features": cohort.features,
        "covariates": cohort.covariates,
        "excluded": [
            {"column": column.name, "code": column.exclusion, "reason": column.reason}
            for column in cohort.excluded
        ],
        "kept": [column.name for column in cohort.kept],
        "rows_without_outcome": cohort.n_without_outcome,
        "simulated": cohort.source.simulated,
        "notes": cohort.notes,
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    selected, recommended = comparison.selected, comparison.recommended
    failed = [
        {
            "model": failure.learner.id,
            "prepare": "none",
            "name": failure.learner.name,
            "status": "failed",
            "reason": failure.cause,
            **{name: dict.fromkeys(("value", "low", "high")) for name in selected.best.metrics},
        }
        for failure in comparison.failures
    ]
    against_best = recommended.against_best
    return {
        "evaluation": comparison.splitter.description,
        "leaderboard": [*map(_performance, comparison.models), *failed],
        "selected": {
            "model": selected.model,
            "auc": asdict(selected.auc),
            "uncorrected_auc": asdict(selected.best.metrics["auc"]),
            "beats_chance": selected.beats_chance,
        },
        "recommended": {
            "model": recommended.model,
            "reason": recommended.reason,
            "difference_from_best": asdict(against_best.difference) if against_best else None,
            "inconclusive": recommended.is_inconclusive,
        },
        "tests": contrasts_table(comparison.contrasts),
    }


def _performance(model: Performance) -> dict[str, Any]:
    return {
        "model": model.learner.id,
        "prepare": "none",
        "name": model.learner.name,
        "status": "ok",
        **{name: asdict(estimate) for name, estimate in model.metrics.items()},
        "confusion": asdict(model.confusion),
        "fit_seconds": model.predictions.fit_seconds,
    }


def _plain(value: Any) -> Any:
    match value:
        case pd.DataFrame():
            return _plain(value.to_dict("records"))
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return [_plain(each) for each in value]
        case float() if not math.isfinite(value):
            return None
        case str():
            return str(value)
    return value
