"""The `points` learner's scorecard, fitted on everyone."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.report._part import Part, Section
from asdscreen.report._terminal import heading, number_table
from asdscreen.study import PrintedScorecard


class ScorecardPart(Part[PrintedScorecard]):
    def blocks(self) -> Iterator[RenderableType]:
        yield from heading(f"Scorecard: flag a total of {self.result.cutoff} or more")
        yield number_table(
            ("Feature", "Points", "If blank", "When it"),
            (
                (line.feature, str(line.points), str(line.if_blank), line.condition)
                for line in self.result.lines.itertuples()
            ),
        )

    def data(self) -> dict[str, Any]:
        return {"scorecard": vars(self.result)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"scorecard": self.result.lines.assign(cutoff=self.result.cutoff)}

    def sections(self) -> Iterator[Section]:
        yield Section("scorecard", "Scorecard", {"card": self.result})

    def methods(self) -> Iterator[str]:
        yield (
            "The scorecard's conditions were chosen by forward selection in a logistic regression "
            "whose weights were rounded to whole points, all inside each training set."
        )


PART = ScorecardPart
