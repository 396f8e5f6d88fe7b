"""A study as one self-contained page, with no script and no request."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from asdscreen.core import counted
from asdscreen.report import _format
from asdscreen.report._methods import write_methods
from asdscreen.report._summary import summarise, tally
from asdscreen.report._verdicts import item_topics, model_marks
from asdscreen.study import FEWEST_IN_CATEGORY, Study


@dataclass(frozen=True)
class _Section:
    """A part of the page. Its body is `templates/sections/<name>.html`."""

    name: str
    title: str
    applies: Callable[[Study], object] = lambda _: True


_SECTIONS = (
    _Section("findings", "Findings"),
    _Section("taken", "What was taken", lambda study: study.cohort.notes),
    _Section("leaderboard", "Leaderboard", lambda study: study.comparison),
    _Section("classes", "Metrics by class", lambda study: study.comparison),
    _Section("tests", "Paired tests", lambda s: s.comparison and s.comparison.contrasts),
    _Section("roc", "ROC curves", lambda study: study.comparison),
    _Section("confusion", "Confusion matrices", lambda study: study.comparison),
    _Section("ranking", "Ranking", lambda study: study.ranking),
    _Section("correlations", "Heat map", lambda s: s.ranking and len(s.ranking.correlations) > 1),
    _Section("participants", "Participants", lambda study: study.description),
    _Section("columns", "Columns", lambda study: study.description),
    _Section("methods", "Methods"),
    _Section("rerun", "To rerun"),
)
_NUMBER_FORMATS: tuple[Callable[..., str], ...] = (
    _format.difference,
    _format.fraction,
    _format.interval,
    _format.measurement,
    _format.number,
    _format.p_value,
    _format.percent,
)


def render_html(study: Study, figures: Mapping[str, str]) -> str:
    """Give the report. `figures` is the SVG from `draw_figures`, which alone goes in unescaped."""
    page = _environment().get_template("report.html")
    return page.render(
        study=study,
        cohort=study.cohort,
        comparison=study.comparison,
        sections=[section for section in _SECTIONS if section.applies(study)],
        statements=summarise(study),
        tally=tally(study.audit),
        marks=model_marks(study),
        topics=item_topics(study.cohort),
        methods=write_methods(study),
        figures={name: Markup(svg) for name, svg in figures.items()},
        per_class=_per_class() if study.comparison else {},
        fewest_in_category=FEWEST_IN_CATEGORY,
    )


def _per_class() -> Mapping[str, tuple[str, str]]:
    from asdscreen.stats import PER_CLASS  # Not at the top, since an audit does not load SciPy.

    return PER_CLASS


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("asdscreen.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {each.__name__: _typeset(each) for each in _NUMBER_FORMATS}
    environment.filters["counted"] = counted
    environment.tests["defined_figure"] = math.isfinite
    return environment


def _typeset(formatted: Callable[..., str]) -> Callable[..., str]:
    return lambda *arguments: _format.typeset(formatted(*arguments))
