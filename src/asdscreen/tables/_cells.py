"""Cells as every format's reader hands them over: their text, their columns and the raw table."""

import codecs
import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import webencodings
from numpy.typing import NDArray

from asdscreen.core import (
    CELL_LIMIT,
    COLUMN_LIMIT,
    ROW_LIMIT,
    Bools,
    Floats,
    InputError,
    Repair,
    RepairKind,
)
from asdscreen.tables._numbers import is_number

MISSING = frozenset(
    {"", "?", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "nan", "null", "missing"}
    | {"<na>", "nat", "\\n", "#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
    | {"#n/d", "#n/b", "#nv", "#н/д", "(blank)"}
)
"""The spellings of missing, in lower case. 'None' is not one: it is an answer."""

# Zero-width spaces, direction marks and byte-order marks go; wide spaces and points become plain.
_PLAIN_MARKS = str.maketrans(
    "\u00a0\u202f\uff0e", "  .", "\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
)
_WRAPPED = re.compile(
    r"""'((?:[^'\\]|\\.|'(?=\w))*)' | =?"([^"]*)" | “([^”]*)” | \u2018([^’]*)’"""
    r"""| ['"](-?[\d.,]+) | (-?[\d.,]+)\ +['"]""",
    re.VERBOSE,
)
_BYTES_LITERAL = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\[\\'"nrt]|\\x[0-9a-f]{2})*)\1""")
_LAST_MARKS = ("'", '"', "”", "’")

_BOOLEANS = (bool, np.bool_)


class FileOptions(NamedTuple):
    """What the user said about a file, and whether its cells are also wanted as they were typed."""

    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False
    missing: tuple[str, ...] = ()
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

    name: Literal["Qualtrics", "REDCap"]
    missing_codes: frozenset[str]
    possibly_real: Callable[[set[str]], set[str]]
    """From a column's distinct values, gives the codes that could be real values there."""


@dataclass(frozen=True, eq=False)
class SheetPlace:
    """Where a table lies in an .xlsx file. Both count from 0. The first row is the header."""

    workbook: bytes
    sheet: str
    rows: list[int]
    columns: list[int]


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
    descriptions: Mapping[int, str] = field(default_factory=dict)
    place: SheetPlace | None = None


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


def trimmed(text: str) -> str:
    """Drop outer spaces and invisible marks, and give accents one spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN_MARKS))
    return text.strip()


def tidied(text: str) -> str:
    """Trim a text and take it out of any quotes or b'..' that were left around it."""
    text = trimmed(text)
    while text.endswith(_LAST_MARKS) or text.startswith(_LAST_MARKS):
        if literal := _BYTES_LITERAL.fullmatch(text):
            escaped = codecs.decode(literal[2], "unicode_escape").encode("latin-1")
            text = trimmed(escaped.decode(errors="backslashreplace"))
        elif wrapped := _WRAPPED.fullmatch(text):
            text = trimmed("".join(wrapped.groups("")).replace("\\'", "'"))
        else:
            break
    return text


def are_tidy(texts: list[str]) -> bool:
    """Say quickly that no text needs tidying or spells missing, as in a column of identifiers."""
    joined = "\n".join(["", *texts, ""])
    return (
        joined.isascii()
        and not any(mark in joined for mark in ("'", '"', "\n ", " \n", "\t", "\r", "\v", "\f"))
        and joined.count("\n") == len(texts) + 1
        and MISSING.isdisjoint(joined[1:-1].lower().split("\n"))
    )


def without_missing(texts: list[str]) -> list[str | None]:
    """Put None for each of a column's distinct texts that spells missing."""
    # Beside a plus, a minus is a test's result.
    markers = MISSING - {"-", "--", "–"} if "+" in texts else MISSING
    return [None if text.lower() in markers else text for text in texts]


def decoded(data: bytes, encoding: str | None) -> str:
    """Turn bytes into text: UTF-8, unless the user or a byte-order mark names another."""
    try:
        text = (
            data.decode(encoding) if encoding else webencodings.decode(data, "utf-8", "strict")[0]
        )
    except LookupError:
        fault = f"'{encoding}' is not the name of an encoding"
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        fault = f"line {line:,} is not {encoding or 'UTF-8'} text"
    else:
        if "\0" not in text:
            return text.lstrip("\ufeff")
        fault = f"this is not {encoding or 'UTF-8'} text"
    raise InputError(
        f"{fault}. Save the table as CSV UTF-8, or name its encoding: --encoding cp1252 (Excel's "
        "CSV in western Europe and the Americas) or cp1250 (central Europe).",
        option="encoding",
    )


def as_text(value: object, encoding: str | None = None) -> str:
    """Write a value as a text file would hold it, losing nothing."""
    if isinstance(value, bytes):
        return decoded(value, encoding)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def as_texts(name: str, cells: Any, encoding: str | None = None) -> tuple[Texts, list[Repair]]:
    """Turn an array of any values into texts, with a record if it mixes booleans with the rest."""
    kinds, repairs = set(map(type, cells)), []
    if kinds.intersection(_BOOLEANS):
        # Python takes True for 1, so the two are told apart before they are counted.
        is_boolean = np.array([isinstance(cell, _BOOLEANS) for cell in cells])
        others = [cell for cell in cells[~is_boolean & ~pd.isna(cells)] if as_text(cell).strip()]
        has_words = any(isinstance(cell, str) and not _is_code(cell) for cell in others)
        no, yes = ("FALSE", "TRUE") if has_words else ("0", "1")
        cells = cells.copy()
        cells[is_boolean] = [yes if cell else no for cell in cells[is_boolean]]
        if others:
            n_cells = int(is_boolean.sum())
            repairs.append(Repair(RepairKind.MIXED_BOOLEANS, (), (name,), n_cells, (yes, no)))
    try:
        distinct = Texts.of(cells)
    except TypeError:
        raise InputError(
            f"column '{name}' holds lists or other collections. Give each cell one value."
        ) from None
    return distinct.recoded(as_text(value, encoding) for value in distinct.values), repairs


def distinct_cells(column: pd.Series) -> tuple[Any, list[Any]]:
    """Give each row's place among a column's values, or -1 if it is missing, and the values."""
    if column.dtype == "category":
        return column.array.codes, column.dtype.categories.tolist()
    if column.dtype == "object":  # Counting would take True for 1.
        return np.where(column.isna(), -1, np.arange(len(column))), column.tolist()
    codes, values = pd.factorize(column)
    return codes, values.tolist()


def _is_code(text: str) -> bool:
    return is_number(tidied(text)) or tidied(text).lower() in MISSING
