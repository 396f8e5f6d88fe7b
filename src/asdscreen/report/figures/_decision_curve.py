"""Net benefit at each threshold probability."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from asdscreen.report.figures._plot import frame
from asdscreen.report.figures._sheet import BLUE, GREEN, INK, MUTED, VERMILION, WIDTH, Scale, Sheet
from asdscreen.screening.decisions import EVERYONE

_MODEL: dict[str, Any] = {"color": BLUE, "linewidth": 1.8}
_LIMIT: dict[str, Any] = {"color": BLUE, "linewidth": 0.5, "dashes": (2, 2)}
_CUTOFFS: tuple[dict[str, Any], ...] = (
    {"color": VERMILION, "linewidth": 1.3, "dashes": (4, 1.5)},
    {"color": GREEN, "linewidth": 1.3, "dashes": (1, 1)},
)
_EVERYONE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "dashes": (5, 1.5, 1, 1.5)}
_KEY_LINE, _KEY_WORDS = (338, 360), 366


def draw(curves: pd.DataFrame, names: Mapping[str, str], prevalence: str) -> Sheet:
    """`names` holds the model's strategy, then each cut-off's."""
    sheet = Sheet(262, f"Net benefit against the threshold probability, at {prevalence}.")
    by_strategy = dict(iter(curves.groupby("strategy")))
    model, *cutoffs = names
    top = 1000 * max(curves["high"].max(), 1e-6) * 1.05
    x, y = Scale(0, curves["threshold"].max(), 42, 322), Scale(-top / 5, top, 230, 20)
    across, up = (
        np.array(MaxNLocator(6, steps=[1, 2, 5]).tick_values(s.low, s.high)) for s in (x, y)
    )
    ticks = across[across <= x.high + 1e-9], up[(y.low <= up) & (up <= top)]
    frame(sheet, x, y, ticks, ("Threshold probability", "Net cases found per 1,000"))
    sheet.text(x.start, 8, f"At {prevalence}", weight="bold")
    sheet.line([x.start, x.end], [y(0)] * 2, INK)
    lines = [
        (names[model], model, "net_benefit", _MODEL),
        ("Its 95% interval", model, "low", _LIMIT),
        *((names[c], c, "net_benefit", style) for c, style in zip(cutoffs, cycle(_CUTOFFS))),
        ("Refer everyone", EVERYONE, "net_benefit", _EVERYONE),
    ]
    for _, strategy, column, style in [*reversed(lines), ("", model, "high", _LIMIT)]:
        threshold, benefit = by_strategy[strategy][["threshold", column]].to_numpy().T
        # A line leaves through the floor instead of running along it.
        fine = np.union1d(threshold, np.linspace(threshold[0], threshold[-1], 400))
        height = np.interp(fine, threshold, 1000 * benefit)
        sheet.line(x(fine), np.where(height < y.low, np.nan, y(height)), **style)
    key = [*((name, style) for name, _, _, style in lines), ("Refer nobody", {"color": INK})]
    for row, (name, style) in enumerate(key):
        sheet.line(_KEY_LINE, [26 + 17 * row] * 2, **style)
        sheet.title(_KEY_WORDS, 26 + 17 * row, name, WIDTH - _KEY_WORDS)
    return sheet
