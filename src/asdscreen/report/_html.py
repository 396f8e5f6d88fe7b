"""The page that every report is: a first screen of statements, then sections from templates."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from asdscreen.core import counted
from asdscreen.report import _format
from asdscreen.report._advice import advised
from asdscreen.report._part import Section, Statement

if TYPE_CHECKING:
    from jinja2 import Environment

    from asdscreen.report._body import Body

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
    body: Body | None = None,
    **shared: Any,
) -> str:
    """Give the page. With a `body`, the sections are its appendix. Their templates get `shared`."""

    def filled(section: Section) -> Markup:
        if section.exhibits:
            return _render("sections/exhibits.html", figures, shown=section.exhibits)
        return _render(f"sections/{section.name}.html", figures, **shared, **section.context)

    bodies = [(section, filled(section)) for section in sections]
    context = {"kind": kind, "title": title, "statements": statements, "body": body}
    return str(_render("report.html", figures, bodies=bodies, **context))


def _render(template: str, figures: Mapping[str, str], **context: Any) -> Markup:
    """Fill a template. `figures` holds SVG from `draw`, which alone goes in unescaped."""
    svg = {name: Markup(text) for name, text in figures.items()}
    return Markup(_environment().get_template(template).render(figures=svg, **context))


@cache
def _environment() -> Environment:
    from jinja2 import (
        Environment,
        PackageLoader,
        StrictUndefined,
        pass_context,
    )  # Only a page needs it.

    environment = Environment(
        loader=PackageLoader("asdscreen.report"),
        autoescape=True,
        finalize=pass_context(lambda _, value: advised(value)),  # Or constants would be cached.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    add_filters(environment)
    return environment


def add_filters(environment: Environment) -> None:
    """Give an environment the number formats that these templates use."""
    environment.filters |= {each.__name__: _typeset(each) for each in _NUMBER_FORMATS}
    environment.filters |= {"counted": counted, "typeset": _format.typeset}
    environment.tests["defined_figure"] = math.isfinite


def _typeset(formatted: Callable[..., str]) -> Callable[..., str]:
    return lambda *arguments: _format.typeset(formatted(*arguments))
