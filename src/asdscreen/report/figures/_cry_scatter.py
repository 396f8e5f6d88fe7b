"""Every cry on two features, with the rules' thresholds (Khozaei et al. 2020, figures 3 and 4)."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.core import Floats, Outcome
from asdscreen.report._format import typeset
from asdscreen.report.figures._labels import fitted
from asdscreen.report.figures._sheet import BAND, BLUE, INK, MUTED, VERMILION, Scale, Sheet

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 400, 8, 268
_MOST_DRAWN = 3_000
_STYLES = {
    True: {"color": VERMILION, "marker": "o"},
    False: {"color": BLUE, "marker": "^"},
}


def draw(units: pd.DataFrame, rules: pd.DataFrame, outcome: Outcome) -> Sheet:
    across, up = units.columns[:2]
    sheet = Sheet(_BOTTOM + 30, f"Every cry by {across} and {up}, with the rules' thresholds.")
    cuts = {name: rules[rules["feature"] == name] for name in (across, up)}
    x = _scale(np.r_[units[across], cuts[across]["threshold"]], _LEFT, _RIGHT)
    y = _scale(np.r_[units[up], cuts[up]["threshold"]], _BOTTOM, _TOP)
    _axes(sheet, x, y, across, up)
    for at, edge in _flagged_spans(cuts[across], x):
        sheet.boxes(at, _TOP, edge - at, _BOTTOM - _TOP, facecolors=BAND, zorder=0)
        sheet.line([at, at], [_TOP, _BOTTOM], linestyle="--", zorder=3)
    for at, edge in _flagged_spans(cuts[up], y):
        sheet.boxes(_LEFT, at, _RIGHT - _LEFT, edge - at, facecolors=BAND, zorder=0)
        sheet.line([_LEFT, _RIGHT], [at, at], linestyle="--", zorder=3)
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
        sheet.marks(*points.T, alpha=0.75, **look)
        sheet.marks([_RIGHT + 18], [_TOP + 6 + 14 * line], **look)
        name = outcome.positive if is_case else outcome.negative
        sheet.text(_RIGHT + 30, _TOP + 6 + 14 * line, fitted(name, 76))
    if len(rules):
        sheet.line([_RIGHT + 11, _RIGHT + 25], [_TOP + 34] * 2, INK, linestyle="--")
        sheet.text(_RIGHT + 30, _TOP + 34, "Threshold")
    return sheet


def _scale(values: Floats, start: float, end: float) -> Scale:
    margin = 0.04 * np.ptp(values) or 1
    return Scale(values.min() - margin, values.max() + margin, start, end)


def _flagged_spans(rules: pd.DataFrame, scale: Scale) -> list[tuple[float, float]]:
    edges = np.where(rules["side"] == "above", scale.end, scale.start)
    return list(zip(scale(rules["threshold"]), edges, strict=True))


def _axes(sheet: Sheet, x: Scale, y: Scale, across: str, up: str) -> None:
    sheet.line([_LEFT, _LEFT, _RIGHT], [_TOP, _BOTTOM, _BOTTOM], MUTED, linewidth=0.6)
    for at, label in _ticks(x):
        sheet.line([at, at], [_BOTTOM, _BOTTOM + 3], MUTED, linewidth=0.6)
        sheet.text(at, _BOTTOM + 10, label, "center", color=MUTED)
    for at, label in _ticks(y):
        sheet.line([_LEFT - 3, _LEFT], [at, at], MUTED, linewidth=0.6)
        sheet.text(_LEFT - 5, at, label, "right", color=MUTED)
    sheet.text((_LEFT + _RIGHT) / 2, _BOTTOM + 24, across, "center")
    sheet.text(8, (_TOP + _BOTTOM) / 2, up, "center", rotation=90)


def _ticks(scale: Scale) -> list[tuple[float, str]]:
    ticks = MaxNLocator(6).tick_values(scale.low, scale.high)
    return [(scale(at), typeset(f"{at:zg}")) for at in ticks if scale.low <= at <= scale.high]
