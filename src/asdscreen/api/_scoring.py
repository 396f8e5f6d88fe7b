"""Scoring completed questionnaires."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import pandas as pd

from asdscreen.api._reading import File, Names, split_names
from asdscreen.cohorts import Choices, read_forms
from asdscreen.core import (
    Cohort,
    InputError,
    Instrument,
    InvalidCells,
    OutputError,
    printable,
    staged_file,
)
from asdscreen.instruments import find_form
from asdscreen.screening.scoring import score_forms, write_sheet
from asdscreen.tables import load_as_typed, with_columns, write_table

OneForm: TypeAlias = Mapping[str, Any] | list[Any] | tuple[Any, ...] | pd.Series
"""One person's answers: in the form's order, or by column name as in a file."""


@dataclass(frozen=True, eq=False, repr=False)
class ScoreResult:
    """Scored forms. Printing it gives the messages, and no person's row.

    Attributes
    ----------
    scores
        One row a form: `score_min`, `score_max`, `result`, `items_answered`, `result_text` and
        `result_note`. It has the index of the DataFrame that was given, or else counts from 0.
    table
        The input's rows as they came, followed by those columns.
    points
        What each item scored, with NaN for a blank or invalid answer.
    invalid
        The answers that were counted as blank, by column and by data row counted from 1.
    """

    instrument: Instrument
    cutoff: int
    scores: pd.DataFrame
    table: pd.DataFrame
    points: pd.DataFrame
    invalid: tuple[InvalidCells, ...]
    messages: tuple[str, ...]
    _inputs: tuple[Path, ...]

    def save(self, out: str | os.PathLike[str] | TextIO) -> None:
        """Write `table` to a .csv, .tsv or .xlsx file, or as CSV to an open text stream."""
        target = Path(out) if isinstance(out, str | os.PathLike) else out
        write_table(self.table, target, self._inputs)

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.messages))


def score_answers(
    answers: File | OneForm,
    *,
    instrument: str | None = None,
    items: Names | None = None,
    coding: str | None = None,
    cutoff: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    no_header: bool = False,
) -> ScoreResult:
    """Score a file or DataFrame of completed forms, or one person's answers.

    Each option is the command line's of the same name.

    Raises
    ------
    InputError
        When the answers do not settle something. The message names the option that does.
    """
    table, rows = load_as_typed(
        _as_file(answers), encoding=encoding, sheet=sheet, no_header=no_header
    )
    named = () if items is None else split_names(items)
    forms = read_forms(table, Choices(instrument=instrument, items=named, coding=coding))
    scored = score_forms(forms, cutoff)
    return ScoreResult(
        instrument=scored.instrument,
        cutoff=scored.cutoff,
        scores=scored.frame.set_axis(rows.index),
        table=with_columns(rows, scored.frame),
        points=forms.points.set_axis(rows.index),
        invalid=forms.invalid,
        messages=scored.messages,
        _inputs=(table.source.path,) if table.source.path else (),
    )


def write_template(instrument: str, path: str | os.PathLike[str] | None = None) -> Path:
    """Write an Excel sheet with drop-down answers, by default to `<instrument>-template.xlsx`."""
    form = find_form(instrument)
    path = Path(path or f"{form.instrument.id}-template.xlsx")
    if path.suffix.lower() != ".xlsx":
        raise OutputError(f"The template is a workbook, so '{path}' must end in .xlsx.", "out")
    with staged_file(path) as staged:
        write_sheet(form, staged)
    return path


def _as_file(answers: File | OneForm) -> File:
    if isinstance(answers, Cohort):
        raise InputError("A cohort no longer holds the answers as typed. Give its file instead.")
    if isinstance(answers, str | os.PathLike | pd.DataFrame) or not isinstance(answers, Iterable):
        return answers
    if not isinstance(answers, Mapping | pd.Series):
        answers = {f"item{number}": answer for number, answer in enumerate(answers, 1)}
    frame = pd.DataFrame([dict(answers)], dtype=object)
    frame.attrs["source"] = "the answers"
    return frame
