"""The folder that `--out` names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import pandas as pd

from asdscreen.core import MODEL_FILE, RESULTS, Origin, Source, check_folder
from asdscreen.report._tables import to_json
from asdscreen.tables import write_csv

REPORT = "report.html"
WORD_REPORT = "report.docx"
PREDICTIONS = "predictions.csv"
_WITH_A_MODEL = (WORD_REPORT, PREDICTIONS, MODEL_FILE)
_OWN_FILES = {
    "compare": (PREDICTIONS,),
    "study": _WITH_A_MODEL,
    "demo": _WITH_A_MODEL,
    "cry study": _WITH_A_MODEL,
}
_destination: ContextVar[Path | None] = ContextVar("destination", default=None)


@contextmanager
def destined_for(folder: Path | None) -> Iterator[None]:
    """Say where the analysis run inside will be saved, for `check_destination`."""
    token = _destination.set(folder)
    try:
        yield
    finally:
        _destination.reset(token)


def check_destination(origin: Origin, parts: Sequence[str] = ()) -> None:
    """Refuse an unusable folder once the inputs are read, rather than after the long work."""
    if folder := _destination.get():
        names = (REPORT, RESULTS, *_OWN_FILES.get(origin.command, ()))
        check_folder(folder, origin, [f"{part}/{n}" for part in parts for n in names] or names)


def part_names(sources: Iterable[Source]) -> list[str]:
    """Name a folder for each of several files."""
    return [f"{n}-{s.path.stem if s.path else 'data'}" for n, s in enumerate(sources, start=1)]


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
        RESULTS: to_json(data),
        **{f"figures/{name}.svg": svg for name, svg in figures.items()},
    }
    for name, text in texts.items():
        (stage / name).parent.mkdir(exist_ok=True)
        (stage / name).write_bytes(text.encode())
    for name, table in tables.items():
        (stage / "tables").mkdir(exist_ok=True)
        write_csv(table.reset_index(drop=True), stage / f"tables/{name}.csv")
