"""Too few independent people for the figures to mean much."""

from collections.abc import Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import first_rows
from asdscreen.core import Cohort, counted, policy


def check_sample_size(cohort: Cohort) -> Iterator[Finding]:
    is_case = cohort.is_case[first_rows(cohort.group)]
    n_cases, n_others = int(is_case.sum()), int((~is_case).sum())
    copies = ", counting copies once" if len(is_case) < cohort.n_people else ""
    fewer, n_features = min(n_cases, n_others), len(cohort.features)
    is_thin = fewer < policy.FEW_FOR_A_FEATURE * n_features
    if fewer >= policy.ENOUGH_IN_A_GROUP and not is_thin:
        return
    sentences = [
        f"'{cohort.outcome.column}' is '{cohort.outcome.positive}' for "
        f"{counted(n_cases, 'person', 'people')} and not for {n_others:,}{copies}."
    ]
    if fewer < policy.ENOUGH_IN_A_GROUP:
        sentences.append(
            f"With fewer than {policy.ENOUGH_IN_A_GROUP} in a group, intervals are wide and small "
            "differences between models mean little."
        )
    if is_thin:
        sentences.append(
            f"The smaller group has fewer than {policy.FEW_FOR_A_FEATURE} people a feature "
            f"({counted(n_features, 'feature')}), so fitted models will be unstable."
        )
    severity = Severity.WARNING if is_thin or fewer < policy.FEW_IN_A_GROUP else Severity.NOTE
    evidence = {"cases": n_cases, "others": n_others, "features": n_features}
    yield Finding("small-sample", severity, (cohort.outcome.column,), " ".join(sentences), evidence)
