"""The participants and the columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.core import policy
from asdscreen.report._format import measurement, percent
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Picture, Section
from asdscreen.study import Description

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_REFERENCES = {
    "Austin 2009": "Austin PC (2009). Balance diagnostics for comparing the distribution of "
    "baseline covariates between treatment groups in propensity-score matched samples. Statistics "
    "in Medicine 28, 3083–3107.",
}


class DescriptionPart(Part[Description]):
    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        cohort, table = self.study.cohort, self.result.participants
        if cohort.left_out:
            yield Chapter.PEOPLE, self._flow()
        known = {c.name for c in cohort.columns if c.meaning or c.name.casefold() == "age"}
        known |= {each.title for each in cohort.sums}
        rows = [
            [
                f"{row['variable']}: {row['level']}" if row["level"] else row["variable"],
                *(_cell(row, side) for side in ("positive", "negative")),
            ]
            for row in table[table["variable"].isin(known)].to_dict("records")
        ]
        sizes = f"Cases ({cohort.n_cases:,})", f"Others ({cohort.n_people - cohort.n_cases:,})"
        unweighted = "" if cohort.design.weights is None else ", without weights"
        note = f"Counts (%), or means (SD){unweighted}. The appendix has every column."
        if rows:
            yield Chapter.PEOPLE, Grid("Participants", ["Variable", *sizes], rows, note)

    def _flow(self) -> Picture:
        def draw() -> Canvas:
            from asdscreen.report.figures import _accuracy

            return _accuracy.draw_flow(self.study.cohort)

        return Picture("flow", "The flow of participants.", draw)

    def data(self) -> dict[str, pd.DataFrame]:
        return self.tables()

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"participants": self.result.participants, "columns": self.result.columns}

    def sections(self) -> Iterator[Section]:
        variables = defaultdict(list)
        for row in self.result.participants.to_dict("records"):
            variables[row["variable"]].append(row)
        context = {"variables": variables, "fewest_in_category": policy.FEWEST_SHOWN}
        yield Section("participants", "Participants", context)
        yield Section("columns", "Columns")
        if self.study.is_whole and not self.study.cohort.left_out:
            yield Section("flow", "Flow of participants", exhibits=[self._flow()])

    def methods(self) -> Iterator[str]:
        if self.study.cohort.has_outcome:
            yield "Groups were described with standardised differences (Austin 2009)."

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = DescriptionPart


def _cell(row: dict[str, Any], side: str) -> str:
    if row["level"]:
        return f"{row[f'{side}_n']:,} ({percent(row[f'{side}_share'])})"
    if pd.isna(row[f"{side}_mean"]):
        return "too few to give"
    return f"{measurement(row[f'{side}_mean'])} ({measurement(row[f'{side}_sd'])})"
