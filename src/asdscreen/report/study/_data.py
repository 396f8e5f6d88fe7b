"""A study as plain data."""

from dataclasses import asdict
from typing import Any

from asdscreen.core import Cohort
from asdscreen.report._flow import flow_data
from asdscreen.report._json import plain_data
from asdscreen.report._tables import findings_table
from asdscreen.report.parts import parts_of
from asdscreen.report.study._summary import summarise
from asdscreen.study import Study


def as_data(study: Study) -> dict[str, Any]:
    data: dict[str, Any] = {
        "circular": study.audit.circular is not None,
        "summary": [statement.as_data() for statement in summarise(study)],
        "cohort": _cohort(study.cohort),
        "flow": flow_data(study.cohort),
        "findings": findings_table(study.audit),
    }
    for part in parts_of(study):
        data |= part.data()
    source = study.cohort.source
    data["run"] = {"file": source.name, "sha256": source.sha256, **asdict(study.run)}
    return plain_data(data)


def _cohort(cohort: Cohort) -> dict[str, Any]:
    outcome = {
        "positives": cohort.n_cases,
        "outcome": cohort.outcome.column,
        "positive": cohort.outcome.positive,
        "negative": cohort.outcome.negative,
        "outcome_source": cohort.outcome.source or "not stated",
    }
    return {
        "rows": cohort.n_rows,
        "people": cohort.n_people,
        **(outcome if cohort.has_outcome else dict.fromkeys(outcome)),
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
