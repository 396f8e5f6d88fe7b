"""A confusion matrix a model."""

from dataclasses import astuple

import numpy as np
from matplotlib import colormaps

from asdscreen.evaluation import Comparison
from asdscreen.report._format import number
from asdscreen.report.figures._sheet import MUTED, Grid, Sheet

_CELL_WIDTH, _CELL_HEIGHT = 52, 24
# Paler than the scale's darkest end, so that one ink can be read on every cell.
_DARKEST = 0.55


def draw(comparison: Comparison) -> Sheet:
    models = comparison.featured
    grid = Grid(len(models), cell_height=86, left=36)
    sheet = Sheet(grid.height - 8, "Cases and others, flagged or not flagged, for each model.")
    counts = np.array([astuple(model.confusion) for model in models]).reshape(-1, 2, 2)
    shares = counts / counts.sum(axis=2, keepdims=True)
    places = 0 if np.allclose(counts, counts.round(), rtol=0) else 1
    row, column = np.indices((2, 2)).reshape(2, -1)
    for model, count, share, (left, top) in zip(
        models, counts, shares, grid.corners(), strict=True
    ):
        x, y = left + column * _CELL_WIDTH, top + 25 + row * _CELL_HEIGHT
        shades = colormaps["Blues"](0.04 + _DARKEST * share.ravel())
        sheet.boxes(x, y, _CELL_WIDTH - 1, _CELL_HEIGHT - 1, facecolors=shades)
        across, down = x + _CELL_WIDTH / 2, y + _CELL_HEIGHT / 2
        sheet.title(left, top + 6, model.learner.name, grid.cell_width - 6)
        for position, people in enumerate(count.ravel()):
            sheet.text(across[position], down[position], number(people, places), "center")
        for middle, words in zip(across[:2], ("Flagged", "Not flagged"), strict=True):
            sheet.text(middle, top + 19, words, "center", size=7, color=MUTED)
        if left == grid.left:
            for middle, words in zip(down[::2], ("Cases", "Others"), strict=True):
                sheet.text(left - 5, middle, words, "right", color=MUTED)
    return sheet
