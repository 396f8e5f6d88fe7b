"""The views of the same models on several files, as in WEKA's Experimenter."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType

from asdscreen.audit import Severity
from asdscreen.core import Origin, staged_folder
from asdscreen.report import study as views
from asdscreen.report._folder import REPORT, part_names, write_views
from asdscreen.report._html import render_page
from asdscreen.report._part import Section, Statement
from asdscreen.report._tables import plain_data
from asdscreen.report._terminal import heading, labelled, number_table, plain_text, print_blocks
from asdscreen.report.parts._experiment import (
    MARKS,
    MetricGrid,
    experiment_data,
    experiment_section,
    explanation,
    grids,
)
from asdscreen.study import Experiment, Study


def print_experiment(
    experiment: Experiment, studies: Mapping[str, Study], console: Console
) -> None:
    print_blocks(_blocks(experiment, studies, console.width), console)


def as_data(experiment: Experiment, studies: Mapping[str, Study]) -> dict[str, Any]:
    files = [views.as_data(study) for study in studies.values()]
    return {"experiment": plain_data(experiment_data(experiment)), "files": files}


def html_report(
    experiment: Experiment, studies: Mapping[str, Study], links: Sequence[str] = ()
) -> str:
    sections = [
        experiment_section(experiment, "Data sets by models"),
        Section("experiment_files", "The data sets", {"studies": studies, "links": links}),
    ]
    statements = [*_alarms(studies), *_tallies(experiment)]
    return render_page("Model comparison", f"{len(studies):,} data sets", statements, sections, {})


def write_results(experiment: Experiment, studies: Mapping[str, Study], folder: Path) -> None:
    """Write the table's own report, and each file's results in a folder beside it."""
    names = part_names(study.cohort.source for study in studies.values())
    page = html_report(experiment, studies, [f"{name}/{REPORT}" for name in names])
    with staged_folder(folder, Origin.together(s.origin for s in studies.values())) as stage:
        tables = {"experiment": experiment.cells}
        write_views(stage, page, {}, as_data(experiment, studies), tables)
        for name, study in zip(names, studies.values(), strict=True):
            (stage / name).mkdir()
            views.write_study(study, stage / name)


def _alarms(studies: Mapping[str, Study]) -> Iterator[Statement]:
    for name, study in studies.items():
        if circular := study.audit.circular:
            yield Statement("Circular outcome", f"{name}: {circular.message}", "critical")
    for name, study in studies.items():
        for finding in study.audit.findings:
            if finding.severity is Severity.CRITICAL and finding is not study.audit.circular:
                yield Statement("Critical finding", f"{name}: {finding.message}", "critical")
            elif finding.code == "differs-from-weka":
                yield Statement("Unlike WEKA", f"{name}: {finding.message}", "warning")
            elif finding.code == "too-good":
                yield Statement("Unusually accurate", f"{name}: {finding.message}", "warning")


def _tallies(experiment: Experiment) -> Iterator[Statement]:
    for grid in grids(experiment):
        counts = grid.verdicts.stack().value_counts()
        better, same, worse = (counts.get(k, 0) for k in ("better", "no clear difference", "worse"))
        yield Statement(
            grid.title.partition(",")[0],
            f"Of {better + same + worse:,} tests against {experiment.baseline}, {better:,} found "
            f"another model better and {worse:,} found it worse.",
        )


def _blocks(
    experiment: Experiment, studies: Mapping[str, Study], width: int
) -> Iterator[RenderableType]:
    for alarm in _alarms(studies):
        yield labelled(alarm.label, alarm.text, alarm.tone)
    yield from heading("Data sets")
    for position, (name, study) in enumerate(studies.items(), start=1):
        cohort, outcome = study.cohort, study.cohort.outcome
        how = f", by {study.comparison.splitter.description}" if study.comparison else ""
        yield plain_text(
            f"({position}) {name}: {cohort.n_people:,} people, {cohort.n_cases:,} with "
            f"{outcome.column} = {outcome.positive}{how}"
        )
    for grid in grids(experiment):
        yield from heading(grid.title)
        yield from _tables(grid, width)
    yield plain_text("")
    yield plain_text(explanation(experiment))


def _tables(grid: MetricGrid, width: int) -> Iterator[RenderableType]:
    """Give files a row each, and carry the models that do not fit over to further tables."""
    marked = grid.figures + " " + grid.verdicts.map(lambda verdict: MARKS.get(verdict, " "))
    widest = max(marked.map(len).max(axis=None), *map(len, marked.columns)) + 2
    n_fitting = max((width - 8) // widest, 1)
    for start in range(0, marked.shape[1], n_fitting):
        some = marked.iloc[:, start : start + n_fitting]
        rows = [(f"({n})", *cells, "") for n, cells in enumerate(some.to_numpy(), start=1)]
        tallies = ("v/ /*", *map(grid.tally, some.columns), "")
        if start:
            yield plain_text("")
        yield number_table(("", *some.columns, ""), [*rows, tallies])
