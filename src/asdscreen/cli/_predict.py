from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._options import DEFAULT_ANSWERING, Answering, ModelFile, RecordingJobs, RowsOut
from asdscreen.cli._output import progress_bar, write_rows


def predict(
    model: ModelFile,
    source: Annotated[Path, Parameter(name="INPUT")],
    /,
    *,
    out: RowsOut = None,
    reading: Answering = DEFAULT_ANSWERING,
    person: str | None = None,
    jobs: RecordingJobs = None,
) -> None:
    """Screen new people with a saved model, and give the main reasons for each result.

    Parameters
    ----------
    source
        A table with one person a row. For a cry model: a recording, a folder or list of them, or
        the CSV that 'cry features' wrote.
    person
        For cries, a table's column of children.
    """
    from asdscreen.tables import check_table_file

    if out:
        check_table_file(out, [model, source], "predict")
    with progress_bar() as progress:
        result = asdscreen.load_model(model).predict(
            source, person=person, jobs=jobs, progress=progress, **vars(reading)
        )
    write_rows(result, out, "Results")
