from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

import asdscreen
from asdscreen.cli._cry_features import DEFAULT_ANALYSING, Analysing
from asdscreen.cli._options import (
    DEFAULT_COMPARING,
    DEFAULT_DECIDING,
    DEFAULT_OUTPUT,
    Comparing,
    Deciding,
    Output,
    SaveModel,
)
from asdscreen.cli._output import run_and_show

Source = Annotated[
    Path,
    Parameter(
        help="A folder as group/child/recording, a table with file, child and outcome columns, "
        "or the CSV that 'cry features' wrote."
    ),
]


@Parameter(name="*", group=Group("Children and outcomes", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class Children:
    outcome: str | None = None
    """A table's outcome column."""
    positive: list[str] | None = None
    """The outcome's value, or the group's folder, for the cases."""
    outcome_source: str | None = None
    """Where the outcome came from, such as 'clinical diagnosis'. The report quotes it."""
    person: str | None = None
    """A table's column of children, or 'none' if each file is another child."""
    drop: list[str] | None = None
    """Columns or features to leave out."""
    younger_than: int | None = None
    """Hold apart the children under this many months, or nobody with 0. Default: 18."""
    encoding: str | None = None
    """Of a text file that is not UTF-8, such as cp1252 or utf-16."""
    sheet: str | None = None
    """The sheet of a workbook."""


@Parameter(name="*", group=Group("Reporting on cries", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class Reporting:
    permutations: int | None = None
    """Shuffles of the outcomes for SSI's test, or 0 for no test. Default: 199."""
    spectrogram: Path | None = None
    """A recording to show in the report. Default: a simulated one, as reports are shared."""
    name_children: bool = False
    """Put the children's identifiers in tables/children.csv."""


_CHILDREN, _REPORTING = Children(), Reporting()


def study(
    source: Source,
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    children: Children = _CHILDREN,
    analysing: Analysing = DEFAULT_ANALYSING,
    reporting: Reporting = _REPORTING,
    comparing: Comparing = DEFAULT_COMPARING,
    deciding: Deciding = DEFAULT_DECIDING,
    save_model: SaveModel = None,
) -> None:
    """Audit children's cries, compare SSI with other classifiers and write a report.

    The results go to a new folder named after the source, unless --out names one. A stopped run
    resumes without analysing the recordings again.
    """
    from asdscreen import audio, core

    options = vars(children) | vars(analysing) | vars(reporting) | vars(comparing) | vars(deciding)
    out = output.out or core.new_folder_name(f"{source.resolve().stem}-study")
    unfinished = audio.unfinished_folder(out)
    run_and_show(
        lambda progress: [
            asdscreen.run_cry_study(
                source,
                resume_folder=unfinished,
                progress=progress,
                save_model=save_model,
                **options,
            )
        ],
        replace(output, out=out),
    )
    audio.forget_finished(unfinished)
