"""Blanks: whether they tell the outcome, and who has too many to count as tested."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from asdscreen.cohorts._columns import vocabulary, words_of
from asdscreen.cohorts.items._recognise import family_named
from asdscreen.core import Bools, Cohort, Floats, InformativeBlanks, Ints, policy, quoted

_OTHER_SCREENS = vocabulary("srs scq assq mchat cast raads bapq")
_TOTAL = vocabulary("total score sum")
_FEWEST_SCORES = 6


def settle_blanks(cohort: Cohort) -> Cohort:
    """Test blanks against the outcome, and only then leave out those with too little to score.

    WEKA keeps every row, so nobody is left out of a cohort that is read its way.
    """
    totals = _totals(cohort)
    test = totals or _items_or_measurements(cohort)
    columns = tuple(dict.fromkeys((*cohort.features, *test)))
    blank = cohort.people.frame[list(columns)].isna().to_numpy()
    if not blank.any():
        return cohort
    is_case, n_blank = cohort.people.is_case, blank[:, np.isin(columns, test)].sum(axis=1)
    sides = (is_case, ~is_case) if cohort.has_outcome else (~is_case,)

    def smaller_class(without: Bools) -> int:
        return min(int(np.sum(side & ~without)) for side in sides)

    untested, incomplete = n_blank == len(test), n_blank > policy.MOST_BLANK * len(test)
    if cohort.convention.as_written or not smaller_class(untested):
        untested = incomplete = np.zeros_like(is_case)
    # Any one total is a test taken. And leaving out nearly all of a class would end the study, and
    # with it the finding.
    fewest_left = min(policy.FEWEST_LEFT_IN_A_CLASS, smaller_class(untested) / 2)
    if totals or smaller_class(incomplete) < fewest_left:
        incomplete = untested
    if cohort.has_outcome:
        is_first = np.zeros_like(is_case)
        is_first[np.unique(cohort.people.group, return_index=True)[1]] = True
        found = _informative(blank[is_first], is_case[is_first], columns)
        if found and untested.any():
            tested = is_first & ~untested
            among_tested = _informative(blank[tested], is_case[tested], columns)
            found = among_tested or replace(found, is_decisive=False)
        cohort = replace(cohort, informative_blanks=found)
    what = "the items" if cohort.items else quoted(test, most=3, last="or")
    cohort = cohort.without(untested, f"having nothing in {what}")
    return cohort.without(
        incomplete[~untested], f"having blanks in over {policy.MOST_BLANK:.0%} of {what}"
    )


def _items_or_measurements(cohort: Cohort) -> tuple[str, ...]:
    if cohort.items:
        return tuple(item for item in cohort.items if item in cohort.features)
    described = {column.name for column in cohort.columns if column.meaning}
    is_number = (cohort.frame.dtypes != "category").to_dict()
    return tuple(name for name in cohort.features if is_number[name] and name not in described)


def _totals(cohort: Cohort) -> tuple[str, ...]:
    """In a table without items, give the scores of known screens, or else those named as totals."""
    measured = () if cohort.items else _items_or_measurements(cohort)
    screens = [name for name in measured if family_named(name) or words_of(name) & _OTHER_SCREENS]
    named = screens or [name for name in measured if words_of(name) & _TOTAL]
    return tuple(name for name in named if cohort.frame[name].nunique() >= _FEWEST_SCORES)


def _informative(blank: Bools, is_case: Bools, names: tuple[str, ...]) -> InformativeBlanks | None:
    """Test each column's blanks, and each number of blanks, with Bonferroni's correction."""
    sides, n_columns = (~is_case, is_case), len(names)
    sizes = np.array([side.sum() for side in sides])
    n_blank = blank.sum(axis=1)
    by_column = np.array([blank[side].sum(axis=0) for side in sides])
    by_number = np.array([np.bincount(n_blank[side], minlength=n_columns + 1) for side in sides])
    counts = np.hstack([by_column, by_number[:, :0:-1].cumsum(axis=1)[:, ::-1]])
    n_tests = np.unique(counts[:, counts.any(axis=0)], axis=1).shape[1]
    if not n_tests:
        return None
    gap = np.abs(counts[1] / sizes[1] - counts[0] / sizes[0])
    critical = NormalDist().inv_cdf(policy.BLANKS_ALPHA / 2 / n_tests) ** 2
    gap[_g_statistic(counts, sizes) < critical] = 0
    best = int(gap.argmax())
    if gap[best] < policy.BLANKS_LEAST_GAP:
        return None
    with_blanks = tuple(names[at] for at in np.flatnonzero(by_column.any(axis=0)))
    return InformativeBlanks(
        columns=(names[best],) if best < n_columns else with_blanks,
        at_least=max(best - n_columns + 1, 1),
        counts=tuple(counts[:, best].tolist()),
        sizes=tuple(sizes.tolist()),
        is_decisive=bool(gap[best] >= policy.BLANKS_DECISIVE_GAP),
    )


def _g_statistic(counts: Ints, sizes: Ints) -> Floats:
    """Give the likelihood-ratio chi-squared of each two-by-two table, with Yates's correction."""
    cells = np.array([counts, sizes[:, None] - counts])
    expected = cells.sum(axis=1, keepdims=True) * (sizes / sizes.sum())[:, None]
    cells = cells + (expected - cells).clip(-0.5, 0.5)
    with np.errstate(invalid="ignore"):
        return 2 * np.nansum(cells * np.log(cells / expected), axis=(0, 1))
