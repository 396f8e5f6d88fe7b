"""A table as the finders see it: each column by its distinct values and the words of its name."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from asdscreen.core import (
    OPTION,
    Bools,
    Floats,
    InputError,
    Ints,
    InvalidCells,
    Modality,
    Question,
    Table,
    modality_of_table,
    suggestion,
)
from asdscreen.instruments import Form, fold

_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)"
)
_WORDS_OF_WORDING = 4
_ALL_ROWS = slice(None)
_MOST_TOTALS = 500
_MISSING_CODE = re.compile(r"-?(9+|9+[78]|99+[0-6]|555+|666+|77+|88+)")


def words_of(name: str) -> frozenset[str]:
    """Give the words of a header, so that 'childID2' has 'child' and 'id'."""
    return frozenset(word for word in fold(_WORD_BREAK.sub(" ", name)).split() if word.isalpha())


def is_wording(text: str) -> bool:
    """Tell whether part of a header could be a question's wording, which is never repeated."""
    return len(fold(text).split()) >= _WORDS_OF_WORDING or "?" in text


def is_question(name: str) -> bool:
    """Tell the same of a whole header. Without spaces, a plain name may run to five words."""
    return is_wording(name) if " " in name else len(fold(name).split()) > 5


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def shown(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def label_of(value: float | str, labels: Mapping[float | str, str]) -> str:
    return labels.get(value, shown(value))


def is_missing_code(value: float | str) -> bool:
    """Tell whether a value looks like -99 or 999. Only its distance from the rest can prove it."""
    return bool(_MISSING_CODE.fullmatch(shown(value)))


def some_rows(n_rows: int, most: int) -> Ints:
    """Give every position, or a fixed sample of them that is enough to recognise a column."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


@dataclass(frozen=True, eq=False)
class Levels:
    """A column as its distinct values and, for each row, which of them it holds (-1 if blank)."""

    codes: Ints
    distinct: pd.Index

    @classmethod
    def of(cls, column: pd.Series) -> "Levels":
        codes, distinct = pd.factorize(column.array)
        codes = codes.astype(np.int32)  # Every column's are kept while a file is read.
        if isinstance(distinct, pd.Categorical):
            return cls(codes, distinct.categories[distinct.codes])
        return cls(codes, pd.Index(distinct.to_numpy()))

    def __len__(self) -> int:
        return len(self.distinct)

    @property
    def is_text(self) -> bool:
        return self.distinct.dtype.kind != "f"

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self) + 1)[1:]

    @property
    def n_filled(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def numbers(self) -> Floats:
        """Each distinct value as a number, or NaN if it is none."""
        numbers = np.asarray(pd.to_numeric(self.distinct, errors="coerce"), dtype=float)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    @cached_property
    def values(self) -> list[float | str]:
        """Each distinct value, as a number if it reads as one."""
        pairs = zip(self.distinct.tolist(), self.numbers.tolist(), strict=True)
        return [str(value) if np.isnan(number) else number for value, number in pairs]

    def share(self, chosen: Bools | list[bool]) -> float:
        """Give the share of filled cells that hold one of the chosen values."""
        return float(self.counts[np.asarray(chosen, dtype=bool)].sum()) / max(self.n_filled, 1)

    def by_row(self, of_value: Floats, rows: Ints | slice = _ALL_ROWS) -> Floats:
        """Spread one number for each distinct value over the rows."""
        return np.append(of_value, np.nan)[self.codes[rows]]


@dataclass(eq=False)
class ColumnIndex:
    """The rows being read. Each column's distinct values are found once, when first needed."""

    source: str
    frame: pd.DataFrame
    value_labels: Mapping[str, Mapping[float | str, str]]
    descriptions: Mapping[str, str] = field(default_factory=dict)
    vendor: str | None = None
    _levels: dict[str, Levels] = field(default_factory=dict, init=False)
    _cells: dict[str, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, table: Table) -> "ColumnIndex":
        index = cls(
            table.source.name, table.frame, table.value_labels, table.descriptions, table.vendor
        )
        if table.frame.empty:
            raise index.error("the table has no rows of data.")
        return index

    @property
    def names(self) -> list[str]:
        return self.frame.columns.tolist()

    def levels(self, name: str) -> Levels:
        if name not in self._levels:
            self._levels[name] = Levels.of(self.frame[name])
        return self._levels[name]

    def cells(self, name: str) -> Floats:
        """Give a numeric column's own array, since pandas is slow to hand out thousands."""
        if name not in self._cells:
            self._cells[name] = self.frame[name].to_numpy()
        return self._cells[name]

    def totals(self, name: str, form: Form | None, rows: Ints | slice = _ALL_ROWS) -> Floats:
        """Give a column as sums of points, or NaN. A word or two among them hide no total."""
        if self.is_numeric(name):
            given = self.cells(name)[rows]
        elif len(self.frame[name].cat.categories) < _MOST_TOTALS:
            given = self.levels(name).by_row(self.levels(name).numbers, rows)
        else:
            return np.full(len(self.frame.index[rows]), np.nan)
        if form and form.is_mean and 2 * np.sum(given > form.score_range[1]) <= np.sum(given > 0):
            return np.round(given * len(form.scored))
        return given

    def is_blank(self, name: str) -> Bools:
        return np.isnan(self.cells(name)) if self.is_numeric(name) else self.levels(name).codes < 0

    def n_distinct(self, name: str, n_rows: int) -> int:
        """Count the values in the first rows, to rule a long column out without reading it all."""
        if not self.is_numeric(name):
            return int(self.levels(name).codes[:n_rows].max()) + 1
        first = self.cells(name)[:n_rows]
        return len(pd.unique(first[~np.isnan(first)]))

    @cached_property
    def modality(self) -> Modality:
        return modality_of_table(self.names)

    def is_numeric(self, name: str) -> bool:
        return name in self._numeric

    @cached_property
    def _numeric(self) -> set[str]:
        return {name for name, dtype in self.frame.dtypes.items() if dtype.kind == "f"}

    def labelled(self, name: str) -> list[float | str]:
        """Give a column's distinct values, each replaced by its value label if it has one."""
        labels = self.value_labels.get(name, {})
        return [labels.get(value, value) for value in self.levels(name).values]

    def replace(self, name: str, values: Floats) -> None:
        self.frame[name] = values
        self._levels.pop(name, None)
        self._cells.pop(name, None)
        self._numeric.add(name)

    def blank(self, name: str, is_wrong: Bools) -> None:
        """Take some of a text column's distinct values for missing."""
        self.frame[name] = self.frame[name].cat.remove_categories(
            self.levels(name).distinct[is_wrong]
        )
        del self._levels[name]

    def invalid(self, name: str, is_wrong: Bools, expected: str) -> list[InvalidCells]:
        """Record the cells that hold the wrong ones among a column's distinct values."""
        if not is_wrong.any():
            return []
        levels = self.levels(name)
        rows = self.frame.index[np.append(is_wrong, False)[levels.codes]]
        values = tuple(shown(value) for value in levels.distinct[is_wrong])
        return [InvalidCells(name, tuple(rows.tolist()), values, expected)]

    def find(
        self, given: str, option: str, aliases: Mapping[str, str] | None = None
    ) -> str | Question:
        """Give the column that the user means, whatever their case and spacing."""
        known = {name: name for name in self.names} | dict(aliases or {})
        if given.strip() in known:
            return known[given.strip()]
        wanted = given.casefold().split()
        for spelling, name in known.items():
            if spelling.casefold().split() == wanted:
                return name
        plain = [name for name in self.names if not is_question(name)]
        hint = f" {suggestion(given, plain)}" if plain else ""
        remedy = ""
        if option == "items" and len(plain) < len(self.names):
            remedy = f"Columns can also be given by their places, as in {OPTION} 3..12."
        if is_question(given):
            given = given[:12] + "…"
        lacking = f"there is no column '{given}'"
        return self.ask(
            option, f"{lacking}.{hint}", remedy, restated=f"{lacking} for {OPTION}.{hint}"
        )

    def ask(
        self,
        option: str,
        problem: str,
        remedy: str = "",
        *,
        restated: str = "",
        choices: Iterable[str] = (),
        meanings: Iterable[str] = (),
    ) -> Question:
        return Question(
            self.source, option, problem, remedy, restated, tuple(choices), tuple(meanings)
        )

    def error(self, message: str, option: str | None = None) -> InputError:
        return InputError(f"{self.source}: {message}", option)


def says_none(given: str | None) -> bool:
    """Tell whether --outcome, --person or --items says that the file has no such column."""
    return given is not None and given.strip().casefold() == "none"
