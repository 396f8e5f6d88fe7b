"""Each subgroup's AUC, sensitivity and specificity, with intervals."""

from collections.abc import Sequence

import numpy as np

from asdscreen.report.figures._sheet import BLUE, MUTED, WIDTH, Rows, Scale, Sheet
from asdscreen.screening.decisions import Subgroup

_TITLES = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}


def draw(subgroups: Sequence[Subgroup], name: str) -> Sheet:
    rows = Rows(
        [f"{each.column}: {each.level}" for each in subgroups],
        "Each subgroup's AUC, sensitivity and specificity with 95% intervals.",
    )
    sheet = rows.sheet
    edges = np.linspace(rows.names_end, WIDTH + 12, len(_TITLES) + 1)
    for (metric, title), start, end in zip(_TITLES.items(), edges, edges[1:], strict=False):
        value, low, high = np.array([[*vars(getattr(s, metric)).values()] for s in subgroups]).T
        scale = Scale(0, 1, start, end - 22)
        rows.panel(title, scale, (0, 0.5, 1))
        sheet.segments(scale(low), rows.y, scale(high), rows.y, MUTED, linewidth=1)
        sheet.marks(scale(value), rows.y, BLUE)
        for y in rows.y[np.isnan(value)]:
            sheet.text(scale(0.5), y, "too small to judge", "center", color=MUTED, size=7)
    sheet.title(4, rows.foot, name, WIDTH / 2)
    return sheet
