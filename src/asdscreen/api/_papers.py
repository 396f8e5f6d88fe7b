"""The public data sets, and reproducing the papers that used them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import Console

from asdscreen.api._options import takes_options
from asdscreen.api._results import Shown
from asdscreen.cohorts import DATASETS, address, cached_path, fetch, find_dataset, locate
from asdscreen.core import (
    InputError,
    Origin,
    Progress,
    file_sha256,
    no_progress,
    parse_options,
    user_path,
)
from asdscreen.report import REPORT, check_destination

if TYPE_CHECKING:
    from types import ModuleType

    from asdscreen.papers import Reproduction


def list_datasets() -> pd.DataFrame:
    """Give a row a public data set, with its credit, its licence and how its labels arose."""
    rows = [
        {**asdict(each), "address": address(each), "cached": cached_path(each).is_file()}
        for each in DATASETS.values()
    ]
    return pd.DataFrame(rows).drop(columns="pinned")


def fetch_dataset(name: str) -> Path:
    """Give the path of a public data set in the cache, downloading and checking it if need be."""
    return fetch(find_dataset(name))


@dataclass(frozen=True, eq=False, repr=False)
class ReproduceResult(Shown):
    """One paper's reproduction, or each paper's."""

    papers: tuple[Reproduction, ...]

    @property
    def cells(self) -> pd.DataFrame:
        """A row a published figure, with ours, its status and any reason."""
        return _views().cells_table(self.papers)

    def to_dict(self) -> dict[str, Any]:
        return _views().as_data(self.papers)

    def to_html(self) -> str:
        page, _ = _views().html_report(self.papers)
        return page

    def save(self, folder: str | os.PathLike[str]) -> Path:
        _views().write_results(self.papers, user_path(folder))
        return user_path(folder) / REPORT

    def show(self, console: Console | None = None) -> None:
        _views().print_reproductions(self.papers, console or Console())


@takes_options("reproduce")
def reproduce_paper(
    paper: str,
    *,
    data: str | os.PathLike[str] | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> ReproduceResult:
    """Compute a paper's figures afresh and set them beside the published ones.

    Parameters
    ----------
    paper
        A paper's id, such as "elshoky2021", or "all".
    data
        A folder with the public data sets, named as `list_datasets` gives. Without it they are
        downloaded once and cached.

    Raises
    ------
    InputError
        When nothing can be run. Otherwise a missing file only makes its figures unavailable.
    """
    from asdscreen.papers import Workbench, choose_papers, reproduce

    _, plan = parse_options("reproduce", options)
    recipes = choose_papers(paper)
    folder = None if data is None else user_path(data)
    if folder is not None and not folder.is_dir():
        raise InputError(f"'{folder}' is not a folder. --data names the data sets' folder.", "data")
    check_destination(Origin("reproduce", tuple(r.id for r in recipes), tuple(_at_hand(folder))))
    reproductions = []
    for recipe in recipes:
        # A stand-in for the folder's name, since reports are shared.
        command = f"asdscreen reproduce {recipe.id}{' --data DIR' * bool(folder)}"
        reproductions.append(reproduce(recipe(Workbench(folder, command, plan.n_jobs, progress))))
    if all(each.is_empty and each.problems for each in reproductions):
        raise InputError(f"Nothing could be reproduced. {reproductions[0].problems[0]}", "data")
    return ReproduceResult(tuple(reproductions))


def _at_hand(folder: Path | None) -> Iterator[str]:
    """Give the hash of each public data set that a recipe could read."""
    for dataset in DATASETS.values():
        with suppress(InputError, OSError):
            yield file_sha256(locate(dataset, folder)) if folder else dataset.sha256


def _views() -> ModuleType:
    # Imported late, because the recipes load scikit-learn.
    from asdscreen.report import reproduction

    return reproduction
