"""A study's folder of results."""

from pathlib import Path

from asdscreen.core import staged_folder
from asdscreen.report._folder import write_views
from asdscreen.report._tables import findings_table
from asdscreen.report.parts import parts_of
from asdscreen.report.study._data import as_data
from asdscreen.report.study._html import html_report
from asdscreen.report.study._predictions import predictions_csv
from asdscreen.study import Study

_PREDICTIONS = "predictions.csv"


def write_results(study: Study, folder: Path) -> None:
    tested = study.validation.audit.cohort if study.validation else study.cohort
    inputs = filter(None, (study.cohort.source.path, tested.source.path))
    with staged_folder(folder, inputs) as stage:
        write_study(study, stage)


def write_study(study: Study, stage: Path) -> None:
    findings = findings_table(study.audit)
    tables = {"findings": findings.assign(columns=findings["columns"].map("; ".join))}
    for part in parts_of(study):
        tables |= part.tables()
    write_views(stage, *html_report(study), as_data(study), tables)
    if study.final:
        study.final.save_in(stage)
    if study.comparison:
        with (stage / _PREDICTIONS).open("w", encoding="utf-8", newline="") as file:
            file.writelines(predictions_csv(study.comparison))
