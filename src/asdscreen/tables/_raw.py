"""What every format's reader hands over to be cleaned."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from asdscreen.core import CELL_LIMIT, COLUMN_LIMIT, ROW_LIMIT, Bools, Floats, Repair, RepairKind
from asdscreen.tables._text import trimmed


class Options(NamedTuple):
    """What the user said about a file, and whether its cells are also wanted as they were typed."""

    encoding: str | None
    sheet: str | None
    no_header: bool
    as_typed: bool = False


@dataclass(frozen=True, eq=False)
class Texts:
    """A column as its distinct texts, so that each is cleaned once however often it occurs."""

    codes: NDArray[np.signedinteger]
    """Each row's place in `values`, or -1 where the format itself says that it is missing."""
    values: list[str]
    declared: bool = False
    """The values are a format's own list of categories, so none is a spelling of missing."""

    @classmethod
    def of(cls, cells: Iterable[object]) -> "Texts":
        """Number an array's distinct cells in order of appearance."""
        codes, values = pd.factorize(cells)
        return cls(codes.astype(np.int32), values.tolist())

    def __len__(self) -> int:
        return len(self.codes)

    def categorical(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes, pd.Index(self.values, dtype="str"))

    def where(self, holds: Iterable[bool]) -> Bools:
        """Spread one truth for each distinct value over the rows."""
        return np.append(np.fromiter(holds, bool), False)[self.codes]

    def recoded(self, values: Iterable[str | None]) -> "Texts":
        """Replace each distinct value, merging equal ones. None is missing."""
        merged = Texts.of(np.array([*values, None], dtype=object))
        return Texts(merged.codes[self.codes], merged.values)

    def rows(self, kept: Bools) -> "Texts":
        """Keep some rows, and only the values that they hold."""
        codes = self.codes[kept]
        used = pd.unique(codes[codes >= 0])
        places = np.full(len(self.values) + 1, -1, dtype=np.int32)
        places[used] = np.arange(len(used))
        return replace(self, codes=places[codes], values=[self.values[i] for i in used.tolist()])


Cells = Texts | Floats


@dataclass(frozen=True)
class Vendor:
    """A survey service whose exports have codes in place of missing answers."""

    name: str
    missing_codes: frozenset[str]
    possibly_real: Callable[[set[str]], set[str]]
    """From a column's distinct values, gives the codes that could be real values there."""


@dataclass(frozen=True, eq=False)
class RawTable:
    """Columns under the names that the file gives them, which may be blank or repeated."""

    names: list[str]
    columns: list[Cells]
    repairs: list[Repair] = field(default_factory=list)
    value_labels: Mapping[int, Mapping[float | str, str]] = field(default_factory=dict)
    """By the column's position, as is `outcome`."""
    outcome: int | None = None
    separator: str | None = None
    """What parts the cells of a text file, which hints at its decimal mark."""
    vendor: Vendor | None = None
    typed: list[Any] | None = None
    """The columns as the file holds them, where `columns` has lost some of that."""
    earlier_notes: tuple[str, ...] = ()


def row_repairs(kind: RepairKind, rows: list[int]) -> list[Repair]:
    """Give the record of a repair to these rows of the file, if there are any."""
    return [Repair(kind, tuple(rows), count=len(rows))] if rows else []


def column_repairs(kind: RepairKind, names: list[str]) -> list[Repair]:
    """Give the record of a repair to these columns, if there are any."""
    return [Repair(kind, columns=tuple(names), count=len(names))] if names else []


def cell_repairs(
    kind: RepairKind, changed: Mapping[str, Bools], details: tuple[str, ...] = ()
) -> list[Repair]:
    """Give the record of a repair to the marked cells of these columns, if there are any."""
    names = tuple(name for name, is_changed in changed.items() if is_changed.any())
    if not names:
        return []
    n_changed = np.sum([changed[name] for name in names], axis=0)
    rows = tuple((np.flatnonzero(n_changed) + 1).tolist())
    return [Repair(kind, rows, names, int(n_changed.sum()), details)]


def filled_rows(cells: Cells) -> Bools:
    """Say which of a column's rows hold more than spaces."""
    if not isinstance(cells, Texts):
        return ~np.isnan(cells)
    trim = str.strip if "".join(cells.values).isascii() else trimmed
    return cells.where(map(bool, map(trim, cells.values)))


def check_size(n_rows: int, n_columns: int) -> None:
    """Refuse a table that is past the stated limits."""
    ROW_LIMIT.check(n_rows)
    COLUMN_LIMIT.check(n_columns)
    CELL_LIMIT.check(n_rows * n_columns)
