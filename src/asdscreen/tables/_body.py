"""Telling the rows and columns of data from what else lies under a header."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from asdscreen.core import Bools, InputError, Repair, RepairKind
from asdscreen.tables._footer import footer_start
from asdscreen.tables._header import Header
from asdscreen.tables._numbers import is_number
from asdscreen.tables._raw import Cells, RawTable, Texts, filled_rows, row_repairs
from asdscreen.tables._text import trimmed
from asdscreen.tables._vendors import QUALTRICS, find_vendor, qualtrics_trials


@dataclass(frozen=True, eq=False)
class Body:
    """All the cells under a header, which rows and columns of them are data, and why not the rest.

    Attributes
    ----------
    filled
        Whether each cell holds anything, with a row for each column.
    kept, used
        Whether each row is data, and the places of the columns that are.
    """

    header: Header
    names: list[str]
    columns: Sequence[Cells]
    filled: Bools
    kept: Bools
    used: list[int]
    repairs: list[Repair]

    def without_rows(self, kind: RepairKind, is_dropped: Bools) -> Self:
        """Drop rows, and record those that no earlier repair had dropped."""
        rows = np.flatnonzero(self.kept & is_dropped) + self.header.last_row + 1
        repairs = self.repairs + row_repairs(kind, rows.tolist())
        return replace(self, kept=self.kept & ~is_dropped, repairs=repairs)

    def table(self) -> RawTable:
        """Give the data alone."""
        names, columns = [self.names[i] for i in self.used], [self.columns[i] for i in self.used]
        if not (kept := self.kept).all():
            columns = [
                each.rows(kept) if isinstance(each, Texts) else each[kept] for each in columns
            ]
        vendor = self.header.vendor or find_vendor(names, columns)
        return RawTable(names, columns, self.repairs, vendor=vendor)


def find_body(header: Header, columns: Sequence[Cells]) -> Body:
    """Make each repair to the cells under a header, in order."""
    names = [*header.names, *[""] * (len(columns) - len(header.names))]
    filled = np.array([filled_rows(column) for column in columns])
    all_rows, all_columns = np.ones(filled.shape[1], bool), list(range(len(names)))
    body = Body(header, names, columns, filled, all_rows, all_columns, header.repairs)
    for repair in _REPAIRS:
        body = repair(body)
    if not body.kept.any():
        raise InputError("there is a header but no data. Check that the whole table was saved.")
    return body


def _drop_empty_rows(body: Body) -> Body:
    return body.without_rows(RepairKind.EMPTY_ROWS, body.filled.sum(axis=0) == 0)


def _drop_repeated_headers(body: Body) -> Body:
    """Files that were pasted one under another each have the header."""
    named = [(trimmed(n), each) for n, each in zip(body.names, body.columns, strict=True) if n]
    is_header = np.full(len(body.kept), not all(is_number(name) for name, _ in named))
    texts = [(name, column) for name, column in named if isinstance(column, Texts)]
    is_header &= len(texts) == len(named)
    for name, column in sorted(texts, key=lambda pair: len(pair[1].values)):
        if is_header.any():
            is_header &= column.where(trimmed(text) == name for text in column.values)
    return body.without_rows(RepairKind.REPEATED_HEADER, is_header)


def _drop_footer(body: Body) -> Body:
    start = footer_start(body.columns, body.filled)
    return body.without_rows(RepairKind.FOOTER, np.arange(len(body.kept)) >= start)


def _drop_trials(body: Body) -> Body:
    """Previews and tests stay if there is nothing else, as when a survey is being tried out."""
    if (body.header.vendor or find_vendor(body.names, body.columns)) is not QUALTRICS:
        return body
    repaired = body.without_rows(RepairKind.TRIAL_ROWS, qualtrics_trials(body.names, body.columns))
    return repaired if repaired.kept.any() else body


def _drop_empty_unnamed_columns(body: Body) -> Body:
    used = [i for i in body.used if trimmed(body.names[i]) or (body.filled[i] & body.kept).any()]
    if len(used) == len(body.used):
        return body
    repair = Repair(RepairKind.EMPTY_COLUMNS, count=len(body.used) - len(used))
    return replace(body, used=used, repairs=[*body.repairs, repair])


_REPAIRS: tuple[Callable[[Body], Body], ...] = (
    _drop_empty_rows,
    _drop_repeated_headers,
    _drop_footer,
    _drop_trials,
    _drop_empty_unnamed_columns,
)
