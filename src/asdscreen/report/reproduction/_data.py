"""Reproductions as plain data and tables."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from asdscreen.cohorts import DATASETS
from asdscreen.papers import Reproduction
from asdscreen.report import study as views
from asdscreen.report._json import plain_data
from asdscreen.report._tables import contrasts_table, leaderboard_table
from asdscreen.report.reproduction._summary import grouped, on_diagnoses, status_counts, summarise
from asdscreen.study import versions


def as_data(reproductions: Sequence[Reproduction]) -> dict[str, Any]:
    """Give one shape for one paper or several."""
    return plain_data(
        {
            "cells": [asdict(cell) for each in reproductions for cell in each.cells],
            "papers": [_paper(each) for each in reproductions],
            "versions": versions(),
        }
    )


def cells_table(reproductions: Sequence[Reproduction]) -> pd.DataFrame:
    cells = pd.DataFrame([cell for each in reproductions for cell in each.cells])
    return cells.assign(status=cells["status"].map(str))


def tables(reproduction: Reproduction) -> dict[str, pd.DataFrame]:
    """Give the files of `tables/`: the cells, each figure's numbers and each rerun's."""
    found = {"cells": cells_table([reproduction])}
    for name, plot in reproduction.plots.items():
        is_named = not pd.api.types.is_numeric_dtype(plot.table.index)
        found[name] = plot.table.reset_index(names="name") if is_named else plot.table
    for key, rerun in reproduction.reruns.items():
        if comparison := rerun.study.comparison:
            contrasts = (*comparison.contrasts, *comparison.preparation_contrasts)
            found[f"{key}-leaderboard"] = leaderboard_table(comparison)
            found[f"{key}-tests"] = contrasts_table(contrasts)
    return found


def _paper(reproduction: Reproduction) -> dict[str, Any]:
    paper = reproduction.paper
    model, plain_sum = on_diagnoses(reproduction)
    return {
        "paper": paper.id,
        "citation": paper.citation,
        "summary": [statement.as_data() for statement in summarise(reproduction)],
        "headline": {
            "figure": paper.headline.words,
            "published": reproduction.headline.published,
            "ours": reproduction.headline.ours,
            "accuracy_on_diagnoses": asdict(model),
            "sum_accuracy_on_diagnoses": asdict(plain_sum),
        },
        "counts": {
            table: status_counts(cells)
            for table, cells in grouped(reproduction.cells, "table").items()
        },
        "recipe": paper.steps,
        "notes": [asdict(note) for note in reproduction.notes],
        "plots": {name: plot.table for name, plot in reproduction.plots.items()},
        **{
            key: {"method": rerun.method, **views.as_data(rerun.study)}
            for key, rerun in reproduction.reruns.items()
        },
        "not_run": reproduction.problems,
        "data": [
            {
                "name": name,
                "file": source.name,
                "sha256": source.sha256,
                "credit": DATASETS[name].credit,
                "licence": DATASETS[name].licence,
            }
            for name, source in reproduction.sources.items()
        ],
        "command": reproduction.command,
    }
