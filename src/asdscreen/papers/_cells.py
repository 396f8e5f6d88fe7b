"""A published figure, and how it stands beside ours."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from asdscreen.core import InputError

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
