"""A reproduction as one self-contained page, and several as a page that sums them up."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from asdscreen.cohorts import DATASETS
from asdscreen.papers import Cell, Reproduction, Status
from asdscreen.report._marks import model_marks
from asdscreen.report._page import render_page
from asdscreen.report._part import Section
from asdscreen.report._statement import Statement
from asdscreen.report.reproduction._summary import (
    OVERVIEW_HEADERS,
    grouped,
    ours_in_words,
    overview_row,
    status_counts,
    summarise,
)
from asdscreen.study import versions

_KIND = "Reproduction"


def html_report(
    reproductions: Sequence[Reproduction], *, linked: bool = False
) -> tuple[str, dict[str, str]]:
    """Give the page and its figures. `linked` says that each paper's page will lie beside it."""
    if len(reproductions) > 1:
        return _overview(reproductions, linked), {}
    # Imported here because Matplotlib is slow to load.
    from asdscreen.report.reproduction._figures import draw_reproduction

    [reproduction] = reproductions
    figures = draw_reproduction(reproduction)
    page = render_page(
        _KIND,
        reproduction.paper.name,
        summarise(reproduction),
        list(_sections(reproduction)),
        figures,
        reproduction=reproduction,
    )
    return page, figures


def _sections(reproduction: Reproduction) -> Iterator[Section]:
    tables = [_grid(*table) for table in grouped(reproduction.cells, "table").items()]
    yield Section("cells", "Published and ours", {"tables": tables, "ours": ours_in_words})
    if reproduction.plots or any(note.listing for note in reproduction.notes):
        yield Section("plots", "The paper's figures, redrawn")
    if reproduction.reruns:
        marks = {key: model_marks(rerun.study) for key, rerun in reproduction.reruns.items()}
        yield Section("reruns", "Run again as a study", {"marks": marks})
    yield Section("recipe", "Recipe and data", {"datasets": DATASETS, "versions": versions()})


def _grid(name: str, cells: Sequence[Cell]) -> dict[str, Any]:
    """Lay a table's cells out, with the columns in the order of its fullest row."""
    rows = {row: {c.column: c for c in own} for row, own in grouped(cells, "row").items()}
    explained = (cell for cell in cells if cell.status is not Status.REPRODUCED)
    return {
        "name": name,
        "counts": status_counts(cells),
        "columns": list(max(rows.values(), key=len) | grouped(cells, "column")),
        "rows": rows,
        "reasons": dict(zip(grouped(explained, "reason"), count(1))),
        "inferred": sum(cell.inferred for cell in cells),
    }


def _overview(reproductions: Sequence[Reproduction], linked: bool) -> str:
    statements = [
        Statement(f"{each.paper.name}: {statement.label.lower()}", statement.text, statement.tone)
        for each in reproductions
        for statement in summarise(each)
        if statement.tone != "plain" or statement.label == "Published figures"
    ]
    context = {
        "titles": OVERVIEW_HEADERS,
        "rows": {each.paper.id: overview_row(each) for each in reproductions},
        "linked": linked,
    }
    sections = [Section("papers", "Published, ours and on real diagnoses", context)]
    return render_page(_KIND, "All the papers", statements, sections, {})
