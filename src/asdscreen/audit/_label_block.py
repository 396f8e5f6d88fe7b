"""A long block of rows that has one outcome whatever the answers."""

from collections.abc import Iterator

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import best_cuts, first_rows, is_sorted, numbers, runs
from asdscreen.audit._words import row_span, share, share_evidence, span_evidence
from asdscreen.core import Bools, Cohort, Floats, policy


def check_label_block(cohort: Cohort) -> Iterator[Finding]:
    """Sorting also gives long blocks, but their answers are like others' with that outcome."""
    if not cohort.items:
        return
    people = first_rows(cohort.person)
    is_case = cohort.is_case[people]
    starts, stops = runs(is_case)
    sums = np.nansum(numbers(cohort, cohort.items), axis=1)[people]
    for start, stop in zip(starts[:3], stops[:3], strict=True):
        if stop - start < policy.LABEL_BLOCK_SHORTEST:
            return
        if contrary := _contrary(sums, is_case, slice(start, stop)):
            label = cohort.outcome.positive if is_case[start] else cohort.outcome.negative
            span = people[start], people[stop - 1] + 1
            yield Finding(
                "one-label-block",
                Severity.WARNING,
                (cohort.outcome.column,),
                f"'{cohort.outcome.column}' is '{label}' throughout "
                f"{row_span(cohort, *span)}, whatever the answers: "
                f"{share(contrary[0], stop - start, 'person', 'people')} there have a sum that "
                f"usually goes with the other outcome, against {contrary[1]:.0%} of those labelled "
                f"'{label}' elsewhere. The labels may have been lost when files were joined. The "
                "rows were kept; check them against their source.",
                share_evidence(contrary[0], stop - start, "people")
                | span_evidence(cohort, *span)
                | {"share_elsewhere": contrary[1]},
            )


def _contrary(sums: Floats, is_case: Bools, block: slice) -> tuple[int, float] | None:
    """Count the block's sums that point the other way, if they are far more than elsewhere."""
    label = is_case[block.start]
    other_sums, other_cases = np.delete(sums, block), np.delete(is_case, block)
    alike = other_cases == label
    if min(alike.sum(), (~alike).sum()) < policy.LABEL_BLOCK_LEAST_ELSEWHERE or is_sorted(
        sums[block]
    ):
        return None
    cut = best_cuts(other_sums[None], other_cases)[0][0]
    contrary = (sums[block] > cut) != label
    usual = (other_sums[alike] > cut) != label
    pooled = np.r_[contrary, usual].mean()
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(contrary) + 1 / len(usual)))
    if contrary.mean() - usual.mean() < max(
        policy.LABEL_BLOCK_LEAST_EXCESS, policy.LABEL_BLOCK_LEAST_Z * error
    ):
        return None
    return int(contrary.sum()), float(usual.mean())
