"""The folder that `reproduce --out` names."""

from collections.abc import Sequence
from pathlib import Path

from asdscreen.core import Origin, staged_folder
from asdscreen.papers import Reproduction
from asdscreen.report._folder import write_views
from asdscreen.report.reproduction._data import as_data, cells_table, tables
from asdscreen.report.reproduction._html import html_report


def write_results(reproductions: Sequence[Reproduction], folder: Path) -> None:
    """Write one paper's results, or an overview with a folder for each of several."""
    sources = (source for each in reproductions for source in each.sources.values())
    papers = tuple(each.paper.id for each in reproductions)
    origin = Origin("reproduce", papers, tuple(sorted({str(source.sha256) for source in sources})))
    is_one = len(reproductions) == 1
    with staged_folder(folder, origin) as stage:
        if not is_one:
            overview = html_report(reproductions, linked=True)
            cells = {"cells": cells_table(reproductions)}
            write_views(stage, *overview, as_data(reproductions), cells)
        for each in reproductions:
            own = stage if is_one else stage / each.paper.id
            own.mkdir(exist_ok=True)
            write_views(own, *html_report([each]), as_data([each]), tables(each))
