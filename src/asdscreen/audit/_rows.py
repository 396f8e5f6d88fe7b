"""Views of a cohort's rows that several checks share."""

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints, ItemSum, counted, listed


def numbers(cohort: Cohort, columns: tuple[str, ...]) -> Floats:
    return cohort.frame[list(columns)].to_numpy(float)


def points(cohort: Cohort, item_sum: ItemSum) -> Floats:
    """Give what each item adds to this sum, with blanks left blank."""
    return item_sum.points(cohort.frame).to_numpy(float)


def dichotomised(answers: Floats, point_from: float) -> Floats:
    return np.where(np.isnan(answers), np.nan, answers >= point_from)


def first_rows(unit: Ints) -> Ints:
    """Give the position of the first row of each person or group."""
    return np.flatnonzero(~pd.Index(unit).duplicated())


def sampled(positions: Ints, most: int) -> Ints:
    """Give at most `most` of the positions, in order, and the same ones every time."""
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))


def runs(values: Bools) -> tuple[Ints, Ints]:
    """Give the starts and stops of the stretches of equal values, longest first."""
    edges = np.r_[0, np.flatnonzero(values[1:] != values[:-1]) + 1, len(values)]
    order = np.argsort(-np.diff(edges), kind="stable")
    return edges[:-1][order], edges[1:][order]


def row_keys(cells: Floats | Ints) -> Ints:
    """Give equal rows equal numbers, counted from 0."""
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(cells), index=False))[0]


def row_span(cohort: Cohort, start: int, stop: int) -> str:
    """Give 'rows 1 to 1,054' for a slice of positions."""
    return f"rows {cohort.frame.index[start]:,} to {cohort.frame.index[stop - 1]:,}"


def row_list(rows: "tuple[int, ...] | pd.Index") -> str:
    """Give 'row 3' or 'rows 3, 8 and 9'."""
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(rows)}"


def share(count: int, total: int, noun: str = "row", plural: str | None = None) -> str:
    """Give '12 of 300 rows (4%)'."""
    part = count / total
    digits = 0 if 0.01 <= part <= 0.99 or count == total else 1
    percent = "under 0.1%" if part < 0.001 else f"{part:.{digits}%}"
    return f"{count:,} of {counted(total, noun, plural)} ({percent})"


def column_means(answers: Floats) -> Floats:
    """Give the mean of what is not blank, or 0 for a column that is all blank."""
    return np.nansum(answers, axis=0) / np.maximum(np.isfinite(answers).sum(axis=0), 1)


def is_sorted(values: Floats) -> bool:
    """Say whether the values run one way, with at most a few turns."""
    steps = np.diff(values)
    return bool(min(np.sum(steps > 0), np.sum(steps < 0)) < 5)
