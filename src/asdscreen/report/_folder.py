"""The folder that `--out` names."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from asdscreen.core import check_folder
from asdscreen.report._json import to_json
from asdscreen.tables import to_csv

REPORT = "report.html"
_RESULTS = "results.json"


def check_results_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse an unusable folder before the work is done rather than after."""
    check_folder(folder, (REPORT, _RESULTS), inputs)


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
