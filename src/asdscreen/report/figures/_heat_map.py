"""Correlations among the features and with the outcome, as a lower triangle."""

import numpy as np
import pandas as pd
from matplotlib import colormaps

from asdscreen.core import Floats
from asdscreen.report._format import number, typeset
from asdscreen.report.figures._labels import fitted_apart, text_width
from asdscreen.report.figures._sheet import INK, MUTED, WIDTH, Scale, Sheet

_LONGEST_NAME = 125
_LARGEST_CELL = 30
_SMALLEST_NUMBERED_CELL = 22
_DARK = 0.65
"""From this size of correlation, a cell needs white ink."""
_FAINT = 0.05
_TOP = 4
_RANKED = "Heat map of the correlations among the best-ranked features, with the outcome last."


def draw(
    correlations: pd.DataFrame, description: str = _RANKED, measure: str = "Pearson's r"
) -> Sheet:
    names = fitted_apart(list(correlations), _LONGEST_NAME)
    n_cells = len(names) - 1
    left = max(map(text_width, names[1:])) + 8
    cell = min(_LARGEST_CELL, (WIDTH - left - 4) / n_cells)
    bottom = _TOP + cell * n_cells
    sheet = Sheet(
        bottom + max(map(text_width, names[:-1])) + 6,
        description,
    )
    row, column = np.tril_indices(n_cells)
    values = correlations.to_numpy()[row + 1, column]
    x, y = left + cell * (column + 0.5), _TOP + cell * (row + 0.5)
    sheet.boxes(x - cell / 2, y - cell / 2, cell - 0.8, cell - 0.8, facecolors=_shades(values))
    if cell >= _SMALLEST_NUMBERED_CELL:
        for across, down, value in zip(x, y, values, strict=True):
            ink = "white" if abs(value) >= _DARK else INK
            sheet.text(across, down, typeset(number(value, 2)), "center", size=7, color=ink)
    else:
        _mark_signs(sheet, x - 0.4, y - 0.4, values)
    for position in range(n_cells):
        middle = cell * (position + 0.5)
        sheet.text(left - 5, _TOP + middle, names[position + 1], "right")
        sheet.text(left + middle, bottom + 4, names[position], "right", rotation=90)
    _key(sheet, measure)
    return sheet


def _shades(values: Floats) -> Floats:
    return colormaps["RdBu"]((values + 1) / 2)


def _mark_signs(sheet: Sheet, x: Floats, y: Floats, values: Floats) -> None:
    """Put a minus on negative cells, which in greyscale look like positive ones."""
    is_dark = values <= -_DARK
    for cells, ink in ((is_dark, "white"), ((values <= -_FAINT) & ~is_dark, INK)):
        sheet.segments(x[cells] - 2, y[cells], x[cells] + 2, y[cells], ink, linewidth=0.7)


def _key(sheet: Sheet, measure: str) -> None:
    scale = Scale(-1, 1, WIDTH - 130, WIDTH - 10)
    edges = np.linspace(-1, 1, 21)
    middles = (edges[:-1] + edges[1:]) / 2
    sheet.text(scale(0), 6, measure, "center")
    sheet.boxes(scale(edges[:-1]), 13, np.diff(scale(edges)), 7, facecolors=_shades(middles))
    for tick in edges[::5]:
        sheet.text(scale(tick), 27, typeset(f"{tick:g}"), "center", size=7, color=MUTED)
