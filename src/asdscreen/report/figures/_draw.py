"""A report's figures as SVG. Matplotlib is not loaded until one is drawn."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from asdscreen.audit import Audit
from asdscreen.study import CIRCULAR_CAVEAT

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas
    from asdscreen.study.cries import Spectrogram


def draw_spectrogram(shown: Spectrogram) -> str:
    """Give one recording's spectrogram as SVG."""
    from asdscreen.report.figures import _cries

    return draw(lambda: {"spectrogram": _cries.draw_spectrogram(shown)})["spectrogram"]


def draw(make_canvases: Callable[[], Mapping[str, Canvas]], caveat: str = "") -> dict[str, str]:
    """Draw canvases in the house style, each with the caveat at its foot."""
    # Imported here, so that the report of an audit does not wait for Matplotlib.
    from asdscreen.report.figures._canvas import house_style, to_svg

    with house_style():
        return {name: to_svg(each, name) for name, each in _with(caveat, make_canvases()).items()}


def draw_images(make_canvases: Callable[[], Mapping[str, Canvas]], caveat: str) -> dict[str, bytes]:
    """Do the same as PNG, which Word takes."""
    from asdscreen.report.figures._canvas import house_style, to_png

    with house_style():
        return {name: to_png(each) for name, each in _with(caveat, make_canvases()).items()}


def _with(caveat: str, canvases: Mapping[str, Canvas]) -> Mapping[str, Canvas]:
    for canvas in canvases.values():
        canvas.add_caveat(caveat)
    return canvases


def caveat_of(audit: Audit) -> str:
    """Give what must stay with a figure that is lifted out of its report."""
    caveats = {
        "Simulated data.": audit.cohort.source.simulated,
        CIRCULAR_CAVEAT: audit.circular,
        "The data give the outcome away.": audit.leaks and not audit.circular,
    }
    return " ".join(text for text, applies in caveats.items() if applies)
