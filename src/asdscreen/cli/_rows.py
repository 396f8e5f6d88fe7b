"""The commands that give a table, with a row a person or a cry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._options import OutPath, with_flags
from asdscreen.cli._output import csv_stdout, progress_bar, say, write_rows
from asdscreen.core import InputError, counted

if TYPE_CHECKING:
    from asdscreen.audio import CryFeatures

RowsOut = Annotated[OutPath, Parameter(help="A .csv, .tsv or .xlsx file. Default: print CSV.")]


@with_flags("score")
def score(
    file: Annotated[Path | None, Parameter(name="FILE")] = None,
    /,
    *,
    out: RowsOut = None,
    template: bool = False,
    **options: Any,
) -> None:
    """Score completed questionnaires, and add the results to their rows.

    Parameters
    ----------
    file
        A CSV, TSV, ARFF, Excel, SPSS or Stata file with one form a row.
    template
        Write an Excel sheet with drop-down answers for --instrument, to fill in and score.
    """
    from asdscreen.tables import check_table_file

    if template:
        if options.keys() != {"instrument"} or (file and out):
            raise InputError(
                "--template reads no file, needs an instrument and takes no other option, as in: "
                "asdscreen score --template --instrument qchat10 --out forms.xlsx",
                "instrument",
            )
        say(f"Template: {asdscreen.write_template(options['instrument'], out or file)}")
        return
    if file is None:
        raise InputError("Give the file to score, or --template for a sheet to fill in.")
    if out:
        check_table_file(out, [file], "score")
    write_rows(asdscreen.score_answers(file, **options), out, "Scores")


@with_flags("predict")
def predict(
    model: Path,
    source: Annotated[Path, Parameter(name="INPUT")],
    /,
    *,
    out: RowsOut = None,
    **options: Any,
) -> None:
    """Screen new people with a saved model, and give the main reasons for each result.

    Parameters
    ----------
    model
        The model.asdmodel that a study saved.
    source
        A table with one person a row. For a cry model: recordings, or their features.
    """
    from asdscreen.tables import check_table_file

    if out:
        check_table_file(out, [model, source], "predict")
    with progress_bar() as progress:
        result = asdscreen.load_model(model).predict(source, progress=progress, **options)
    write_rows(result, out, "Results")


@with_flags("cry features")
def cry_features(source: Path, /, *, out: OutPath = None, **options: Any) -> None:
    """Find the cries in recordings and print a row of features for each.

    Parameters
    ----------
    source
        A recording, a folder as group/child/recording, or a table of file, child and outcome.
    out
        A .csv, .tsv or .xlsx file. With it, a stopped run resumes.
    """
    from asdscreen import tables

    with progress_bar() as progress:
        found = asdscreen.extract_cry_features(source, out=out, progress=progress, **options)
    _say_what_was_found(found)
    if out:
        say(f"Features: {out}")
    else:
        tables.write_table(found.units, csv_stdout())


def _say_what_was_found(found: "CryFeatures") -> None:
    """Name each file that gave nothing or was poorly recorded, and count the rest."""
    for message in (*found.recordings.notes, *found.messages):
        say(message)
    found.require_cries()
    cries = counted(len(found.units), "cry", "cries")
    children = counted(found.units["child"].nunique(), "child", "children")
    files = counted(len(found.recordings.paths), "file")
    say(f"{found.units['file'].nunique():,} of {files} gave {cries} by {children}.")
    if n_without := len(found.children_without_cry):
        say(f"No usable cry, and so no result, for {counted(n_without, 'child', 'children')}.")
