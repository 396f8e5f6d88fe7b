"""Figures for a decision: calibration, net benefit and subgroups."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.report._format import estimate, typeset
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
    RowLayout,
    Scale,
    draw_axes,
)
from asdscreen.screening.decisions import EVERYONE, Subgroup
from asdscreen.stats import Calibration

_CALIBRATION_TEXT = 285


def draw_calibration(calibration: Calibration, name: str) -> Canvas:
    """Predicted probabilities against the share who are cases."""
    canvas = Canvas(260, "The share of cases in groups of people, against their mean probability.")
    x, y = Scale(0, 1, 42, 262), Scale(0, 1, 228, 8)
    ticks = np.linspace(0, 1, 6)
    draw_axes(canvas, x, y, (ticks, ticks), ("Predicted probability", "Share who are cases"))
    canvas.line(x([0, 1]), y([0, 1]), GREY, dashes=(4, 4))
    predicted, observed, low, high, share = np.array(
        [
            (each.predicted, *vars(each.observed).values(), each.share_of_people)
            for each in calibration.bins
        ]
    ).T
    canvas.segments(x(predicted), y(low), x(predicted), y(high), BLUE, linewidth=0.9)
    for across, up, size in zip(x(predicted), y(observed), 2 + 10 * np.sqrt(share), strict=True):
        canvas.marks([across], [up], BLUE, markersize=size)
    canvas.title(_CALIBRATION_TEXT, 14, name, WIDTH - _CALIBRATION_TEXT)
    figures = {
        "Intercept (0 is ideal)": calibration.intercept,
        "Slope (1 is ideal)": calibration.slope,
        "Brier score (0 is ideal)": calibration.brier,
    }
    for row, (label, figure) in enumerate(figures.items()):
        canvas.text(_CALIBRATION_TEXT, 40 + 28 * row, label, color=MUTED)
        canvas.text(_CALIBRATION_TEXT, 51 + 28 * row, typeset(estimate(figure)))
    return canvas


_MODEL_STYLE: dict[str, Any] = {"color": BLUE, "linewidth": 1.8}
_INTERVAL_STYLE: dict[str, Any] = {"color": BLUE, "linewidth": 0.5, "dashes": (2, 2)}
_CUTOFF_STYLES: tuple[dict[str, Any], ...] = (
    {"color": VERMILION, "linewidth": 1.3, "dashes": (4, 1.5)},
    {"color": GREEN, "linewidth": 1.3, "dashes": (1, 1)},
)
_EVERYONE_STYLE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "dashes": (5, 1.5, 1, 1.5)}
_LEGEND_LINE, _LEGEND_TEXT = (338, 360), 366


def draw_decision_curves(curves: pd.DataFrame, names: Mapping[str, str], prevalence: str) -> Canvas:
    """Net benefit at each threshold. `names` holds the model's strategy, then each cut-off's."""
    canvas = Canvas(262, f"Net benefit against the threshold probability, at {prevalence}.")
    by_strategy = dict(iter(curves.groupby("strategy")))
    model, *cutoffs = names
    top = 1000 * max(curves["high"].max(), 1e-6) * 1.05
    x, y = Scale(0, curves["threshold"].max(), 42, 322), Scale(-top / 5, top, 230, 20)
    across, up = (
        np.array(MaxNLocator(6, steps=[1, 2, 5]).tick_values(s.low, s.high)) for s in (x, y)
    )
    ticks = across[across <= x.high + 1e-9], up[(y.low <= up) & (up <= top)]
    draw_axes(canvas, x, y, ticks, ("Threshold probability", "Net cases found per 1,000"))
    canvas.text(x.start, 8, f"At {prevalence}", weight="bold")
    canvas.line([x.start, x.end], [y(0)] * 2, INK)
    lines = [
        (names[model], model, "net_benefit", _MODEL_STYLE),
        ("Its 95% interval", model, "low", _INTERVAL_STYLE),
        *((names[c], c, "net_benefit", style) for c, style in zip(cutoffs, cycle(_CUTOFF_STYLES))),
        ("Refer everyone", EVERYONE, "net_benefit", _EVERYONE_STYLE),
    ]
    for _, strategy, column, style in [*reversed(lines), ("", model, "high", _INTERVAL_STYLE)]:
        threshold, benefit = by_strategy[strategy][["threshold", column]].to_numpy().T
        # A line leaves through the floor instead of running along it.
        fine = np.union1d(threshold, np.linspace(threshold[0], threshold[-1], 400))
        height = np.interp(fine, threshold, 1000 * benefit)
        canvas.line(x(fine), np.where(height < y.low, np.nan, y(height)), **style)
    legend = [*((name, style) for name, _, _, style in lines), ("Refer nobody", {"color": INK})]
    for row, (name, style) in enumerate(legend):
        canvas.line(_LEGEND_LINE, [26 + 17 * row] * 2, **style)
        canvas.title(_LEGEND_TEXT, 26 + 17 * row, name, WIDTH - _LEGEND_TEXT)
    return canvas


def draw_subgroups(subgroups: Sequence[Subgroup], name: str) -> Canvas:
    """Each subgroup's AUC, sensitivity and specificity, with intervals."""
    rows = RowLayout(
        [f"{each.column}: {each.level}" for each in subgroups],
        "Each subgroup's AUC, sensitivity and specificity with 95% intervals.",
    )
    canvas = rows.canvas
    edges = np.linspace(rows.names_end, WIDTH + 12, len(METRIC_TITLES) + 1)
    for (metric, title), start, end in zip(METRIC_TITLES.items(), edges, edges[1:], strict=False):
        value, low, high = np.array([[*vars(getattr(s, metric)).values()] for s in subgroups]).T
        scale = Scale(0, 1, start, end - 22)
        rows.panel(title, scale, (0, 0.5, 1))
        canvas.segments(scale(low), rows.y, scale(high), rows.y, MUTED, linewidth=1)
        canvas.marks(scale(value), rows.y, BLUE)
        for y in rows.y[np.isnan(value)]:
            canvas.text(scale(0.5), y, "too small to judge", "center", color=MUTED, size=7)
    canvas.title(4, rows.foot, name, WIDTH / 2)
    return canvas
