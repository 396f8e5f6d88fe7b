from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._output import say, write_rows


def score(
    file: Annotated[Path | None, Parameter(name="FILE")] = None,
    /,
    *,
    instrument: str | None = None,
    items: list[str] | None = None,
    coding: str | None = None,
    cutoff: int | None = None,
    out: Path | None = None,
    template: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    no_header: bool = False,
) -> None:
    """Score completed questionnaires, and add the results to their rows.

    Parameters
    ----------
    file
        A CSV, TSV, ARFF, Excel, SPSS or Stata file with one form a row.
    instrument
        aq10-adult, aq10-adolescent, aq10-child, aq50, qchat10 or qchat25.
    items
        The item columns in the form's order: A,B,C or FIRST..LAST, by name or by place (3..12).
    coding
        What numeric answers are: points, positions (from 1) or positions0 (from 0).
    cutoff
        Refer at this score or more, in place of the published cut-off.
    out
        A .csv, .tsv or .xlsx file. Default: print CSV.
    template
        Write an Excel sheet with drop-down answers for --instrument, to fill in and score.
    encoding
        Of a text file that is not UTF-8, such as cp1252 or utf-16.
    sheet
        The sheet of a workbook.
    no_header
        The first row is data. The columns are then column1, column2 and so on.
    """
    from asdscreen.core import InputError
    from asdscreen.tables import check_table_file

    if template:
        for_scoring = items or coding or cutoff is not None or encoding or sheet or no_header
        if instrument is None or (file and out) or for_scoring:
            raise InputError(
                "--template reads no file, needs an instrument and takes no other option, as in: "
                "asdscreen score --template --instrument qchat10 --out forms.xlsx",
                "instrument",
            )
        say(f"Template: {asdscreen.write_template(instrument, out or file)}")
        return
    if file is None:
        raise InputError("Give the file to score, or --template for a sheet to fill in.")
    if out:
        check_table_file(out, [file])
    result = asdscreen.score_answers(
        file,
        instrument=instrument,
        items=items,
        coding=coding,
        cutoff=cutoff,
        encoding=encoding,
        sheet=sheet,
        no_header=no_header,
    )
    write_rows(result, out, "Scores")
