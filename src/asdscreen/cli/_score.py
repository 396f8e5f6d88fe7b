from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._options import DEFAULT_ANSWERING, Answering, Instrument, RowsOut
from asdscreen.cli._output import say, write_rows


def score(
    file: Annotated[Path | None, Parameter(name="FILE")] = None,
    /,
    *,
    instrument: Instrument = None,
    cutoff: int | None = None,
    out: RowsOut = None,
    template: bool = False,
    reading: Answering = DEFAULT_ANSWERING,
) -> None:
    """Score completed questionnaires, and add the results to their rows.

    Parameters
    ----------
    file
        A CSV, TSV, ARFF, Excel, SPSS or Stata file with one form a row.
    cutoff
        Refer at this score or more, in place of the published cut-off.
    template
        Write an Excel sheet with drop-down answers for --instrument, to fill in and score.
    """
    from asdscreen.core import InputError
    from asdscreen.tables import check_table_file

    if template:
        for_scoring = cutoff is not None or reading != DEFAULT_ANSWERING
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
        check_table_file(out, [file], "score")
    result = asdscreen.score_answers(file, instrument=instrument, cutoff=cutoff, **vars(reading))
    write_rows(result, out, "Scores")
