"""Every model's AUC, sensitivity and specificity, with intervals."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from asdscreen.evaluation import Comparison
from asdscreen.report._format import fraction
from asdscreen.report.figures._sheet import BLUE, INK, MUTED, WIDTH, Rows, Scale, Sheet

_TITLES = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
_STYLES: dict[str, dict[str, Any]] = {
    "recommended": {"color": BLUE, "marker": "D", "markersize": 5},
    "highest AUC": {"color": INK, "marker": "s", "markersize": 4.5},
    "reference": {"color": MUTED, "markerfacecolor": "white"},
    "": {"color": MUTED},
}
_VALUE_WIDTH = 40


def draw(comparison: Comparison, marks: Mapping[str, str]) -> Sheet:
    models = comparison.models
    rows = Rows(
        [model.learner.name for model in models],
        "Each model's AUC, sensitivity and specificity with 95% intervals, by falling AUC.",
    )
    sheet = rows.sheet
    marked = np.array([marks.get(model.learner.label, "") for model in models])
    styles = {mark: style for mark, style in _STYLES.items() if mark in marked}
    edges = np.linspace(rows.names_end, WIDTH + 6, len(_TITLES) + 1)
    for (name, title), start, end in zip(_TITLES.items(), edges, edges[1:], strict=False):
        estimates = [model.metrics[name] for model in models]
        value, low, high = np.array([(e.value, e.low, e.high) for e in estimates]).T
        # An AUC is never shown without chance beside it.
        floor = 0.5 if low.min() >= 0.5 else 0.0
        scale = Scale(floor, 1, start, end - _VALUE_WIDTH)
        rows.panel(title, scale, np.linspace(floor, 1, 3))
        sheet.segments(scale(low), rows.y, scale(high), rows.y, MUTED, linewidth=1)
        for mark, style in styles.items():
            sheet.marks(scale(value[marked == mark]), rows.y[marked == mark], **style)
        for y, each in zip(rows.y, value, strict=True):
            sheet.text(scale.end + 6, y, fraction(each))
    for position, mark in enumerate(filter(None, styles)):
        sheet.marks([8 + 80 * position], [rows.foot], **styles[mark])
        sheet.text(15 + 80 * position, rows.foot, mark, color=MUTED)
    return sheet
