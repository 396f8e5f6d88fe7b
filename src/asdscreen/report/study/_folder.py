"""A study's folder of results."""

from collections.abc import Sequence
from pathlib import Path

from asdscreen.core import Origin, staged_folder
from asdscreen.report._folder import PREDICTIONS, REPORT, part_names, write_views
from asdscreen.report._tables import findings_table
from asdscreen.report.parts import parts_of
from asdscreen.report.study._data import as_data
from asdscreen.report.study._html import html_report
from asdscreen.report.study._predictions import predictions_csv
from asdscreen.study import Study


def write_results(studies: Sequence[Study], folder: Path) -> list[Path]:
    """Write one study, or a folder for each of several, and give the reports' paths."""
    origins = [study.origin for study in studies]
    if len(studies) == 1:
        origin, parts = origins[0], [""]
    else:
        origin, parts = Origin.together(origins), part_names(s.cohort.source for s in studies)
    with staged_folder(folder, origin) as stage:
        for part, study in zip(parts, studies, strict=True):
            (stage / part).mkdir(exist_ok=True)
            write_study(study, stage / part)
    return [folder / part / REPORT for part in parts]


def write_study(study: Study, stage: Path) -> None:
    findings = findings_table(study.audit).drop(columns="evidence")
    tables = {"findings": findings.assign(columns=findings["columns"].map("; ".join))}
    if study.overlap is not None:
        tables["overlap"] = study.overlap
    for part in parts_of(study):
        tables |= part.tables()
    write_views(stage, *html_report(study), as_data(study), tables)
    if study.final:
        study.final.save_in(stage)
    if study.comparison:
        with (stage / PREDICTIONS).open("w", encoding="utf-8", newline="") as file:
            file.writelines(predictions_csv(study.comparison))
