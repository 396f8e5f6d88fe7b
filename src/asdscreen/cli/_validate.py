from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

import asdscreen
from asdscreen.cli._options import DEFAULT_OUTPUT, Output, Seed
from asdscreen.cli._output import run_and_show


@Parameter(name="*", group=Group("Reading the file (needed only where it is unclear)", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class _Reading:
    outcome: str | None = None
    """The outcome column."""
    positive: list[str] | None = None
    """The outcome's value or label for the cases; several with commas."""
    outcome_source: str | None = None
    """Where the outcome came from, such as 'clinical diagnosis'. The report quotes it."""
    person: str | None = None
    """The column that says whose row it is, or 'none' if each row is another person."""
    items: list[str] | None = None
    """The item columns in the form's order: A,B,C or FIRST..LAST."""
    coding: str | None = None
    """What numeric answers are: points, positions (from 1) or positions0 (from 0)."""
    encoding: str | None = None
    """Of a text file that is not UTF-8, such as cp1252 or utf-16."""
    sheet: str | None = None
    """The sheet of a workbook."""
    no_header: bool = False
    """The first row is data. The columns are then column1, column2 and so on."""


_READING = _Reading()


def validate(
    model: Annotated[Path, Parameter(help="The model.asdmodel that a study saved.")],
    file: Annotated[Path, Parameter(help="People with known outcomes: a table, or recordings.")],
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    reading: _Reading = _READING,
    seed: Seed = 0,
    jobs: Annotated[int | None, Parameter(help="Threads for analysing recordings.")] = None,
) -> None:
    """Test a saved model on other people, beside the questionnaire's own cut-off."""
    opened = asdscreen.load_model(model)
    run_and_show(
        lambda progress: [
            opened.validate(file, seed=seed, jobs=jobs, progress=progress, **vars(reading))
        ],
        [file],
        output,
    )
