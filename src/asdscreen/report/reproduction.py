"""The views of papers' reproductions: the terminal, JSON, CSV and HTML."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import Console, RenderableType

from asdscreen.cohorts import DATASETS
from asdscreen.core import Origin, counted, listed, staged_folder
from asdscreen.evaluation import Comparison, Performance
from asdscreen.papers import Cell, Reproduction, Rerun, Status
from asdscreen.report import study as views
from asdscreen.report._folder import write_views
from asdscreen.report._format import DASH, estimate, fraction, number
from asdscreen.report._html import render_page
from asdscreen.report._part import Section, Statement
from asdscreen.report._tables import contrasts_table, leaderboard_table, plain_data
from asdscreen.report._terminal import heading, labelled, number_table, plain_text, print_blocks
from asdscreen.report._wording import model_marks
from asdscreen.report.figures import caveat_of, draw
from asdscreen.report.parts._comparison import failed_models, plain_sums
from asdscreen.stats import UNDEFINED, Estimate
from asdscreen.study import versions

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_OVERVIEW_HEADERS = ("Paper's headline", "Published", "Ours", "On diagnoses", "Plain sum")
_CHANGES = {"better": "higher", "worse": "lower", "no clear difference": "not clearly changed"}
_KIND = "Reproduction"
_MOST_EXAMPLES = 4


# Sentences and counts that every view shares


def _summarise(reproduction: Reproduction) -> list[Statement]:
    statements = [*_circular(reproduction), _tally(reproduction)]
    statements += [Statement(note.label, note.text) for note in reproduction.notes]
    statements += [_rerun_statement(reproduction, rerun) for rerun in reproduction.reruns.values()]
    if reproduction.problems:
        statements.append(Statement("Not run", " ".join(reproduction.problems), "warning"))
    return statements


def _circular(reproduction: Reproduction) -> Iterator[Statement]:
    honest = reproduction.reruns.get("honest")
    if honest and (finding := honest.study.audit.circular):
        yield Statement("Circular outcome", finding.message, "critical")


def _tally(reproduction: Reproduction) -> Statement:
    cells, headline = reproduction.cells, reproduction.headline
    reproduced, differing, unavailable = _status_counts(cells).values()
    text = (
        f"Of {counted(len(cells), 'published figure')}: {reproduced} reproduced, {differing} "
        f"different and {unavailable} unavailable."
    )
    if headline.ours is not None:
        is_same = headline.status is Status.REPRODUCED
        text += (
            f" The paper gives {reproduction.paper.headline.words} as {headline.printed}, "
            f"{'which we reproduce' if is_same else f'and we get {_our_value(headline)}'}"
            f"{' with an inferred recipe' if headline.inferred else ''}."
        )
    return Statement("Published figures", text)


def _rerun_statement(reproduction: Reproduction, rerun: Rerun) -> Statement:
    comparison = rerun.study.comparison
    if comparison is None:
        return Statement(rerun.title, rerun.method)
    shown = (_find_model(comparison, reproduction.paper.headline.model), *comparison.sums)
    sentences = [
        f"{model.learner.name}: accuracy {estimate(model.metrics['accuracy'])}, AUC "
        f"{estimate(model.metrics['auc'])}."
        for model in filter(None, shown)
    ]
    sentences += [each.text for each in (*plain_sums(comparison), *failed_models(comparison))]
    return Statement(rerun.title, " ".join([rerun.method, *sentences, *_preparations(comparison)]))


def _preparations(comparison: Comparison) -> Iterator[str]:
    contrasts = [each for each in comparison.preparation_contrasts if each.metric == "accuracy"]
    for preparation in dict.fromkeys(each.learner.preparation for each in contrasts):
        own = [each for each in contrasts if each.learner.preparation is preparation]
        parts = [
            f"{words} for {listed(ids, most=len(ids))}"
            for verdict, words in _CHANGES.items()
            if (ids := [each.learner.id for each in own if each.verdict == verdict])
        ]
        yield f"With --prepare {preparation.id}, accuracy is {'; '.join(parts)}."


def _overview_row(
    reproduction: Reproduction, shown: Callable[[Estimate], str] = estimate
) -> tuple[str, ...]:
    cell, paper = reproduction.headline, reproduction.paper
    model, plain_sum = _accuracy_on_diagnoses(reproduction)
    return (
        f"{paper.name}: {paper.headline.words}",
        *(cell.printed, _our_value(cell), shown(model), shown(plain_sum)),
    )


def _accuracy_on_diagnoses(reproduction: Reproduction) -> tuple[Estimate, Estimate]:
    """Give the accuracy of the headline's model and of the plain sum, on real diagnoses."""
    rerun = reproduction.reruns.get("diagnosed")
    comparison = rerun.study.comparison if rerun else None
    found = (_find_model(comparison, label) for label in (reproduction.paper.headline.model, "sum"))
    model, plain_sum = (each.metrics["accuracy"] if each else UNDEFINED for each in found)
    return model, plain_sum


def _find_model(comparison: Comparison | None, label: str) -> Performance | None:
    models = comparison.models if comparison else ()
    return next((model for model in models if model.learner.label == label), None)


def _grouped(cells: Iterable[Cell], by: str) -> dict[str, list[Cell]]:
    """Gather cells by one of their attributes, in order of first appearance."""
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(getattr(cell, by), []).append(cell)
    return groups


def _status_counts(cells: Iterable[Cell]) -> dict[str, int]:
    counts = Counter(cell.status for cell in cells)
    return {status.value: counts[status] for status in Status}


def _our_value(cell: Cell) -> str:
    """Give our value to the paper's digits, or to one more if the paper seems to truncate."""
    if cell.ours is None or isinstance(cell.ours, str):
        return cell.ours or DASH
    is_plain = cell.status is Status.DIFFERS or round(cell.ours, cell.places) == cell.published
    return number(cell.ours, cell.places + (not is_plain)).replace(",", "")


# The terminal


def print_reproductions(reproductions: Sequence[Reproduction], console: Console) -> None:
    for reproduction in reproductions:
        print_blocks(_blocks(reproduction), console)
    if len(reproductions) > 1:
        rows = (_overview_row(each, lambda e: fraction(e.value)) for each in reproductions)
        key = plain_text("The last two columns are accuracies on children with real diagnoses.")
        overview = number_table(_OVERVIEW_HEADERS, rows)
        print_blocks([*heading("All the papers"), overview, key], console)


def _blocks(reproduction: Reproduction) -> Iterator[RenderableType]:
    yield from heading(reproduction.paper.name)
    for statement in _summarise(reproduction):
        yield labelled(statement.label, statement.text, statement.tone)
    yield from heading("Published figures, by table")
    yield number_table(
        ("", "Reproduced", "Differs", "Unavailable", "Recipe"),
        (
            (table, *map(str, _status_counts(cells).values()), _inferred(cells))
            for table, cells in _grouped(reproduction.cells, "table").items()
        ),
    )
    for status, title in ((Status.DIFFERS, "What differs"), (Status.UNAVAILABLE, "Unavailable")):
        by_reason = _grouped((c for c in reproduction.cells if c.status is status), "reason")
        if by_reason:
            yield from heading(title)
        for reason, cells in by_reason.items():
            yield from _explained(reason, cells)


def _inferred(cells: Sequence[Cell]) -> str:
    inferred = [cell.inferred for cell in cells]
    return "inferred" if all(inferred) else "partly inferred" if any(inferred) else ""


def _explained(reason: str, cells: Sequence[Cell]) -> Iterator[RenderableType]:
    tables = listed(_grouped(cells, "table"), most=8)
    yield plain_text(f"- {counted(len(cells), 'figure')} in {tables}. {reason}")
    if cells[0].status is Status.DIFFERS:
        for cell in cells[:_MOST_EXAMPLES]:
            yield plain_text(
                f"    {cell.table}, {cell.row}, {cell.column}: published {cell.printed}, "
                f"ours {_our_value(cell)}"
            )
        if len(cells) > _MOST_EXAMPLES:
            yield plain_text(f"    and {len(cells) - _MOST_EXAMPLES} more; see --out or --json")


# JSON and tables


def as_data(reproductions: Sequence[Reproduction]) -> dict[str, Any]:
    """Give one shape for one paper or several."""
    return plain_data(
        {
            "cells": [asdict(cell) for each in reproductions for cell in each.cells],
            "papers": [_paper_data(each) for each in reproductions],
            "versions": versions(),
        }
    )


def _paper_data(reproduction: Reproduction) -> dict[str, Any]:
    paper = reproduction.paper
    model, plain_sum = _accuracy_on_diagnoses(reproduction)
    return {
        "paper": paper.id,
        "citation": paper.citation,
        "summary": [statement.as_data() for statement in _summarise(reproduction)],
        "headline": {
            "figure": paper.headline.words,
            "published": reproduction.headline.published,
            "ours": reproduction.headline.ours,
            "accuracy_on_diagnoses": asdict(model),
            "sum_accuracy_on_diagnoses": asdict(plain_sum),
        },
        "counts": {
            table: _status_counts(cells)
            for table, cells in _grouped(reproduction.cells, "table").items()
        },
        "recipe": paper.steps,
        "notes": [asdict(note) for note in reproduction.notes],
        "plots": {name: plot.table for name, plot in reproduction.plots.items()},
        **{
            key: {"method": rerun.method, **views.as_data(rerun.study)}
            for key, rerun in reproduction.reruns.items()
        },
        "not_run": reproduction.problems,
        "data": [
            {
                "name": name,
                "file": source.name,
                "sha256": source.sha256,
                "credit": DATASETS[name].credit,
                "licence": DATASETS[name].licence,
            }
            for name, source in reproduction.sources.items()
        ],
        "command": reproduction.command,
    }


def cells_table(reproductions: Sequence[Reproduction]) -> pd.DataFrame:
    cells = pd.DataFrame([cell for each in reproductions for cell in each.cells])
    return cells.assign(status=cells["status"].map(str))


def _csv_tables(reproduction: Reproduction) -> dict[str, pd.DataFrame]:
    """Give the files of `tables/`: the cells, each figure's numbers and each rerun's."""
    found = {"cells": cells_table([reproduction])}
    for name, plot in reproduction.plots.items():
        is_named = not pd.api.types.is_numeric_dtype(plot.table.index)
        found[name] = plot.table.reset_index(names="name") if is_named else plot.table
    for key, rerun in reproduction.reruns.items():
        if comparison := rerun.study.comparison:
            contrasts = (*comparison.contrasts, *comparison.preparation_contrasts)
            found[f"{key}-leaderboard"] = leaderboard_table(comparison)
            found[f"{key}-tests"] = contrasts_table(contrasts)
    return found


# The page


def html_report(
    reproductions: Sequence[Reproduction], *, linked: bool = False
) -> tuple[str, dict[str, str]]:
    """Give the page and its figures. `linked` says that each paper's page will lie beside it."""
    if len(reproductions) > 1:
        return _overview(reproductions, linked), {}
    [reproduction] = reproductions
    figures = _draw_figures(reproduction)
    page = render_page(
        _KIND,
        reproduction.paper.name,
        _summarise(reproduction),
        list(_sections(reproduction)),
        figures,
        reproduction=reproduction,
    )
    return page, figures


def _sections(reproduction: Reproduction) -> Iterator[Section]:
    tables = [_grid(*table) for table in _grouped(reproduction.cells, "table").items()]
    yield Section("cells", "Published and ours", {"tables": tables, "ours": _our_value})
    if reproduction.plots or any(note.listing for note in reproduction.notes):
        yield Section("plots", "The paper's figures, redrawn")
    if reproduction.reruns:
        marks = {key: model_marks(rerun.study) for key, rerun in reproduction.reruns.items()}
        yield Section("reruns", "Run again as a study", {"marks": marks})
    yield Section("recipe", "Recipe and data", {"datasets": DATASETS, "versions": versions()})


def _grid(name: str, cells: Sequence[Cell]) -> dict[str, Any]:
    """Lay a table's cells out, with the columns in the order of its fullest row."""
    rows = {row: {c.column: c for c in own} for row, own in _grouped(cells, "row").items()}
    explained = (cell for cell in cells if cell.status is not Status.REPRODUCED)
    return {
        "name": name,
        "counts": _status_counts(cells),
        "columns": list(max(rows.values(), key=len) | _grouped(cells, "column")),
        "rows": rows,
        "reasons": dict(zip(_grouped(explained, "reason"), count(1))),
        "inferred": sum(cell.inferred for cell in cells),
    }


def _draw_figures(reproduction: Reproduction) -> dict[str, str]:
    # Imported here because Matplotlib is slow to load.
    from asdscreen.report.figures import _comparison, _features

    drawings: dict[str, Callable[[Any], Canvas]] = {
        "correlations": _features.draw_heat_map,
        "dots": _comparison.draw_dots,
        "scree": _features.draw_scree,
    }

    def canvases() -> dict[str, Canvas]:
        made = {}
        for name, plot in reproduction.plots.items():
            made[name] = drawings[plot.kind](plot.subject or plot.table)
            made[name].add_caveat(plot.caveat)
        for key, rerun in reproduction.reruns.items():
            if comparison := rerun.study.comparison:
                made[key] = _comparison.draw_leaderboard(comparison, model_marks(rerun.study))
                made[key].add_caveat(caveat_of(rerun.study.audit))
        return made

    return draw(canvases)


def _overview(reproductions: Sequence[Reproduction], linked: bool) -> str:
    statements = [
        Statement(f"{each.paper.name}: {statement.label.lower()}", statement.text, statement.tone)
        for each in reproductions
        for statement in _summarise(each)
        if statement.tone != "plain" or statement.label == "Published figures"
    ]
    context = {
        "titles": _OVERVIEW_HEADERS,
        "rows": {each.paper.id: _overview_row(each) for each in reproductions},
        "linked": linked,
    }
    sections = [Section("papers", "Published, ours and on real diagnoses", context)]
    return render_page(_KIND, "All the papers", statements, sections, {})


# The folder of results


def write_results(reproductions: Sequence[Reproduction], folder: Path) -> None:
    """Write one paper's results, or an overview with a folder for each of several."""
    sources = (source for each in reproductions for source in each.sources.values())
    papers = tuple(each.paper.id for each in reproductions)
    origin = Origin("reproduce", papers, tuple(sorted({str(source.sha256) for source in sources})))
    is_one = len(reproductions) == 1
    with staged_folder(folder, origin) as stage:
        if not is_one:
            overview = html_report(reproductions, linked=True)
            cells = {"cells": cells_table(reproductions)}
            write_views(stage, *overview, as_data(reproductions), cells)
        for each in reproductions:
            own = stage if is_one else stage / each.paper.id
            own.mkdir(exist_ok=True)
            write_views(own, *html_report([each]), as_data([each]), _csv_tables(each))
