"""Blanks: whether they tell the outcome, and which people and columns have too many to study."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import vocabulary, words_of
from asdscreen.core import (
    Bools,
    Cohort,
    Column,
    Exclusion,
    Floats,
    InformativeBlanks,
    Ints,
    Role,
    policy,
    quoted,
)

_TOTAL = vocabulary("total score sum")


def settle_blanks(cohort: Cohort) -> Cohort:
    """Test blanks against the outcome, and only then leave out those with too little to score.

    Those who stay are those whom a model of the features will score.
    """
    if cohort.tests:
        cohort = _with_the_main_total(replace(cohort, with_any_test=cohort))
    blank = cohort.people.frame[list(cohort.features)].isna()
    if not blank.any(axis=None):
        return cohort
    found = _informative_among(cohort, blank, np.ones(len(blank), bool))
    if cohort.convention.as_written:
        return replace(cohort, informative_blanks=found)
    test = _test_columns(cohort, blank)
    untested = blank[test].all(axis=1).to_numpy()
    if not _smaller_class(cohort, untested):  # As when there is no column that could be a test.
        untested = np.zeros_like(untested)
    incomplete = untested | _has_too_many(blank[test if cohort.items else []])
    spared = test if cohort.items else [blank[test].sum().idxmin()] if test else []
    cohort = _without_sparse_columns(cohort, blank[~incomplete], spared)
    blank = blank[list(cohort.features)]
    incomplete |= _has_too_many(blank)
    # Leaving out nearly all of a class would end the study, and with it the finding.
    fewest_left = min(policy.FEWEST_LEFT_IN_A_CLASS, _smaller_class(cohort, untested) / 2)
    if _smaller_class(cohort, incomplete) < fewest_left:
        incomplete = untested
    if found:
        found = _informative_among(cohort, blank, ~untested) or replace(found, is_decisive=False)
    what = "the items" if cohort.items else quoted(test, most=3, last="or")
    cohort = replace(cohort, informative_blanks=found).without(
        untested, f"having nothing in {what}"
    )
    what = "the items" if cohort.features == cohort.items else "the features"
    return cohort.without(
        incomplete[~untested], f"having blanks in over {policy.MOST_BLANK:.0%} of {what}"
    )


def _with_the_main_total(cohort: Cohort) -> Cohort:
    """Keep the people who have the commonest total, and any others that nearly all of them have.

    Models are compared on these. Each total is also judged alone, on everyone who has it.
    """
    names = [each.name for each in cohort.tests if each.name in cohort.features]
    if not names or cohort.items:
        return cohort
    blank = cohort.people.frame[names].isna()
    lacks, n_main, shared = blank[names[0]], int(np.sum(~blank[names[0]])), names[:1]
    for name in names[1:]:
        n_lost = np.sum(lacks | blank[name]) - (len(blank) - n_main)
        if n_lost <= policy.MOST_LOST_TO_OTHER_COLUMNS * n_main or name in cohort.options.keep:
            lacks, shared = lacks | blank[name], [*shared, name]
    has_none = blank.all(axis=1).to_numpy()
    features = tuple(name for name in cohort.features if name in shared or name not in names)
    what = quoted(names, most=3, last="or")
    cohort = replace(cohort, features=features).without(has_none, f"having nothing in {what}")
    what = quoted(shared, most=3, last="or")
    reason = f"lacking {what} (they still count for each total that they have)"
    return cohort.without(lacks.to_numpy()[~has_none], reason)


def _has_too_many(blank: pd.DataFrame) -> Bools:
    return blank.to_numpy().sum(axis=1) > policy.MOST_BLANK * blank.shape[1]


def _smaller_class(cohort: Cohort, without: Bools) -> int:
    is_case = cohort.people.is_case[~without]
    return int(min(is_case.sum(), (~is_case).sum()) if cohort.has_outcome else len(is_case))


def _without_sparse_columns(cohort: Cohort, blank: pd.DataFrame, spared: list[str]) -> Cohort:
    """Exclude the emptiest features until few who took the test have too many blanks to score."""
    asked = {name.casefold() for name in cohort.options.keep}
    n_blank, n_features, sparse = blank.to_numpy().sum(axis=1), blank.shape[1], {}
    for name, n_empty in blank.drop(columns=spared).sum().sort_values(ascending=False).items():
        n_lost = np.sum(n_blank > policy.MOST_BLANK * n_features)
        if n_lost <= policy.MOST_LOST_TO_OTHER_COLUMNS * len(blank) or n_features == 1:
            break
        if n_empty and name.casefold() not in asked:
            n_blank, n_features = n_blank - blank[name].to_numpy(), n_features - 1
            reason = (
                f"it is blank for {n_empty:,} of the {len(blank):,} people who could be studied"
            )
            sparse[name] = Column(name, Role.EXCLUDED, Exclusion.SPARSE, reason)
    return replace(
        cohort,
        columns=tuple(sparse.get(column.name, column) for column in cohort.columns),
        features=tuple(name for name in cohort.features if name not in sparse),
    )


def _test_columns(cohort: Cohort, blank: pd.DataFrame) -> list[str]:
    """Give the items, or the total that most people have (a screen's, if any), or the numbers."""
    if cohort.items:
        return [item for item in cohort.items if item in blank]
    described = {c.name for c in cohort.columns if c.meaning not in (None, "total")}
    is_number = (cohort.frame.dtypes != "category").to_dict()
    numbers = [name for name in cohort.features if is_number[name] and name not in described]
    screens = [each.name for each in cohort.tests if each.name in numbers]
    named = screens or [name for name in numbers if words_of(name) & _TOTAL]
    totals = [name for name in named if cohort.frame[name].nunique() >= policy.SCORE_LEAST_VALUES]
    return [blank[totals].sum().idxmin()] if totals else numbers


def _informative_among(
    cohort: Cohort, blank: pd.DataFrame, among: Bools
) -> InformativeBlanks | None:
    if not cohort.has_outcome:
        return None
    once = among & ~pd.Index(cohort.people.group).duplicated()
    return _informative(blank.to_numpy()[once], cohort.people.is_case[once], tuple(blank))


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
