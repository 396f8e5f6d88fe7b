"""Totals that are not the sum of the items."""

from collections.abc import Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import row_list, share, share_evidence
from asdscreen.core import Cohort


def check_totals(cohort: Cohort) -> Iterator[Finding]:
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
