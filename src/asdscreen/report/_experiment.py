"""The Experimenter's table in every view, for one file or several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console, RenderableType

from asdscreen.audit import Severity
from asdscreen.core import staged_folder
from asdscreen.report._console import figures_table, heading, labelled, plain_text, print_blocks
from asdscreen.report._folder import REPORT, write_views
from asdscreen.report._format import DASH, number
from asdscreen.report._json import plain_data
from asdscreen.report._page import render_page
from asdscreen.report._part import Section
from asdscreen.report._statement import Statement
from asdscreen.report.study import as_data, write_study
from asdscreen.study import Experiment, Study

MARKS = {"better": "v", "worse": "*"}
_UNLIKE_WEKA = {
    "weka-smo": "The AUC of weka-smo comes from its margins, where WEKA uses its labels.",
    "rf": "rf is asdscreen's own forest, so its figures can differ from RandomForest's.",
}
_METRICS = {"accuracy": ("Accuracy, %", 100, 2), "auc": ("AUC", 1, 3)}


@dataclass(frozen=True)
class Grid:
    """One metric's figures as text: a row a file and a column a model, the baseline first."""

    title: str
    figures: pd.DataFrame
    verdicts: pd.DataFrame

    def tally(self, model: str) -> str:
        counts = self.verdicts[model].value_counts()
        kinds = ("better", "no clear difference", "worse")
        return (
            "baseline" if "baseline" in counts else "/".join(str(counts.get(k, 0)) for k in kinds)
        )


def grids(experiment: Experiment) -> Iterator[Grid]:
    cells = experiment.cells
    order = {
        "index": cells["file"].unique(),
        "columns": list(dict.fromkeys([experiment.baseline, *cells["model"]])),
    }
    for metric, (title, scale, places) in _METRICS.items():
        rows = cells[cells["metric"] == metric]
        wide = rows.assign(text=[_figure(row, scale, places) for row in rows.itertuples()]).pivot(
            index="file", columns="model"
        )
        texts, verdicts = (wide[name].reindex(**order) for name in ("text", "verdict"))
        yield Grid(title, texts.fillna(DASH), verdicts.fillna(""))


def _figure(cell: Any, scale: int, places: int) -> str:
    if cell.verdict == "failed":
        return "failed"
    spread = "" if pd.isna(cell.sd) else f" ({number(cell.sd * scale, places)})"
    return number(cell.value * scale, places) + spread


def explanation(experiment: Experiment) -> str:
    sentences = [
        f"Against {experiment.baseline}, v is significantly better and * significantly worse by a "
        "paired test at 0.05. The standard deviation (SD) is over folds."
    ]
    if experiment.as_in_weka:
        models = set(experiment.cells["model"])
        sentences.append("As in WEKA, nothing corrects for the number of tests.")
        sentences += [sentence for model, sentence in _UNLIKE_WEKA.items() if model in models]
    else:
        sentences.append("The tests on each file are Holm-adjusted.")
    return " ".join(sentences)


def experiment_section(experiment: Experiment, title: str, **context: Any) -> Section:
    context |= {"grids": list(grids(experiment)), "explanation": explanation(experiment)}
    return Section("experiment", title, {"verdict_marks": MARKS, **context})


def experiment_data(experiment: Experiment) -> dict[str, Any]:
    return {
        "baseline": experiment.baseline,
        "p_adjusted": not experiment.as_in_weka,
        "cells": experiment.cells,
    }


def experiment_html(
    experiment: Experiment, studies: Mapping[str, Study], links: Sequence[str] = ()
) -> str:
    sections = [
        experiment_section(experiment, "Data sets by models"),
        Section("experiment_files", "The data sets", {"studies": studies, "links": links}),
    ]
    statements = [*_alarms(studies), *_tallies(experiment)]
    return render_page("Model comparison", f"{len(studies):,} data sets", statements, sections, {})


def experiment_dict(experiment: Experiment, studies: Mapping[str, Study]) -> dict[str, Any]:
    files = [as_data(study) for study in studies.values()]
    return {"experiment": plain_data(experiment_data(experiment)), "files": files}


def write_experiment(experiment: Experiment, studies: Mapping[str, Study], folder: Path) -> None:
    """Write the table's own report, and each file's results in a folder beside it."""
    sources = [study.cohort.source for study in studies.values()]
    names = [f"{n}-{s.path.stem if s.path else 'data'}" for n, s in enumerate(sources, start=1)]
    page = experiment_html(experiment, studies, [f"{name}/{REPORT}" for name in names])
    with staged_folder(folder, [source.path for source in sources if source.path]) as stage:
        tables = {"experiment": experiment.cells}
        write_views(stage, page, {}, experiment_dict(experiment, studies), tables)
        for name, study in zip(names, studies.values(), strict=True):
            (stage / name).mkdir()
            write_study(study, stage / name)


def print_experiment(
    experiment: Experiment, studies: Mapping[str, Study], console: Console
) -> None:
    print_blocks(_blocks(experiment, studies, console.width), console)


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


def _tables(grid: Grid, width: int) -> Iterator[RenderableType]:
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
        yield figures_table(("", *some.columns, ""), [*rows, tallies])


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


def _tallies(experiment: Experiment) -> Iterator[Statement]:
    for grid in grids(experiment):
        counts = grid.verdicts.stack().value_counts()
        better, same, worse = (counts.get(k, 0) for k in ("better", "no clear difference", "worse"))
        yield Statement(
            grid.title.partition(",")[0],
            f"Of {better + same + worse:,} tests against {experiment.baseline}, {better:,} found "
            f"another model better and {worse:,} found it worse.",
        )
