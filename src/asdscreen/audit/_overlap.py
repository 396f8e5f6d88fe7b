"""People who occur in two files."""

from dataclasses import dataclass

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._matching import matching_keys
from asdscreen.audit._rows import first_rows, numbers, points, row_keys, row_list, share
from asdscreen.core import Bools, Cohort, Floats, Ints, quoted

_LEAST_Z = 3.5
_SENT_TWICE = 0.01
_NO_ACCIDENT = 1e-6


@dataclass(frozen=True, eq=False)
class Overlap:
    """The people of a second cohort who also occur in a first.

    Attributes
    ----------
    is_shared
        One value for each person of the second cohort; index it by `second.person` for rows.
    n_in_first
        The people of the first cohort whom they match.
    finding
        None when the files match no more often than different people would.
    """

    is_shared: Bools
    n_in_first: int
    finding: Finding | None

    @property
    def n_people(self) -> int:
        return int(self.is_shared.sum())


def find_overlap(first: Cohort, second: Cohort) -> Overlap:
    """Match people on their answers and on every other column that the files share."""
    is_shared = np.zeros(second.n_people, bool)
    answers = _common_answers(first, second)
    if answers is None:
        return Overlap(is_shared, 0, None)
    keys, names = matching_keys(first, second, row_keys(answers))
    ours, theirs = np.split(keys, [first.n_rows])
    if not _is_beyond_chance(_once_each(ours, first), _once_each(theirs, second), answers):
        return Overlap(is_shared, 0, None)
    is_shared[second.person[np.isin(theirs, ours)]] = True
    n_in_first = len(np.unique(first.person[np.isin(ours, theirs)]))
    rows = second.frame.index[first_rows(second.person)[is_shared]]
    also = f" and the same {quoted(names, most=8)}" if names else ""
    alike = " (some people there cannot be told apart)" if len(rows) > n_in_first else ""
    message = (
        f"{share(n_in_first, first.n_people, 'person', 'people')} in {first.source.name} also "
        f"occur in {second.source.name}, with the same answers{also}. They match {len(rows):,} of "
        f"its {second.n_people:,} people{alike}: {row_list(rows)}. That is far more than chance "
        "explains, so testing on one file after training on the other is not external validation "
        "unless they are left out."
    )
    return Overlap(is_shared, n_in_first, Finding("overlap", Severity.CRITICAL, names, message))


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


def _once_each(keys: Ints, cohort: Cohort) -> Ints:
    """Give each person's keys once, so that their own repeats are not taken for twins."""
    return keys[first_rows(cohort.person * (keys.max() + 1) + keys)]


def _is_beyond_chance(ours: Ints, theirs: Ints, answers: Floats) -> bool:
    """Compare the keys in both files with what dealing everyone out afresh would give."""
    n_shared = len(np.intersect1d(ours, theirs))
    sizes = np.bincount(np.r_[ours, theirs])
    part = len(ours) / (len(ours) + len(theirs))
    in_both = 1 - part ** sizes[sizes > 1] - (1 - part) ** sizes[sizes > 1]
    # Forms sent twice are neighbours in a file, so some ways of halving it part them all.
    n_twins_within = len(in_both) - n_shared
    allowance = min(n_twins_within / 2, _SENT_TWICE * min(len(ours), len(theirs)))
    if n_shared > in_both.sum() + allowance + _LEAST_Z * np.sqrt(in_both @ (1 - in_both)):
        return True
    # A handful is enough where a form is so long that nobody within a file has a twin.
    if not n_shared or any(np.bincount(keys).max() > 1 for keys in (ours, theirs)):
        return False
    shares = [np.unique(column, return_counts=True)[1] / len(column) for column in answers.T]
    accident = np.prod([each @ each for each in shares])
    return bool(n_shared > 1 and accident * len(ours) * len(theirs) < _NO_ACCIDENT)
