"""A paper as a recipe: its published figures, ours beside them, and its method run honestly."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Self, TypeVar

import pandas as pd

from asdscreen.core import InputError, Source
from asdscreen.papers._workbench import Workbench
from asdscreen.study import CIRCULAR_CAVEAT, Study

ON_THEIR_MACHINE = "A running time depends on the authors' machine."
_UNEXPLAINED = "The cause is not known. Another copy of the data or library version can do this."
_SLACK = 1e-6
"""In units of the last digit, for floating-point error."""


class Status(StrEnum):
    REPRODUCED = "reproduced"
    DIFFERS = "differs"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Claim:
    """What a paper prints in one place.

    Attributes
    ----------
    printed
        The number with the digits that the paper gives it, or a word such as 'worse'.
    compute
        Gives ours in the paper's units, or raises `InputError` for want of data. None when
        nothing could give it.
    reason
        What is known to explain a difference, or why there is no `compute`.
    inferred
        The paper leaves out part of the recipe, or states another.
    places
        The decimal places of its table, where the paper drops trailing zeros.
    """

    table: str
    row: str
    column: str
    printed: str
    compute: Callable[[], float | str] | None = None
    reason: str = ""
    inferred: bool = False
    places: int = 0


@dataclass(frozen=True)
class Cell:
    """A claim after checking. `places` is the number of decimal places that were compared."""

    paper: str
    table: str
    row: str
    column: str
    published: float | str
    ours: float | str | None
    status: Status
    reason: str
    inferred: bool
    printed: str
    places: int


def check(paper: str, claim: Claim) -> Cell:
    published = _number_or_word(claim.printed)
    decimals = "" if isinstance(published, str) else claim.printed.partition(".")[2]
    places = max(claim.places, len(decimals))
    ours, status, reason = _outcome(claim, published, places)
    where = (paper, claim.table, claim.row, claim.column)
    return Cell(*where, published, ours, status, reason, claim.inferred, claim.printed, places)


def _outcome(
    claim: Claim, published: float | str, places: int
) -> tuple[float | str | None, Status, str]:
    if claim.compute is None:
        return None, Status.UNAVAILABLE, claim.reason
    try:
        ours = claim.compute()
    except InputError as error:
        return None, Status.UNAVAILABLE, str(error)
    if not isinstance(ours, str) and not math.isfinite(ours := float(ours)):
        return None, Status.UNAVAILABLE, "It is undefined on this copy of the data."
    if _agree(published, ours, places):
        return ours, Status.REPRODUCED, ""
    return ours, Status.DIFFERS, claim.reason or _UNEXPLAINED


def _agree(published: float | str, ours: float | str, places: int) -> bool:
    """Whether ours gives the printed digits when it is rounded or cut."""
    if isinstance(published, str) or isinstance(ours, str):
        return published == ours
    further_from_zero = (ours - published) * math.copysign(10**places, published or ours)
    return -0.5 - _SLACK <= further_from_zero < 1 - _SLACK


def _number_or_word(printed: str) -> float | str:
    try:
        return float(printed)
    except ValueError:
        return printed


def printed_table(text: str) -> Iterator[tuple[str, str, str]]:
    """Give the row, column and entry of each cell of a table typed as words between spaces.

    The first line names the columns and each line's first word names its row. A dash is no entry.
    """
    (_, *columns), *lines = (line.split() for line in text.strip().splitlines())
    for row, *entries in lines:
        for column, entry in zip(columns, entries, strict=True):
            if entry != "-":
                yield row, column, entry


@dataclass(frozen=True)
class Headline:
    """The figure that a paper is known for: its cell, and its model's label in the reruns."""

    words: str
    table: str
    row: str
    column: str
    model: str


@dataclass(frozen=True, eq=False)
class Plot:
    """One of the paper's kinds of figure, as the numbers to draw.

    `kind` names the drawing in the report, which says what `table` holds. A drawing that needs more
    than a table is given `subject` instead. `caveat` is stamped on the figure.
    """

    kind: str
    caption: str
    table: pd.DataFrame
    caveat: str = CIRCULAR_CAVEAT
    subject: object = None

    @classmethod
    def of_dots(cls, caption: str, points: Iterable[tuple[str, str, str, float]]) -> Self:
        """Make a dot plot from each point's panel, row, series and value."""
        table = pd.DataFrame(points, columns=["panel", "row", "series", "value"])
        return cls("dots", caption, table)


@dataclass(frozen=True)
class Note:
    """Something that the reproduction shows. `listing` is set as it is, such as a tree."""

    label: str
    text: str
    listing: str = ""


@dataclass(frozen=True, eq=False)
class Rerun:
    """The paper's method as one of our studies, and a sentence on how it was run."""

    title: str
    method: str
    study: Study


class Recipe:
    """A paper's data, columns, splitter, learners and published figures.

    Every result is given as a function that makes it. One that raises `InputError`, as for a
    missing file, is reported as unavailable and the others still run.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    citation: ClassVar[str]
    steps: ClassVar[tuple[str, ...]]
    """How the published figures are recomputed, saying what is inferred."""
    headline: ClassVar[Headline]

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench

    def claims(self) -> Iterable[Claim]:
        return ()

    def notes(self) -> Iterable[Callable[[], Note]]:
        return ()

    def plots(self) -> Mapping[str, Callable[[], Plot]]:
        """The figures, by the name of their file."""
        return {}

    def reruns(self) -> Mapping[str, Callable[[], Rerun]]:
        """Our studies, by their key in the JSON: 'honest' and 'diagnosed' where there are data."""
        return {}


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
