"""The best features' correlations, and how far each of their ranks moves under resampling."""

import numpy as np
import pandas as pd

from asdscreen.report._format import number, typeset
from asdscreen.report.figures._sheet import BLUE, INK, MUTED, WIDTH, Rows, Scale, Sheet

_MOST_SHOWN = 30
_TITLES = {"chi2": "Chi-squared rank", "f": "ANOVA F rank", "correlation": "Correlation rank"}
_FILLS = {"item": BLUE, "other column": "white"}


def draw(table: pd.DataFrame) -> Sheet:
    shown = table.head(_MOST_SHOWN)
    rows = Rows(
        shown["feature"].tolist(),
        "Features, best first, with their correlation with the outcome and their rank by three "
        "methods with 95% intervals.",
    )
    edges = np.linspace(rows.names_end + 22, WIDTH + 6, len(_TITLES) + 2)
    _correlations(rows, shown, Scale(0, 1, rows.names_end, edges[1] - 20))
    last = max(2, shown[[f"{method}_rank_high" for method in _TITLES]].max(axis=None))
    for (method, title), start, end in zip(_TITLES.items(), edges[1:], edges[2:], strict=False):
        scale = Scale(1, last, start, end - 18)
        rows.panel(title, scale, sorted({1, (last + 1) // 2, last}))
        rank, low, high = (scale(shown[f"{method}_rank{part}"]) for part in ("", "_low", "_high"))
        rows.sheet.segments(low, rows.y, high, rows.y, MUTED, linewidth=1)
        rows.sheet.marks(rank, rows.y, INK, markersize=3.5)
    if len(shown) < len(table):
        note = f"The first {len(shown)} of {len(table):,} features"
        rows.sheet.text(WIDTH - 2, rows.foot, note, "right", color=MUTED)
    return rows.sheet


def _correlations(rows: Rows, shown: pd.DataFrame, scale: Scale) -> None:
    sheet = rows.sheet
    rows.panel("Size of correlation", scale, (0, 0.5, 1))
    is_item = shown["role"] == "item"
    is_mixed = is_item.nunique() > 1
    fills = np.where(is_item, *_FILLS.values()).tolist() if is_mixed else BLUE
    ends = scale(shown["correlation"].abs().fillna(0))
    sheet.boxes(scale.start, rows.y - 4, ends - scale.start, 8, facecolors=fills, edgecolors=BLUE)
    for end, y, correlation in zip(ends, rows.y, shown["correlation"], strict=True):
        sheet.text(end + 3, y, typeset(number(correlation, 2)), size=7)
    if is_mixed:
        for x, (words, fill) in zip((4, 44), _FILLS.items(), strict=True):
            sheet.boxes(x, rows.foot - 4, 8, 8, facecolors=fill, edgecolors=BLUE)
            sheet.text(x + 12, rows.foot, words, color=MUTED)
