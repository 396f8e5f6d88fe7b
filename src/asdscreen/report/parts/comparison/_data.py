"""A comparison's keys in the JSON."""

from dataclasses import asdict
from typing import Any

from asdscreen.evaluation import Comparison, Performance, Recommendation
from asdscreen.report._tables import contrasts_table, named


def comparison_data(comparison: Comparison, recommended: Recommendation) -> dict[str, Any]:
    selected = comparison.selected
    failed = [
        {
            **named(failure.learner),
            "status": "failed",
            "reason": failure.cause,
            **{name: dict.fromkeys(("value", "low", "high")) for name in selected.best.metrics},
        }
        for failure in comparison.failures
    ]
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
        "recommended": None if recommended.is_withheld else _recommended(recommended),
        "roc": {model.learner.label: model.predictions.roc for model in comparison.with_curves},
        "tests": contrasts_table(comparison.contrasts),
    }


def _recommended(recommended: Recommendation) -> dict[str, Any]:
    against_best = recommended.against_best
    return {
        **named(recommended.performance.learner),
        "reason": recommended.reason,
        "difference_from_best": asdict(against_best.difference) if against_best else None,
        "inconclusive": recommended.is_inconclusive,
    }


def _performance(model: Performance) -> dict[str, Any]:
    return {
        **named(model.learner),
        "status": "ok",
        **{name: asdict(estimate) for name, estimate in model.metrics.items()},
        "threshold": model.predictions.threshold,
        "confusion": asdict(model.confusion),
        "fit_seconds": model.predictions.fit_seconds,
    }
