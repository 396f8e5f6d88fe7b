"""The figures for a decision as JSON and as tables."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from asdscreen.report._tables import named
from asdscreen.screening.decisions import Decisions, SampleSize, Strategy


def decision_data(decisions: Decisions, *, supports_a_decision: bool) -> dict[str, Any]:
    probabilities = decisions.probabilities
    return {
        **named(decisions.learner),
        "supports_a_decision": supports_a_decision,
        "prevalence": decisions.prevalence,
        "prevalence_is_stated": decisions.plan.prevalence is not None,
        "targets": asdict(decisions.plan.targets),
        "operating_points": _operating_points(decisions),
        "unavailable": decisions.unavailable or None,
        "rule": probabilities and asdict(probabilities.final_rule),
        "calibration": probabilities and asdict(probabilities.calibration),
        "net_benefit": probabilities and probabilities.curves,
        "sample_size": {
            "people": decisions.sample_size.n_people,
            "riley": size_rows(decisions.sample_size),
        },
    }


def decision_tables(decisions: Decisions) -> dict[str, pd.DataFrame]:
    tables = {
        "operating-points": flat(_operating_points(decisions)),
        "sample-size": flat(size_rows(decisions.sample_size)),
    }
    if probabilities := decisions.probabilities:
        figures = asdict(probabilities.calibration)
        tables["calibration-bins"] = flat(list(figures.pop("bins")))
        tables["calibration"] = flat([figures])
        tables["net-benefit"] = probabilities.curves.assign(prevalence=decisions.prevalence)
    return tables


def strategy_keys(strategy: Strategy) -> Mapping[str, Any]:
    return {**named(strategy.learner), "for_targets": strategy.is_for_targets}


def size_rows(size: SampleSize) -> list[dict[str, Any]]:
    return [
        {
            "regression_on": predictors,
            "parameters": each.n_parameters,
            "nagelkerke_r2": each.nagelkerke_r2,
            "cox_snell_r2": each.cox_snell_r2,
            **asdict(each.size),
            "needed": each.size.needed,
            "met": size.meets(each),
        }
        for predictors, several in (("every feature", size.for_features), ("the sum", size.for_sum))
        for each in several
    ]


def flat(records: list[dict[str, Any]]) -> pd.DataFrame:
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


def _operating_points(decisions: Decisions) -> list[dict[str, Any]]:
    return [
        {**strategy_keys(each), "prevalence": decisions.prevalence, **asdict(each.point)}
        for each in decisions.strategies
    ]
