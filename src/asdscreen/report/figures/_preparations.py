"""What a preparation does to each learner, with intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from asdscreen.evaluation import Contrast
from asdscreen.report.figures._sheet import BLUE, MUTED, VERMILION, WIDTH, Rows, Scale, Sheet

_STYLES: dict[str, tuple[str, dict[str, Any]]] = {
    "better": ("helps", {"color": BLUE, "marker": ">", "markersize": 5.5}),
    "worse": ("hurts", {"color": VERMILION, "marker": "<", "markersize": 5.5}),
    "no clear difference": ("unclear", {"color": MUTED, "markerfacecolor": "white"}),
}
_REACHES = (0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.2, 0.4, 0.6)


def draw(preparation: str, by_metric: Mapping[str, Sequence[Contrast]]) -> Sheet:
    rows = Rows(
        [contrast.baseline.name for contrast in next(iter(by_metric.values()))],
        f"The change that '{preparation}' makes to each model's figures, with 95% intervals.",
    )
    sheet = rows.sheet
    edges = np.linspace(rows.names_end, WIDTH + 16, len(by_metric) + 1)
    for (metric, contrasts), start, end in zip(by_metric.items(), edges, edges[1:], strict=False):
        gaps = np.array(
            [(c.difference.value, c.difference.low, c.difference.high) for c in contrasts]
        )
        reach = next((each for each in _REACHES if each >= np.abs(gaps).max()), 1.0)
        scale = Scale(-reach, reach, start, end - 30)
        rows.panel(f"Change in {metric}", scale, np.arange(-2, 3) * reach / 2)
        sheet.line([scale(0)] * 2, [rows.y[0] - 7, rows.y[-1] + 7], MUTED)
        value, low, high = scale(gaps.T)
        sheet.segments(low, rows.y, high, rows.y, MUTED, linewidth=1)
        verdicts = np.array([contrast.verdict for contrast in contrasts])
        for verdict, (_, style) in _STYLES.items():
            sheet.marks(value[verdicts == verdict], rows.y[verdicts == verdict], **style)
    for position, (words, style) in enumerate(_STYLES.values()):
        sheet.marks([8 + 50 * position], [rows.foot], **style)
        sheet.text(15 + 50 * position, rows.foot, words, color=MUTED)
    sheet.text(WIDTH - 2, rows.foot, f"with '{preparation}' minus without", "right", color=MUTED)
    return sheet
