"""People who have the same id in two files, where the rest of their rows bears that out.

Two sites may number different children alike, and both may list them by outcome, age or score. So
each pair with one id is ranked, by how alike its rows are, among pairs of neighbouring ids with the
same outcomes. Strangers rank anywhere. One person ranks near the top, even with answers changed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
import pandas as pd

from asdscreen.audit._rows import sampled
from asdscreen.core import Bools, Cohort, Column, Exclusion, Floats, Ints, Role, first_rows, policy

_MOST_IDS = 4
_MOST_COMPARED = 200
_MOST_RANKED = 2_000
_MOST_CHARACTERS = 40
_FEWEST_IF_UNMARKED = 30
_NEIGHBOURS = 2
_EQUAL = 2.0
"""The weight of an equal cell, beyond that of its value being rare."""
_POWERS = np.array([0.7, 0.5, 0.35, 0.25, 0.17, 0.1, 0.03])[:, None]
"""If every id is one person's, ranks are distributed as rank ** power, from retests to copies."""
_TELLING = slice(2, None)
"""The weakest likeness confirms nothing, as a trend along the ids could leave that much."""
_SHARES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85)
_SCALES = np.array([3e-4, 1e-3, 3e-3, 1e-2, 3e-2])[:, None]
"""If only a share of the ids are, theirs are exponential with such a mean."""
_FEW_UNLIKE = 0.05
_THROUGHOUT = 0.9
_FEWEST_ACCIDENTS = 0.01


@dataclass(frozen=True, eq=False)
class SharedIds:
    """A column of each file, with ids in common.

    Attributes
    ----------
    codes
        For the stacked rows: equal where both files have one person, and otherwise -1.
    is_refuted
        Whether the rows say that those with one id are not all one person.
    """

    first: Column
    second: Column
    n_common: int
    codes: Ints
    is_refuted: bool

    @property
    def is_confirmed(self) -> bool:
        return bool(self.codes.max() >= 0)


def compare_ids(first: Cohort, second: Cohort, answers: Floats | None) -> Iterator[SharedIds]:
    """Judge each pairing of columns that could hold ids. `answers` are the stacked rows'."""
    is_case = np.r_[first.is_case, second.is_case]
    for (left, ours), (right, theirs) in product(_ids(first), _ids(second)):
        codes, ids = pd.factorize(pd.concat([ours, theirs]))
        rows = np.r_[ours.index, first.n_rows + theirs.index]
        sides = np.split(np.arange(len(rows)), [len(ours)])
        sides = [side[first_rows(codes[side])] for side in sides]
        common = np.intersect1d(codes[sides[0]], codes[sides[1]], assume_unique=True)
        if not len(common):
            continue
        padded = _padded(ids)
        pairs = np.array([rows[s[pd.Index(codes[s]).get_indexer(common)]] for s in sides])
        in_order = [rows[side[np.argsort(padded[codes[side]])]] for side in sides]
        is_same, is_refuted = _judge(
            _PairRanks(pairs, in_order, is_case),
            np.empty((len(is_case), 0)) if answers is None else answers,
            _covariates(first, second, {left.name, right.name}),
            _n_by_accident(*(padded[codes[side]] for side in sides)),
        )
        of_row = np.full(len(is_case), -1)
        of_row[rows] = np.where(np.isin(codes, common[is_same]), codes, -1)
        yield SharedIds(left, right, len(common), of_row, is_refuted)


def _ids(cohort: Cohort) -> Iterator[tuple[Column, pd.Series]]:
    """Give the likeliest columns of ids, each in one spelling and indexed by the rows' places."""
    marked = [
        column
        for column in cohort.columns
        if column.role is Role.PERSON
        # People born on one day are alike in age without being the same.
        or (column.exclusion is Exclusion.IDENTIFIER and "dates" not in column.reason)
    ]
    marked.sort(key=lambda column: column.role is not Role.PERSON)
    unmarked = (
        column
        for column in cohort.columns
        if cohort.items
        and cohort.n_rows >= _FEWEST_IF_UNMARKED
        and (column.role is Role.COVARIATE or column.exclusion is Exclusion.DROPPED)
        and cohort.frame[column.name][:_MOST_RANKED].is_unique
    )
    spelt = (
        (column, ids)
        for columns in (marked, unmarked)
        for column in columns
        if len(ids := _spelt(cohort, column.name)) > cohort.n_rows / 4
    )
    return islice(spelt, _MOST_IDS)


def _spelt(cohort: Cohort, name: str) -> pd.Series:
    """Spell ' k-007' as 'K7' and 7.0 as '7', leaving out what several people have."""
    codes, values = pd.factorize(cohort.frame[name])
    if values.dtype == float:
        if np.any(values % 1 > 0) or np.any(abs(values) > 2**53):
            return pd.Series(dtype=str)
        texts = pd.Index(list(map(str, values.astype(int).tolist())), dtype=str)
    else:
        texts = values.astype(str).str.upper().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
        texts = texts.str.replace(r"(?<=\d)[\W_]+(?=\d)", ":", regex=True)
        texts = texts.str.replace(r"(?<!\d)0+(?=\d)|(?<!\d):|:(?!\d)|[^\w:]|_", "", regex=True)
    n_people = np.bincount(codes[first_rows(cohort.person)] + 1, minlength=len(values) + 1)[1:]
    places = np.flatnonzero(np.r_[(n_people <= 2) & (texts != ""), False][codes])
    return pd.Series(texts[codes[places]], places)


def _padded(ids: pd.Index) -> np.ndarray:
    """Align ids on the right, so that they sort by number and their characters can be compared."""
    texts = np.array([text[-_MOST_CHARACTERS:] for text in ids.tolist()])
    return np.strings.rjust(texts, np.strings.str_len(texts).max())


def _n_by_accident(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Estimate how many ids two sites would share if each made its own in this pattern."""
    both = np.r_[ours, theirs]
    both = both[sampled(np.arange(len(both)), _MOST_RANKED)]
    characters = both.view("U1").reshape(len(both), -1)
    if not np.strings.isdigit(characters).any(axis=1).all():
        return np.inf  # Names are far from random letters.
    shares = [np.unique(place, return_counts=True)[1] / len(both) for place in characters.T]
    return float(np.prod([each @ each for each in shares]) * len(ours) * len(theirs))


def _covariates(first: Cohort, second: Cohort, taken: set[str]) -> Iterator[tuple[Floats, bool]]:
    """Stack those that have one name or meaning in both files, and say whether each has order."""
    ours, theirs = (
        {
            column.meaning or column.name.casefold(): cohort.frame[column.name]
            for column in cohort.columns
            if column.role is Role.COVARIATE and column.name not in taken
        }
        for cohort in (first, second)
    )
    for key in islice(filter(theirs.__contains__, ours), _MOST_COMPARED):
        left, right = ours[key], theirs[key]
        if left.dtype == right.dtype == float:
            yield np.r_[left, right], True
        elif left.dtype == right.dtype.name == "category":
            codes = pd.factorize(pd.concat([left.str.casefold(), right.str.casefold()]))[0]
            yield np.where(codes < 0, np.nan, codes), False


class _PairRanks:
    """How alike the pairs with one id are, and the pairs of neighbouring ids."""

    def __init__(self, pairs: Ints, in_order: list[Ints], is_case: Bools) -> None:
        self._n_pairs = pairs.shape[1]
        self.ranked = sampled(np.arange(self._n_pairs), _MOST_RANKED)
        """The pairs whose neighbours are taken, and which alone count as evidence."""
        neighbours = [
            _neighbours(pairs[:, self.ranked], side, rows[is_case[rows] == outcome], reach)
            for side, rows in enumerate(in_order)
            for reach in [min(_NEIGHBOURS * len(rows) // self._n_pairs, _MOST_RANKED)]
            for outcome in (False, True)
        ]
        self._pairs = np.hstack([pairs, *neighbours])
        self._total, self._n_cells = np.zeros((2, self._pairs.shape[1]))

    def compare(self, column: Floats, *, is_ordered: bool) -> None:
        """Weigh two cells by how few people's lie between them, or are equal to both."""
        codes = pd.factorize(column, sort=True)[0]
        up_to = np.r_[0, np.cumsum(np.bincount(codes + 1)[1:])]
        low, high = np.minimum(*codes[self._pairs]), np.maximum(*codes[self._pairs])
        is_filled = low >= 0
        low, high = low[is_filled], high[is_filled]
        rarity = -np.log((up_to[high + 1] - up_to[low]) / up_to[-1])
        self._total[is_filled] += np.where(low == high, rarity + _EQUAL, rarity * is_ordered)
        self._n_cells += is_filled

    def share_equal(self, column: Floats) -> float:
        return float(np.mean(np.equal(*column[self._pairs[:, : self._n_pairs]])))

    def ranks(self) -> Floats:
        """Give each pair's best and worst rank, from 0 to 1. They differ by ties."""
        likeness = np.round(self._total / np.maximum(self._n_cells, 1), 9)
        own, others = likeness[: self._n_pairs], np.sort(likeness[self._n_pairs :])
        n_above = len(others) - np.searchsorted(others, own, "right")
        n_not_below = len(others) - np.searchsorted(others, own, "left")
        ranks = np.array([n_above, n_not_below + 1]) / (len(others) + 1)
        return np.where(self._n_cells[: self._n_pairs] > 0, ranks, [[0], [1]])


def _neighbours(pairs: Ints, side: int, rows: Ints, reach: int) -> Ints:
    """Put in place of each pair's row on one side those near it in `rows`, if it is there."""
    places = pd.Index(rows).get_indexer(pairs[side])
    near = places[:, None] + np.r_[-reach:0, 1 : reach + 1]
    pair, step = np.nonzero((places[:, None] >= 0) & (near >= 0) & (near < len(rows)))
    found = pairs[:, pair]
    found[side] = rows[near[pair, step]]
    return found


def _judge(
    ranking: _PairRanks,
    answers: Floats,
    covariates: Iterable[tuple[Floats, bool]],
    n_accidents: float,
) -> tuple[Bools, bool]:
    """Choose the likeliest of all, some or none of the pairs being one person each."""
    for column in answers.T[:_MOST_COMPARED]:
        ranking.compare(column, is_ordered=True)
    by_answers = ranking.ranks()[:, ranking.ranked]
    # Ids may go with a covariate at both sites, as when girls and boys are numbered in turn. So
    # the answers can veto, and a covariate that then still agrees throughout is no evidence.
    is_vetoed = _mean(_log_lr(_if_all(by_answers))) < -np.log(policy.OVERLAP_VETO_ODDS)
    for column, is_ordered in covariates:
        if not (is_vetoed and ranking.share_equal(column) > _THROUGHOUT):
            ranking.compare(column, is_ordered=is_ordered)
    ranks = ranking.ranks()
    n_pairs, sample = ranks.shape[1], ranks[:, ranking.ranked]
    for_all = _mean(_log_lr(_if_all(sample)[_TELLING]))
    odds_all = for_all - np.log(
        policy.OVERLAP_ODDS_AGAINST_AN_ID * np.clip(n_accidents, _FEWEST_ACCIDENTS, n_pairs)
    )
    fits = np.array([_log_lr(_if_some(sample), share) for share in _SHARES])
    odds_some = _mean(fits.ravel()) - np.log(policy.OVERLAP_ODDS_AGAINST_AN_ID**2 * n_pairs)
    has_strangers = odds_some > odds_all and np.mean(sample[0] > 0.5) > _FEW_UNLIKE
    if odds_all > 0 and not (is_vetoed or has_strangers):
        return np.ones(n_pairs, bool), False
    place, scale = np.unravel_index(fits.argmax(), fits.shape)
    share = _SHARES[place]
    is_some = odds_some > 0 and _mean(_log_lr(_if_all(by_answers), share)) > 0
    return is_some & (share * _if_some(ranks)[scale] > 1 - share), is_vetoed or for_all < -1


def _if_all(ranks: Floats) -> Floats:
    """Give each pair's likelihood ratio against strangers, with a row for each power."""
    best, worst = ranks
    return (worst**_POWERS - best**_POWERS) / (worst - best)


def _if_some(ranks: Floats) -> Floats:
    best, worst = ranks
    return (np.exp(-best / _SCALES) - np.exp(-worst / _SCALES)) / (worst - best)


def _log_lr(ratios: Floats, share: float = 1) -> Floats:
    return np.log1p(share * (ratios - 1)).sum(axis=1)


def _mean(logs: Floats) -> float:
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))
