"""The one page that every report is: a first screen of statements, then a list of sections."""

from collections.abc import Mapping, Sequence
from typing import Any

from asdscreen.report._part import Section
from asdscreen.report._statement import Statement
from asdscreen.report._templates import render


def render_page(
    kind: str,
    title: str,
    statements: Sequence[Statement],
    sections: Sequence[Section],
    figures: Mapping[str, str],
    **shared: Any,
) -> str:
    """Give the page. Every section's template also gets `shared`."""
    bodies = [
        (section, render(f"sections/{section.name}.html", figures, **shared, **section.context))
        for section in sections
    ]
    return str(
        render("report.html", {}, kind=kind, title=title, statements=statements, bodies=bodies)
    )
