"""Figures of a study of cries."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.core import Floats, Outcome
from asdscreen.report._format import typeset
from asdscreen.report.figures._canvas import (
    BAND,
    BLUE,
    GREY,
    INK,
    MUTED,
    RULE,
    VERMILION,
    WIDTH,
    Canvas,
    Scale,
    shorten,
)
from asdscreen.study.cries import RANGE_DB, TOP_HZ, Spectrogram

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 400, 8, 268
_MOST_DRAWN = 3_000
_STYLES = {
    True: {"color": VERMILION, "marker": "o"},
    False: {"color": BLUE, "marker": "^"},
}


def draw_scatter(units: pd.DataFrame, rules: pd.DataFrame, outcome: Outcome) -> Canvas:
    """Every cry on two features, with the thresholds (Khozaei et al. 2020, figures 3 and 4)."""
    across, up = units.columns[:2]
    canvas = Canvas(_BOTTOM + 30, f"Every cry by {across} and {up}, with the rules' thresholds.")
    cuts = {name: rules[rules["feature"] == name] for name in (across, up)}
    x = _scale(np.r_[units[across], cuts[across]["threshold"]], _LEFT, _RIGHT)
    y = _scale(np.r_[units[up], cuts[up]["threshold"]], _BOTTOM, _TOP)
    _axes(canvas, x, y, across, up)
    for at, edge in _flagged_spans(cuts[across], x):
        canvas.boxes(at, _TOP, edge - at, _BOTTOM - _TOP, facecolors=BAND, zorder=0)
        canvas.line([at, at], [_TOP, _BOTTOM], linestyle="--", zorder=3)
    for at, edge in _flagged_spans(cuts[up], y):
        canvas.boxes(_LEFT, at, _RIGHT - _LEFT, edge - at, facecolors=BAND, zorder=0)
        canvas.line([_LEFT, _RIGHT], [at, at], linestyle="--", zorder=3)
    for line, (is_case, style) in enumerate(_STYLES.items()):
        side = units[units["is_case"] == is_case]
        points = np.c_[x(side[across]), y(side[up])]
        if len(points) > _MOST_DRAWN:  # One mark for those that would be drawn over each other.
            points = np.unique((points / 2).round() * 2, axis=0)
        look: dict[str, Any] = {
            "markerfacecolor": "none",
            "markeredgewidth": 0.6,
            "markersize": 3.5,
            **style,
        }
        canvas.marks(*points.T, alpha=0.75, **look)
        canvas.marks([_RIGHT + 18], [_TOP + 6 + 14 * line], **look)
        name = outcome.positive if is_case else outcome.negative
        canvas.text(_RIGHT + 30, _TOP + 6 + 14 * line, shorten(name, 76))
    if len(rules):
        canvas.line([_RIGHT + 11, _RIGHT + 25], [_TOP + 34] * 2, INK, linestyle="--")
        canvas.text(_RIGHT + 30, _TOP + 34, "Threshold")
    return canvas


def _scale(values: Floats, start: float, end: float) -> Scale:
    margin = 0.04 * np.ptp(values) or 1
    return Scale(values.min() - margin, values.max() + margin, start, end)


def _flagged_spans(rules: pd.DataFrame, scale: Scale) -> list[tuple[float, float]]:
    edges = np.where(rules["side"] == "above", scale.end, scale.start)
    return list(zip(scale(rules["threshold"]), edges, strict=True))


def _axes(canvas: Canvas, x: Scale, y: Scale, across: str, up: str) -> None:
    canvas.line([_LEFT, _LEFT, _RIGHT], [_TOP, _BOTTOM, _BOTTOM], MUTED, linewidth=0.6)
    for at, label in _ticks(x):
        canvas.line([at, at], [_BOTTOM, _BOTTOM + 3], MUTED, linewidth=0.6)
        canvas.text(at, _BOTTOM + 10, label, "center", color=MUTED)
    for at, label in _ticks(y):
        canvas.line([_LEFT - 3, _LEFT], [at, at], MUTED, linewidth=0.6)
        canvas.text(_LEFT - 5, at, label, "right", color=MUTED)
    canvas.text((_LEFT + _RIGHT) / 2, _BOTTOM + 24, across, "center")
    canvas.text(8, (_TOP + _BOTTOM) / 2, up, "center", rotation=90)


def _ticks(scale: Scale) -> list[tuple[float, str]]:
    ticks = MaxNLocator(6).tick_values(scale.low, scale.high)
    return [(scale(at), typeset(f"{at:zg}")) for at in ticks if scale.low <= at <= scale.high]


_BARS_LEFT, _BARS_TOP, _BARS_HEIGHT, _PANEL_HEIGHT = 36, 20, 80, 114


def draw_flagged_units(children: pd.DataFrame, outcome: Outcome) -> Canvas:
    """A bar for each child: their cries, and how many of them the rules flagged."""
    canvas = Canvas(
        2 * _PANEL_HEIGHT + 10, "Each tested child's number of cries, and of flagged cries."
    )
    children = children.sort_values(["flagged_units", "units"], ascending=False)
    # One child with very many cries would flatten the rest.
    most = int(max(np.ceil(children["units"].quantile(0.95)), children["flagged_units"].max()))
    step = (WIDTH - _BARS_LEFT - 4) / children["outcome"].value_counts().max()
    for panel, (is_case, name) in enumerate(((1, outcome.positive), (0, outcome.negative))):
        side, top = children[children["outcome"] == is_case], panel * _PANEL_HEIGHT + _BARS_TOP
        y = Scale(0, most, top + _BARS_HEIGHT, top)
        title = f"{shorten(name, 200)}: {side['flagged'].sum():,} of {len(side):,} children flagged"
        canvas.text(_BARS_LEFT, top - 11, title, weight="bold")
        for tick in sorted({0, most // 2, most}):
            canvas.line([_BARS_LEFT, WIDTH - 4], [y(tick)] * 2, RULE, linewidth=0.6, zorder=0)
            is_cut = tick == most < children["units"].max()
            canvas.text(
                _BARS_LEFT - 4, y(tick), f"{tick}{'+' * bool(is_cut)}", "right", color=MUTED
            )
        canvas.text(7, top + _BARS_HEIGHT / 2, "Cries", "center", rotation=90)
        left = _BARS_LEFT + step * (np.arange(len(side)) + 0.1)
        for column, fill in (("units", GREY), ("flagged_units", VERMILION)):
            tops = y(side[column])
            canvas.boxes(left, tops, 0.8 * step, y(0) - tops, facecolors=fill)
    for x, fill, text in (
        (_BARS_LEFT, VERMILION, "Flagged"),
        (_BARS_LEFT + 56, GREY, "Not flagged"),
    ):
        canvas.boxes(x, 2 * _PANEL_HEIGHT - 4, 8, 8, facecolors=fill)
        canvas.text(x + 12, 2 * _PANEL_HEIGHT, text, color=MUTED)
    return canvas


def draw_spectrogram(shown: Spectrogram) -> Canvas:
    """Some seconds of one recording, with its cry units marked."""
    left, right, top, bottom = 36, WIDTH - 8, 34, 174
    title = "A simulated recording" if shown.is_simulated else "One recording"
    canvas = Canvas(bottom + 28, f"{title} as a spectrogram, with its cry units marked.")
    canvas.text(left, 8, f"{title}, with a bar over each cry unit", weight="bold")
    x, y = Scale(shown.start, shown.end, left, right), Scale(0, TOP_HZ, bottom, top)
    width, height = canvas.figure.get_size_inches() * 72
    place = (left / width, 1 - bottom / height, (right - left) / width, (bottom - top) / height)
    picture = canvas.figure.add_axes(place, xticks=[], yticks=[], zorder=-1)
    picture.imshow(
        shown.levels, "Greys", vmin=-RANGE_DB, origin="lower", aspect="auto", interpolation="none"
    )
    starts, ends = x(shown.units.T)
    canvas.boxes(starts, top - 9, ends - starts, 5, facecolors=VERMILION)
    edges = np.r_[starts, ends]
    canvas.segments(edges, top - 9, edges, bottom, VERMILION, linewidth=0.5)
    for second in np.arange(np.ceil(shown.start), shown.end):
        canvas.text(x(second), bottom + 8, f"{second:.0f}", "center", color=MUTED)
    for hz in range(0, TOP_HZ + 1, 1000):
        canvas.text(left - 4, y(hz), f"{hz // 1000}", "right", color=MUTED)
    canvas.text((left + right) / 2, bottom + 22, "Seconds", "center")
    canvas.text(9, (top + bottom) / 2, "Frequency (kHz)", "center", rotation=90)
    return canvas
