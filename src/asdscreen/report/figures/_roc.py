"""ROC curves: all on one plot, and a panel a model."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from asdscreen.evaluation import Comparison, Performance
from asdscreen.report._format import estimate
from asdscreen.report.figures import _plot
from asdscreen.report.figures._sheet import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MUTED,
    VERMILION,
    WIDTH,
    Grid,
    Scale,
    Sheet,
)

_TICKS, _ENDS = np.linspace(0, 1, 6), np.linspace(0, 1, 2)
_LINES: tuple[dict[str, Any], ...] = (
    {"color": BLUE, "linewidth": 2},
    {"color": VERMILION, "linewidth": 1.5, "dashes": (4, 1.5)},
    {"color": GREEN, "linewidth": 1.5, "dashes": (1, 1)},
    {"color": INK, "linewidth": 1.2, "dashes": (5, 1.5, 1, 1.5)},
)
_OTHERS: dict[str, Any] = {"color": GREY, "linewidth": 0.6}
_KEY_LINE, _KEY_WORDS = (310, 334), 341
_X_TITLE, _Y_TITLE = "1 − specificity", "Sensitivity"


def draw_together(comparison: Comparison, marks: Mapping[str, str]) -> Sheet:
    sheet = Sheet(296, "ROC curves of all the models, with the leading ones and the sums named.")
    x, y = Scale(0, 1, 38, 293), Scale(0, 1, 263, 8)
    _plot.frame(sheet, x, y, (_TICKS, _TICKS), (_X_TITLE, _Y_TITLE))
    _chance(sheet, x, y)
    leading = (comparison.recommended.performance, comparison.selected.best, *comparison.sums)
    styles = dict(zip(dict.fromkeys(leading), _LINES, strict=False))
    others = [model for model in comparison.with_curves if model not in styles]
    for model in (*others, *styles):
        alarms, found = model.predictions.roc.T
        sheet.line(x(alarms), y(found), **styles.get(model, _OTHERS))
    key_y = 14
    for model, style in styles.items():
        mark = f", {marks[model.learner.label]}" if model.learner.label in marks else ""
        sheet.line(_KEY_LINE, [key_y] * 2, **style)
        key_y = _key(sheet, key_y, model, f"AUC {estimate(model.metrics['auc'])}{mark}")
    cutoffs = [model for model in comparison.featured if model.learner.is_reference]
    for model, marker in zip(cutoffs, cycle("D^v")):
        found, cleared = (model.metrics[name].value for name in ("sensitivity", "specificity"))
        point: dict[str, Any] = {"marker": marker, "markersize": 6, "markerfacecolor": "white"}
        sheet.marks([x(1 - cleared), sum(_KEY_LINE) / 2], [y(found), key_y], **point)
        key_y = _key(sheet, key_y, model, f"Sensitivity {found:.3f}, specificity {cleared:.3f}")
    if others:
        sheet.line(_KEY_LINE, [key_y] * 2, **_OTHERS)
        sheet.text(_KEY_WORDS, key_y, "Other models")
    return sheet


def draw_apart(models: Sequence[Performance]) -> Sheet:
    grid = Grid(len(models), cell_height=140, left=32)
    sheet = Sheet(grid.height + 10, "Each model's ROC curve in a panel of its own.")
    for model, (left, top) in zip(models, grid.corners(), strict=True):
        x, y = Scale(0, 1, left, left + 100), Scale(0, 1, top + 124, top + 24)
        _plot.grid(sheet, x, y, _ENDS, _ENDS, label_y=left == grid.left)
        _chance(sheet, x, y)
        alarms, found = model.predictions.roc.T
        sheet.line(x(alarms), y(found), BLUE, linewidth=1.3)
        sheet.title(left, top + 6, model.learner.name, grid.cell_width - 6)
        sheet.text(left, top + 16, f"AUC {estimate(model.metrics['auc'])}", size=7, color=MUTED)
    used_width = min(len(models), grid.N_COLUMNS) * grid.cell_width
    sheet.text(grid.left + used_width / 2 - 10, grid.height + 4, _X_TITLE, "center")
    sheet.text(8, grid.height / 2, _Y_TITLE, "center", rotation=90)
    return sheet


def _chance(sheet: Sheet, x: Scale, y: Scale) -> None:
    sheet.line(x([0, 1]), y([0, 1]), GREY, linewidth=0.6, dashes=(4, 4))


def _key(sheet: Sheet, y: int, model: Performance, detail: str) -> int:
    """Name a model in the key, and give the place of the next entry."""
    sheet.title(_KEY_WORDS, y, model.learner.name, WIDTH - _KEY_WORDS)
    sheet.text(_KEY_WORDS, y + 11, detail, color=MUTED)
    return y + 30
