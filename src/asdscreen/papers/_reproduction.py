"""Running a recipe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from asdscreen.core import InputError, Source
from asdscreen.papers._cells import Cell, Status, check
from asdscreen.papers._recipe import Note, Plot, Recipe, Rerun

_Made = TypeVar("_Made")


@dataclass(frozen=True, eq=False)
class Reproduction:
    """A paper's figures beside ours.

    Attributes
    ----------
    sources
        The public data sets that were read, by name.
    problems
        Why a note, a plot or a rerun is missing.
    """

    paper: type[Recipe]
    cells: tuple[Cell, ...]
    notes: tuple[Note, ...]
    plots: Mapping[str, Plot]
    reruns: Mapping[str, Rerun]
    sources: Mapping[str, Source]
    problems: tuple[str, ...]
    command: str

    @property
    def headline(self) -> Cell:
        at = self.paper.headline
        place = (at.table, at.row, at.column)
        return next(cell for cell in self.cells if (cell.table, cell.row, cell.column) == place)

    @property
    def is_empty(self) -> bool:
        """Whether nothing at all could be run."""
        return not self.reruns and all(cell.status is Status.UNAVAILABLE for cell in self.cells)


def reproduce(recipe: Recipe) -> Reproduction:
    problems: dict[str, None] = {}

    def made(makers: Mapping[str, Callable[[], _Made]]) -> dict[str, _Made]:
        results = {}
        for name, make in makers.items():
            try:
                results[name] = make()
            except InputError as error:
                problems[str(error)] = None
        return results

    cells = tuple(check(recipe.id, claim) for claim in recipe.claims())
    notes = made({str(position): make for position, make in enumerate(recipe.notes())})
    plots, reruns = made(recipe.plots()), made(recipe.reruns())
    return Reproduction(
        type(recipe),
        cells,
        tuple(notes.values()),
        plots,
        reruns,
        {name: table.source for name, table in recipe.bench.tables.items()},
        tuple(problems),
        recipe.bench.command,
    )
