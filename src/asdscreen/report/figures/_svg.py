"""From a sheet to SVG that is the same every time and refers to nothing outside itself."""

import html
import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib

from asdscreen.report.figures._sheet import Sheet

_STYLE: dict[Any, Any] = {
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
    with _LOCK, matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
        # Matplotlib's font only measures the text, so a letter that it lacks does no harm.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def to_svg(sheet: Sheet, name: str) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    sheet.figure.savefig(text, format="svg", metadata=no_metadata)
    # The user's text has its angle brackets escaped, so only Matplotlib's own tags match.
    svg = re.sub(r"<[^>]+>", lambda tag: _with_own_ids(tag[0], name), text.getvalue())
    attributes, _, body = svg.partition("<svg")[2].partition(">")
    return f'<svg role="img"{attributes}>\n <title>{html.escape(sheet.description)}</title>{body}'


def _with_own_ids(tag: str, name: str) -> str:
    return re.sub(r' id="|href="#|url\(#', rf"\g<0>{name}-", tag)
