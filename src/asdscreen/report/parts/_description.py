"""The participants and the columns."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from asdscreen.core import policy
from asdscreen.report._part import Part, Section
from asdscreen.study import Description

_REFERENCES = {
    "Austin 2009": "Austin PC (2009). Balance diagnostics for comparing the distribution of "
    "baseline covariates between treatment groups in propensity-score matched samples. Statistics "
    "in Medicine 28, 3083–3107.",
}


class DescriptionPart(Part[Description]):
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

    def methods(self) -> Iterator[str]:
        if self.study.cohort.has_outcome:
            yield "Groups were described with standardised differences (Austin 2009)."

    def references(self) -> dict[str, str]:
        return _REFERENCES


PART = DescriptionPart
