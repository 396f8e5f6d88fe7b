"""A file's contents, before any column has a role."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Source:
    """Where a table came from. Messages start with `name`, which holds no folder."""

    name: str
    path: Path | None = None
    sha256: str | None = None
    simulated: bool = False
    fingerprint: str | None = None
    """Equal for the same data under any name, from a file, a DataFrame or recordings."""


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
    declared_outcome
        The column that the format itself makes the outcome: ARFF's last attribute.
    notes
        Sentences on what reading took or mended, such as the sheet or a skipped title.
    """

    frame: pd.DataFrame
    written: pd.DataFrame
    source: Source
    value_labels: Mapping[str, Mapping[float | str, str]] = field(default_factory=dict)
    declared_outcome: str | None = None
    notes: tuple[str, ...] = ()
