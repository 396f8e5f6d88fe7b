"""A Matplotlib figure that is laid out by hand, in points from its top left corner.

An `Axes` builds hundreds of artists for its ticks, which is too slow for a panel a model.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from asdscreen.core import Floats, printable
from asdscreen.report._format import typeset
from asdscreen.report.figures._labels import FONT_SIZE, fitted, fitted_apart, text_width

WIDTH = 510
"""A journal's full page width, 180 mm."""
INK, MUTED, GREY, RULE, BAND = "#1b2430", "#525c69", "#a9b1bb", "#dde1e6", "#f3f5f7"
# Okabe and Ito's palette. Shape, dash or a label always repeats what a colour says.
BLUE, VERMILION, GREEN = "#0072b2", "#d55e00", "#009e73"

_SMALLEST_FONT = 6.5
_FOOT = 12
_POINTS_PER_INCH = 72


class Sheet:
    """A figure, with the sentence that describes it to someone who cannot see it."""

    def __init__(self, height: float, description: str) -> None:
        self.description = description
        self._height = height + _FOOT
        inches = (WIDTH / _POINTS_PER_INCH, self._height / _POINTS_PER_INCH)
        self.figure = Figure(figsize=inches, facecolor="white")
        downwards = Affine2D().scale(1 / WIDTH, -1 / self._height).translate(0, 1)
        self._points = downwards + self.figure.transFigure

    def text(self, x: float, y: float, words: str, ha: str = "left", **style: Any) -> None:
        """Write one line, with the middle of its letters at `y`, or at `x` when it is upright."""
        style = {"size": FONT_SIZE, "color": INK, "rotation_mode": "anchor", **style}
        drop = 0.35 * style["size"]
        x, y = (x + drop, y) if style.get("rotation") else (x, y + drop)
        self.figure.text(x, y, printable(words), ha=ha, transform=self._points, **style)

    def title(self, x: float, y: float, words: str, width: float) -> None:
        """Write a name, in smaller type where that saves shortening it."""
        shown = fitted(words, width * FONT_SIZE / _SMALLEST_FONT)
        self.text(x, y, shown, size=FONT_SIZE * width / max(width, text_width(shown)))

    def line(self, x: ArrayLike, y: ArrayLike, color: str = INK, **style: Any) -> None:
        style = {"linewidth": 0.8, "solid_capstyle": "butt", **style}
        self.figure.add_artist(Line2D(x, y, color=color, transform=self._points, **style))

    def marks(self, x: ArrayLike, y: ArrayLike, color: str = INK, **style: Any) -> None:
        self.line(x, y, color, **{"linestyle": "none", "marker": "o", "markersize": 4, **style})

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, color: str, **style: Any
    ) -> None:
        """Draw many straight lines as one artist."""
        x, y = np.array(np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan)).reshape(2, 3, -1)
        self.line(x.T.ravel(), y.T.ravel(), color, **style)

    def boxes(
        self, x: ArrayLike, y: ArrayLike, width: ArrayLike, height: ArrayLike, **style: Any
    ) -> None:
        left, top, wide, high = np.array(np.broadcast_arrays(x, y, width, height)).reshape(4, -1)
        right, bottom = left + wide, top + high
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        boxes = list(corners.transpose(2, 0, 1))
        style = {"linewidths": 0.6, "edgecolors": "none", **style}
        self.figure.add_artist(PolyCollection(boxes, transform=self._points, **style))

    def stamp(self, words: str) -> None:
        self.text(WIDTH - 2, self._height - _FOOT / 2, words, "right", size=7, color=MUTED)


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: ArrayLike) -> Any:
        return np.interp(np.asarray(values, float), (self.low, self.high), (self.start, self.end))


class Rows:
    """A name a row, on alternate bands, with panels to the right of the names."""

    _TOP, _HEIGHT, _LONGEST = 20, 14, 165

    def __init__(self, names: Sequence[str], description: str) -> None:
        self._bottom = self._TOP + self._HEIGHT * len(names)
        self.sheet = Sheet(self._bottom + 28, description)
        self.y: Floats = self._TOP + self._HEIGHT * (np.arange(len(names)) + 0.5)
        self.foot = self._bottom + 22
        self.sheet.boxes(0, self.y[::2] - self._HEIGHT / 2, WIDTH, self._HEIGHT, facecolors=BAND)
        shown = fitted_apart(names, self._LONGEST)
        for y, name in zip(self.y, shown, strict=True):
            self.sheet.text(4, y, name)
        self.names_end = max(map(text_width, shown)) + 16

    def panel(self, title: str, scale: Scale, ticks: Iterable[float]) -> None:
        at = list(ticks)
        self.sheet.text((scale.start + scale.end) / 2, 9, title, "center", weight="bold")
        self.sheet.segments(
            scale(at), self._TOP, scale(at), self._bottom, RULE, linewidth=0.6, zorder=1
        )
        self.sheet.line([scale.start, scale.end], [self._bottom] * 2, MUTED, linewidth=0.6)
        for tick in at:
            self.sheet.text(
                scale(tick), self._bottom + 8, typeset(f"{tick:g}"), "center", color=MUTED
            )


@dataclass(frozen=True)
class Grid:
    """Equal cells, four across, for a small panel a model."""

    n_cells: int
    cell_height: float
    left: float = 0

    N_COLUMNS = 4

    @property
    def cell_width(self) -> float:
        return (WIDTH - self.left) / self.N_COLUMNS

    @property
    def height(self) -> float:
        return -(-self.n_cells // self.N_COLUMNS) * self.cell_height

    def corners(self) -> list[tuple[float, float]]:
        places = (divmod(cell, self.N_COLUMNS) for cell in range(self.n_cells))
        return [(self.left + x * self.cell_width, y * self.cell_height) for y, x in places]
