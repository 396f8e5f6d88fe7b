"""The nearest neighbour as WEKA's IBk finds it (Aha, Kibler and Albert 1991)."""

import math
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays
from asdscreen.learners._forms import FittedForm
from asdscreen.learners._jit import entry, inner, read_only
from asdscreen.learners.trees import distinct_rows


@dataclass(frozen=True, eq=False)
class Neighbours(FittedForm):
    """The distinct training rows, each with its `counts` of controls and cases.

    Numbers are scaled by their range. All the rows that are equally nearest vote.
    """

    tag = "nearest-neighbour"
    gives_probability = takes_codes = holds_rows = True

    is_nominal: Bools
    rows: Floats
    counts: Floats

    def score(self, values: Floats, *, widen_ranges: bool = False) -> Floats:
        queries, which = (values, slice(None)) if widen_ranges else distinct_rows(values)
        votes = np.zeros((len(queries), 2))
        _vote(
            read_only(queries, float),
            read_only(self.rows.T, float),
            read_only(self.counts, float),
            read_only(self.is_nominal, bool),
            np.array([np.fmin.reduce(self.rows), np.fmax.reduce(self.rows)]),
            widen_ranges,
            np.empty(len(self.rows)),
            votes,
        )
        votes += 1 / self.counts.sum()
        return (votes[:, 1] / votes.sum(axis=1))[which]

    def check(self, n_levels: Ints) -> None:
        require_arrays(self, is_nominal=n_levels.shape, counts=(len(self.rows), 2))
        require(len(self.rows) and self.rows.shape[1:] == n_levels.shape, "the rows")


@entry
def _vote(
    queries: Floats,
    columns: Floats,
    counts: Floats,
    is_nominal: Bools,
    ranges: Floats,
    widen_ranges: bool,
    distance: Floats,
    votes: Floats,
) -> None:
    for query in range(len(queries)):
        for row in range(len(distance)):
            distance[row] = 0.0
        for column in range(len(columns)):
            value = queries[query, column]
            if is_nominal[column]:
                for row in range(len(distance)):
                    distance[row] += columns[column, row] != value
                continue
            if widen_ranges:
                ranges[0, column] = np.fmin(ranges[0, column], value)
                ranges[1, column] = np.fmax(ranges[1, column], value)
            _add_squares(value, columns[column], ranges[0, column], ranges[1, column], distance)
        _count_nearest(distance, counts, votes[query])


@inner
def _add_squares(value: float, cells: Floats, low: float, high: float, distance: Floats) -> None:
    """Add one numeric column's squared differences. A gap is as far away as it could be."""
    low, width = (low, high - low) if high > low else (0.0, math.inf)
    ours = (value - low) / width
    for row in range(len(cells)):
        theirs = (cells[row] - low) / width
        gap = ours - theirs
        if math.isnan(gap):
            known = theirs if math.isnan(ours) else ours
            gap = 1.0 if math.isnan(known) else max(known, 1 - known)
        distance[row] += gap * gap


@inner
def _count_nearest(distance: Floats, counts: Floats, votes: Floats) -> None:
    nearest = math.inf
    for row in range(len(distance)):
        if distance[row] < nearest:
            nearest, votes[0], votes[1] = distance[row], 0.0, 0.0
        if distance[row] == nearest:
            votes[0] += counts[row, 0]
            votes[1] += counts[row, 1]
