"""Rows that were copied or made up from others, as against those that are alike by chance.

Real answers clump: at a scale's ends, in subtypes, along correlated items. So each row is judged
against its own surroundings. Real people are alike where many others are nearly as alike, whereas
copying and interpolation put rows together even where there is nobody else. `_neighbourhoods`
applies this to rows that are equal, and `_closeness` to rows that are not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from asdscreen.cohorts._columns import ColumnIndex, some_rows
from asdscreen.cohorts.items._scale import LEAST_ITEMS
from asdscreen.core import OVERSAMPLED, Bools, Cohort, Copies, Floats, Ints, first_rows, policy
from asdscreen.instruments import MOST_ANSWERS
from asdscreen.stats import unit_columns

Hashes = NDArray[np.uint64]
_LEAST_TESTED_SHARE = 0.005
_MOST_MEASURES = 3
_MOST_ROWS_MEASURED = 20_000
_LEAST_PATTERNS_FOR_PASTING = 15
_LEAST_TO_COMPARE = 30
_MOST_COLUMNS = 64
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class _Repeats:
    """The equal rows on one side of the outcome.

    Attributes
    ----------
    n_originals
        For each row, how many different people its pattern would stand for, if there are copies.
    share
        The estimated share of the rows that are copies.
    n_seen, n_expected
        How many lone patterns recur, counting twice any that four rows have, and how many
        would by chance.
    """

    n_originals: Ints
    share: float = 0.0
    n_seen: int = 0
    n_expected: float = 0.0


def cell_hashes(index: ColumnIndex, name: str) -> Hashes:
    values = index.cells(name) if index.is_numeric(name) else index.levels(name).codes
    return pd.util.hash_array(values)


def find_copies(
    index: ColumnIndex,
    items: Sequence[str],
    scores: Sequence[str],
    background: Sequence[str],
    is_case: Bools,
    person: Ints,
    family: Ints | None = None,
) -> tuple[Copies, Ints]:
    """Find copied and made-up rows, and the groups that must stay on one side of a split.

    `scores` are totals and other sets of answers, and `background` the remaining covariates.
    """
    names = [*items, *scores, *background]
    answers = _keys(index, [*items, *scores]) + is_case
    pattern = pd.factorize(answers * _MIXER + _keys(index, background))[0]
    is_empty, is_flat = _empty_and_flat(index, items or names)
    # A person's own repeats already stay together.
    is_own_repeat = pd.Index(person * (pattern.max() + 1) + pattern).duplicated()
    rows = np.flatnonzero(~is_own_repeat & ~is_empty)
    n_found = _n_repeats(pattern[rows])
    free = _free(index, names, _one_each(pattern, rows))
    sides = rows[~is_case[rows]], rows[is_case[rows]]
    times = _times_pasted(pattern[rows])
    both = [_repeats(index, free, pattern, is_flat, side, times) for side in sides]
    n_copies, grouped, copied = _verdict(both)
    least = max(policy.COPIES_LEAST_SHARE * len(rows), 2 * n_copies, policy.COPIES_LEAST_ROWS)
    if items and n_found >= least:
        n_tied = _n_tied(index, answers, [name for name in background if name in free], rows)
        if n_tied >= least:
            n_copies, grouped, copied = n_tied, True, None
            both = [_Repeats(np.ones_like(side)) for side in sides]

    numbers = [index.cells(name) for name in free if index.is_numeric(name)]
    unrelated = person if family is None else family
    people = [_one_each(pattern, _one_each(unrelated, side[~is_flat[side]])) for side in sides]
    closeness = [_closeness(numbers, each) for each in people] if all(map(len, people)) else []
    made_up = _made_up_side(numbers, people, closeness, copied)
    if made_up is None and items:
        measures = [index.cells(n) for n in background if n in free and index.is_numeric(n)]
        made_up = _side_with_copied_answers(answers, measures[:_MOST_MEASURES], people, copied)
    resampled = copied if made_up is None else made_up
    copies = Copies(
        n_found,
        max(n_found - n_copies, 0.0),
        grouped,
        resampled_cases=None if resampled is None else bool(resampled),
        untraced=made_up is not None
        or (copied is None and _are_clustered(numbers, people, closeness)),
    )
    if not grouped:
        return copies, person
    original = -1 - np.arange(len(pattern))
    for side in (0, 1) if copied is None else (copied,):
        original[sides[side]] = _originals(pattern[sides[side]], both[side].n_originals)
    return copies, join_groups(person, original)


def without_oversampling(cohort: Cohort) -> Cohort:
    """Keep one of each copied person, since copies on one side overstate how common it is."""
    if cohort.copies is None or cohort.copies.resampled_cases is None or cohort.copies.untraced:
        return cohort
    return cohort.without(pd.Index(cohort.people.group).duplicated(), OVERSAMPLED)


def _keys(index: ColumnIndex, names: Sequence[str]) -> Hashes:
    keys = np.zeros(len(index.frame), np.uint64)
    for name in names:
        keys = keys * _MIXER + cell_hashes(index, name)
    return keys


def _n_repeats(keys: Hashes | Ints) -> int:
    return len(keys) - len(pd.unique(keys))


def _one_each(keys: Ints, rows: Ints) -> Ints:
    return rows[first_rows(keys[rows])]


def _empty_and_flat(index: ColumnIndex, names: Sequence[str]) -> tuple[Bools, Bools]:
    """Mark the rows that are blank, and those with one number all along. Anyone may give these."""
    lowest, highest = np.full((2, len(index.frame)), np.nan)
    has_text = np.zeros(len(index.frame), bool)
    for name in names:
        if index.is_numeric(name):
            np.fmin(lowest, index.cells(name), out=lowest)
            np.fmax(highest, index.cells(name), out=highest)
        else:
            has_text |= ~index.is_blank(name)
    return np.isnan(lowest) & ~has_text, (lowest == highest) & ~has_text


def _free(index: ColumnIndex, names: Sequence[str], rows: Ints) -> list[str]:
    """Choose the columns to judge by: enough of them, and none that follows from the others."""
    if not (names and len(rows)):
        return []
    names = [names[place] for place in some_rows(len(names), _MOST_COLUMNS)]
    rows = rows[some_rows(len(rows), 500)]
    cells = [
        index.cells(name)[rows]
        if index.is_numeric(name)
        else index.levels(name).by_row(np.arange(len(index.levels(name)), dtype=float), rows)
        for name in names
    ]
    values = pd.DataFrame(np.column_stack(cells), columns=names)
    worded = [name for name in names if not index.is_numeric(name)]
    values = values.drop(columns=_made_from_words(values.drop(columns=worded), values[worded]))
    # Ranks show a T-score for what it is, but not a sum that is mostly 0.
    free = values.columns[_free_columns(values)]
    return free[_free_columns(values[free].rank())].tolist()


_MOST_EXPLAINED = 0.9
_LEAST_SHARED_ROWS = 10


def _made_from_words(numbers: pd.DataFrame, codes: pd.DataFrame) -> list[str]:
    """Give the totals of answers in words, whose codes are in no order that a correlation sees."""
    codes = codes.loc[:, codes.nunique() <= MOST_ANSWERS]
    if codes.shape[1] < LEAST_ITEMS:
        return []
    design, found = pd.get_dummies(codes.astype("category")).to_numpy(float), []
    for name, column in numbers.items():
        rows = column.notna().to_numpy()
        if rows.sum() > 2 * design.shape[1]:
            known = column.to_numpy()[rows]
            gaps = known - design[rows] @ np.linalg.lstsq(design[rows], known)[0]
            found += [name] * bool(gaps.var() < (1 - _MOST_EXPLAINED) * known.var())
    return found


def _free_columns(cells: pd.DataFrame) -> Ints:
    """Give the columns that the others do not settle, as a total settles its T-score.

    The column with the highest variance inflation factor goes until none is high.
    """
    correlations = cells.corr(min_periods=_LEAST_SHARED_ROWS).fillna(0).to_numpy(copy=True)
    np.fill_diagonal(correlations, 1)
    free = np.flatnonzero(cells.max() > cells.min())
    while len(free) > 1:
        values, vectors = np.linalg.eigh(correlations[np.ix_(free, free)])
        inflation = vectors**2 @ (1 / values.clip(1e-6))
        if inflation.max() < 1 / (1 - _MOST_EXPLAINED):
            break
        free = np.delete(free, inflation.argmax())
    return free


_MOST_LONE_RATE = 0.5
_MOST_IN_A_LINE = 2


@dataclass(frozen=True, eq=False)
class _Neighbourhoods:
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


def _neighbourhoods(columns: Sequence[Ints]) -> _Neighbourhoods:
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
    return _Neighbourhoods(pattern, counts, n_near, rate, is_lone)


def _repeats(
    index: ColumnIndex, free: Sequence[str], pattern: Ints, is_flat: Bools, rows: Ints, times: int
) -> _Repeats:
    """Estimate the copies among these rows from the patterns that nobody should share."""
    own = pd.factorize(pattern[rows])[0]
    counts = np.bincount(own)
    if (times := max(times, _times_pasted(own))) > 1:
        return _Repeats((counts // times).clip(1)[own], 1 - 1 / times, len(counts))
    if not free or len(rows) - len(counts) <= _LEAST_TESTED_SHARE * len(rows):
        return _Repeats(counts[own])
    around = _neighbourhoods([index.levels(name).codes[rows] for name in free])
    is_judged = around.is_lone & (np.bincount(around.pattern, is_flat[rows]) == 0)
    towers = around.counts >= policy.COPIES_PASTED_RATIO * (around.n_near + 1)
    is_pasted = is_judged & towers & (around.counts >= policy.COPIES_LEAST_SHARE * len(rows))
    n_pasted = int((around.counts[is_pasted] - 1).sum())
    is_judged &= ~is_pasted
    if is_judged.sum() < 3:
        return _Repeats(counts[own])
    extra = around.counts[is_judged] - 1
    # One pattern can tower as a form's default, and two with neighbours as the ends of a scale.
    third, second = np.sort(extra)[-3:-1]
    extra = np.minimum(extra, np.where(around.n_near[is_judged] > 0, third, second))
    # A pattern that was seen at a low rate recurs about half as often as that rate.
    n_expected = float(around.rate[is_judged].sum()) / 2
    n_each = 1 + max(extra.sum() - n_expected, 0) / len(extra)
    # A common pattern stands for several people, but for no more than its neighbours make likely.
    most = np.where(is_flat[rows], np.inf, 1 + around.rate[around.pattern] / n_each)
    n_originals = np.minimum(counts[own] / n_each, most).round().clip(1).astype(np.int64)
    return _Repeats(
        np.where(is_pasted[around.pattern], 1, n_originals),
        float(1 - (1 - n_pasted / len(rows)) / n_each),
        int((extra > 0).sum() + (extra > 2).sum()) + n_pasted,
        n_expected,
    )


def _are_too_many(*repeats: _Repeats) -> bool:
    """Real people may repeat twice as often as expected, and three standard deviations more."""
    n_allowed = 2 * sum(each.n_expected for each in repeats)
    return sum(each.n_seen for each in repeats) >= n_allowed + 3 * (n_allowed + 1) ** 0.5


def _verdict(both: Sequence[_Repeats]) -> tuple[float, bool, int | None]:
    """Give the number of copies, whether to group them, and any side that has nearly all."""
    sizes = [len(each.n_originals) for each in both]
    shares = [each.share * _are_too_many(each) for each in both]
    if not (any(shares) or _are_too_many(*both)):
        return 0.0, False, None
    n_copies = sum(each.share * size for each, size in zip(both, sizes, strict=True))
    least = max(policy.COPIES_LEAST_SHARE / 2 * sum(sizes), policy.COPIES_LEAST_ROWS)
    # In a file with few copies all over, one side's may reach significance by luck.
    other = min(each.share for each in both) if max(shares) < 0.5 else min(shares)
    is_lopsided = all(sizes) and max(shares) >= max(
        policy.COPIES_LEAST_SHARE, policy.COPIES_LOPSIDED * other
    )
    grouped = max(shares) >= policy.COPIES_LEAST_SHARE or n_copies >= least
    return n_copies, grouped, int(np.argmax(shares)) if is_lopsided else None


def _n_tied(index: ColumnIndex, answers: Hashes, covariates: Sequence[str], rows: Ints) -> int:
    """Count the repeats that come of answers going with covariates, if they far exceed the rest.

    A block that was filled in from a few templates has no lone patterns, but shows in this.
    """
    rows = rows[~_empty_and_flat(index, covariates)[0][rows]]
    answers, details = answers[rows] * _MIXER, _keys(index, covariates)[rows]
    n_found = _n_repeats(answers + details)
    by_chance = _n_repeats(answers + np.random.default_rng(0).permutation(details))
    return n_found - by_chance if n_found >= policy.COPIES_LOPSIDED * by_chance else 0


def _times_pasted(pattern: Ints) -> int:
    """Give k if nearly every pattern occurs a multiple of k times, as natural repeats never do."""
    counts = np.bincount(pd.factorize(pattern)[0])
    if len(counts) < _LEAST_PATTERNS_FOR_PASTING:
        return 1
    return max((k for k in range(2, 11) if np.mean(counts % k == 0) >= 0.95), default=1)


def _originals(pattern: Ints, n_originals: Ints) -> Ints:
    """Deal out the rows of each pattern among the people whom it stands for."""
    turn = pd.Series(pattern).groupby(pattern).cumcount().to_numpy() % n_originals
    return pattern + (turn << 32)


def join_groups(person: Ints, pattern: Ints) -> Ints:
    """Put people who share any row into one group."""
    group = person
    while True:
        joined = pd.Series(group).groupby(pattern).transform("min")
        joined = joined.groupby(person).transform("min").to_numpy()
        if np.array_equal(joined, group):
            return pd.factorize(group)[0]
        group = joined


def _made_up_side(
    numbers: Sequence[Floats],
    sides: Sequence[Ints],
    found: Sequence["_Closeness | None"],
    copied: int | None,
) -> int | None:
    """Give the side whose distinct rows are too close, where the other side's are not.

    Relatives, and columns that are tied in ways that a surrogate lacks, affect both sides.
    """
    for side, own in enumerate(found):
        if own is None:
            continue
        other = found[1 - side] or _Closeness(0, 0, 0)
        error = 2 / np.sqrt(min(own.n_judged, max(other.n_judged, _LEAST_TO_COMPARE)))
        tail = own.tail - 2 * max(other.tail, 0)
        if other.n_judged >= _LEAST_TO_COMPARE and tail > policy.MADE_UP_LEAST_EXCESS + error:
            return side
        # Real clumps can shift all the rows a little, so that counts only with a second sign.
        if own.shift - max(other.shift, 0) > error and (
            side == copied or _is_off_grid(numbers, sides[side], sides[1 - side])
        ):
            return side
    return None


def _are_clustered(
    numbers: Sequence[Floats], sides: Sequence[Ints], found: Sequence["_Closeness | None"]
) -> bool:
    """Tell whether rows on both sides come in close clusters that share their outcome.

    A real signal changes smoothly, so the nearest row is hardly likelier to share it than the next.
    """
    if not found or not all(each and each.tail > policy.MADE_UP_LEAST_EXCESS for each in found):
        return False
    rows = _region(numbers, np.concatenate(sides))
    points, side = (
        unit_columns(np.column_stack([c[rows] for c in numbers])),
        np.isin(rows, sides[1]),
    )
    queries = some_rows(len(rows), 5 * _N_QUERIES)
    remoteness = (points**2).sum(axis=1) - 2 * points[queries] @ points.T
    remoteness[np.arange(len(queries)), queries] = np.inf
    agrees = side[remoteness.argsort(axis=1)[:, : _N_NEIGHBOURS // 2]] == side[queries, None]
    gains = agrees[:, 0] - agrees[:, _N_LEVELLED:].mean(axis=1)
    return bool(gains.mean() * np.sqrt(len(gains)) > policy.RELATED_LEAST_Z * gains.std())


def _side_with_copied_answers(
    answers: Hashes, measures: Sequence[Floats], sides: Sequence[Ints], copied: int | None
) -> int | None:
    """Give the one side whose distinct rows pair off, with equal answers and nearly equal measures.

    Rounding turns a row between two yes/no forms into a copy of one, but with an age of its own.
    """

    def pairs_off(measure: Floats, side: int) -> bool:
        rows = sides[side][some_rows(len(sides[side]), _MOST_ROWS_MEASURED)]
        rows = rows[~np.isnan(measure[rows])]
        deciles = np.searchsorted(np.sort(measure[rows]), measure[rows]) * 10 // max(len(rows), 1)
        keys, deciles = answers[rows] * _MIXER, deciles.astype(np.uint64)
        by_chance = _n_repeats(keys + np.random.default_rng(0).permutation(deciles))
        least = max(policy.COPIES_LEAST_SHARE / 2 * len(rows), 2 * policy.COPIES_LEAST_ROWS)
        # Where exact copies already show resampling, less is needed.
        return _n_repeats(keys + deciles) >= 2 * by_chance + least / (2 if side == copied else 1)

    found = [any(pairs_off(measure, side) for measure in measures) for side in (0, 1)]
    return found.index(True) if sum(found) == 1 else None


def _is_off_grid(numbers: Sequence[Floats], rows: Ints, others: Ints) -> bool:
    """Tell whether many rows have fractions of their own where the others have whole numbers.

    Imputed and prorated answers are fractions too, but the same ones recur.
    """
    rows, others = (each[some_rows(len(each), 2000)] for each in (rows, others))
    n_odd = np.zeros(len(rows))
    for column in numbers:
        if not np.any(column[others] % 1 > 0):
            n_odd += (column[rows] % 1 > 0) & ~pd.Index(column[rows]).duplicated(keep=False)
    return bool(np.mean(n_odd >= 2) >= policy.COPIES_LEAST_SHARE)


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


@dataclass(frozen=True)
class _Closeness:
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


def _closeness(columns: Sequence[Floats], rows: Ints) -> _Closeness | None:
    """Compare rows with surrogates that have the same values, blanks and rank correlations."""
    if len(columns) < 2 or len(rows) < _LEAST_ROWS:
        return None
    rows = _region(columns, rows)
    cells = _distinct(np.column_stack([column[rows] for column in columns]))
    if len(cells) < _LEAST_ROWS:
        return None
    observed = _gaps(cells)
    ranks = unit_columns(pd.DataFrame(cells).rank().to_numpy())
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
        found = _Closeness(tail, _excess(observed, null, 1), observed.shape[1])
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
    points = _levelled(unit_columns(cells))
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
