"""A file's contents, before any column has a role, and the record of what reading mended."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Literal

import pandas as pd

from asdscreen.core._shell import shell_words
from asdscreen.core._words import counted, listed, quoted


@dataclass(frozen=True)
class Source:
    """Where a table came from. Messages start with `name`, which holds no folder."""

    name: str
    path: Path | None = None
    sha256: str | None = None
    simulated: bool = False
    fingerprint: str | None = None
    """Equal for the same data under any name, from a file, a DataFrame or recordings."""


class RepairKind(Enum):
    """The ways in which a table can differ from its file."""

    ZIP_MEMBER = auto()
    SHEET = auto()
    MERGED_CELLS = auto()
    NO_HEADER = auto()
    TITLE_ROWS = auto()
    TWO_ROW_HEADER = auto()
    DESCRIPTION_ROWS = auto()
    EMPTY_ROWS = auto()
    REPEATED_HEADER = auto()
    FOOTER = auto()
    TRIAL_ROWS = auto()
    EMPTY_COLUMNS = auto()
    MIXED_BOOLEANS = auto()
    DECLARED_MISSING = auto()
    LABELLED_MISSING = auto()
    RENAMED_COLUMNS = auto()
    VENDOR_MISSING = auto()
    UNITS = auto()
    DECIMAL_COMMAS = auto()
    GATHERED_RECORDS = auto()
    GIVEN_MISSING = auto()
    MISSING_IN_RANGE = auto()
    HIDDEN_ROWS = auto()
    UNSAVED_FORMULAS = auto()
    UNFILLED_FORMS = auto()
    RESHAPED = auto()
    VARYING_COLUMNS = auto()
    JOINED = auto()
    COUNTED = auto()


@dataclass(frozen=True)
class Repair:
    """The record of one change to a table.

    Attributes
    ----------
    rows
        Counted from 1. Rows that were skipped or merged go by their place in the file, as a
        spreadsheet shows it. Rows that were blanked in or gathered go by the table's index.
    columns
        Where cells or names were changed.
    count
        How many rows, cells or columns were affected.
    details
        What else the note names, such as the sheet, or the vendor and its codes.
    """

    kind: RepairKind
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    count: int = 0
    details: tuple[str, ...] = ()

    @property
    def note(self) -> str | None:
        """The sentence for the user. Routine repairs, such as dropping empty rows, have none."""
        wording = _WORDING.get(self.kind)
        return wording(self) if wording else None


def _skipped(repair: Repair, which: str) -> str:
    return f"Skipped {counted(repair.count, 'row')} {which}."


_WORDING: Mapping[RepairKind, Callable[[Repair], str]] = {
    RepairKind.ZIP_MEMBER: lambda r: f"Read '{r.details[0]}' from the zip.",
    RepairKind.SHEET: lambda r: f"Read the sheet '{r.details[0]}'.",
    RepairKind.NO_HEADER: lambda r: f"With no header, the columns are column1 to {r.columns[-1]}.",
    RepairKind.TITLE_ROWS: lambda r: _skipped(r, "above the header"),
    RepairKind.TWO_ROW_HEADER: lambda _: "The header takes two rows.",
    RepairKind.DESCRIPTION_ROWS: lambda r: _skipped(r, "of descriptions under the header"),
    RepairKind.REPEATED_HEADER: lambda r: _skipped(r, "repeating the header"),
    RepairKind.FOOTER: lambda r: _skipped(r, "under the table"),
    RepairKind.TRIAL_ROWS: lambda r: _skipped(r, "of Qualtrics previews or tests"),
    RepairKind.MIXED_BOOLEANS: lambda r: (
        f"'{r.columns[0]}' mixes true/false cells with other values; they are read as "
        f"{'/'.join(r.details)}."
    ),
    RepairKind.LABELLED_MISSING: lambda r: (
        f"Codes labelled as missing are blank in {quoted(r.columns)}."
    ),
    RepairKind.RENAMED_COLUMNS: lambda r: (
        f"Columns with a blank or repeated name are called {quoted(r.columns)}."
    ),
    RepairKind.VENDOR_MISSING: lambda r: (
        f"Read {listed(r.details[1:])} as missing, as {r.details[0]} writes it, in "
        f"{counted(r.count, 'cell')} of {quoted(r.columns)}."
    ),
    RepairKind.DECIMAL_COMMAS: lambda r: f"Read commas as decimal marks in {quoted(r.columns)}.",
    RepairKind.GATHERED_RECORDS: lambda r: (
        f"The {r.count:,} rows of REDCap events and repeats were gathered by '{r.columns[0]}' "
        f"into {counted(r.count - len(r.rows), 'row')}."
    ),
    RepairKind.GIVEN_MISSING: lambda r: (
        f"Read {listed(r.details)} as missing, as --missing says, in {counted(r.count, 'cell')} "
        f"of {quoted(r.columns)}."
    ),
    RepairKind.MISSING_IN_RANGE: lambda r: (
        f"A code for missing lies among the values of {quoted(r.columns)}, and was kept there. "
        f"To blank it, give {shell_words(['--missing', r.columns[0] + '=' + r.details[0]])}."
    ),
    RepairKind.HIDDEN_ROWS: lambda r: (
        f"The sheet has {counted(r.count, 'hidden row')} ({listed(r.rows)}), read like the rest. "
        "Delete any that should not count."
    ),
    RepairKind.UNSAVED_FORMULAS: lambda r: (
        f"{counted(r.count, 'formula')} in {quoted(r.columns)} had no saved result, and read as "
        "blank. Open the workbook in a spreadsheet program and save it again."
    ),
    RepairKind.UNFILLED_FORMS: lambda r: (
        f"In {counted(len(r.rows), 'row')}, REDCap shows that a form was not filled in. The zeros "
        f"that it wrote there are blank in {quoted(r.columns, most=3)}."
    ),
    RepairKind.RESHAPED: lambda r: (
        f"Each row is one answer, with its item in '{r.columns[0]}' and the answer in "
        f"'{r.columns[1]}'. The {r.count:,} rows were reshaped to {r.details[0]}."
    ),
    RepairKind.JOINED: lambda r: (
        f"{r.details[0]} was joined on {quoted(r.columns)}. {r.count - len(r.rows):,} of this "
        f"file's {counted(r.count, 'row')} found a match there and {len(r.rows):,} did not; "
        f"{r.details[1]} of its own rows matched nobody."
    ),
    RepairKind.COUNTED: lambda r: (
        f"The {r.count:,} rows are a frequency table. Each was repeated as often as "
        f"'{r.columns[0]}' says, which gives {r.details[0]} people."
    ),
    RepairKind.VARYING_COLUMNS: lambda r: (
        f"Columns that vary from answer to answer were left out: {quoted(r.columns)}."
    ),
}


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns with unique, trimmed names, indexed by data row counted from 1.

    Attributes
    ----------
    frame
        The cleaned cells. A column is float64 when all its cells are numbers, and otherwise a
        category of trimmed text, in sorted order. Missing cells are NaN. Digits that a number
        would not keep, as in the identifier 007, are text.
    written
        The same rows and columns with text as the file has it: untrimmed, as categories in order
        of appearance. ARFF nominals, even numeric ones, are categories in their declared order.
        Other numbers, and missing cells, are as in `frame`.
    value_labels
        What the codes of an SPSS, Stata or true/false column stand for.
    descriptions
        What a row of labels, or an SPSS or Stata file, says of a column. It may be an item's
        wording, so it is never shown.
    vendor
        The survey service whose export this is, if any.
    declared_outcome
        The column that the format itself makes the outcome: ARFF's last attribute.
    repairs
        What reading took or mended, in order. Stray spaces and plain spellings of missing, such
        as NA, leave no record.
    earlier_notes
        The notes that came with the data, as with a DataFrame that `read_table` gave.
    """

    frame: pd.DataFrame
    written: pd.DataFrame
    source: Source
    value_labels: Mapping[str, Mapping[float | str, str]] = field(default_factory=dict)
    declared_outcome: str | None = None
    repairs: tuple[Repair, ...] = ()
    earlier_notes: tuple[str, ...] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    vendor: Literal["Qualtrics", "REDCap"] | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what reading took or mended, such as the sheet or a skipped title."""
        return (*self.earlier_notes, *filter(None, (repair.note for repair in self.repairs)))

    @property
    def is_gathered(self) -> bool:
        """Whether each row was put together from several of the file's."""
        kinds = (RepairKind.RESHAPED, RepairKind.GATHERED_RECORDS)
        return any(repair.kind in kinds for repair in self.repairs)

    def texts_with_commas(self) -> Iterator[str]:
        """Give the names, values and labels that an option must not take for a list."""
        yield from (name for name in self.frame if "," in name)
        for _, column in self.frame.select_dtypes("category").items():
            yield from (text for text in column.cat.categories if "," in text)
        for labels in self.value_labels.values():
            yield from (text for text in labels.values() if "," in text)
