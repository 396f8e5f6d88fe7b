"""A split that the data's owner made."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, InputError
from asdscreen.evaluation._splitters import Fold, Splitter

_IS_TEST = {"train": 0, "training": 0, "test": 1, "testing": 1}
_FEWEST = 2


@dataclass(frozen=True)
class GivenSplit(Splitter):
    """Train and test once, on the people whom `column` marks as 'train' and as 'test'."""

    column: str

    @staticmethod
    def sides(cells: pd.Series) -> pd.Series:
        """Give 1 for 'test', 0 for 'train' and NaN for anything else."""
        words = cells.astype(str).str.casefold().str.replace(r"[\W_]*set$", "", regex=True)
        return words.map(_IS_TEST)

    @property
    def description(self) -> str:
        return f"the split into training and test sets that column '{self.column}' gives"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        cells = cohort.frame[self.column]
        sides = self.sides(cells)
        if sides.isna().any():
            row = sides.isna().idxmax()
            value = "nothing" if pd.isna(cells[row]) else f"'{cells[row]}'"
            raise self._error(cohort, f"has {value} in data row {row}. Write train or test there")
        is_mixed = sides != sides.groupby(cohort.group).transform("first")
        if is_mixed.any():
            raise self._error(
                cohort,
                f"puts one person on both sides, first in data row {is_mixed.idxmax()}. Keep "
                "each person's rows on one side",
            )
        is_test = sides[cohort.people.frame.index].to_numpy(bool)
        counts = np.bincount(2 * is_test + cohort.people.is_case, minlength=4)
        if counts.min() < _FEWEST:
            raise self._error(
                cohort,
                f"has {counts[1]} cases and {counts[0]} others to train on, and {counts[3]} and "
                f"{counts[2]} to test on. Put at least {_FEWEST} of each on both sides",
            )
        return [Fold(0, 0, np.flatnonzero(~is_test), np.flatnonzero(is_test))]

    def _error(self, cohort: Cohort, problem: str) -> InputError:
        return InputError(
            f"{cohort.source.name}: column '{self.column}' {problem}, or cross-validate instead "
            f"with --drop {self.column}.",
            "drop",
        )
