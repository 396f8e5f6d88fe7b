"""Whether people lie closer to each other than independent people would.

Real answers clump: at a scale's ends, in subtypes, along correlated items. So each row is judged
against its own surroundings. Real people are alike where many others are nearly as alike, whereas
copying and interpolation put rows together even where there is nobody else. `neighbourhoods`
applies this to rows that are equal, and `closeness` to rows that are not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import some_rows
from asdscreen.core import Bools, Floats, Ints

_MOST_EXPLAINED = 0.9
_LEAST_SHARED_ROWS = 10
_MOST_LONE_RATE = 0.5
_MOST_IN_A_LINE = 2
_LEAST_ROWS = 15
_MOST_ROWS = 3000
_N_QUERIES = 200
_N_NEIGHBOURS = 30
_N_ENDS = 3
_N_SURROGATES = 3
_N_LEVELLED = 5
_MARGIN = 0.9
"""Real rows may be this much closer than a surrogate's, which has only their correlations."""
_TAIL = 0.25


def free_columns(cells: Floats) -> Ints:
    """Give the columns that the others do not settle, as a total settles its T-score.

    The column with the highest variance inflation factor, on ranks, goes until none is high.
    """
    ranks = pd.DataFrame(cells).rank()
    correlations = ranks.corr(min_periods=_LEAST_SHARED_ROWS).fillna(0).to_numpy(copy=True)
    np.fill_diagonal(correlations, 1)
    free = np.flatnonzero(ranks.max() > ranks.min())
    while len(free) > 1:
        values, vectors = np.linalg.eigh(correlations[np.ix_(free, free)])
        inflation = vectors**2 @ (1 / values.clip(1e-6))
        if inflation.max() < 1 / (1 - _MOST_EXPLAINED):
            break
        free = np.delete(free, inflation.argmax())
    return free


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """What surrounds each distinct row, or pattern. A neighbour differs in just one column.

    Attributes
    ----------
    pattern
        Each row's pattern.
    counts, n_near
        How many rows have the pattern, and how many are its neighbours.
    rate
        How many independent people the neighbours imply for the pattern itself.
    is_lone
        Whether it is so rare that a second person with it is unlikely.
    """

    pattern: Ints
    counts: Ints
    n_near: Floats
    rate: Floats
    is_lone: Bools


def neighbourhoods(columns: Sequence[Ints]) -> Neighbourhoods:
    """Find every pattern's neighbours, given columns of level codes with -1 for a blank.

    For each independent person with a pattern, those who differ in one column should number the
    odds against the pattern's value there. So neighbours over summed odds estimate its rate.
    """
    weights = np.random.default_rng(0).integers(1 << 62, size=len(columns))
    pattern, keys = pd.factorize(sum(c * w for c, w in zip(columns, weights, strict=True)))
    counts = np.bincount(pattern)
    example = np.empty(len(keys), np.int64)
    example[pattern] = np.arange(len(pattern))
    n_near, odds, n_in_line = np.zeros((3, len(keys)))
    for column, weight in zip(columns, weights, strict=True):
        values = column[example]
        line = pd.factorize(keys - values * weight)[0]
        n_near += np.bincount(line, counts)[line] - counts
        n_in_line = np.maximum(n_in_line, np.bincount(line)[line] - 1)
        odds += np.where(values < 0, 0, len(values) / np.bincount(values + 1)[values + 1] - 1)
    rate = n_near / odds.clip(1)
    # With many neighbours along one column, the other columns together are commonplace.
    is_lone = (rate <= _MOST_LONE_RATE) & (n_in_line <= _MOST_IN_A_LINE) & (odds >= 1)
    return Neighbourhoods(pattern, counts, n_near, rate, is_lone)


@dataclass(frozen=True)
class Closeness:
    """How much closer distinct rows lie than a surrogate's: 0 if no closer, and 1 at most.

    Attributes
    ----------
    tail
        About the share of rows that are far too close.
    shift
        Somers' D over all rows. It has more power, but real clumps move it too.
    n_judged
        The rows that these rest on.
    """

    tail: float
    shift: float
    n_judged: int


def closeness(columns: Sequence[Floats], rows: Ints) -> Closeness | None:
    """Compare rows with surrogates that have the same values, blanks and rank correlations."""
    if len(columns) < 2 or len(rows) < _LEAST_ROWS:
        return None
    rows = _region(columns, rows)
    cells = _distinct(np.column_stack([column[rows] for column in columns]))
    if len(cells) < _LEAST_ROWS:
        return None
    observed = _gaps(cells)
    ranks = _standardised(pd.DataFrame(cells).rank().to_numpy())
    values, vectors = np.linalg.eigh(ranks.T @ ranks)
    root, ordered = (vectors * np.sqrt(values.clip(0))).T, np.sort(cells, axis=0)
    random, gaps = np.random.default_rng(0), []
    for _ in range(_N_SURROGATES):
        # A Gaussian copula orders each column's own values (Iman and Conover 1982).
        latent = np.where(np.isnan(cells), np.nan, random.standard_normal(cells.shape) @ root)
        surrogate = np.empty_like(cells)
        np.put_along_axis(surrogate, latent.argsort(axis=0), ordered, axis=0)
        gaps.append(_gaps(_distinct(surrogate)))
        null = np.sort(np.hstack(gaps))
        tail = _excess(observed / _MARGIN, null, _TAIL)
        found = Closeness(tail, _excess(observed, null, 1), observed.shape[1])
        if max(found.tail, found.shift) < 1.5 / np.sqrt(found.n_judged):
            break
    return found


def _region(columns: Sequence[Floats], rows: Ints) -> Ints:
    """Narrow many rows to a box of them, since a random sample would part close rows."""
    for column in [*columns] * 10:
        if len(rows) <= _MOST_ROWS:
            break
        values = np.nan_to_num(column[rows], nan=-np.inf)
        middle = np.sort(values[some_rows(len(values), 101)])[50]
        is_low = values <= middle if middle < values.max() else values < middle
        smaller, larger = sorted((rows[is_low], rows[~is_low]), key=len)
        rows = smaller if len(smaller) >= _MOST_ROWS / 2 else larger
    return rows[some_rows(len(rows), _MOST_ROWS)]


def _distinct(cells: Floats) -> Floats:
    hashes = pd.util.hash_array(cells.ravel()).reshape(cells.shape)
    weights = np.random.default_rng(0).integers(1 << 62, size=cells.shape[1], dtype=np.uint64)
    return cells[np.unique(hashes @ (2 * weights + 1), return_index=True)[1]]


def _standardised(cells: Floats) -> Floats:
    """Give each column a mean of 0 and a length of 1, with blanks at the mean."""
    is_filled = ~np.isnan(cells)
    means = np.where(is_filled, cells, 0).sum(axis=0) / is_filled.sum(axis=0).clip(1)
    centred = np.where(is_filled, cells - means, 0)
    return centred / np.linalg.norm(centred, axis=0).clip(1e-9)


def _levelled(points: Floats) -> Floats:
    """Shrink the leading components to the size of the next, so that subtypes overlap."""
    values, vectors = np.linalg.eigh(points.T @ points)
    level = max(values[-_N_LEVELLED - 1 :][0], 1e-3)
    return points @ (vectors * np.sqrt(level / values.clip(level)))


def _gaps(cells: Floats) -> Floats:
    """Give some rows' distances to the nearest row, and to the nearest segment between two rows.

    Jitter shortens the first, and interpolation both. Each is divided by the distance to a far
    neighbour, so that it does not depend on how crowded the place is.
    """
    points = _levelled(_standardised(cells))
    queries, n_neighbours = some_rows(len(points), _N_QUERIES), min(_N_NEIGHBOURS, len(points) - 1)
    if n_neighbours < 1:
        return np.ones((2, 1))
    remoteness = (points**2).sum(axis=1) - 2 * points[queries] @ points.T
    remoteness[np.arange(len(queries)), queries] = np.inf
    near = np.argpartition(remoteness, n_neighbours - 1)[:, :n_neighbours]
    near = np.take_along_axis(near, np.take_along_axis(remoteness, near, 1).argsort(), 1)
    offsets = points[near] - points[queries, None]
    squares = np.einsum("qnc,qnc->qn", offsets, offsets)
    to_end = squares[:, :_N_ENDS, None]
    along = to_end - offsets[:, :_N_ENDS] @ offsets.transpose(0, 2, 1)
    length = (2 * along - to_end + squares[:, None]).clip(1e-18)
    step = (along / length).clip(0, 1)
    to_segment = (to_end - 2 * step * along + step**2 * length).min(axis=(1, 2))
    ratios = np.array([squares[:, 0], to_segment]) / squares[:, -1].clip(1e-18)
    return np.sqrt(ratios.round(9).clip(0))  # Rounded, so that equal distances tie.


def _excess(observed: Floats, null: Floats, tail: float) -> float:
    """Score how low the gaps rank among sorted null gaps, within the null's lowest `tail`."""

    def score(gaps: Floats, among: Floats) -> float:
        ranks = np.searchsorted(among, gaps, "left") + np.searchsorted(among, gaps, "right")
        return float((1 - ranks / (2 * len(among) * tail)).clip(0).mean())

    pairs = zip(observed, null, strict=True)
    return max((score(gaps, among) - tail / 2) / (1 - tail / 2) for gaps, among in pairs)
