"""The commands that print a summary and write a folder of results."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import asdscreen
from asdscreen.cli._options import Output, with_flags
from asdscreen.cli._output import run_and_show

File = Annotated[Path, Parameter(help="A CSV, TSV, ARFF, Excel, SPSS or Stata file.")]
Files = Annotated[
    Path, Parameter(help="CSV, TSV, ARFF, Excel, SPSS or Stata files.", required=True)
]
_PRINT = Output()


@with_flags("demo")
def demo(*, output: Output = _PRINT, **options: Any) -> None:
    """Run a whole study of the built-in simulated cohort."""
    run_and_show(
        lambda progress: [asdscreen.run_demo(progress=progress, **options)],
        output,
        default_folder="demo-study",
    )


@with_flags("study")
def study(file: File, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Audit a file, rank, factor and check its items, compare classifiers and write a report.

    The results go to a new folder named after the file, unless --out names one.
    """
    run_and_show(
        lambda progress: [asdscreen.run_study(file, progress=progress, **options)],
        output,
        default_folder=f"{file.stem}-study",
    )


@with_flags("audit")
def audit(*files: Files, strict: bool = False, output: Output = _PRINT, **options: Any) -> int:
    """Find what would make a file's figures misleading, and people shared between files.

    Parameters
    ----------
    strict
        Exit with status 1 on a critical finding.
    """
    results = run_and_show(
        lambda _: asdscreen.audit_cohorts(files, **options), output, save=asdscreen.save_together
    )
    return int(strict and any(result.audit.is_critical for result in results))


@with_flags("rank")
def rank(file: File, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Rank items and covariates by chi-squared, ANOVA F and correlation."""
    run_and_show(lambda _: [asdscreen.rank_features(file, **options)], output)


@with_flags("factors")
def factors(file: File, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Find which items go together, by exploratory factor analysis."""
    run_and_show(lambda _: [asdscreen.analyse_factors(file, **options)], output)


@with_flags("items")
def items(file: File, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Check the items: reliability, a graded-response model, and differences between groups."""
    run_and_show(
        lambda progress: [asdscreen.analyse_items(file, progress=progress, **options)],
        output,
        default_folder=f"{file.stem}-items" if options.get("keyed_items") else None,
    )


@with_flags("compare")
def compare(*files: Files, output: Output = _PRINT, **options: Any) -> None:
    """Compare the plain sum and classifiers on people whom they have not seen.

    Several files give a table of data sets by models, as in WEKA's Experimenter.
    """
    run_and_show(
        lambda progress: [
            asdscreen.compare_files(files, progress=progress, **options)
            if len(files) > 1
            else asdscreen.compare_models(files[0], progress=progress, **options)
        ],
        output,
    )


@with_flags("shorten")
def shorten(file: File, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Find the best form of each length, and the rule for stopping early."""
    run_and_show(
        lambda progress: [asdscreen.shorten_form(file, progress=progress, **options)], output
    )


@with_flags("validate")
def validate(model: Path, file: Path, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Test a saved model on other people, beside the questionnaire's own cut-off.

    Parameters
    ----------
    model
        The model.asdmodel that a study saved.
    file
        People with known outcomes: a table, or recordings.
    """
    opened = asdscreen.load_model(model)
    run_and_show(lambda progress: [opened.validate(file, progress=progress, **options)], output)


@with_flags("reproduce")
def reproduce(
    paper: str, /, *, data: Path | None = None, output: Output = _PRINT, **options: Any
) -> None:
    """Recompute a paper's figures, then try its method without leaks and on real diagnoses.

    Parameters
    ----------
    paper
        elshoky2021, nayak2025, radzi2022, khozaei2020 or all.
    data
        A folder with the files of 'asdscreen datasets list'. Default: download and cache them.
    """
    run_and_show(
        lambda progress: [
            asdscreen.reproduce_paper(paper, data=data, progress=progress, **options)
        ],
        output,
    )


@with_flags("cry study")
def cry_study(source: Path, /, *, output: Output = _PRINT, **options: Any) -> None:
    """Audit children's cries, compare SSI with other classifiers and write a report.

    The results go to a new folder named after the source, unless --out names one.

    A stopped run resumes without analysing the recordings again.

    Parameters
    ----------
    source
        A folder as group/child/recording, a table of file, child and outcome, or their features.
    """
    from asdscreen import audio, core

    out = output.out or core.new_folder_name(f"{source.resolve().stem}-study")
    unfinished = audio.unfinished_folder(out)
    run_and_show(
        lambda progress: [
            asdscreen.run_cry_study(source, resume_folder=unfinished, progress=progress, **options)
        ],
        replace(output, out=out),
    )
    audio.forget_finished(unfinished)
