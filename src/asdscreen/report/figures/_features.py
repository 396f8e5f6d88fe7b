"""Figures of the features: their ranking, correlations and factors, and the short forms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from asdscreen.core import Floats
from asdscreen.features import SALIENT, Structure
from asdscreen.report._format import number, percent, typeset
from asdscreen.report.figures._canvas import (
    BLUE,
    GREY,
    INK,
    MUTED,
    RULE,
    VERMILION,
    WIDTH,
    Canvas,
    RowLayout,
    Scale,
    shorten_distinctly,
    text_width,
)

if TYPE_CHECKING:
    from asdscreen.screening.short_forms import ShortForms


_MOST_RANKED = 30
_METHODS = {"chi2": "Chi-squared rank", "f": "ANOVA F rank", "correlation": "Correlation rank"}
_FILLS = {"item": BLUE, "other column": "white"}


def draw_ranking(table: pd.DataFrame) -> Canvas:
    """The best features' correlations, and how far each of their ranks moves under resampling."""
    shown = table.head(_MOST_RANKED)
    rows = RowLayout(
        shown["feature"].tolist(),
        "Features, best first, with their correlation with the outcome and their rank by three "
        "methods with 95% intervals.",
    )
    edges = np.linspace(rows.names_end + 22, WIDTH + 6, len(_METHODS) + 2)
    _correlation_bars(rows, shown, Scale(0, 1, rows.names_end, edges[1] - 20))
    last = max(2, shown[[f"{method}_rank_high" for method in _METHODS]].max(axis=None))
    for (method, title), start, end in zip(_METHODS.items(), edges[1:], edges[2:], strict=False):
        scale = Scale(1, last, start, end - 18)
        rows.panel(title, scale, sorted({1, (last + 1) // 2, last}))
        rank, low, high = (scale(shown[f"{method}_rank{part}"]) for part in ("", "_low", "_high"))
        rows.canvas.segments(low, rows.y, high, rows.y, MUTED, linewidth=1)
        rows.canvas.marks(rank, rows.y, INK, markersize=3.5)
    if len(shown) < len(table):
        note = f"The first {len(shown)} of {len(table):,} features"
        rows.canvas.text(WIDTH - 2, rows.foot, note, "right", color=MUTED)
    return rows.canvas


def _correlation_bars(rows: RowLayout, shown: pd.DataFrame, scale: Scale) -> None:
    canvas = rows.canvas
    rows.panel("Size of correlation", scale, (0, 0.5, 1))
    is_item = shown["role"] == "item"
    is_mixed = is_item.nunique() > 1
    fills = np.where(is_item, *_FILLS.values()).tolist() if is_mixed else BLUE
    ends = scale(shown["correlation"].abs().fillna(0))
    canvas.boxes(scale.start, rows.y - 4, ends - scale.start, 8, facecolors=fills, edgecolors=BLUE)
    for end, y, correlation in zip(ends, rows.y, shown["correlation"], strict=True):
        canvas.text(end + 3, y, typeset(number(correlation, 2)), size=7)
    if is_mixed:
        for x, (text, fill) in zip((4, 44), _FILLS.items(), strict=True):
            canvas.boxes(x, rows.foot - 4, 8, 8, facecolors=fill, edgecolors=BLUE)
            canvas.text(x + 12, rows.foot, text, color=MUTED)


_LONGEST_NAME = 125
_LARGEST_CELL = 30
_SMALLEST_NUMBERED_CELL = 22
_DARK = 0.65
"""From this size of correlation, a cell needs white text."""
_FAINT = 0.05
_MAP_TOP = 4
_RANKED = "Heat map of the correlations among the best-ranked features, with the outcome last."


def draw_heat_map(
    correlations: pd.DataFrame, description: str = _RANKED, measure: str = "Pearson's r"
) -> Canvas:
    """Correlations among the features and with the outcome, as a lower triangle."""
    names = shorten_distinctly(list(correlations), _LONGEST_NAME)
    n_cells = len(names) - 1
    left = max(map(text_width, names[1:])) + 8
    cell = min(_LARGEST_CELL, (WIDTH - left - 4) / n_cells)
    bottom = _MAP_TOP + cell * n_cells
    canvas = Canvas(bottom + max(map(text_width, names[:-1])) + 6, description)
    row, column = np.tril_indices(n_cells)
    values = correlations.to_numpy()[row + 1, column]
    x, y = left + cell * (column + 0.5), _MAP_TOP + cell * (row + 0.5)
    canvas.boxes(x - cell / 2, y - cell / 2, cell - 0.8, cell - 0.8, facecolors=_shades(values))
    if cell >= _SMALLEST_NUMBERED_CELL:
        for across, down, value in zip(x, y, values, strict=True):
            ink = "white" if abs(value) >= _DARK else INK
            canvas.text(across, down, typeset(number(value, 2)), "center", size=7, color=ink)
    else:
        _mark_signs(canvas, x - 0.4, y - 0.4, values)
    for position in range(n_cells):
        middle = cell * (position + 0.5)
        canvas.text(left - 5, _MAP_TOP + middle, names[position + 1], "right")
        canvas.text(left + middle, bottom + 4, names[position], "right", rotation=90)
    _colour_bar(canvas, measure)
    return canvas


def _shades(values: Floats) -> Floats:
    return colormaps["RdBu"]((values + 1) / 2)


def _mark_signs(canvas: Canvas, x: Floats, y: Floats, values: Floats) -> None:
    """Put a minus on negative cells, which in greyscale look like positive ones."""
    is_dark = values <= -_DARK
    for cells, ink in ((is_dark, "white"), ((values <= -_FAINT) & ~is_dark, INK)):
        canvas.segments(x[cells] - 2, y[cells], x[cells] + 2, y[cells], ink, linewidth=0.7)


def _colour_bar(canvas: Canvas, measure: str) -> None:
    scale = Scale(-1, 1, WIDTH - 130, WIDTH - 10)
    edges = np.linspace(-1, 1, 21)
    middles = (edges[:-1] + edges[1:]) / 2
    canvas.text(scale(0), 6, measure, "center")
    canvas.boxes(scale(edges[:-1]), 13, np.diff(scale(edges)), 7, facecolors=_shades(middles))
    for tick in edges[::5]:
        canvas.text(scale(tick), 27, typeset(f"{tick:g}"), "center", size=7, color=MUTED)


_MOST_EIGENVALUES = 25
_TOP, _BOTTOM, _LEFT, _RIGHT = 8, 160, 36, WIDTH - 140


def draw_scree(structure: Structure) -> Canvas:
    values, chance = structure.eigenvalues[:_MOST_EIGENVALUES], structure.chance[:_MOST_EIGENVALUES]
    canvas = Canvas(_BOTTOM + 26, "Scree plot of the eigenvalues, against those of unrelated data.")
    locator = MaxNLocator(6, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(0, max(values[0], chance[0])))
    up = Scale(0, ticks[-1], _BOTTOM, _TOP)
    numbers = np.arange(1, len(values) + 1)
    x = Scale(0.5, len(values) + 0.5, _LEFT, _RIGHT)(numbers)
    canvas.segments(_LEFT, up(ticks), _RIGHT, up(ticks), RULE, linewidth=0.6)
    for tick in ticks:
        canvas.text(_LEFT - 5, up(tick), f"{tick:g}", "right", color=MUTED)
    for across, position in zip(x, numbers, strict=True):
        canvas.text(across, _BOTTOM + 9, str(position), "center", color=MUTED)
    canvas.text(7, (_TOP + _BOTTOM) / 2, "Eigenvalue", "center", rotation=90)
    canvas.text((_LEFT + _RIGHT) / 2, _BOTTOM + 21, "Factor number", "center")
    kaiser: dict[str, Any] = {"color": MUTED, "linestyle": ":"}
    parallel: dict[str, Any] = {"color": VERMILION, "linestyle": "--", "linewidth": 1.1}
    canvas.line([_LEFT, _RIGHT], [up(1)] * 2, **kaiser)
    canvas.line(x, up(chance), **parallel)
    canvas.line(x, up(values), BLUE, linewidth=1.3)
    canvas.marks(x, up(values), BLUE, markerfacecolor="white")
    n_kept, n_before_elbow = structure.suggested["parallel"], structure.suggested["elbow"]
    canvas.marks(x[:n_kept], up(values)[:n_kept], BLUE)
    ring: dict[str, Any] = {
        "marker": "s",
        "markersize": 9,
        "markerfacecolor": "none",
        "markeredgewidth": 0.7,
    }
    elbow = slice(n_before_elbow, n_before_elbow + 1)
    canvas.marks(x[elbow], up(values)[elbow], INK, **ring)
    legend_x, y = _RIGHT + 14, _TOP + 6 + 15 * np.arange(3)
    canvas.line([legend_x, legend_x + 16], [y[0]] * 2, **parallel)
    canvas.line([legend_x, legend_x + 16], [y[1]] * 2, **kaiser)
    canvas.marks([legend_x + 8], [y[2]], INK, **ring)
    rules = {
        "parallel": "Parallel analysis",
        "kaiser": "Kaiser's rule",
        "elbow": "Before the elbow",
    }
    for down, (rule, text) in zip(y.tolist(), rules.items(), strict=True):
        canvas.text(legend_x + 22, down, f"{text}: {structure.suggested[rule]}")
    return canvas


def draw_loadings(loadings: pd.DataFrame, variance: pd.Series) -> Canvas:
    rows = RowLayout(list(loadings.index), "Each column's loading on each factor, as bars.")
    canvas = rows.canvas
    limit = max(1.0, loadings.abs().max(axis=None))
    edges = np.linspace(rows.names_end, WIDTH + 6, loadings.shape[1] + 1)
    is_wide = edges[1] - edges[0] > 85
    for (factor, column), start, end in zip(loadings.items(), edges, edges[1:], strict=False):
        scale = Scale(-limit, limit, start, end - 14)
        title = f"{factor} ({percent(variance[factor])})" if is_wide else factor
        rows.panel(title, scale, (-1, -SALIENT, 0, SALIENT, 1) if is_wide else (-1, 0, 1))
        colours = np.where(column.abs() < SALIENT, GREY, np.where(column > 0, BLUE, VERMILION))
        lengths = scale(column) - scale(0)
        canvas.boxes(scale(0), rows.y - 4, lengths, 8, facecolors=colours, zorder=2)
    return canvas


def draw_form_lengths(found: ShortForms) -> Canvas:
    canvas = Canvas(250, "The AUC of the best form of each length, with 95% intervals")
    aucs = [form.performance.metrics["auc"] for form in found.forms]
    value, low, high = np.array([(auc.value, auc.low, auc.high) for auc in aucs]).T
    reference = found.reference.metrics["auc"].value
    ticks = np.asarray(
        MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(min(low.min(), reference), high.max())
    )
    lengths = np.arange(1, len(aucs) + 1)
    x, y = Scale(0.5, len(aucs) + 0.5, 45, WIDTH - 8), Scale(ticks[0], ticks[-1], 215, 26)
    canvas.segments(x.start, y(ticks), x.end, y(ticks), RULE, linewidth=0.6)
    for tick in ticks:
        canvas.text(x.start - 5, y(tick), f"{tick:.2f}", "right", color=MUTED)
    for length in _length_ticks(len(aucs)):
        canvas.text(x(length), y.start + 9, str(length), "center", color=MUTED)
    canvas.text((x.start + x.end) / 2, y.start + 25, "Number of items", "center")
    canvas.text(8, (y.start + y.end) / 2, "AUC", "center", rotation=90)
    dashed = {"linestyle": "--", "linewidth": 1.1}
    canvas.line([x.start, x.end], [y(reference)] * 2, VERMILION, **dashed)
    canvas.line([x.start, x.start + 20], [10, 10], VERMILION, **dashed)
    canvas.text(x.start + 26, 10, found.reference.learner.name)
    canvas.segments(x(lengths), y(low), x(lengths), y(high), BLUE)
    canvas.line(x(lengths), y(value), BLUE, marker="o", markersize=4)
    return canvas


def draw_items_chosen(chosen: pd.DataFrame) -> Canvas:
    chosen = chosen.iloc[np.argsort(-chosen.sum(axis=1).to_numpy(), kind="stable")]
    rows = RowLayout(list(chosen.index), "The share of folds that chose each item, at each length")
    n_lengths = chosen.shape[1]
    x = Scale(0.5, n_lengths + 0.5, rows.names_end, WIDTH - 4)
    width, height = (x.end - x.start) / n_lengths, rows.y[1] - rows.y[0]
    left, top = np.meshgrid(x(chosen.columns) - width / 2, rows.y - height / 2)
    colours = colormaps["Blues"](0.85 * chosen.to_numpy().ravel())
    rows.canvas.boxes(left, top, width, height, facecolors=colours, edgecolors="white")
    rows.canvas.text(
        (x.start + x.end) / 2, 9, "Share of folds that chose the item", "center", weight="bold"
    )
    for length in _length_ticks(n_lengths):
        rows.canvas.text(x(length), rows.y[-1] + height, str(length), "center", color=MUTED)
    rows.canvas.text((x.start + x.end) / 2, rows.foot, "Number of items", "center")
    return rows.canvas


def _length_ticks(n_lengths: int) -> range:
    step = 1 if n_lengths <= 25 else 5
    return range(step, n_lengths + 1, step)
