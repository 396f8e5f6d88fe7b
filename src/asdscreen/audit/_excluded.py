"""The columns that were excluded, and those that the user brought back."""

from collections.abc import Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.core import Cohort, Column, Exclusion, counted, quoted

_MOST_SINGLY = 5
_OF_A_PROXY = " Figures from any model that was given such a column may not hold for new people."
_HARM_OF_KEEPING = {
    Exclusion.TOTAL: "a model can read the questionnaire's result from it",
    Exclusion.IDENTIFIER: "a model can learn who people are or where they were recruited",
    Exclusion.OUTCOME_PROXY: "a model can read the outcome from it",
}


def check_excluded(cohort: Cohort) -> Iterator[Finding]:
    for exclusion in Exclusion:
        columns = [column for column in cohort.excluded if column.exclusion is exclusion]
        is_proxy = exclusion is Exclusion.OUTCOME_PROXY
        severity, advice = (Severity.WARNING, _OF_A_PROXY) if is_proxy else (Severity.NOTE, "")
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
