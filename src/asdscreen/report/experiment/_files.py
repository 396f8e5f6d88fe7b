"""Several files' comparisons as a page, as plain data and as a folder of results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from asdscreen.core import Origin, staged_folder
from asdscreen.report import study as views
from asdscreen.report._folder import REPORT, part_names, write_views
from asdscreen.report._json import plain_data
from asdscreen.report._page import render_page
from asdscreen.report._part import Section
from asdscreen.report.experiment._grids import experiment_data, experiment_section
from asdscreen.report.experiment._summary import alarms, tallies
from asdscreen.study import Experiment, Study


def html_report(
    experiment: Experiment, studies: Mapping[str, Study], links: Sequence[str] = ()
) -> str:
    sections = [
        experiment_section(experiment, "Data sets by models"),
        Section("experiment_files", "The data sets", {"studies": studies, "links": links}),
    ]
    statements = [*alarms(studies), *tallies(experiment)]
    return render_page("Model comparison", f"{len(studies):,} data sets", statements, sections, {})


def as_data(experiment: Experiment, studies: Mapping[str, Study]) -> dict[str, Any]:
    files = [views.as_data(study) for study in studies.values()]
    return {"experiment": plain_data(experiment_data(experiment)), "files": files}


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
