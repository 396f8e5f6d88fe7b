"""Reproductions as a short summary for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType

from asdscreen.core import counted, listed
from asdscreen.papers import Cell, Reproduction, Status
from asdscreen.report._console import figures_table, heading, labelled, plain_text, print_blocks
from asdscreen.report._format import fraction
from asdscreen.report.reproduction._summary import (
    OVERVIEW_HEADERS,
    grouped,
    ours_in_words,
    overview_row,
    status_counts,
    summarise,
)

_MOST_EXAMPLES = 4


def print_reproductions(reproductions: Sequence[Reproduction], console: Console) -> None:
    for reproduction in reproductions:
        print_blocks(_blocks(reproduction), console)
    if len(reproductions) > 1:
        rows = (overview_row(each, lambda e: fraction(e.value)) for each in reproductions)
        key = plain_text("The last two columns are accuracies on children with real diagnoses.")
        overview = figures_table(OVERVIEW_HEADERS, rows)
        print_blocks([*heading("All the papers"), overview, key], console)


def _blocks(reproduction: Reproduction) -> Iterator[RenderableType]:
    yield from heading(reproduction.paper.name)
    for statement in summarise(reproduction):
        yield labelled(statement.label, statement.text, statement.tone)
    yield from heading("Published figures, by table")
    yield figures_table(
        ("", "Reproduced", "Differs", "Unavailable", "Recipe"),
        (
            (table, *map(str, status_counts(cells).values()), _inferred(cells))
            for table, cells in grouped(reproduction.cells, "table").items()
        ),
    )
    for status, title in ((Status.DIFFERS, "What differs"), (Status.UNAVAILABLE, "Unavailable")):
        by_reason = grouped((c for c in reproduction.cells if c.status is status), "reason")
        if by_reason:
            yield from heading(title)
        for reason, cells in by_reason.items():
            yield from _explained(reason, cells)


def _inferred(cells: Sequence[Cell]) -> str:
    inferred = [cell.inferred for cell in cells]
    return "inferred" if all(inferred) else "partly inferred" if any(inferred) else ""


def _explained(reason: str, cells: Sequence[Cell]) -> Iterator[RenderableType]:
    tables = listed(grouped(cells, "table"), most=8)
    yield plain_text(f"- {counted(len(cells), 'figure')} in {tables}. {reason}")
    if cells[0].status is Status.DIFFERS:
        for cell in cells[:_MOST_EXAMPLES]:
            yield plain_text(
                f"    {cell.table}, {cell.row}, {cell.column}: published {cell.printed}, "
                f"ours {ours_in_words(cell)}"
            )
        if len(cells) > _MOST_EXAMPLES:
            yield plain_text(f"    and {len(cells) - _MOST_EXAMPLES} more; see --out or --json")
