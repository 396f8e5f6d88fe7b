"""Scoring completed questionnaires."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from asdscreen.api._options import takes_options
from asdscreen.api._rows import OneForm, RowResults, as_file
from asdscreen.api._types import File
from asdscreen.cohorts import forms_as_typed
from asdscreen.core import (
    OPTIONS,
    InputError,
    Instrument,
    InvalidCells,
    OutputError,
    parse_options,
    staged_file,
    user_path,
)
from asdscreen.instruments import FORMS, find_form, text_of
from asdscreen.screening.scoring import meant_for, read_forms, score_forms, write_sheet
from asdscreen.tables import load_as_typed, with_columns


@dataclass(frozen=True, eq=False, repr=False)
class ScoreResult(RowResults):
    """Scored forms. Printing it gives the messages, and no person's row.

    Attributes
    ----------
    scores
        One row a form: `score_min`, `score_max`, `result`, any `band` and subscales,
        `items_answered`, `result_text` and `result_note`. It has the index of the DataFrame that
        was given, or else counts from 0.
    table
        The input's rows as they came, followed by those columns.
    points
        What each item scored, with NaN for a blank or invalid answer.
    invalid
        The answers that were counted as blank, by column and by data row counted from 1.
    """

    instrument: Instrument
    cutoff: float | None
    scores: pd.DataFrame
    points: pd.DataFrame
    invalid: tuple[InvalidCells, ...]
    _command = "score"


@takes_options("score")
def score_answers(data: File | OneForm, **options: Any) -> ScoreResult:
    """Score a file or DataFrame of completed forms, or one person's answers.

    Raises
    ------
    InputError
        When the answers do not settle something. The message names the option that does.
    """
    reading, plan = parse_options("score", options)
    if plan.cutoff[1:] or "=" in "".join(plan.cutoff):
        raise InputError("Forms are scored at one --cutoff, which is a number.", "cutoff")
    loaded = load_as_typed(as_file(data), **reading.file_format)
    reading = reading.split_at_commas(loaded.table)
    table, rows, formats = forms_as_typed(loaded, reading)
    forms = read_forms(table, reading)
    if table.is_gathered and set(forms.columns) <= set(loaded.table.frame):
        # Only now is it known which of a record's events hold this form.
        table, rows, formats = forms_as_typed(loaded, reading, forms.columns)
        forms = read_forms(table, reading)
    scored = score_forms(forms, next((cutoff for _, cutoff in plan.cutoffs), None))
    return ScoreResult(
        instrument=scored.instrument,
        cutoff=scored.cutoff,
        scores=scored.frame.set_axis(rows.index),
        table=with_columns(rows, scored.frame),
        points=forms.points.set_axis(rows.index),
        invalid=forms.invalid,
        messages=scored.messages,
        _formats=formats,
        _inputs=(table.source.path,) if table.source.path else (),
    )


def list_instruments() -> pd.DataFrame:
    """Give a row a built-in instrument, with its source, its terms and how its key was checked."""
    rows = [
        {
            "id": name,
            "name": form.instrument.name,
            "items": form.instrument.n_items,
            "ages": meant_for(form.instrument),
            "cutoff": form.instrument.cutoff,
            "source": form.definition.source,
            "terms": form.definition.terms,
            "checked": form.definition.checked,
        }
        for name, form in FORMS.items()
    ]
    return pd.DataFrame(rows).astype({"cutoff": "Int64"})


def instrument_text(instrument: str | os.PathLike[str]) -> str:
    """Give an instrument's TOML file, once it has passed every check."""
    name = OPTIONS["instrument"].parse(instrument)
    find_form(name)
    return text_of(name)


def write_template(
    instrument: str | os.PathLike[str], path: str | os.PathLike[str] | None = None
) -> Path:
    """Write an Excel sheet with drop-down answers, by default to `<instrument>-template.xlsx`."""
    form = find_form(OPTIONS["instrument"].parse(instrument))
    path = user_path(path or f"{form.instrument.id}-template.xlsx")
    if path.suffix.lower() != ".xlsx":
        raise OutputError(f"The template is a workbook, so '{path}' must end in .xlsx.", "out")
    with staged_file(path, command="score --template") as staged:
        write_sheet(form, staged)
    return path
