"""The scree plot and the loadings."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.features import SALIENT, Structure
from asdscreen.report._format import percent
from asdscreen.report.figures._sheet import (
    BLUE,
    GREY,
    INK,
    MUTED,
    RULE,
    VERMILION,
    WIDTH,
    Rows,
    Scale,
    Sheet,
)

_MOST_EIGENVALUES = 25
_TOP, _BOTTOM, _LEFT, _RIGHT = 8, 160, 36, WIDTH - 140


def draw_scree(structure: Structure) -> Sheet:
    values, chance = structure.eigenvalues[:_MOST_EIGENVALUES], structure.chance[:_MOST_EIGENVALUES]
    sheet = Sheet(_BOTTOM + 26, "Scree plot of the eigenvalues, against those of unrelated data.")
    locator = MaxNLocator(6, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(0, max(values[0], chance[0])))
    up = Scale(0, ticks[-1], _BOTTOM, _TOP)
    numbers = np.arange(1, len(values) + 1)
    x = Scale(0.5, len(values) + 0.5, _LEFT, _RIGHT)(numbers)
    sheet.segments(_LEFT, up(ticks), _RIGHT, up(ticks), RULE, linewidth=0.6)
    for tick in ticks:
        sheet.text(_LEFT - 5, up(tick), f"{tick:g}", "right", color=MUTED)
    for across, number in zip(x, numbers, strict=True):
        sheet.text(across, _BOTTOM + 9, str(number), "center", color=MUTED)
    sheet.text(7, (_TOP + _BOTTOM) / 2, "Eigenvalue", "center", rotation=90)
    sheet.text((_LEFT + _RIGHT) / 2, _BOTTOM + 21, "Factor number", "center")
    kaiser: dict[str, Any] = {"color": MUTED, "linestyle": ":"}
    parallel: dict[str, Any] = {"color": VERMILION, "linestyle": "--", "linewidth": 1.1}
    sheet.line([_LEFT, _RIGHT], [up(1)] * 2, **kaiser)
    sheet.line(x, up(chance), **parallel)
    sheet.line(x, up(values), BLUE, linewidth=1.3)
    sheet.marks(x, up(values), BLUE, markerfacecolor="white")
    n_kept, n_before_elbow = structure.suggested["parallel"], structure.suggested["elbow"]
    sheet.marks(x[:n_kept], up(values)[:n_kept], BLUE)
    ring: dict[str, Any] = {
        "marker": "s",
        "markersize": 9,
        "markerfacecolor": "none",
        "markeredgewidth": 0.7,
    }
    elbow = slice(n_before_elbow, n_before_elbow + 1)
    sheet.marks(x[elbow], up(values)[elbow], INK, **ring)
    key, y = _RIGHT + 14, _TOP + 6 + 15 * np.arange(3)
    sheet.line([key, key + 16], [y[0]] * 2, **parallel)
    sheet.line([key, key + 16], [y[1]] * 2, **kaiser)
    sheet.marks([key + 8], [y[2]], INK, **ring)
    rules = {
        "parallel": "Parallel analysis",
        "kaiser": "Kaiser's rule",
        "elbow": "Before the elbow",
    }
    for down, (rule, words) in zip(y.tolist(), rules.items(), strict=True):
        sheet.text(key + 22, down, f"{words}: {structure.suggested[rule]}")
    return sheet


def draw_loadings(loadings: pd.DataFrame, variance: pd.Series) -> Sheet:
    rows = Rows(list(loadings.index), "Each column's loading on each factor, as bars.")
    sheet = rows.sheet
    reach = max(1.0, loadings.abs().max(axis=None))
    edges = np.linspace(rows.names_end, WIDTH + 6, loadings.shape[1] + 1)
    is_roomy = edges[1] - edges[0] > 85
    for (factor, column), start, end in zip(loadings.items(), edges, edges[1:], strict=False):
        scale = Scale(-reach, reach, start, end - 14)
        title = f"{factor} ({percent(variance[factor])})" if is_roomy else factor
        rows.panel(title, scale, (-1, -SALIENT, 0, SALIENT, 1) if is_roomy else (-1, 0, 1))
        colours = np.where(column.abs() < SALIENT, GREY, np.where(column > 0, BLUE, VERMILION))
        lengths = scale(column) - scale(0)
        sheet.boxes(scale(0), rows.y - 4, lengths, 8, facecolors=colours, zorder=2)
    return sheet
