"""How many independent people there are: repeats, copies and too few."""

from collections.abc import Iterator

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import first_rows, share
from asdscreen.core import Cohort, Role, counted, is_cry_feature

# The least for a validation study (Collins, Ogundimu and Altman 2016).
_ENOUGH_A_SIDE = 100
_FEW_A_SIDE = 50
# Below five, a regression is unreliable (Vittinghoff and McCulloch 2007).
_FEW_A_FEATURE = 5


def check_repeated_people(cohort: Cohort) -> Iterator[Finding]:
    n_rows = np.bincount(cohort.person)
    if n_repeated := int(np.sum(n_rows > 1)):
        who = share(n_repeated, cohort.n_people, "person", "people")
        yield Finding(
            "repeated-people",
            # Several cries a child are the design, not a surprise.
            Severity.NOTE if all(map(is_cry_feature, cohort.features)) else Severity.WARNING,
            cohort.named(Role.PERSON),
            f"There is more than one row for {who}, with up to {n_rows.max():,} rows each. "
            "A person's rows stay on one side of every split, and figures count people, not rows.",
        )


def check_copies(cohort: Cohort) -> Iterator[Finding]:
    copies = cohort.copies
    if copies is None or not copies.n_found or (copies.grouped and cohort.written is not None):
        return
    if not copies.grouped and copies.n_found <= copies.n_by_chance + 3 * copies.n_by_chance**0.5:
        return
    verdict = (
        "That is far too many, so copies stay on one side of every split."
        if copies.grouped
        else "The excess is small for a file of this size, so they count as different people."
    )
    yield Finding(
        "duplicate-rows",
        Severity.WARNING if copies.grouped else Severity.NOTE,
        (),
        f"An earlier row is repeated in {share(copies.n_found, cohort.n_rows)}, where chance "
        f"would give about {copies.n_by_chance:,.0f}. {verdict}",
    )


def check_sample_size(cohort: Cohort) -> Iterator[Finding]:
    is_case = cohort.is_case[first_rows(cohort.group)]
    n_cases, n_others = int(is_case.sum()), int((~is_case).sum())
    copies = ", counting copies once" if len(is_case) < cohort.n_people else ""
    fewer, n_features = min(n_cases, n_others), len(cohort.features)
    is_thin = fewer < _FEW_A_FEATURE * n_features
    if fewer >= _ENOUGH_A_SIDE and not is_thin:
        return
    sentences = [
        f"'{cohort.outcome.column}' is '{cohort.outcome.positive}' for "
        f"{counted(n_cases, 'person', 'people')} and not for {n_others:,}{copies}."
    ]
    if fewer < _ENOUGH_A_SIDE:
        sentences.append(
            f"With fewer than {_ENOUGH_A_SIDE} in a group, intervals are wide and small "
            "differences between models mean little."
        )
    if is_thin:
        sentences.append(
            f"The smaller group has fewer than {_FEW_A_FEATURE} people a feature "
            f"({counted(n_features, 'feature')}), so fitted models will be unstable."
        )
    severity = Severity.WARNING if is_thin or fewer < _FEW_A_SIDE else Severity.NOTE
    yield Finding("small-sample", severity, (cohort.outcome.column,), " ".join(sentences))
