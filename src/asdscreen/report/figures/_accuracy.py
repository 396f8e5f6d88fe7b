"""Scores by group, the sites' forest plot and the flow of participants."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from asdscreen.core import Cohort, Floats, counted
from asdscreen.report._format import estimate, percent, threshold, typeset
from asdscreen.report._wording import who_was_left_out
from asdscreen.report.figures._canvas import (
    BAND,
    BLUE,
    GREY,
    INK,
    MUTED,
    RULE,
    VERMILION,
    WIDTH,
    Canvas,
    RowLayout,
    Scale,
    shorten,
)
from asdscreen.screening.accuracy import Sites

_MIDDLE, _REACH = 76, 52
_MOST_MARKS = 3
_MOST_SITES = 40


def draw_scores(
    edges: Floats, shares: Floats, marks: Sequence[tuple[str, float]], title: str
) -> Canvas:
    """The cases' scores above an axis and the others' below it, with the first mark solid."""
    canvas = Canvas(156, f"{title}: the scores of the cases and of the others, with the cut-off.")
    x = Scale(edges[0], edges[-1], 70, WIDTH - 6)
    most = float(np.ceil(shares.max() * 20) / 20)
    for side, colour, name, share in zip(
        (1, -1), (GREY, BLUE), ("Others", "Cases"), shares, strict=True
    ):
        heights = side * _REACH * share / most
        canvas.boxes(
            x(edges[:-1]) + 0.4, _MIDDLE, np.diff(x(edges)) - 0.8, heights, facecolors=colour
        )
        canvas.text(2, _MIDDLE + side * _REACH / 2, name, weight="bold")
        canvas.line([x.start, x.end], [_MIDDLE + side * _REACH] * 2, RULE, linewidth=0.6, zorder=0)
        canvas.text(x.start - 5, _MIDDLE + side * _REACH, percent(most), "right", color=MUTED)
    canvas.line([x.start, x.end], [_MIDDLE] * 2, INK, linewidth=0.6)
    is_whole = edges[0] % 1 == 0.5
    ticks = np.array(
        MaxNLocator(11, steps=[1, 2, 5, 10], integer=is_whole).tick_values(x.low, x.high)
    )
    for tick in ticks[(ticks >= x.low) & (ticks <= x.high)]:
        canvas.text(x(tick), _MIDDLE + _REACH + 9, typeset(f"{tick:g}"), "center", color=MUTED)
    canvas.text((x.start + x.end) / 2, _MIDDLE + _REACH + 22, shorten(title, 400), "center")
    named: dict[float, list[str]] = {}
    for why, at in marks[:_MOST_MARKS]:
        named.setdefault(at, []).append(why)
    for place, (at, whys) in enumerate(named.items()):
        across, top = x(at - 0.5 * (is_whole and at % 1 == 0)), 4 + 8 * place
        style: dict[str, Any] = (
            {"color": MUTED, "dashes": (3, 2)} if place else {"color": VERMILION, "linewidth": 1.4}
        )
        canvas.line([across] * 2, [top - 3, _MIDDLE + _REACH], **style)
        is_left = across > 0.6 * WIDTH or (place > 0 and at < marks[0][1] and across > 0.3 * WIDTH)
        canvas.text(
            across + (-4 if is_left else 4),
            top,
            f"{typeset(threshold(at))} or more: {' and '.join(whys)}",
            "right" if is_left else "left",
            color=MUTED if place else INK,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.3},
        )
    return canvas


def draw_sites(sites: Sites) -> Canvas:
    """The largest sites' AUCs, then the summaries as diamonds."""
    largest = sorted(sites.each, key=lambda site: -site.n_people)[:_MOST_SITES]
    lines = [
        (f"{site.name} ({site.n_cases:,} of {site.n_people:,})", site.auc)
        for site in sites.each
        if site in largest
    ]
    summaries = [("Ignoring site", sites.overall), ("Within sites", sites.within)]
    if sites.pool:
        summaries += [
            ("Random-effects pool", sites.pool.auc),
            ("A new site", sites.pool.prediction),
        ]
    names, aucs = zip(*lines, *summaries, strict=True)
    rows = RowLayout(names, "Each site's AUC with its 95% interval, and the sites together.")
    value, low, high = np.array([(each.value, each.low, each.high) for each in aucs]).T
    floor = 0.5 if np.nanmin(low) >= 0.5 else 0.0
    scale, canvas = Scale(floor, 1, rows.names_end + 6, WIDTH - 100), rows.canvas
    rows.panel("AUC", scale, np.linspace(floor, 1, 6 if floor else 5))
    canvas.segments(scale(low), rows.y, scale(high), rows.y, MUTED, linewidth=1)
    n = len(lines)
    canvas.marks(scale(value[:n]), rows.y[:n], INK, marker="s")
    canvas.marks(scale(value[n:]), rows.y[n:], BLUE, marker="D", markersize=5)
    for y, auc in zip(rows.y, aucs, strict=True):
        canvas.text(
            scale.end + 10, y, "too few of one group" if np.isnan(auc.value) else estimate(auc)
        )
    canvas.text(4, rows.foot, "In brackets: cases of all", color=MUTED)
    return canvas


_BOX, _LINE, _GAP = 170, 10, 8


def draw_flow(cohort: Cohort) -> Canvas:
    """From the rows read to the people analysed, with those left out at the side."""
    exits = [
        textwrap.wrap(
            f"{who_was_left_out(each)} left out for {each.reason}",
            68,
            max_lines=3,
            placeholder="…",
        )
        for each in cohort.left_out
    ]
    heights = [len(lines) * _LINE + _GAP for lines in exits]
    last = 20 + _GAP + sum(heights) + _GAP * max(len(exits), 1)
    canvas = Canvas(last + 30, "The rows read, those left out and why, and the people analysed.")

    def box(left: float, top: float, width: float, lines: Sequence[str]) -> None:
        height = len(lines) * _LINE + _GAP
        canvas.boxes(left, top, width, height, facecolors=BAND, edgecolors=GREY)
        for n, line in enumerate(lines):
            canvas.text(left + 8, top + 9 + n * _LINE, line)

    box(1, 2, _BOX, [f"{counted(cohort.n_rows_read, 'row')} read"])
    canvas.line([_BOX / 2] * 2, [20, last - 2], MUTED)
    canvas.marks([_BOX / 2], [last - 2.5], MUTED, marker="v")
    top = 20 + _GAP
    for lines, height in zip(exits, heights, strict=True):
        canvas.line([_BOX / 2, _BOX + 20], [top + height / 2] * 2, MUTED)
        box(_BOX + 20, top, WIDTH - _BOX - 21, lines)
        top += height + _GAP
    n_others = cohort.n_people - cohort.n_cases
    groups = f"{counted(cohort.n_cases, 'case')} and {counted(n_others, 'other')}"
    box(1, last, _BOX, [f"{counted(cohort.n_people, 'person', 'people')} analysed:", groups])
    return canvas
