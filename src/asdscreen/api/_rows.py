"""What scoring and predicting share: answers come in as rows, and go out with their results."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TextIO, TypeAlias

import pandas as pd

from asdscreen.api._types import File
from asdscreen.core import Cohort, InputError, printable, user_path
from asdscreen.tables import SheetPlace, write_table

OneForm: TypeAlias = Mapping[str, Any] | list[Any] | tuple[Any, ...] | pd.Series
"""One person's answers: in the form's order, or by column name as in a file."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RowResults:
    """A table of people's results. Printing it gives the messages, and no person's row."""

    table: pd.DataFrame
    messages: tuple[str, ...]
    _inputs: tuple[Path, ...]
    _formats: SheetPlace | None = None
    _command: ClassVar[str]

    def save(self, out: str | os.PathLike[str] | TextIO) -> None:
        """Write `table` to a .csv, .tsv or .xlsx file, or as CSV to an open text stream."""
        target = user_path(out) if isinstance(out, str | os.PathLike) else out
        write_table(self.table, target, self._inputs, self._command, self._formats)

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.messages))


def as_file(answers: File | OneForm) -> File:
    if isinstance(answers, Cohort):
        raise InputError("A cohort no longer holds the answers as typed. Give its file instead.")
    if isinstance(answers, str | os.PathLike | pd.DataFrame) or not isinstance(answers, Iterable):
        return answers
    if not isinstance(answers, Mapping | pd.Series):
        answers = {f"item{number}": answer for number, answer in enumerate(answers, 1)}
    frame = pd.DataFrame([dict(answers)], dtype=object)
    frame.attrs["source"] = "the answers"
    return frame
