"""Items that run against the others."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import first_rows, numbers, sampled
from asdscreen.core import Cohort, Floats, counted, listed, policy

_MOST_ROWS = 20_000


def check_keying(cohort: Cohort) -> Iterator[Finding]:
    """Report negative item-rest correlations that are significant, or that the outcome confirms.

    The test is Fisher's z, with Bonferroni's correction.
    """
    if len(cohort.items) < 3:
        return
    people = sampled(first_rows(cohort.group), _MOST_ROWS)
    answers = numbers(cohort, cohort.items)[people]
    direction, correlation = item_directions(answers)
    with_outcome = (
        standardised(answers).T @ standardised(cohort.is_case[people, None].astype(float))[:, 0]
    )
    with_outcome *= np.sign(with_outcome @ direction)
    z = NormalDist().inv_cdf(1 - policy.KEYING_ALPHA / len(cohort.items))
    by_chance = np.tanh(z / np.sqrt(max(len(answers) - 3, 1)))
    is_sure = np.minimum(correlation, with_outcome) < -by_chance
    backward = np.flatnonzero(is_sure & (correlation < -policy.KEYING_LEAST_CORRELATION))
    if len(backward):
        named = listed((f"'{cohort.items[i]}' ({correlation[i]:.2f})" for i in backward), most=10)
        yield Finding(
            "reversed-item",
            Severity.WARNING,
            tuple(cohort.items[i] for i in backward),
            f"The correlation with the other items is negative for {counted(len(backward), 'item')}"
            f": {named}. Such an item may be keyed backwards, which weakens the sum. The answers "
            "were used as they are; check them against the scoring key.",
            {
                "items": len(backward),
                "of_items": len(cohort.items),
                "lowest_correlation": correlation[backward].min(),
            },
        )


def item_directions(answers: Floats) -> tuple[Floats, Floats]:
    """Give each item's direction, 1 or -1, and its correlation with the rest so directed.

    The first principal component sets the directions, because a plain sum of the rest cancels
    out when many items are backwards.
    """
    answers = answers[sampled(np.arange(len(answers)), _MOST_ROWS)]
    n_rows, n_items = answers.shape
    unit = standardised(answers)
    component = np.linspace(1, 2, n_items)
    for _ in range(30):
        component = unit.T @ (unit @ component)
        eigenvalue = np.linalg.norm(component)
        component /= max(float(eigenvalue), 1e-12)
    direction = np.ones(n_items)
    # Noise alone gives an eigenvalue up to this edge (Marchenko and Pastur 1967).
    if eigenvalue > 1.15 * (1 + np.sqrt(n_items / n_rows)) ** 2:
        direction = np.where(component * (np.sign(component).sum() + 0.5) < 0, -1.0, 1.0)
    rest = (unit @ direction)[:, None] - unit * direction
    return direction, (unit * rest).sum(axis=0) / np.maximum(np.linalg.norm(rest, axis=0), 1e-12)


def standardised(columns: Floats) -> Floats:
    """Centre and scale each column, so that products are correlations. Blanks count as the mean."""
    means = np.nansum(columns, axis=0) / np.maximum(np.isfinite(columns).sum(axis=0), 1)
    centred = np.nan_to_num(columns - means)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
