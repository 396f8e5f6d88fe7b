"""A comparison's keys in the JSON."""

from dataclasses import asdict
from typing import Any

from asdscreen.evaluation import Comparison, Performance
from asdscreen.report._tables import contrasts_table, named

_CIRCULAR = " The outcome is circular, so it only repeats a rule."


def comparison_data(comparison: Comparison, *, is_circular: bool) -> dict[str, Any]:
    selected, recommended = comparison.selected, comparison.recommended
    failed = [
        {
            **named(failure.learner),
            "status": "failed",
            "reason": failure.cause,
            **{name: dict.fromkeys(("value", "low", "high")) for name in selected.best.metrics},
        }
        for failure in comparison.failures
    ]
    against_best = recommended.against_best
    return {
        "evaluation": comparison.splitter.description,
        "approximations": comparison.approximations,
        "leaderboard": [*map(_performance, comparison.models), *failed],
        "selected": {
            **named(selected.best.learner),
            "auc": asdict(selected.auc),
            "uncorrected_auc": asdict(selected.best.metrics["auc"]),
            "beats_chance": selected.beats_chance,
        },
        "recommended": {
            **named(recommended.performance.learner),
            "reason": recommended.reason + (_CIRCULAR if is_circular else ""),
            "difference_from_best": asdict(against_best.difference) if against_best else None,
            "inconclusive": recommended.is_inconclusive,
        },
        "tests": contrasts_table(comparison.contrasts),
    }


def _performance(model: Performance) -> dict[str, Any]:
    return {
        **named(model.learner),
        "status": "ok",
        **{name: asdict(estimate) for name, estimate in model.metrics.items()},
        "confusion": asdict(model.confusion),
        "fit_seconds": model.predictions.fit_seconds,
    }
