"""The with-and-without table, which both the library and the reports give."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from asdscreen.report._tables import contrasts_table

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Contrast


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
