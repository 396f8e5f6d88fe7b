"""Pieces of terminal output, in which users' text is never taken as markup."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from asdscreen.core import printable
from asdscreen.report._part import Grid

_STYLES = {"critical": "bold red", "warning": "bold yellow"}


def print_blocks(blocks: Iterable[RenderableType], console: Console) -> None:
    for block in blocks:
        # Redirected prose stays on one line, where it can be searched.
        console.print(block, soft_wrap=isinstance(block, Text) and not console.is_terminal)


def number_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Lay out rows whose first and last cells are text and the rest numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        if position in (0, len(headers) - 1):
            table.add_column(header, overflow="fold")
        else:
            table.add_column(header, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(plain_text, row))
    return table


def estimates_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Lay out a name and then estimates. In a tight fit, an interval goes under its figure."""
    table = number_table(headers, rows)
    name, *estimates = table.columns
    name.no_wrap = True
    for column in estimates:
        column.justify, column.no_wrap, column.overflow = "right", False, "fold"
    return table


def grid_blocks(grid: Grid) -> Iterator[RenderableType]:
    yield from heading(grid.caption)
    yield number_table(grid.headers, grid.rows)


def heading(text: str) -> Iterator[Text]:
    yield Text()
    yield plain_text(text, "bold")


def labelled(label: str, sentences: str, tone: str) -> Text:
    return Text.assemble(plain_text(f"{label}: ", _STYLES.get(tone, "bold")), plain_text(sentences))


def plain_text(text: str, style: str = "") -> Text:
    """Keep users' text from acting as markup or as a terminal command."""
    return Text(printable(text), style)
