"""Whether the rows of two files match more often than different people's would.

Among rows with equal answers, the same people also agree on every column that the files share,
whatever it is called. Columns are paired one at a time, while that makes the agreement harder to
put down to chance. The weights are those of record linkage (Fellegi and Sunter 1969).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from asdscreen.audit._rows import row_keys
from asdscreen.core import Bools, Cohort, Exclusion, Floats, Ints, Role, first_rows, policy

_SHARES = np.r_[0, np.geomspace(0.002, 0.5, 25), 0.7, 0.9, 0.999]
_DEPENDENCE = 1.25
"""Allows for columns that go with the answers, and so agree more often where those do."""

_MOST_ROWS = 6_000
_MOST_COLUMNS = 30
_MOST_RECODED = 4
_MOST_PAIRS = 10
_CORRECTED = 0.005
"""The share of a shared column's cells that may differ without its being set aside."""

_TILTS = np.geomspace(0.002, 20, 60)
_NEAR = 0.05
"""The share of a file's length within which equal rows may be one form sent twice."""
_MOST_ROWS_APART = 50
_FEWEST_BLOCKS = 5
_TWIN_MARGIN = 1.75
"""Twins within a file are few, so their rate is known only roughly."""


@dataclass(frozen=True, eq=False)
class ColumnPair:
    """A column of each file, stacked and coded alike."""

    first: str
    second: str
    codes: Ints
    search_penalty: float
    """The log of the number of pairings tried."""


@dataclass(frozen=True, eq=False)
class Agreement:
    """For each row that is sought: whether it has a match, and the chance of one by accident."""

    is_matched: Bools
    chance: Floats

    @classmethod
    def of(
        cls, pattern: Ints, pairs: Sequence[ColumnPair], among: Bools, sought: Bools
    ) -> "Agreement":
        def n_alike(keys: Ints) -> Ints:
            return (np.bincount(keys[among], minlength=len(keys))[keys] - among)[sought]

        rest = keys_of(np.zeros_like(pattern), pairs)
        n_matches = n_alike(keys_of(pattern, pairs))
        # A match must not make its own values look common, so a typical count stands in for it.
        typical = among.sum() * np.prod([_chance_of_equal(pair.codes) for pair in pairs])
        usual = (n_alike(rest) - (n_matches > 0) + np.clip(2 * typical, 1e-3, 1)) / among.sum()
        return cls(n_matches > 0, 1 - np.maximum(1 - _DEPENDENCE * usual, 0) ** n_alike(pattern))

    def weigh(self, n_expected: float = 0) -> tuple[float, float]:
        """Give the log likelihood ratio for some rows being shared, and the likeliest number.

        `n_expected` matches are granted on top of those by accident.
        """
        has_answers = self.chance > 0
        n_rows = int(has_answers.sum())
        chance = np.minimum(self.chance[self.is_matched] + n_expected / max(n_rows, 1), 1)
        fits = np.log1p(np.outer(_SHARES, 1 / chance - 1)).sum(axis=1)
        fits += (n_rows - len(chance)) * np.log1p(-_SHARES)
        return float(fits.max()), float(_SHARES[fits.argmax()] * n_rows)

    @property
    def n_by_accident(self) -> float:
        share = self.weigh()[1] / max(int(np.count_nonzero(self.chance)), 1)
        accident = (1 - share) * self.chance[self.is_matched]
        return float(np.sum(accident / (accident + share)))


def keys_of(pattern: Ints, pairs: Sequence[ColumnPair]) -> Ints:
    """Give rows equal keys where their patterns and all the pairs agree."""
    for pair in pairs:
        pattern = pd.factorize(pattern * (pair.codes.max() + 1) + pair.codes)[0]
    return pattern


def in_smaller_file(is_first: Bools) -> Bools:
    """Give the rows to seek. The larger file says better how common each value is."""
    return is_first if 2 * is_first.sum() < len(is_first) else ~is_first


def at_rows(pairs: Sequence[ColumnPair], rows: Ints) -> list[ColumnPair]:
    return [replace(pair, codes=pair.codes[rows]) for pair in pairs]


def _chance_of_equal(codes: Ints) -> float:
    return float(np.sum((np.bincount(codes) / len(codes)) ** 2))


def pair_columns(first: Cohort, second: Cohort, pattern: Ints) -> list[ColumnPair]:
    """Pair the columns that the files share. `pattern` numbers the stacked rows' answers."""
    rows = _telling_rows(pattern, first.n_rows)
    pattern, is_sought = pd.factorize(pattern[rows])[0], in_smaller_file(rows < first.n_rows)
    if not is_sought.any():
        return []
    whole = list(_candidates(first, second))
    candidates = at_rows(whole, rows)

    def agreement(pairs: list[ColumnPair]) -> Agreement:
        return Agreement.of(pattern, pairs, ~is_sought, is_sought)

    def was_edited(pair: ColumnPair, others: list[ColumnPair]) -> bool:
        before, keys = agreement(others), keys_of(pattern, others)[is_sought]
        n_before, n_after = (
            len(np.unique(keys[each.is_matched])) for each in (before, agreement([*others, pair]))
        )
        expected = before.n_by_accident + _CORRECTED * n_before
        return bool(n_before - n_after > expected + 3 * expected**0.5)

    chosen: list[ColumnPair] = []
    left = candidates
    while left and len(chosen) < _MOST_PAIRS:
        so_far = agreement(chosen).weigh()[0]
        gains = [
            agreement([*chosen, pair]).weigh()[0] - pair.search_penalty - so_far for pair in left
        ]
        ranked = (left[i] for i in np.argsort(gains)[::-1] if gains[i] >= 0)
        best = next((pair for pair in ranked if not (chosen and was_edited(pair, chosen))), None)
        if best is None:
            break
        chosen.append(best)
        left = [pair for pair in left if pair.first != best.first and pair.second != best.second]
    # A partly edited column shows itself only once the others tell people apart.
    for pair in chosen[:]:
        if (others := [kept for kept in chosen if kept is not pair]) and was_edited(pair, others):
            chosen = others
    return [whole[candidates.index(pair)] for pair in chosen]


def namesakes(first: Cohort, second: Cohort) -> list[ColumnPair]:
    """Give the covariates that have the same name, and values in common, in both files."""
    return [
        pair
        for pair in _candidates(first, second)
        if pair.first == pair.second and pair.first in first.covariates and not pair.search_penalty
    ]


def _telling_rows(pattern: Ints, n_first: int) -> Ints:
    """Give every row or, of large files, those with the rarest answers that occur in both."""
    if len(pattern) <= _MOST_ROWS:
        return np.arange(len(pattern))
    sizes = np.bincount(pattern)
    common = np.intersect1d(pattern[:n_first], pattern[n_first:])
    common = common[np.argsort(sizes[common], kind="stable")]
    n_kept = np.searchsorted(np.cumsum(sizes[common]), _MOST_ROWS) + 1
    return np.flatnonzero(np.isin(pattern, common[:n_kept]))


def _candidates(first: Cohort, second: Cohort) -> Iterator[ColumnPair]:
    """Give the ways in which each column of the second file could be one of the first."""
    ours = list(_comparable(first, second))
    for name, right in _comparable(second, first):
        ways = [(other, codes) for other, left in ours for codes in _codings(left, right)]
        for other, codes in ways:
            rivals = [way for way in ways if way[0] == name] if other == name else ways
            yield ColumnPair(other, name, codes, float(np.log(len(rivals))))


def _comparable(cohort: Cohort, other: Cohort) -> Iterator[tuple[str, Ints]]:
    """Hash the columns that do not follow from the answers, ignoring case and punctuation."""
    columns = [
        column
        for column in cohort.columns
        if column.role in (Role.COVARIATE, Role.PERSON) or column.exclusion is Exclusion.IDENTIFIER
    ]
    wants_years = all(column.meaning != "age-months" for column in other.columns)
    for column in columns[:_MOST_COLUMNS]:
        codes, values = pd.factorize(cohort.frame[column.name])
        forms = [values]
        if values.dtype != float:
            forms = [values.astype(str).str.casefold().str.replace(r"[\s'\"_-]", "", regex=True)]
        elif column.meaning == "age-months" and wants_years:
            forms += [values // 12, (values + 6) // 12]
        for form in forms:
            yield column.name, np.r_[pd.util.hash_array(form.to_numpy()).view(np.int64), 0][codes]


def _codings(left: Ints, right: Ints) -> Iterator[Ints]:
    """Stack two columns that have values in common, or a few values that may be recoded."""
    (ours, our_values), (theirs, their_values) = pd.factorize(left), pd.factorize(right)
    is_common = np.isin(their_values, our_values) & (their_values != 0)
    if is_common.sum() >= 2:
        yield row_keys(np.r_[left, right])
    elif 2 <= len(our_values) == len(their_values) <= _MOST_RECODED:
        for meanings in permutations(range(len(our_values))):
            yield np.r_[ours, np.array(meanings)[theirs]]


def separate_forms(keys: Ints, person: Ints, is_first: Bools, columns: list[Floats | Ints]) -> Ints:
    """Give the rows that are neither a person's own repeat nor a form sent twice.

    Such forms are neighbours. Where both files have them, cutting one file in two parts others,
    which then stand alone at the same place in each half. In a file that is sorted by one of the
    `columns` that make the keys, different people with equal keys are neighbours too.
    """
    rows = first_rows(person * len(keys) + keys)
    if any(
        _is_in_blocks(each[rows][is_first[rows] == side]) for each in columns for side in (0, 1)
    ):
        return rows
    cells = pd.DataFrame({"key": keys[rows], "file": is_first[rows]})
    cells["place"] = cells.groupby("file").cumcount() / cells.groupby("file").key.transform("size")
    near = min(_NEAR, _MOST_ROWS_APART / cells.file.value_counts().max())
    is_resent = cells.groupby(["file", "key"]).place.diff() < near
    if min(is_resent[cells.file].sum(), is_resent[~cells.file].sum()) <= 2:
        return rows
    is_alone = share_around((cells.groupby("key").file.transform("nunique") == 2).to_numpy()) < 0.5
    is_resent |= (cells.sort_values("place").groupby("key").place.diff() < near) & is_alone
    return rows[~is_resent.sort_index().to_numpy()]


def _is_in_blocks(values: Floats | Ints) -> bool:
    """Say whether equal values lie together, perhaps within each of a few groups."""
    n_values, n_blocks = len(pd.unique(values)), np.count_nonzero(np.diff(values)) + 1
    return bool(n_values >= _FEWEST_BLOCKS and n_blocks <= min(3 * n_values, len(values) / 2))


def share_around(is_matched: Bools | Floats) -> Floats:
    return pd.Series(is_matched).rolling(9, center=True, min_periods=1).mean().to_numpy()


def is_long_form(answers: Floats, pattern: Ints, is_first: Bools) -> bool:
    """Two matches are enough where a form is so long that nobody within a file has a twin."""
    ours, theirs = pattern[is_first], pattern[~is_first]
    if len(np.intersect1d(ours, theirs)) < 2 or any(
        np.bincount(p).max() > 1 for p in (ours, theirs)
    ):
        return False
    shares = [np.unique(column, return_counts=True)[1] / len(column) for column in answers.T]
    return bool(
        np.prod([each @ each for each in shares]) * len(ours) * len(theirs)
        < policy.OVERLAP_LONG_FORM_CHANCE
    )


def outnumber_twins(keys: Ints, is_first: Bools) -> bool:
    """Compare the keys in both files with what dealing everyone out afresh would give.

    Chernoff's bound on the chance holds for a handful of keys too, as a normal curve does not.
    """
    n_shared = len(np.intersect1d(keys[is_first], keys[~is_first]))
    sizes, n_keys = np.unique(np.bincount(keys), return_counts=True)
    part = is_first.mean()
    in_both = np.where(sizes > 1, 1 - part**sizes - (1 - part) ** sizes, 0)
    bounds = np.log1p(np.outer(np.expm1(_TILTS), in_both)) @ n_keys - _TILTS * n_shared
    return bool(bounds.min() < np.log(policy.OVERLAP_ALPHA))


def agree_beyond_chance(
    pattern: Ints, pairs: list[ColumnPair], is_first: Bools, *, allowing_for_twins: bool
) -> bool:
    """Ask whether equal answers go with equal columns, perhaps more than within either file."""
    is_sought = in_smaller_file(is_first)
    if not pairs or not is_sought.any():
        return False
    n_twins = 0.0
    if allowing_for_twins:
        n_twins = (is_first.sum() * (~is_first).sum()) * max(
            Agreement.of(pattern, pairs, file, file).weigh()[1] / file.sum() ** 2
            for file in (is_first, ~is_first)
        )
    # Equal rows match or fail together, so they are one piece of evidence.
    once = np.zeros_like(is_sought)
    once[np.flatnonzero(is_sought)[first_rows(keys_of(pattern, pairs)[is_sought])]] = True
    agreement = Agreement.of(pattern, pairs, ~is_sought, once)
    if allowing_for_twins and agreement.is_matched.sum() < policy.OVERLAP_FEWEST_MATCHES:
        return False
    evidence = agreement.weigh(_TWIN_MARGIN * n_twins)[0]
    return evidence - sum(pair.search_penalty for pair in pairs) > policy.OVERLAP_LEAST_LOG_LR
