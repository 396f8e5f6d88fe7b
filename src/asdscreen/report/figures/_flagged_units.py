"""A bar a child: their cries, and how many of them the rules flagged."""

import numpy as np
import pandas as pd

from asdscreen.core import Outcome
from asdscreen.report.figures._labels import fitted
from asdscreen.report.figures._sheet import GREY, MUTED, RULE, VERMILION, WIDTH, Scale, Sheet

_LEFT, _TOP, _HEIGHT, _PANEL = 36, 20, 80, 114


def draw(children: pd.DataFrame, outcome: Outcome) -> Sheet:
    sheet = Sheet(2 * _PANEL + 10, "Each tested child's number of cries, and of flagged cries.")
    children = children.sort_values(["flagged_units", "units"], ascending=False)
    # One child with very many cries would flatten the rest.
    most = int(max(np.ceil(children["units"].quantile(0.95)), children["flagged_units"].max()))
    step = (WIDTH - _LEFT - 4) / children["outcome"].value_counts().max()
    for panel, (is_case, name) in enumerate(((1, outcome.positive), (0, outcome.negative))):
        side, top = children[children["outcome"] == is_case], panel * _PANEL + _TOP
        y = Scale(0, most, top + _HEIGHT, top)
        title = f"{fitted(name, 200)}: {side['flagged'].sum():,} of {len(side):,} children flagged"
        sheet.text(_LEFT, top - 11, title, weight="bold")
        for tick in sorted({0, most // 2, most}):
            sheet.line([_LEFT, WIDTH - 4], [y(tick)] * 2, RULE, linewidth=0.6, zorder=0)
            is_cut = tick == most < children["units"].max()
            sheet.text(_LEFT - 4, y(tick), f"{tick}{'+' * bool(is_cut)}", "right", color=MUTED)
        sheet.text(7, top + _HEIGHT / 2, "Cries", "center", rotation=90)
        left = _LEFT + step * (np.arange(len(side)) + 0.1)
        for column, fill in (("units", GREY), ("flagged_units", VERMILION)):
            tops = y(side[column])
            sheet.boxes(left, tops, 0.8 * step, y(0) - tops, facecolors=fill)
    for x, fill, words in ((_LEFT, VERMILION, "Flagged"), (_LEFT + 56, GREY, "Not flagged")):
        sheet.boxes(x, 2 * _PANEL - 4, 8, 8, facecolors=fill)
        sheet.text(x + 12, 2 * _PANEL, words, color=MUTED)
    return sheet
