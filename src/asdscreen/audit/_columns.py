"""Checks on columns: those excluded or brought back, and categories that are mistyped or rare."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from asdscreen.audit._finding import Finding, Severity, row_list
from asdscreen.audit._rows import rare_categories
from asdscreen.core import Cohort, Column, Exclusion, counted, listed, policy, quoted

_MOST_SINGLY = 5
_WARNINGS = {
    Exclusion.OUTCOME_PROXY: (
        " Figures from any model that was given such a column may not hold for new people."
    ),
    Exclusion.SPARSE: " To study such a column on the people who have it, name it with --keep.",
}
_HARM_OF_KEEPING = {
    Exclusion.TOTAL: "a model can read the questionnaire's result from it",
    Exclusion.IDENTIFIER: "a model can learn who people are or where they were recruited",
    Exclusion.OUTCOME_PROXY: "a model can read the outcome from it",
}


def check_excluded(cohort: Cohort) -> Iterator[Finding]:
    for exclusion in Exclusion:
        columns = [column for column in cohort.excluded if column.exclusion is exclusion]
        advice = _WARNINGS.get(exclusion, "")
        severity = Severity.WARNING if advice else Severity.NOTE
        if len(columns) > _MOST_SINGLY:
            names = tuple(column.name for column in columns)
            message = (
                f"{counted(len(names), 'column')} were excluded from the features: "
                f"{quoted(names)}. The first was excluded{_because(columns[0])}."
            )
            yield Finding(
                exclusion.value, severity, names, message + advice, {"columns": len(names)}
            )
            continue
        for column in columns:
            message = f"'{column.name}' was excluded from the features{_because(column)}."
            yield Finding(exclusion.value, severity, (column.name,), message + advice)


def check_kept(cohort: Cohort) -> Iterator[Finding]:
    for column in cohort.kept:
        if column.exclusion is None:
            continue
        message = (
            f"'{column.name}' is a feature only because --keep names it. It would have been "
            f"excluded{_because(column)}."
        )
        if harm := _HARM_OF_KEEPING.get(column.exclusion):
            message += f" Figures that use it may not hold for new people, because {harm}."
        severity = Severity.CRITICAL if harm else Severity.NOTE
        yield Finding(column.exclusion.value, severity, (column.name,), message)


def _because(column: Column) -> str:
    return f" because {column.reason.rstrip('.')}" if column.reason else ""


def check_categories(cohort: Cohort) -> Iterator[Finding]:
    for name in cohort.covariates:
        column = cohort.frame[name]
        if not isinstance(column.dtype, pd.CategoricalDtype):
            continue
        counts = column.value_counts(sort=False)
        spellings = defaultdict(list)
        for category in counts.index[counts > 0]:
            spellings[str(category).casefold()].append(category)
        if variants := [alike for alike in spellings.values() if len(alike) > 1]:
            rare = set(rare_categories(cohort, name))
            named = (
                f"those in {row_list(column.index[column.isin(alike)])}"
                if rare.issuperset(alike)
                else quoted(alike)
                for alike in variants[:5]
            )
            yield Finding(
                "case-variants",
                Severity.NOTE,
                (name,),
                f"'{name}' has categories that differ only by capital letters: "
                f"{'; '.join(named)}. They were kept apart; if they mean the same, give "
                "them one spelling in the file.",
                {"categories": len(variants)},
            )
        if "?" in spellings:
            yield Finding(
                "question-mark-category",
                Severity.WARNING,
                (name,),
                f"'{name}' has '?' as a category in {counted(int(counts['?']), 'row')}. It was "
                "kept as an answer; if it means unknown, leave those cells blank in the file.",
                {"rows": counts["?"]},
            )


def check_rare_categories(cohort: Cohort) -> Iterator[Finding]:
    is_category = (cohort.frame.dtypes == "category").to_dict()
    counts = {n: len(rare_categories(cohort, n)) for n in cohort.features if is_category[n]}
    if counts := {name: count for name, count in counts.items() if count}:
        where = listed(f"'{name}' ({count:,})" for name, count in counts.items())
        yield Finding(
            "rare-category",
            Severity.NOTE,
            tuple(counts),
            f"The features have {counted(sum(counts.values()), 'category', 'categories')} that "
            f"fewer than {policy.FEWEST_SHOWN} people share: {where}. Those people can all fall "
            "in one test fold, and are then scored by a model that has not seen their category. "
            "Merge such categories in the file if they matter.",
            {"categories": sum(counts.values())},
        )
