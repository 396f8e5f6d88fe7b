"""The page that every report is: a first screen of statements, then sections from templates."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from asdscreen.core import counted
from asdscreen.report import _format
from asdscreen.report._part import Section, Statement

if TYPE_CHECKING:
    from jinja2 import Environment

_NUMBER_FORMATS: tuple[Callable[..., str], ...] = (
    _format.difference,
    _format.fraction,
    _format.interval,
    _format.measurement,
    _format.number,
    _format.p_value,
    _format.percent,
)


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
        (section, _render(f"sections/{section.name}.html", figures, **shared, **section.context))
        for section in sections
    ]
    return str(
        _render("report.html", {}, kind=kind, title=title, statements=statements, bodies=bodies)
    )


def _render(template: str, figures: Mapping[str, str], **context: Any) -> Markup:
    """Fill a template. `figures` holds SVG from `draw`, which alone goes in unescaped."""
    svg = {name: Markup(text) for name, text in figures.items()}
    return Markup(_environment().get_template(template).render(figures=svg, **context))


@cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Only a page needs it.

    environment = Environment(
        loader=PackageLoader("asdscreen.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    add_filters(environment)
    return environment


def add_filters(environment: Environment) -> None:
    """Give an environment the number formats that these templates use."""
    environment.filters |= {each.__name__: _typeset(each) for each in _NUMBER_FORMATS}
    environment.filters["counted"] = counted
    environment.tests["defined_figure"] = math.isfinite


def _typeset(formatted: Callable[..., str]) -> Callable[..., str]:
    return lambda *arguments: _format.typeset(formatted(*arguments))
