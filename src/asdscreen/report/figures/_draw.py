"""From the sheets of a report to SVG."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from asdscreen.audit import Audit
from asdscreen.study import CIRCULAR_CAVEAT

if TYPE_CHECKING:
    from asdscreen.report.figures._sheet import Sheet
    from asdscreen.study.cries import Spectrogram


def draw_spectrogram(shown: Spectrogram) -> str:
    """Give one recording's spectrogram as SVG."""
    from asdscreen.report.figures import _spectrogram

    return draw(lambda: {"spectrogram": _spectrogram.draw(shown)})["spectrogram"]


def draw(make_sheets: Callable[[], Mapping[str, Sheet]], caveat: str = "") -> dict[str, str]:
    """Make sheets in the house style, each with the caveat at its foot."""
    # Imported here, so that the report of an audit does not wait for Matplotlib.
    from asdscreen.report.figures._svg import house_style, to_svg

    with house_style():
        sheets = make_sheets()
        for sheet in sheets.values():
            sheet.stamp(caveat)
        return {name: to_svg(sheet, name) for name, sheet in sheets.items()}


def caveat_of(audit: Audit) -> str:
    """Give what must stay with a figure that is lifted out of its report."""
    caveats = {
        "Simulated data.": audit.cohort.source.simulated,
        CIRCULAR_CAVEAT: audit.circular,
        "The data give the outcome away.": audit.leaks and not audit.circular,
    }
    return " ".join(words for words, applies in caveats.items() if applies)
