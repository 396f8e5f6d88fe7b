from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._output import progress_bar, write_rows


def predict(
    model: Path,
    source: Annotated[Path, Parameter(name="INPUT")],
    /,
    *,
    out: Path | None = None,
    items: list[str] | None = None,
    coding: str | None = None,
    person: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    no_header: bool = False,
    jobs: int | None = None,
) -> None:
    """Screen new people with a saved model, and give the main reasons for each result.

    Parameters
    ----------
    model
        The model.asdmodel that a study saved.
    source
        A table with one person a row. For a cry model: a recording, a folder or list of them, or
        the CSV that 'cry features' wrote.
    out
        A .csv, .tsv or .xlsx file. Default: print CSV.
    items
        The item columns in the form's order, where their names do not tell: A,B,C or FIRST..LAST.
    coding
        What numeric answers are: points, positions (from 1) or positions0 (from 0).
    person
        For cries, a table's column of children.
    encoding
        Of a text file that is not UTF-8, such as cp1252 or utf-16.
    sheet
        The sheet of a workbook.
    no_header
        The first row is data. The columns are then column1, column2 and so on.
    jobs
        Threads for analysing recordings. Default: one a core.
    """
    from asdscreen.tables import check_table_file

    if out:
        check_table_file(out, [model, source])
    with progress_bar() as progress:
        result = asdscreen.load_model(model).predict(
            source,
            items=items,
            coding=coding,
            person=person,
            encoding=encoding,
            sheet=sheet,
            no_header=no_header,
            jobs=jobs,
            progress=progress,
        )
    write_rows(result, out, "Results")
