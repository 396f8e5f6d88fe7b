"""Figures that compare models."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from asdscreen.core import listed
from asdscreen.evaluation import Comparison, Contrast, Performance
from asdscreen.report._format import estimate, fraction, number
from asdscreen.report._wording import METRIC_TITLES
from asdscreen.report.figures._canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MUTED,
    VERMILION,
    WIDTH,
    Canvas,
    PanelGrid,
    RowLayout,
    Scale,
    draw_axes,
    draw_grid,
    text_width,
)

_MARK_STYLES: dict[str, dict[str, Any]] = {
    "recommended": {"color": BLUE, "marker": "D", "markersize": 5},
    "highest AUC": {"color": INK, "marker": "s", "markersize": 4.5},
    "reference": {"color": MUTED, "markerfacecolor": "white"},
    "": {"color": MUTED},
}
_VALUE_WIDTH = 40


def draw_leaderboard(comparison: Comparison, marks: Mapping[str, str]) -> Canvas:
    """Every model's AUC, sensitivity and specificity, with intervals."""
    models = comparison.models
    rows = RowLayout(
        [model.learner.name for model in models],
        "Each model's AUC, sensitivity and specificity with 95% intervals, by falling AUC.",
    )
    canvas = rows.canvas
    marked = np.array([marks.get(model.learner.label, "") for model in models])
    styles = {mark: style for mark, style in _MARK_STYLES.items() if mark in marked}
    edges = np.linspace(rows.names_end, WIDTH + 6, len(METRIC_TITLES) + 1)
    for (name, title), start, end in zip(METRIC_TITLES.items(), edges, edges[1:], strict=False):
        estimates = [model.metrics[name] for model in models]
        value, low, high = np.array([(e.value, e.low, e.high) for e in estimates]).T
        # An AUC is never shown without chance beside it.
        floor = 0.5 if low.min() >= 0.5 else 0.0
        scale = Scale(floor, 1, start, end - _VALUE_WIDTH)
        rows.panel(title, scale, np.linspace(floor, 1, 3))
        canvas.segments(scale(low), rows.y, scale(high), rows.y, MUTED, linewidth=1)
        for mark, style in styles.items():
            canvas.marks(scale(value[marked == mark]), rows.y[marked == mark], **style)
        for y, each in zip(rows.y, value, strict=True):
            canvas.text(scale.end + 6, y, fraction(each))
    for position, mark in enumerate(filter(None, styles)):
        canvas.marks([8 + 80 * position], [rows.foot], **styles[mark])
        canvas.text(15 + 80 * position, rows.foot, mark, color=MUTED)
    return canvas


_ROC_TICKS, _PANEL_TICKS = np.linspace(0, 1, 6), np.linspace(0, 1, 2)
_ROC_STYLES: tuple[dict[str, Any], ...] = (
    {"color": BLUE, "linewidth": 2},
    {"color": VERMILION, "linewidth": 1.5, "dashes": (4, 1.5)},
    {"color": GREEN, "linewidth": 1.5, "dashes": (1, 1)},
    {"color": INK, "linewidth": 1.2, "dashes": (5, 1.5, 1, 1.5)},
)
_OTHER_ROC_STYLE: dict[str, Any] = {"color": GREY, "linewidth": 0.6}
_LEGEND_LINE, _LEGEND_TEXT = (310, 334), 341
_X_TITLE, _Y_TITLE = "1 − specificity", "Sensitivity"


def draw_roc(comparison: Comparison, marks: Mapping[str, str]) -> Canvas:
    canvas = Canvas(296, "ROC curves of all the models, with the leading ones and the sums named.")
    x, y = Scale(0, 1, 38, 293), Scale(0, 1, 263, 8)
    draw_axes(canvas, x, y, (_ROC_TICKS, _ROC_TICKS), (_X_TITLE, _Y_TITLE))
    _chance_line(canvas, x, y)
    leading = (comparison.recommended.performance, comparison.selected.best, *comparison.sums)
    styles = dict(zip(dict.fromkeys(leading), _ROC_STYLES, strict=False))
    others = [model for model in comparison.with_curves if model not in styles]
    for model in (*others, *styles):
        fpr, tpr = model.predictions.roc.T
        canvas.line(x(fpr), y(tpr), **styles.get(model, _OTHER_ROC_STYLE))
    legend_y = 14
    for model, style in styles.items():
        mark = f", {marks[model.learner.label]}" if model.learner.label in marks else ""
        canvas.line(_LEGEND_LINE, [legend_y] * 2, **style)
        legend_y = _legend_entry(
            canvas, legend_y, model, f"AUC {estimate(model.metrics['auc'])}{mark}"
        )
    cutoffs = [model for model in comparison.featured if model.learner.is_reference]
    for model, marker in zip(cutoffs, cycle("D^v")):
        tpr, tnr = (model.metrics[name].value for name in ("sensitivity", "specificity"))
        point: dict[str, Any] = {"marker": marker, "markersize": 6, "markerfacecolor": "white"}
        canvas.marks([x(1 - tnr), sum(_LEGEND_LINE) / 2], [y(tpr), legend_y], **point)
        legend_y = _legend_entry(
            canvas, legend_y, model, f"Sensitivity {tpr:.3f}, specificity {tnr:.3f}"
        )
    if others:
        canvas.line(_LEGEND_LINE, [legend_y] * 2, **_OTHER_ROC_STYLE)
        canvas.text(_LEGEND_TEXT, legend_y, "Other models")
    return canvas


def draw_roc_panels(models: Sequence[Performance]) -> Canvas:
    grid = PanelGrid(len(models), cell_height=140, left=32)
    canvas = Canvas(grid.height + 10, "Each model's ROC curve in a panel of its own.")
    for model, (left, top) in zip(models, grid.corners(), strict=True):
        x, y = Scale(0, 1, left, left + 100), Scale(0, 1, top + 124, top + 24)
        draw_grid(canvas, x, y, _PANEL_TICKS, _PANEL_TICKS, label_y=left == grid.left)
        _chance_line(canvas, x, y)
        fpr, tpr = model.predictions.roc.T
        canvas.line(x(fpr), y(tpr), BLUE, linewidth=1.3)
        canvas.title(left, top + 6, model.learner.name, grid.cell_width - 6)
        canvas.text(left, top + 16, f"AUC {estimate(model.metrics['auc'])}", size=7, color=MUTED)
    used_width = min(len(models), grid.N_COLUMNS) * grid.cell_width
    canvas.text(grid.left + used_width / 2 - 10, grid.height + 4, _X_TITLE, "center")
    canvas.text(8, grid.height / 2, _Y_TITLE, "center", rotation=90)
    return canvas


def _chance_line(canvas: Canvas, x: Scale, y: Scale) -> None:
    canvas.line(x([0, 1]), y([0, 1]), GREY, linewidth=0.6, dashes=(4, 4))


def _legend_entry(canvas: Canvas, y: int, model: Performance, detail: str) -> int:
    """Name a model in the legend, and give the place of the next entry."""
    canvas.title(_LEGEND_TEXT, y, model.learner.name, WIDTH - _LEGEND_TEXT)
    canvas.text(_LEGEND_TEXT, y + 11, detail, color=MUTED)
    return y + 30


_CELL_WIDTH, _CELL_HEIGHT = 52, 24
# Paler than the scale's darkest end, so that one text colour can be read on every cell.
_DARKEST = 0.55


def draw_confusion(comparison: Comparison) -> Canvas:
    """A confusion matrix for each model."""
    models = comparison.featured
    grid = PanelGrid(len(models), cell_height=86, left=36)
    canvas = Canvas(grid.height - 8, "Cases and others, flagged or not flagged, for each model.")
    counts = np.array([astuple(model.confusion) for model in models]).reshape(-1, 2, 2)
    shares = counts / counts.sum(axis=2, keepdims=True)
    places = 0 if np.allclose(counts, counts.round(), rtol=0) else 1
    row, column = np.indices((2, 2)).reshape(2, -1)
    for model, count, share, (left, top) in zip(
        models, counts, shares, grid.corners(), strict=True
    ):
        x, y = left + column * _CELL_WIDTH, top + 25 + row * _CELL_HEIGHT
        shades = colormaps["Blues"](0.04 + _DARKEST * share.ravel())
        canvas.boxes(x, y, _CELL_WIDTH - 1, _CELL_HEIGHT - 1, facecolors=shades)
        across, down = x + _CELL_WIDTH / 2, y + _CELL_HEIGHT / 2
        canvas.title(left, top + 6, model.learner.name, grid.cell_width - 6)
        for position, people in enumerate(count.ravel()):
            canvas.text(across[position], down[position], number(people, places), "center")
        for middle, text in zip(across[:2], ("Flagged", "Not flagged"), strict=True):
            canvas.text(middle, top + 19, text, "center", size=7, color=MUTED)
        if left == grid.left:
            for middle, text in zip(down[::2], ("Cases", "Others"), strict=True):
                canvas.text(left - 5, middle, text, "right", color=MUTED)
    return canvas


_VERDICT_STYLES: dict[str, tuple[str, dict[str, Any]]] = {
    "better": ("helps", {"color": BLUE, "marker": ">", "markersize": 5.5}),
    "worse": ("hurts", {"color": VERMILION, "marker": "<", "markersize": 5.5}),
    "no clear difference": ("unclear", {"color": MUTED, "markerfacecolor": "white"}),
}
_AXIS_LIMITS = (0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.2, 0.4, 0.6)


def draw_preparations(preparation: str, by_metric: Mapping[str, Sequence[Contrast]]) -> Canvas:
    """What a preparation does to each learner, with intervals."""
    rows = RowLayout(
        [contrast.baseline.name for contrast in next(iter(by_metric.values()))],
        f"The change that '{preparation}' makes to each model's figures, with 95% intervals.",
    )
    canvas = rows.canvas
    edges = np.linspace(rows.names_end, WIDTH + 16, len(by_metric) + 1)
    for (metric, contrasts), start, end in zip(by_metric.items(), edges, edges[1:], strict=False):
        differences = np.array(
            [(c.difference.value, c.difference.low, c.difference.high) for c in contrasts]
        )
        limit = next((each for each in _AXIS_LIMITS if each >= np.abs(differences).max()), 1.0)
        scale = Scale(-limit, limit, start, end - 30)
        rows.panel(f"Change in {metric}", scale, np.arange(-2, 3) * limit / 2)
        canvas.line([scale(0)] * 2, [rows.y[0] - 7, rows.y[-1] + 7], MUTED)
        value, low, high = scale(differences.T)
        canvas.segments(low, rows.y, high, rows.y, MUTED, linewidth=1)
        verdicts = np.array([contrast.verdict for contrast in contrasts])
        for verdict, (_, style) in _VERDICT_STYLES.items():
            canvas.marks(value[verdicts == verdict], rows.y[verdicts == verdict], **style)
    for position, (text, style) in enumerate(_VERDICT_STYLES.values()):
        canvas.marks([8 + 50 * position], [rows.foot], **style)
        canvas.text(15 + 50 * position, rows.foot, text, color=MUTED)
    canvas.text(WIDTH - 2, rows.foot, f"with '{preparation}' minus without", "right", color=MUTED)
    return canvas


_SERIES_MARKS = ((BLUE, "o"), (VERMILION, "^"), (GREEN, "s"), (INK, "D"), (MUTED, "v"))
_PANEL_GAP = 22
_SERIES_OFFSET = 1.9
"""How far apart the series sit within a row, so that equal values all show."""


def draw_dots(points: pd.DataFrame) -> Canvas:
    """A dot plot of a table with the columns panel, row, series and value, on one scale."""
    panels, names, series = (list(points[key].unique()) for key in ("panel", "row", "series"))
    rows = RowLayout(names, f"{listed(series)} for {listed(names)}, in {listed(panels)}.")
    y = pd.Series(rows.y, names)
    points = points.dropna()
    locator = MaxNLocator(math.ceil(12 / len(panels)), steps=[1, 2, 2.5, 5, 10])
    low, high = points["value"].min(), points["value"].max()
    ticks = np.asarray(locator.tick_values(min(low, 0.99 * high), high))
    edges = np.linspace(rows.names_end + 4, WIDTH + _PANEL_GAP / 2, len(panels) + 1)
    scales = {}
    for panel, start, end in zip(panels, edges, edges[1:], strict=False):
        scales[panel] = Scale(ticks[0], ticks[-1], start, end - _PANEL_GAP)
        rows.panel(panel, scales[panel], ticks)
    legend_x = 8.0
    for position, (name, (colour, marker)) in enumerate(zip(series, cycle(_SERIES_MARKS))):
        shift = _SERIES_OFFSET * (position - (len(series) - 1) / 2)
        for panel, own in points[points["series"] == name].groupby("panel"):
            x = scales[panel](own["value"])
            rows.canvas.marks(x, y[own["row"]] + shift, colour, marker=marker, markersize=3)
        rows.canvas.marks([legend_x], [rows.foot], colour, marker=marker)
        rows.canvas.text(legend_x + 7, rows.foot, name, color=MUTED)
        legend_x += text_width(name) + 24
    return rows.canvas
