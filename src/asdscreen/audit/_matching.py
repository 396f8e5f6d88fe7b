"""Pairing the columns of two files by content, so that their people can be compared.

Anchors are pairs of rows whose answers are unique in both files. If they are the same people,
the columns that the files share agree on them, whatever those columns are called.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.audit._rows import row_keys, sampled
from asdscreen.core import Cohort, Exclusion, Ints, Role

_LEAST_Z = 3.5
_LEAST_ANCHORS = 5
_MOST_ANCHORS = 1_000
_MOST_COLUMNS = 50
_MOST_TRANSLATED = 6

_Anchors = tuple[Ints, Ints]


@dataclass(frozen=True, eq=False)
class _Pair:
    """A column of each file, coded alike. `name` is the second file's."""

    name: str
    first: Ints
    second: Ints


def matching_keys(first: Cohort, second: Cohort, pattern: Ints) -> tuple[Ints, tuple[str, ...]]:
    """Give the stacked rows keys that are equal where all agrees, and name the columns used."""
    ours, theirs = _comparable(first), _comparable(second)
    namesakes = [
        _Pair(name, ours[name], theirs[name])
        for name in second.covariates
        if name in ours and name in theirs and pd.Index(theirs[name]).isin(ours[name]).mean() > 0.5
    ]
    anchors = _anchors(pattern, first.n_rows)
    pairs = _agreeing(ours, theirs, anchors)
    if pairs:
        # With the surest column in the key, more rows are unique and more anchors are true.
        anchors = _anchors(_keys(pattern, pairs[:1]), first.n_rows)
        pairs = pairs[:1] + _agreeing(ours, theirs, anchors) + pairs[1:]
    used: dict[str, _Pair] = {}
    for pair in pairs + namesakes:
        if pair.name not in used and not _was_edited(pair, _keys(pattern, used.values())):
            used[pair.name] = pair
    # A partly edited column shows itself only once the others tell people apart.
    for name, pair in reversed(list(used.items())):
        if _was_edited(pair, _keys(pattern, (kept for kept in used.values() if kept is not pair))):
            del used[name]
    return _keys(pattern, used.values()), tuple(name for name in theirs if name in used)


def _keys(pattern: Ints, pairs: Iterable[_Pair]) -> Ints:
    return row_keys(np.column_stack([pattern, *(np.r_[p.first, p.second] for p in pairs)]))


def _comparable(cohort: Cohort) -> dict[str, Ints]:
    """Hash the columns that do not follow from the answers, ignoring case and punctuation."""
    names = [
        column.name
        for column in cohort.columns
        if column.role in (Role.COVARIATE, Role.PERSON) or column.exclusion is Exclusion.IDENTIFIER
    ]
    hashed = {}
    for name in names[:_MOST_COLUMNS]:
        codes, values = pd.factorize(cohort.frame[name])
        if values.dtype != float:
            values = values.astype(str).str.casefold().str.replace(r"[\s'\"_-]", "", regex=True)
        hashed[name] = np.r_[pd.util.hash_array(values.to_numpy()).view(np.int64), 0][codes]
    return hashed


def _anchors(keys: Ints, n_first: int) -> _Anchors:
    ours, theirs = np.split(keys, [n_first])
    alone = [np.flatnonzero(np.bincount(side)[side] == 1) for side in (ours, theirs)]
    _, left, right = np.intersect1d(ours[alone[0]], theirs[alone[1]], return_indices=True)
    some = sampled(np.arange(len(left)), _MOST_ANCHORS)
    return alone[0][left[some]], alone[1][right[some]]


def _agreeing(ours: dict[str, Ints], theirs: dict[str, Ints], anchors: _Anchors) -> list[_Pair]:
    """Pair each column with the one that it agrees with most, the surest pair first."""
    if len(anchors[0]) < _LEAST_ANCHORS:
        return []
    found = [
        (excess, name, other)
        for name, right in theirs.items()
        for other, left in ours.items()
        if (excess := _excess_agreement(left[anchors[0]], right[anchors[1]]))
    ]
    pairs: dict[str, _Pair] = {}
    for _, name, other in sorted(found, key=lambda each: -each[0]):
        if other not in pairs and all(pair.name != name for pair in pairs.values()):
            words = _translation(ours[other][anchors[0]], theirs[name][anchors[1]])
            pairs[other] = _Pair(name, ours[other], _translated(theirs[name], words))
    return list(pairs.values())


def _translation(left: Ints, right: Ints) -> dict[int, int]:
    """Learn what a few recoded values stand for, such as 1 and 0 for yes and no."""
    values = np.unique(right)
    if len(values) > min(_MOST_TRANSLATED, len(right) / 10) or np.isin(values, left).all():
        return {}
    if len(np.unique(left)) > len(values) + 1:
        return {}
    words = {}
    for value in values:
        meanings, counts = np.unique(left[right == value], return_counts=True)
        words[int(value)] = int(meanings[counts.argmax()])
    return words if len(set(words.values())) == len(words) else {}


def _translated(cells: Ints, words: dict[int, int]) -> Ints:
    result = cells.copy()
    for value, meaning in words.items():
        result[cells == value] = meaning
    return result


def _excess_agreement(left: Ints, right: Ints) -> float:
    """Give the share that agrees beyond chance (Cohen 1960), or 0 where it is not significant."""
    right = _translated(right, _translation(left, right))
    values, codes = np.unique(np.r_[left, right], return_inverse=True)
    shares = [np.bincount(side, None, len(values)) / len(side) for side in np.split(codes, 2)]
    seen, chance = float(np.mean(left == right)), float(shares[0] @ shares[1])
    error = np.sqrt((chance * (1 - chance) + 1 / len(left)) / len(left))
    return seen - chance if seen - chance > _LEAST_Z * error else 0.0


def _was_edited(pair: _Pair, keys: Ints) -> bool:
    """Say whether a column parts far more rows across the files than it does within them."""
    n_first, n_second = len(pair.first), len(pair.second)
    ours, theirs = np.split(keys, [n_first])
    our_finer, their_finer = np.split(_keys(keys, [pair]), [n_first])
    parted = _n_distinct(our_finer) + _n_distinct(their_finer)
    parted -= _n_distinct(ours) + _n_distinct(theirs)
    by_chance = parted * 2 * n_first * n_second / (n_first**2 + n_second**2)
    lost = _n_distinct(ours[np.isin(ours, theirs)])
    lost -= _n_distinct(ours[np.isin(our_finer, their_finer)])
    return bool(lost > by_chance + _LEAST_Z * np.sqrt(by_chance + 1))


def _n_distinct(keys: Ints) -> int:
    return int(np.count_nonzero(np.bincount(keys)))
