"""A model's card in words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from asdscreen.core import counted, listed, quoted
from asdscreen.report._format import estimate, percent, threshold

if TYPE_CHECKING:
    from asdscreen.screening.models import Card, Model

_METRICS = {"auc": "AUC", "sensitivity": "sensitivity", "specificity": "specificity"}


def card_lines(model: Model) -> dict[str, tuple[str, str]]:
    """Give the card as labels and sentences, under names that do not change."""
    card, schema = model.card, model.schema
    takes = quoted((each.name for each in schema.inputs), most=12)
    if schema.form:
        takes += f", with items scored as the {schema.form.instrument.name}"
    if schema.takes_cries:
        takes = f"Cries, as {counted(len(schema.inputs), 'acoustic feature')}"
    holds = model.holds_people.capitalize()
    lines = {
        "model": ("Model", f"{card.name} ({card.model})."),
        "caution": ("Caution", " ".join(model.caveats)),
        **origin_lines(card),
        "takes": ("Takes", f"{takes}."),
        "threshold": ("Refers", _threshold(model)),
        "holds": ("Holds", holds and f"{holds}: share it as you would the data."),
    }
    return {name: line for name, line in lines.items() if line[1]}


def origin_lines(card: Card) -> dict[str, tuple[str, str]]:
    outcome, metrics = card.outcome, card.metrics
    figures = listed(
        f"{words} {estimate(metrics[m])}" for m, words in _METRICS.items() if m in metrics
    )
    return {
        "origin": (
            "Learnt from",
            f"{counted(card.n_people, 'person', 'people')} in {card.source}. '{outcome.column}' "
            f"was '{outcome.positive}' for {card.n_cases:,} "
            f"({percent(card.n_cases / card.n_people)}); its source is "
            f"{outcome.source or 'not stated'}.",
        ),
        "figures": ("In that study", f"{figures}, by {card.design}."),
    }


def _threshold(model: Model) -> str:
    if model.predictor.has_no_rule:
        return ""
    if model.rule.thresholds is None:
        if model.predictor.asks_estimator:
            return "Where the estimator flags."
        flags_above = model.predictor.flags_above
        # "3 or more" is stored as "above the float just below 3".
        if (least := math.nextafter(flags_above, math.inf)) == float(threshold(least)):
            return f"At a score of {threshold(least)} or more."
        return f"At a score above {threshold(flags_above)}."
    lower, upper = model.rule.thresholds
    band = f" From {threshold(lower)} up to that, the result is indeterminate." * (lower < upper)
    return f"At a score of {threshold(upper)} or more, as the study's targets asked.{band}"
