"""A dot plot: a row a model, a panel a setting and a mark a series."""

import math
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.core import listed
from asdscreen.report.figures._labels import text_width
from asdscreen.report.figures._sheet import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    VERMILION,
    WIDTH,
    Rows,
    Scale,
    Sheet,
)

_MARKS = ((BLUE, "o"), (VERMILION, "^"), (GREEN, "s"), (INK, "D"), (MUTED, "v"))
_GAP = 22
_SPREAD = 1.9
"""How far apart the series sit within a row, so that equal values all show."""


def draw(points: pd.DataFrame) -> Sheet:
    """Draw a table with the columns panel, row, series and value. Panels share one scale."""
    panels, names, series = (list(points[key].unique()) for key in ("panel", "row", "series"))
    rows = Rows(names, f"{listed(series)} for {listed(names)}, in {listed(panels)}.")
    y = pd.Series(rows.y, names)
    points = points.dropna()
    locator = MaxNLocator(math.ceil(12 / len(panels)), steps=[1, 2, 2.5, 5, 10])
    low, high = points["value"].min(), points["value"].max()
    ticks = np.asarray(locator.tick_values(min(low, 0.99 * high), high))
    edges = np.linspace(rows.names_end + 4, WIDTH + _GAP / 2, len(panels) + 1)
    scales = {}
    for panel, start, end in zip(panels, edges, edges[1:], strict=False):
        scales[panel] = Scale(ticks[0], ticks[-1], start, end - _GAP)
        rows.panel(panel, scales[panel], ticks)
    key_x = 8.0
    for position, (name, (colour, marker)) in enumerate(zip(series, cycle(_MARKS))):
        shift = _SPREAD * (position - (len(series) - 1) / 2)
        for panel, own in points[points["series"] == name].groupby("panel"):
            x = scales[panel](own["value"])
            rows.sheet.marks(x, y[own["row"]] + shift, colour, marker=marker, markersize=3)
        rows.sheet.marks([key_x], [rows.foot], colour, marker=marker)
        rows.sheet.text(key_x + 7, rows.foot, name, color=MUTED)
        key_x += text_width(name) + 24
    return rows.sheet
