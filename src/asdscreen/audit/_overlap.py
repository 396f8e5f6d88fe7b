"""People who occur in two files."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import first_rows, numbers, points, row_keys, row_list, sampled, share
from asdscreen.core import Bools, Cohort, Exclusion, Floats, Ints, Role, quoted

_LEAST_Z = 3.5
_LEAST_ANCHORS = 5
_MOST_ANCHORS = 2_000
_MOST_COLUMNS = 50
_RELIABLE = 0.95
_NO_ACCIDENT = 1e-6


@dataclass(frozen=True, eq=False)
class Overlap:
    """The people of a second cohort who also occur in a first.

    Attributes
    ----------
    is_shared
        One value for each person of the second cohort; index it by `second.person` for rows.
    finding
        None when the files match no more often than different people would.
    """

    is_shared: Bools
    finding: Finding | None

    @property
    def n_people(self) -> int:
        return int(self.is_shared.sum())


@dataclass(frozen=True, eq=False)
class _Pair:
    """A column of each file, coded alike. `name` is the second file's."""

    name: str
    first: Ints
    second: Ints


def find_overlap(first: Cohort, second: Cohort) -> Overlap:
    """Match people on their answers and on every other column that the files share."""
    is_shared = np.zeros(second.n_people, bool)
    answers = _common_answers(first, second)
    if answers is None:
        return Overlap(is_shared, None)
    pattern = row_keys(answers)
    pairs = _shared_columns(first, second, _anchors(*np.split(pattern, [first.n_rows])))
    others = [np.r_[pair.first, pair.second] for pair in pairs]
    ours, theirs = np.split(row_keys(np.column_stack([pattern, *others])), [first.n_rows])
    if not _is_beyond_chance(_once_each(ours, first), _once_each(theirs, second), answers):
        return Overlap(is_shared, None)
    is_shared[second.person[np.isin(theirs, ours)]] = True
    rows = second.frame.index[first_rows(second.person)[is_shared]]
    names = tuple(pair.name for pair in pairs)
    also = f" and the same {quoted(names, most=8)}" if names else ""
    n_originals = len(np.unique(first.person[np.isin(ours, theirs)]))
    message = (
        f"{share(len(rows), second.n_people, 'person', 'people')} in {second.source.name} match "
        f"{n_originals:,} of the {first.n_people:,} in {first.source.name}, with the same answers"
        f"{also}: {row_list(rows)}. That is far more than chance explains, so testing on one file "
        "after training on the other is not external validation unless they are left out."
    )
    return Overlap(is_shared, Finding("overlap", Severity.CRITICAL, names, message))


def _common_answers(first: Cohort, second: Cohort) -> Floats | None:
    """Stack the longest form that both files hold or, without items, their common numbers."""
    for ours in first.sums:
        for theirs in second.sums:
            if len(ours.items) == len(theirs.items):
                return np.vstack([points(first, ours), points(second, theirs)])
    common = tuple(
        name
        for name in first.items or first.features
        if name in second.features and first.frame[name].dtype == second.frame[name].dtype == float
    )
    return np.vstack([numbers(first, common), numbers(second, common)]) if common else None


def _anchors(ours: Ints, theirs: Ints) -> tuple[Ints, Ints]:
    """Join the rows whose pattern is unique in both files."""
    alone = [np.flatnonzero(np.bincount(keys)[keys] == 1) for keys in (ours, theirs)]
    _, left, right = np.intersect1d(ours[alone[0]], theirs[alone[1]], return_indices=True)
    some = sampled(np.arange(len(left)), _MOST_ANCHORS)
    return alone[0][left[some]], alone[1][right[some]]


def _shared_columns(first: Cohort, second: Cohort, anchors: tuple[Ints, Ints]) -> list[_Pair]:
    """Pair columns that agree on the anchors, or that share a name and most of their values."""
    ours = _comparable(first)
    pairs = []
    for name, theirs in _comparable(second).items():
        agreement = {
            other: _agreement(cells[anchors[0]], theirs[anchors[1]])
            for other, cells in ours.items()
        }
        match = max(agreement, key=agreement.__getitem__, default=None)
        if match is None or not agreement[match]:
            is_namesake = name in ours and name in second.covariates
            if not (is_namesake and pd.Index(theirs).isin(ours[name]).mean() > 0.5):
                continue
            match = name
        codes = pd.factorize(np.r_[ours.pop(match), theirs])[0]
        pairs.append(_Pair(name, *np.split(codes, [first.n_rows])))
    return _reliable(pairs, anchors)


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


def _agreement(ours: Ints, theirs: Ints) -> float:
    """Give Cohen's (1960) kappa on the anchors, or 0 where chance could explain it."""
    if len(ours) < _LEAST_ANCHORS:
        return 0.0
    seen = float(np.mean(ours == theirs))
    if not seen:
        return 0.0
    shares = [pd.Series(cells).value_counts(normalize=True) for cells in (ours, theirs)]
    chance = float((shares[0] * shares[1]).sum())
    if seen - chance <= _LEAST_Z * np.sqrt((chance * (1 - chance) + 1 / len(ours)) / len(ours)):
        return 0.0
    return (seen - chance) / (1 - chance)


def _reliable(pairs: list[_Pair], anchors: tuple[Ints, Ints]) -> list[_Pair]:
    """Drop a column that was recoded: one that differs where nearly all the others agree."""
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


def _once_each(keys: Ints, cohort: Cohort) -> Ints:
    """Give each person's keys once, so that their own repeats are not taken for twins."""
    return keys[first_rows(cohort.person * (keys.max() + 1) + keys)]


def _is_beyond_chance(ours: Ints, theirs: Ints, answers: Floats) -> bool:
    """Compare the keys in both files with what dealing everyone out afresh would give."""
    n_shared = len(np.intersect1d(ours, theirs))
    sizes = np.bincount(np.r_[ours, theirs])
    part = len(ours) / (len(ours) + len(theirs))
    in_both = 1 - part ** sizes[sizes > 1] - (1 - part) ** sizes[sizes > 1]
    if n_shared > in_both.sum() + _LEAST_Z * np.sqrt(np.sum(in_both * (1 - in_both))):
        return True
    # A handful is enough where a form is so long that nobody within a file has a twin.
    if not n_shared or any(np.bincount(keys).max() > 1 for keys in (ours, theirs)):
        return False
    shares = [np.unique(column, return_counts=True)[1] / len(column) for column in answers.T]
    accident = np.prod([part @ part for part in shares])
    return bool(n_shared > 1 and accident * len(ours) * len(theirs) < _NO_ACCIDENT)
