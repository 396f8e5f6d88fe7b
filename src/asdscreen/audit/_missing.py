"""Blank cells, and the people who were left out for them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import share, share_evidence
from asdscreen.core import OVERSAMPLED, WITHOUT_OUTCOME, Cohort, listed, policy, quoted


def check_missing(cohort: Cohort) -> Iterator[Finding]:
    yield from _informative(cohort)
    n_in_file = cohort.n_rows_read
    if n_left_out := cohort.n_without_outcome:
        yield Finding(
            "missing",
            _severity(n_left_out / n_in_file),
            (cohort.outcome.column,),
            f"'{cohort.outcome.column}' is blank in {share(n_left_out, n_in_file)}. Rows without "
            "an outcome were left out.",
            share_evidence(n_left_out, n_in_file),
        )
    for each in cohort.left_out:
        if each.reason not in (WITHOUT_OUTCOME, OVERSAMPLED) and not cohort.is_acoustic:
            yield Finding(
                "missing",
                _severity(each.n_rows / n_in_file),
                tuple(each.blanks),
                f"Left out for {each.reason}: {share(each.n_rows, n_in_file)}. Their blanks are in "
                f"{_most_first(each.blanks)}. The figures hold for people like those who remain.",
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
        _severity(in_features),
        tuple(counts.index),
        f"Values are missing in {share(n_rows, cohort.n_rows)}: "
        f"{_most_first(counts.to_dict())}. {done}",
        share_evidence(n_rows, cohort.n_rows)
        | {"cells": counts.sum(), "share_in_features": in_features},
    )


def _informative(cohort: Cohort) -> Iterator[Finding]:
    if not (found := cohort.informative_blanks):
        return
    (others, cases), (n_others, n_cases) = found.counts, found.sizes
    where = quoted(found.columns, most=3)
    if len(found.columns) > 1:
        where = f"{found.at_least:,} or more of {where}"
    done = (
        "As in WEKA, models see the blanks and can learn from them."
        if cohort.as_in_weka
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


def _severity(share_of_rows: float) -> Severity:
    return Severity.WARNING if share_of_rows >= policy.MISSING_WARNING_SHARE else Severity.NOTE
