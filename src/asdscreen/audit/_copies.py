"""Rows that repeat others more often than chance explains, or were made up from them."""

from collections.abc import Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._weka import FLATTERS
from asdscreen.audit._words import share, share_evidence
from asdscreen.core import Cohort, Copies

_REMEDY = "Use the file as it was before any resampling."


def check_copies(cohort: Cohort) -> Iterator[Finding]:
    copies = cohort.copies
    if copies is None:
        return
    if copies.untraced:
        yield Finding(
            "resampled-rows",
            Severity.CRITICAL,
            (cohort.outcome.column,),
            f"{_side(cohort, copies)} lie far closer to each other than independent people would, "
            "as when rows are made up by SMOTE or by adding noise to copies. Such rows cannot be "
            "traced to their sources, so models are tested on people whom they have learnt from, "
            f"and even random answers can look accurate. {_REMEDY}",
        )
    elif copies.grouped:
        yield _grouped(cohort, copies)
    elif copies.n_found > copies.n_by_chance:
        yield Finding(
            "duplicate-rows",
            Severity.NOTE,
            (),
            f"{_count(cohort, copies)} Real people can be that much alike, so they count as "
            "different people.",
            _evidence(cohort, copies),
        )


def _grouped(cohort: Cohort, copies: Copies) -> Finding:
    severity = Severity.CRITICAL if cohort.as_in_weka else Severity.WARNING
    handling = (
        f". {FLATTERS}"
        if cohort.as_in_weka
        else ", so copies count as one person, and never lie on both sides of a split."
    )
    message = f"{_count(cohort, copies)} That is far too many{handling}"
    evidence = _evidence(cohort, copies)
    if copies.resampled_cases is None:
        return Finding("duplicate-rows", severity, (), message, evidence)
    message = (
        f"{_side(cohort, copies)} look oversampled. {message} The file overstates how common "
        f"that group is. {_REMEDY}"
    )
    return Finding("resampled-rows", severity, (cohort.outcome.column,), message, evidence)


def _count(cohort: Cohort, copies: Copies) -> str:
    return (
        f"An earlier row is repeated in {share(copies.n_found, cohort.n_rows_read)}, where chance "
        f"would give about {copies.n_by_chance:,.0f}."
    )


def _evidence(cohort: Cohort, copies: Copies) -> dict[str, float]:
    repeated = share_evidence(copies.n_found, cohort.n_rows_read)
    return repeated | {"rows_by_chance": copies.n_by_chance}


def _side(cohort: Cohort, copies: Copies) -> str:
    negation = "" if copies.resampled_cases else "not "
    return f"The rows where '{cohort.outcome.column}' is {negation}'{cohort.outcome.positive}'"
