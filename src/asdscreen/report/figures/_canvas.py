"""A Matplotlib figure that is laid out by hand, in points from its top left corner, and its SVG.

An `Axes` builds hundreds of artists for its ticks, which is too slow for many small panels. A plot
that needs one can add it to `Canvas.figure`, as the spectrogram does.
"""

import html
import io
import re
import threading
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from asdscreen.core import Floats, printable
from asdscreen.report._format import typeset

_FONT_SIZE = 8
WIDTH = 510
"""A journal's full page width, 180 mm."""
INK, MUTED, GREY, RULE, BAND = "#1b2430", "#525c69", "#a9b1bb", "#dde1e6", "#f3f5f7"
# Okabe and Ito's palette. Shape, dash or a label always repeats what a colour says.
BLUE, VERMILION, GREEN = "#0072b2", "#d55e00", "#009e73"
_SMALLEST_FONT = 6.5
_FOOTER_HEIGHT = 12
_POINTS_PER_INCH = 72
_PRINT_DPI = 300


class Canvas:
    """A figure, with a description that serves as its alternative text."""

    def __init__(self, height: float, description: str) -> None:
        self.description = description
        self._height = height + _FOOTER_HEIGHT
        inches = (WIDTH / _POINTS_PER_INCH, self._height / _POINTS_PER_INCH)
        self.figure = Figure(figsize=inches, facecolor="white")
        downwards = Affine2D().scale(1 / WIDTH, -1 / self._height).translate(0, 1)
        self._points = downwards + self.figure.transFigure

    def text(self, x: float, y: float, text: str, ha: str = "left", **style: Any) -> None:
        """Write one line, with the middle of its letters at `y`, or at `x` when it is upright."""
        style = {"size": _FONT_SIZE, "color": INK, "rotation_mode": "anchor", **style}
        drop = 0.35 * style["size"]
        x, y = (x + drop, y) if style.get("rotation") else (x, y + drop)
        self.figure.text(x, y, printable(text), ha=ha, transform=self._points, **style)

    def title(self, x: float, y: float, text: str, width: float) -> None:
        """Write a name, in smaller type where that saves shortening it."""
        shown = shorten(text, width * _FONT_SIZE / _SMALLEST_FONT)
        self.text(x, y, shown, size=_FONT_SIZE * width / max(width, text_width(shown)))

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

    def add_caveat(self, text: str) -> None:
        self.text(WIDTH - 2, self._height - _FOOTER_HEIGHT / 2, text, "right", size=7, color=MUTED)


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: ArrayLike) -> Any:
        return np.interp(np.asarray(values, float), (self.low, self.high), (self.start, self.end))


class RowLayout:
    """A canvas with named rows, on alternate bands, and panels to the right of the names."""

    _TOP, _HEIGHT, _LONGEST = 20, 14, 165

    def __init__(self, names: Sequence[str], description: str) -> None:
        self._bottom = self._TOP + self._HEIGHT * len(names)
        self.canvas = Canvas(self._bottom + 28, description)
        self.y: Floats = self._TOP + self._HEIGHT * (np.arange(len(names)) + 0.5)
        self.foot = self._bottom + 22
        self.canvas.boxes(0, self.y[::2] - self._HEIGHT / 2, WIDTH, self._HEIGHT, facecolors=BAND)
        shown = shorten_distinctly(names, self._LONGEST)
        for y, name in zip(self.y, shown, strict=True):
            self.canvas.text(4, y, name)
        self.names_end = max(map(text_width, shown)) + 16

    def panel(self, title: str, scale: Scale, ticks: Iterable[float]) -> None:
        at = list(ticks)
        self.canvas.text((scale.start + scale.end) / 2, 9, title, "center", weight="bold")
        self.canvas.segments(
            scale(at), self._TOP, scale(at), self._bottom, RULE, linewidth=0.6, zorder=1
        )
        self.canvas.line([scale.start, scale.end], [self._bottom] * 2, MUTED, linewidth=0.6)
        for tick in at:
            self.canvas.text(
                scale(tick), self._bottom + 8, typeset(f"{tick:g}"), "center", color=MUTED
            )


@dataclass(frozen=True)
class PanelGrid:
    """Equal cells, four across, for small multiples."""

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


def draw_axes(
    canvas: Canvas, x: Scale, y: Scale, ticks: tuple[Floats, Floats], titles: tuple[str, str]
) -> None:
    """Draw the grid and both axes. Ticks and titles are given for x, then for y."""
    draw_grid(canvas, x, y, *ticks)
    canvas.text((x.start + x.end) / 2, y.start + 23, titles[0], "center")
    canvas.text(8, (y.start + y.end) / 2, titles[1], "center", rotation=90)


def draw_grid(
    canvas: Canvas, x: Scale, y: Scale, x_ticks: Floats, y_ticks: Floats, *, label_y: bool = True
) -> None:
    canvas.segments(x(x_ticks), y.start, x(x_ticks), y.end, RULE, linewidth=0.6, zorder=1)
    canvas.segments(x.start, y(y_ticks), x.end, y(y_ticks), RULE, linewidth=0.6, zorder=1)
    canvas.line([x.start, x.start, x.end], [y.end, y.start, y.start], MUTED, linewidth=0.6)
    for tick in x_ticks:
        canvas.text(x(tick), y.start + 8, typeset(f"{tick:g}"), "center", color=MUTED)
    for tick in y_ticks if label_y else ():
        canvas.text(x.start - 6, y(tick), typeset(f"{tick:g}"), "right", color=MUTED)


# Fitting the user's names into the width that a figure has for them


def text_width(text: str) -> float:
    """Estimate generously, since the reader's font is not known."""
    return _FONT_SIZE * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    if letter in " fijlrtI.,'()-":
        return 0.34
    return 0.74 if letter.isupper() else 0.58


def shorten(text: str, width: float) -> str:
    """Shorten in the middle, since long names tend to differ at one end."""
    kept = min(len(text), int(width)) // 2
    shown = text
    while text_width(shown) > width and kept > 1:
        kept -= 1
        shown = f"{text[:kept]}…{text[-kept:]}"
    return shown


def shorten_distinctly(names: Sequence[str], width: float) -> list[str]:
    """Shorten distinct names. Those that would then look alike lose their shared start instead."""
    alike = defaultdict(list)
    for name in names:
        alike[shorten(name, width)].append(name)
    shown: dict[str, str] = {}
    for short, group in alike.items():
        shared = commonprefix(group)  # noqa: RUF071 (these are names, not paths)
        if len(group) == 1 or not shared:
            shown |= dict.fromkeys(group, short)
            continue
        # The word in which they begin to differ stays whole, unless it is the first.
        cut = len(re.sub(r"[^\W_]+$", "", shared) or shared)
        rests = shorten_distinctly([name[cut:] for name in group], width - text_width("…"))
        shown |= {name: f"…{rest.lstrip('…')}" for name, rest in zip(group, rests, strict=True)}
    return [shown[name] for name in names]


# SVG that is the same every time and refers to nothing outside itself


_RC_PARAMS: dict[Any, Any] = {
    # Text stays text, so that the reader's fonts show any script and a journal can edit it.
    "svg.fonttype": "none",
    "svg.hashsalt": "asdscreen",
    "text.parse_math": False,
    "font.sans-serif": ["Arial", "Helvetica", "DejaVu Sans"],
}
# Matplotlib's settings and fonts are shared by all threads.
_LOCK = threading.Lock()


@contextmanager
def house_style() -> Iterator[None]:
    """Draw with our settings in place of the user's, and put theirs back afterwards."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with _LOCK, matplotlib.rc_context(defaults | _RC_PARAMS), warnings.catch_warnings():
        # Matplotlib's font only measures the text, so a letter that it lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def to_svg(canvas: Canvas, name: str) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    canvas.figure.savefig(text, format="svg", metadata=no_metadata)
    # The user's text has its angle brackets escaped, so only Matplotlib's own tags match.
    svg = re.sub(r"<[^>]+>", lambda tag: _with_prefixed_ids(tag[0], name), text.getvalue())
    attributes, _, body = svg.partition("<svg")[2].partition(">")
    return f'<svg role="img"{attributes}>\n <title>{html.escape(canvas.description)}</title>{body}'


def to_png(canvas: Canvas) -> bytes:
    image = io.BytesIO()
    canvas.figure.savefig(image, format="png", dpi=_PRINT_DPI, metadata={"Software": None})
    return image.getvalue()


def _with_prefixed_ids(tag: str, name: str) -> str:
    return re.sub(r' id="|href="#|url\(#', rf"\g<0>{name}-", tag)
