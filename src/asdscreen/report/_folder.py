"""The folder that `--out` names."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from asdscreen.core import check_folder, staged_folder
from asdscreen.report._json import as_data, to_json
from asdscreen.report._tables import study_tables
from asdscreen.study import Study

REPORT = "report.html"
_RESULTS = "results.json"
_PREDICTIONS = "predictions.csv"
# A spreadsheet runs a cell that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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
    path = study.cohort.source.path
    html, figures = html_report(study)
    texts = {
        REPORT: html,
        _RESULTS: to_json(as_data(study)),
        **{f"figures/{name}.svg": svg for name, svg in figures.items()},
        **{f"tables/{name}.csv": _csv(table) for name, table in study_tables(study).items()},
    }
    with staged_folder(folder, [path] if path else []) as stage:
        for name, text in texts.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_bytes(text.encode())
        if study.comparison:
            with (stage / _PREDICTIONS).open("w", encoding="utf-8", newline="") as file:
                for position, model in enumerate(study.comparison.models):
                    file.write(_csv(model.predictions.to_frame(), header=position == 0))


def _csv(table: pd.DataFrame, *, header: bool = True) -> str:
    safe = table.copy()
    for position, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            safe.isetitem(position, column.astype("category").map(_as_text, na_action="ignore"))
    return safe.rename(columns=_as_text).to_csv(index=False, header=header, lineterminator="\n")


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
