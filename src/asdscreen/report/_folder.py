"""The folder that `--out` names."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from asdscreen.core import check_folder, staged_folder
from asdscreen.report._json import as_data, to_json
from asdscreen.report._predictions import predictions_csv
from asdscreen.report._tables import findings_table
from asdscreen.report.parts import parts_of
from asdscreen.study import Study
from asdscreen.tables import to_csv

REPORT = "report.html"
_RESULTS = "results.json"
_PREDICTIONS = "predictions.csv"


def check_results_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse an unusable folder before the work is done rather than after."""
    check_folder(folder, (REPORT, _RESULTS), inputs)


def html_report(study: Study) -> tuple[str, dict[str, str]]:
    """Give the page, and each of its figures as SVG."""
    # Imported here because Matplotlib takes longer to load than an audit takes to run.
    from asdscreen.report._html import render_html
    from asdscreen.report.figures import draw_figures

    figures = draw_figures(study)
    return render_html(study, figures), figures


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


def write_views(
    stage: Path,
    page: str,
    figures: Mapping[str, str],
    data: Any,
    tables: Mapping[str, pd.DataFrame],
) -> None:
    """Write what every results folder holds."""
    texts = {
        REPORT: page,
        _RESULTS: to_json(data),
        **{f"figures/{name}.svg": svg for name, svg in figures.items()},
        **{f"tables/{name}.csv": to_csv(table) for name, table in tables.items()},
    }
    for name, text in texts.items():
        (stage / name).parent.mkdir(exist_ok=True)
        (stage / name).write_bytes(text.encode())
