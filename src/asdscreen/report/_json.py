"""A study as plain data. Fractions stay unrounded, and an undefined figure is null."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.core import Cohort
from asdscreen.report._summary import summarise
from asdscreen.report._tables import findings_table
from asdscreen.report.parts import parts_of
from asdscreen.study import Study


def as_data(study: Study) -> dict[str, Any]:
    data: dict[str, Any] = {
        "circular": study.audit.circular is not None,
        "summary": [asdict(statement) for statement in summarise(study)],
        "cohort": _cohort(study.cohort),
        "findings": findings_table(study.audit),
    }
    for part in parts_of(study):
        data |= part.data()
    source = study.cohort.source
    data["run"] = {"file": source.name, "sha256": source.sha256, **asdict(study.run)}
    return plain_data(data)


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
