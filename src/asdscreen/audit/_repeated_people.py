"""People with several rows."""

from collections.abc import Iterator

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import share, share_evidence
from asdscreen.core import Cohort, Role


def check_repeated_people(cohort: Cohort) -> Iterator[Finding]:
    n_rows = np.bincount(cohort.person)
    if n_repeated := int(np.sum(n_rows > 1)):
        who = share(n_repeated, cohort.n_people, "person", "people")
        yield Finding(
            "repeated-people",
            # Several cries a child are the design, not a surprise.
            Severity.NOTE if cohort.is_acoustic else Severity.WARNING,
            cohort.named(Role.PERSON),
            f"There is more than one row for {who}, with up to {n_rows.max():,} rows each. "
            "A person's rows stay on one side of every split, and figures count people, not rows.",
            share_evidence(n_repeated, cohort.n_people, "people") | {"most_rows": n_rows.max()},
        )
