"""Figures of the items: their answers and curves, the form's precision, and DIF."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from asdscreen.core import Floats
from asdscreen.report._format import number, typeset
from asdscreen.report.figures._canvas import (
    BAND,
    BLUE,
    GREY,
    INK,
    MUTED,
    VERMILION,
    WIDTH,
    Canvas,
    PanelGrid,
    RowLayout,
    Scale,
    draw_axes,
    shorten,
    shorten_distinctly,
    text_width,
)
from asdscreen.screening.items import Dif, TraitModel

_TRAIT = "Trait, in standard deviations from this sample's mean"
_CURVE_TRAITS = np.linspace(-3, 3, 31)


def _shades(points: Floats) -> dict[float, Any]:
    """Darker is more points, so the order survives in greyscale."""
    values = np.unique(points)
    return dict(zip(values, colormaps["Blues"](np.linspace(0.3, 1, len(values))), strict=True))


def _points_key(canvas: Canvas, y: float, shades: dict[float, Any]) -> None:
    canvas.text(4, y, "Points", color=MUTED)
    x = 36 + 26 * np.arange(len(shades))
    canvas.boxes(x, y - 4, 8, 8, facecolors=list(shades.values()))
    for left, value in zip(x.tolist(), shades, strict=True):
        canvas.text(left + 11, y, f"{value:g}", color=MUTED)


def _ticks(low: float, high: float) -> Floats:
    return np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)).round(9)


def draw_answers(answers: pd.DataFrame) -> Canvas:
    items, groups = answers["item"].unique().tolist(), answers.groupby("group", sort=False)
    rows = RowLayout(items, "The share of people who scored each number of points on each item.")
    shades = _shades(answers["points"].to_numpy())
    edges = np.linspace(rows.names_end, WIDTH + 10, len(groups) + 1)
    for (group, own), start, end in zip(groups, edges, edges[1:], strict=False):
        scale = Scale(0, 100, start, end - 22)
        rows.panel(f"{str(group).capitalize()} (%)", scale, (0, 25, 50, 75, 100))
        right = 100 * own.groupby("item")["share"].cumsum()
        left, y = (
            scale(right - 100 * own["share"]),
            rows.y[pd.Index(items).get_indexer(own["item"])],
        )
        colours = [shades[each] for each in own["points"]]
        rows.canvas.boxes(
            left, y - 5, scale(right) - left, 10, facecolors=colours, edgecolors="white", zorder=2
        )
    _points_key(rows.canvas, rows.foot, shades)
    return rows.canvas


def draw_curves(model: TraitModel, most: int) -> Canvas:
    grid = PanelGrid(min(len(model.names), most), 66, left=16)
    canvas = Canvas(grid.height + 26, "The chance of each answer to each item, along the trait.")
    names = shorten_distinctly(model.names[:most], grid.cell_width - 44)
    shades, chances = _shades(model.items.points), model.items.chances(_CURVE_TRAITS)
    curves: dict[float, list[Floats]] = {value: [] for value in shades}
    corners = np.array(grid.corners())
    canvas.boxes(corners[:, 0], corners[:, 1] + 14, grid.cell_width - 10, 46, facecolors=BAND)
    for at, (name, (left, top)) in enumerate(zip(names, corners, strict=True)):
        x, y = Scale(-3, 3, left, left + grid.cell_width - 10), Scale(0, 1, top + 60, top + 14)
        canvas.text(left, top + 8, name)
        slope = typeset(number(model.items.slopes[at], 2))
        canvas.text(x.end, top + 8, slope, "right", size=7, color=MUTED)
        for value, chance in zip(model.items.points[at], chances[at], strict=True):
            if chance.max() > 1e-9:
                curves[value] += [np.array([x(_CURVE_TRAITS), y(chance)]), np.full((2, 1), np.nan)]
        for tick in (0, 1) if at % grid.N_COLUMNS == 0 else ():
            canvas.text(left - 4, y(tick), str(tick), "right", size=7, color=MUTED)
        for tick in (-2, 0, 2) if at >= len(names) - grid.N_COLUMNS else ():
            canvas.text(x(tick), y.start + 5, typeset(str(tick)), "center", size=7, color=MUTED)
    for value, lines in curves.items():
        if lines:
            across, down = np.hstack(lines)
            canvas.line(across, down, shades[value], linewidth=1.1)
    _points_key(canvas, grid.height + 16, shades)
    canvas.text(WIDTH - 10, grid.height + 16, _TRAIT, "right")
    return canvas


def draw_information(model: TraitModel, enough: float) -> Canvas:
    canvas = Canvas(250, "The form's information along the trait, its cut-offs, and the people.")
    trait, information = model.curve["trait"], model.curve["information"]
    ticks = _ticks(0, max(information.max(), enough) * 1.05)
    x, y = Scale(-4, 4, 42, WIDTH - 8), Scale(0, ticks[-1], 165, 26)
    draw_axes(canvas, x, y, (np.arange(-4.0, 5), ticks), ("", "Information"))
    canvas.line([x.start, x.end], [y(enough)] * 2, MUTED, linestyle=":")
    canvas.text(x.start + 4, y(enough) - 6, "Reliability 0.8", size=7, color=MUTED)
    canvas.line(x(trait), y(information), BLUE, linewidth=1.6)
    floor = 226
    for place, each in enumerate(model.cutoffs[model.cutoffs["trait"].abs() <= 4].itertuples()):
        top, label = 6 + 10 * place, f"{shorten(each.scale, 120)} cut-off ({each.cutoff})"
        canvas.line([x(each.trait)] * 2, [top - 4, floor], VERMILION, linestyle="--")
        # The labels of two cut-offs point away from each other.
        goes_left = each.trait < model.cutoffs["trait"].max() or each.trait > 1.5
        side, nudge = ("right", -4) if goes_left and each.trait > -1.5 else ("left", 4)
        canvas.text(x(each.trait) + nudge, top, label, side, color=VERMILION)
    tallest, width = model.spread["share"].max(), x(0.25) - x(0)
    looks = ({"facecolors": GREY}, {"facecolors": "none", "edgecolors": INK})
    for place, (group, own) in enumerate(model.spread.groupby("group", sort=False)):
        heights = 42 * own["share"] / tallest
        canvas.boxes(
            x(own["trait"]) - width / 2, floor - heights, width - 1, heights, **looks[place]
        )
        canvas.boxes(4, 192 + 12 * place, 8, 8, **looks[place])
        canvas.text(16, 196 + 12 * place, str(group).capitalize(), color=MUTED)
    canvas.line([x.start, x.end], [floor] * 2, MUTED, linewidth=0.6)
    canvas.text(x(0), floor + 13, _TRAIT, "center")
    return canvas


def draw_dif(dif: Dif, most: int) -> Canvas:
    table = dif.table.loc[dif.table["shift"].fillna(0).nlargest(most).index.sort_values()]
    rows = RowLayout(table["item"].tolist(), "Each item's difference between groups, in points.")
    canvas, (reference, *others) = rows.canvas, dif.groups["group"]
    reach = np.nanmax(np.abs(table[["effect_low", "effect_high"]].to_numpy(float)), initial=0.01)
    ticks = _ticks(-reach, reach)
    labels = [shorten(each, 90) for each in table["group"].fillna("")] * (len(others) > 1)
    end = WIDTH - 14 - max(map(text_width, labels), default=0)
    scale = Scale(ticks[0], ticks[-1], rows.names_end, end)
    whose = f"of '{shorten(others[0], 70)}' " if len(others) == 1 else ""
    title = f"{shorten(dif.by, 70)}: points {whose}against '{shorten(reference, 70)}'"
    rows.panel(title, scale, ticks)
    canvas.line([scale(0)] * 2, [rows.y[0] - 7, rows.y[-1] + 7], MUTED)
    for is_flagged, colour, fill, label in (
        (True, VERMILION, VERMILION, "Flagged"),
        (False, MUTED, "white", "Not flagged"),
    ):
        own = (table["flagged"] == is_flagged).to_numpy()
        low, effect, high = (scale(table[f"effect{end}"][own]) for end in ("_low", "", "_high"))
        canvas.segments(low, rows.y[own], high, rows.y[own], colour, linewidth=1)
        key = 8 if is_flagged else 58
        canvas.marks(
            np.r_[effect, key], np.r_[rows.y[own], rows.foot], colour, markerfacecolor=fill
        )
        canvas.text(key + 7, rows.foot, label, color=MUTED)
    for y, label in zip(rows.y, labels, strict=False):
        canvas.text(WIDTH - 3, y, label, "right", color=MUTED)
    return canvas
