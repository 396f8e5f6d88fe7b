"""Checks on values: impossible ones, totals that do not add up, ages out of range, and blanks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from asdscreen.audit._finding import Finding, Severity, row_list, share, share_evidence
from asdscreen.core import (
    MONTHS_IN,
    NOT_CHOSEN,
    OVERSAMPLED,
    WITHOUT_OUTCOME,
    Cohort,
    InvalidCells,
    counted,
    listed,
    policy,
    quoted,
    shell_words,
)

_PLAIN_NUMBER = re.compile(r"-?(\d{1,4}(\.\d+)?|9+|inf)")
"""Anything else in the wrong column could be someone's name, identifier or date of birth."""


def check_impossible(cohort: Cohort) -> Iterator[Finding]:
    """Give one finding for all the columns that share a value, such as a code for missing."""
    n_columns = Counter(value for cells in cohort.invalid for value in cells.values)
    by_value = defaultdict(list)
    for cells in cohort.invalid:
        by_value[max(sorted(cells.values), key=n_columns.__getitem__)].append(cells)
    for found in by_value.values():
        columns = tuple(dict.fromkeys(cells.column for cells in found))
        rows = tuple(sorted({row for cells in found for row in cells.rows}))
        n_cells = sum(len(cells.rows) for cells in found)
        expected = listed(dict.fromkeys(cells.expected for cells in found), most=2, last="or")
        yield Finding(
            "impossible-value",
            Severity.WARNING,
            columns,
            f"{quoted(columns)} {'has' if len(columns) == 1 else 'have'} "
            f"{counted(n_cells, 'impossible value')} ({listed(_shown(found))}) in "
            f"{row_list(rows)}; expected {expected}. Such values were treated as missing.",
            {"cells": n_cells, "rows": len(rows)},
        )


def _shown(found: Iterable[InvalidCells]) -> list[str]:
    values = (value for cells in found for value in cells.values)
    return list(
        dict.fromkeys(v if _PLAIN_NUMBER.fullmatch(v) else "text or a long number" for v in values)
    )


def check_totals(cohort: Cohort) -> Iterator[Finding]:
    if (mismatch := cohort.key_mismatch) and mismatch.is_systematic:
        yield Finding(
            "key-mismatch",
            Severity.WARNING,
            (mismatch.total.column, *mismatch.explained_by),
            mismatch.message,
            share_evidence(len(mismatch.total.mismatched_rows), mismatch.total.n_compared),
        )
    for total in cohort.totals:
        if rows := total.mismatched_rows:
            yield Finding(
                "total-mismatch",
                Severity.WARNING,
                (total.column,),
                f"'{total.column}' is not the sum of the items in "
                f"{share(len(rows), total.n_compared)}: {row_list(rows)}. The total or the "
                "answers were changed, or came from elsewhere. Sums here are taken from the items.",
                share_evidence(len(rows), total.n_compared),
            )


def check_zero_totals(cohort: Cohort) -> Iterator[Finding]:
    """A real floor has scores just above it. Zeros that stand for blanks have a gap there."""
    for test in cohort.tests:
        scores = cohort.frame[test.name].dropna()
        n_zeros, tenth = int((scores == 0).sum()), scores.max() / 10
        by_tenth = [scores.between(n * tenth, (n + 1) * tenth, "right").sum() for n in range(5)]
        bar = policy.PILE_LEAST_RATIO * (by_tenth[0] + 1)
        if scores.min() == 0 and tenth >= 2 and min(n_zeros, max(by_tenth)) > bar:
            yield Finding(
                "zero-totals",
                Severity.WARNING,
                (test.name,),
                f"'{test.name}' is 0 in {share(n_zeros, len(scores))}, though few score just above "
                "that. They count as scores here, but a spreadsheet also gives 0 for the sum of "
                "blank cells. If those forms were not filled in, give "
                f"{shell_words(['--missing', f'{test.name}=0'])}.",
                share_evidence(n_zeros, len(scores)),
            )


def check_ages(cohort: Cohort) -> Iterator[Finding]:
    if cohort.instrument is None:
        return
    youngest, oldest = cohort.instrument.age_months
    for column in cohort.columns:
        months = MONTHS_IN.get(column.meaning or "")
        if months is None or cohort.frame[column.name].dtype != float:
            continue
        ages = cohort.frame[column.name].dropna()
        # Ages are stated in completed units, so 11.9 years is still within '4 to 11'.
        least, most = youngest // months, None if oldest is None else oldest // months
        too_young = ages < least
        too_old = ages >= (float("inf") if most is None else most + 1)
        outside = ages.index[too_young | too_old]
        if outside.empty:
            continue
        unit = "years" if months == 12 else "months"
        meant_for = f"{least} {unit} and over" if most is None else f"{least} to {most} {unit}"
        sides = []
        if too_young.any():
            who = ", so there are children among the adults" if most is None else ""
            sides.append(f"{too_young.sum():,} younger (down to {ages.min():.3g}){who}")
        if too_old.any():
            sides.append(f"{too_old.sum():,} older (up to {ages.max():.3g})")
        yield Finding(
            "age-out-of-range",
            Severity.WARNING
            if len(outside) >= policy.AGE_WARNING_SHARE * len(ages)
            else Severity.NOTE,
            (column.name,),
            f"The {cohort.instrument.name} is meant for ages {meant_for}, but '{column.name}' is "
            f"outside that in {share(len(outside), len(ages))}: {' and '.join(sides)}. See "
            f"{row_list(outside)}. They were kept, but the published cut-off and accuracy may not "
            "apply to them.",
            share_evidence(len(outside), len(ages))
            | {"younger": too_young.sum(), "older": too_old.sum()},
        )


def check_missing(cohort: Cohort) -> Iterator[Finding]:
    yield from _informative_blanks(cohort)
    n_in_file = cohort.n_rows_read
    if n_left_out := cohort.n_without_outcome:
        yield Finding(
            "missing",
            _severity_of_blanks(n_left_out / n_in_file),
            (cohort.outcome.column,),
            f"'{cohort.outcome.column}' is blank in {share(n_left_out, n_in_file)}. Rows without "
            "an outcome were left out.",
            share_evidence(n_left_out, n_in_file),
        )
    for each in cohort.left_out:
        if (
            each.reason not in (WITHOUT_OUTCOME, OVERSAMPLED, NOT_CHOSEN)
            and cohort.modality.is_questionnaire
        ):
            yield Finding(
                "missing",
                _severity_of_blanks(each.n_rows / n_in_file),
                tuple(each.blanks),
                f"Left out for {each.reason}: {share(each.n_rows, n_in_file)}. "
                + f"Their blanks are in {_most_first(each.blanks)}. " * bool(each.blanks)
                + "The figures hold for people like those who remain.",
                share_evidence(each.n_rows, n_in_file) | {"cells": sum(each.blanks.values())},
            )

    blank = cohort.frame[list(dict.fromkeys(cohort.features + cohort.covariates))].isna()
    counts = blank.sum().sort_values(ascending=False, kind="stable")
    counts = counts[counts > 0]
    if counts.empty:
        return
    n_rows = int(blank.any(axis=1).sum())
    in_features = blank[list(cohort.features)].any(axis=1).mean()
    done = (
        "Those rows stay in, with their gaps filled." if in_features else "No feature is affected."
    )
    yield Finding(
        "missing",
        _severity_of_blanks(in_features),
        tuple(counts.index),
        f"Values are missing in {share(n_rows, cohort.n_rows)}: "
        f"{_most_first(counts.to_dict())}. {done}",
        share_evidence(n_rows, cohort.n_rows)
        | {"cells": counts.sum(), "share_in_features": in_features},
    )


def _informative_blanks(cohort: Cohort) -> Iterator[Finding]:
    if not (found := cohort.informative_blanks):
        return
    (others, cases), (n_others, n_cases) = found.counts, found.sizes
    where = quoted(found.columns, most=3)
    if len(found.columns) > 1:
        where = f"{found.at_least:,} or more of {where}"
    done = (
        "As in WEKA, models see the blanks and can learn from them."
        if cohort.convention.as_written
        else "Here each group was given the other's blanks too, which makes the figures cautious."
    )
    yield Finding(
        "informative-blanks",
        Severity.CRITICAL if found.is_decisive else Severity.WARNING,
        found.columns,
        f"Blanks tell the outcome: {share(cases, n_cases, 'case')} and "
        f"{share(others, n_others, 'other')} have a blank in {where}. A model could learn that "
        f"instead of the answers. {done} Find out whether the groups were tested in the same way.",
        {
            "cases": cases,
            "of_cases": n_cases,
            "others": others,
            "of_others": n_others,
            "at_least": found.at_least,
        },
    )


def _most_first(counts: Mapping[str, int]) -> str:
    return listed(f"'{name}' ({count:,})" for name, count in Counter(counts).most_common())


def _severity_of_blanks(share_of_rows: float) -> Severity:
    return Severity.WARNING if share_of_rows >= policy.MISSING_WARNING_SHARE else Severity.NOTE
