"""AUC against a form's length, and how often each item was chosen."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from asdscreen.report.figures._sheet import BLUE, MUTED, RULE, VERMILION, WIDTH, Rows, Scale, Sheet
from asdscreen.screening.short_forms import ShortForms


def draw_lengths(found: ShortForms) -> Sheet:
    sheet = Sheet(250, "The AUC of the best form of each length, with 95% intervals")
    aucs = [form.performance.metrics["auc"] for form in found.forms]
    value, low, high = np.array([(auc.value, auc.low, auc.high) for auc in aucs]).T
    reference = found.reference.metrics["auc"].value
    ticks = np.asarray(
        MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(min(low.min(), reference), high.max())
    )
    lengths = np.arange(1, len(aucs) + 1)
    x, y = Scale(0.5, len(aucs) + 0.5, 45, WIDTH - 8), Scale(ticks[0], ticks[-1], 215, 26)
    sheet.segments(x.start, y(ticks), x.end, y(ticks), RULE, linewidth=0.6)
    for tick in ticks:
        sheet.text(x.start - 5, y(tick), f"{tick:.2f}", "right", color=MUTED)
    for length in _labelled(len(aucs)):
        sheet.text(x(length), y.start + 9, str(length), "center", color=MUTED)
    sheet.text((x.start + x.end) / 2, y.start + 25, "Number of items", "center")
    sheet.text(8, (y.start + y.end) / 2, "AUC", "center", rotation=90)
    dashed = {"linestyle": "--", "linewidth": 1.1}
    sheet.line([x.start, x.end], [y(reference)] * 2, VERMILION, **dashed)
    sheet.line([x.start, x.start + 20], [10, 10], VERMILION, **dashed)
    sheet.text(x.start + 26, 10, found.reference.learner.name)
    sheet.segments(x(lengths), y(low), x(lengths), y(high), BLUE)
    sheet.line(x(lengths), y(value), BLUE, marker="o", markersize=4)
    return sheet


def draw_chosen(chosen: pd.DataFrame) -> Sheet:
    chosen = chosen.iloc[np.argsort(-chosen.sum(axis=1).to_numpy(), kind="stable")]
    rows = Rows(list(chosen.index), "The share of folds that chose each item, at each length")
    n_lengths = chosen.shape[1]
    x = Scale(0.5, n_lengths + 0.5, rows.names_end, WIDTH - 4)
    width, height = (x.end - x.start) / n_lengths, rows.y[1] - rows.y[0]
    left, top = np.meshgrid(x(chosen.columns) - width / 2, rows.y - height / 2)
    colours = colormaps["Blues"](0.85 * chosen.to_numpy().ravel())
    rows.sheet.boxes(left, top, width, height, facecolors=colours, edgecolors="white")
    rows.sheet.text(
        (x.start + x.end) / 2, 9, "Share of folds that chose the item", "center", weight="bold"
    )
    for length in _labelled(n_lengths):
        rows.sheet.text(x(length), rows.y[-1] + height, str(length), "center", color=MUTED)
    rows.sheet.text((x.start + x.end) / 2, rows.foot, "Number of items", "center")
    return rows.sheet


def _labelled(n_lengths: int) -> range:
    step = 1 if n_lengths <= 25 else 5
    return range(step, n_lengths + 1, step)
