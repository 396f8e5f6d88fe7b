"""Pairing the columns of two files by content, so that their people can be compared.

Anchors are pairs of rows whose answers are unique in both files. If they are the same people,
the columns that the files share agree on them, whatever those columns are called.
"""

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
_RELIABLE = 0.95
_SHARE_OF_BEST = 0.6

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
        pairs = pairs[:1] + [
            pair for pair in _agreeing(ours, theirs, anchors) or pairs if pair.name != pairs[0].name
        ]
    paired = {pair.name for pair in pairs}
    pairs = _reliable(pairs + [pair for pair in namesakes if pair.name not in paired], anchors)
    names = {pair.name for pair in pairs}
    return _keys(pattern, pairs), tuple(name for name in theirs if name in names)


def _keys(pattern: Ints, pairs: list[_Pair]) -> Ints:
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
        (kappa, chance, name, other)
        for name, right in theirs.items()
        for other, left in ours.items()
        for kappa, chance in [_agreement(left[anchors[0]], right[anchors[1]])]
        if kappa
    ]
    best = max((kappa for kappa, *_ in found), default=0)
    pairs: dict[str, _Pair] = {}
    for kappa, _, name, other in sorted(found, key=lambda each: each[0] * (each[1] - 1)):
        is_free = other not in pairs and all(pair.name != name for pair in pairs.values())
        if is_free and kappa >= _SHARE_OF_BEST * best:
            words = _translation(ours[other][anchors[0]], theirs[name][anchors[1]])
            pairs[other] = _Pair(name, ours[other], _translated(theirs[name], words))
    return list(pairs.values())


def _translation(left: Ints, right: Ints) -> dict[int, int]:
    """Learn what a few recoded values stand for, such as 1 and 0 for yes and no."""
    values = np.unique(right)
    if len(values) > min(_MOST_TRANSLATED, len(right) / 10) or np.isin(values, left).all():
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


def _agreement(left: Ints, right: Ints) -> tuple[float, float]:
    """Give Cohen's (1960) kappa, 0 where chance could explain it, and the agreement by chance."""
    right = _translated(right, _translation(left, right))
    values, codes = np.unique(np.r_[left, right], return_inverse=True)
    shares = [np.bincount(side, None, len(values)) / len(side) for side in np.split(codes, 2)]
    seen, chance = float(np.mean(left == right)), float(shares[0] @ shares[1])
    error = np.sqrt((chance * (1 - chance) + 1 / len(left)) / len(left))
    return (seen - chance) / (1 - chance) if seen - chance > _LEAST_Z * error else 0.0, chance


def _reliable(pairs: list[_Pair], anchors: _Anchors) -> list[_Pair]:
    """Drop a column that was edited: one that differs where all the others agree."""
    if len(pairs) < 2 or len(anchors[0]) < _LEAST_ANCHORS:
        return pairs
    agrees = np.array([pair.first[anchors[0]] == pair.second[anchors[1]] for pair in pairs])
    kept = list(range(len(pairs)))
    for index in np.argsort(agrees.mean(axis=1), kind="stable"):
        rest_agree = agrees[[other for other in kept if other != index]].all(axis=0)
        is_overlap = len(kept) > 1 and rest_agree.mean() > 0.5
        if is_overlap and agrees[index, rest_agree].mean() < _RELIABLE:
            kept.remove(index)
    return [pairs[index] for index in kept]
