"""Predicted probabilities against the share who are cases."""

import numpy as np

from asdscreen.report._format import estimate, typeset
from asdscreen.report.figures._plot import frame
from asdscreen.report.figures._sheet import BLUE, GREY, MUTED, WIDTH, Scale, Sheet
from asdscreen.stats import Calibration

_KEY = 285


def draw(calibration: Calibration, name: str) -> Sheet:
    sheet = Sheet(260, "The share of cases in groups of people, against their mean probability.")
    x, y = Scale(0, 1, 42, 262), Scale(0, 1, 228, 8)
    ticks = np.linspace(0, 1, 6)
    frame(sheet, x, y, (ticks, ticks), ("Predicted probability", "Share who are cases"))
    sheet.line(x([0, 1]), y([0, 1]), GREY, dashes=(4, 4))
    predicted, observed, low, high, share = np.array(
        [
            (each.predicted, *vars(each.observed).values(), each.share_of_people)
            for each in calibration.bins
        ]
    ).T
    sheet.segments(x(predicted), y(low), x(predicted), y(high), BLUE, linewidth=0.9)
    for across, up, size in zip(x(predicted), y(observed), 2 + 10 * np.sqrt(share), strict=True):
        sheet.marks([across], [up], BLUE, markersize=size)
    sheet.title(_KEY, 14, name, WIDTH - _KEY)
    figures = {
        "Intercept (0 is ideal)": calibration.intercept,
        "Slope (1 is ideal)": calibration.slope,
        "Brier score (0 is ideal)": calibration.brier,
    }
    for row, (label, figure) in enumerate(figures.items()):
        sheet.text(_KEY, 40 + 28 * row, label, color=MUTED)
        sheet.text(_KEY, 51 + 28 * row, typeset(estimate(figure)))
    return sheet
