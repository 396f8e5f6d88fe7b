"""Checks on independent people: several rows each, copied or made-up rows, and too few of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from asdscreen.audit._finding import Finding, Severity, share, share_evidence
from asdscreen.audit._weka import FLATTERS
from asdscreen.core import Cohort, Copies, Role, counted, first_rows, policy

_REMEDY = "Use the file as it was before any resampling."
_MOST_OCCASIONS = 12
_LEAST_ROWS_EACH = 1.25


def check_repeated_people(cohort: Cohort) -> Iterator[Finding]:
    n_rows = np.bincount(cohort.person)
    if n_repeated := int(np.sum(n_rows > 1)):
        who = share(n_repeated, cohort.n_people, "person", "people")
        yield Finding(
            "repeated-people",
            # Several cries a child are the design, not a surprise.
            Severity.WARNING if cohort.modality.is_questionnaire else Severity.NOTE,
            cohort.named(Role.PERSON),
            f"There is more than one row for {who}, with up to {n_rows.max():,} rows each. "
            "A person's rows stay on one side of every split, and figures count people, not rows."
            + (_on_averaging(cohort) if cohort.modality.is_questionnaire else ""),
            share_evidence(n_repeated, cohort.n_people, "people") | {"most_rows": n_rows.max()},
        )


def _on_averaging(cohort: Cohort) -> str:
    """Name any column, such as the visit or the informant, that tells a person's rows apart."""
    said = " Each person is judged by the mean of their rows, which may flatter a single form."
    # Where few people have a second row, any column may differ by chance.
    is_by_design = cohort.n_rows >= _LEAST_ROWS_EACH * cohort.n_people
    for name in cohort.covariates if is_by_design else ():
        codes, values = pd.factorize(cohort.frame[name])
        is_few = 1 < len(values) <= _MOST_OCCASIONS and codes.min() >= 0
        if is_few and len(np.unique(cohort.person * len(values) + codes)) == cohort.n_rows:
            return f"{said} Their rows differ in '{name}'. To study one kind alone, use --only."
    return said


def check_copies(cohort: Cohort) -> Iterator[Finding]:
    copies = cohort.copies
    if copies is None:
        return
    if copies.untraced and copies.resampled_cases is None:
        yield Finding(
            "resampled-rows",
            Severity.CRITICAL,
            (cohort.outcome.column,),
            "The rows come in clusters that answer alike and share their outcome, as relatives, "
            "one person's visits or made-up rows do. No id says which belong together, so models "
            "are tested on near copies of people whom they have learnt from, and even random "
            "answers can look accurate. Add a column of family or person ids.",
        )
    elif copies.untraced:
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
        yield _grouped_copies(cohort, copies)
    elif copies.n_found > copies.n_by_chance:
        yield Finding(
            "duplicate-rows",
            Severity.NOTE,
            (),
            f"{_repeats(cohort, copies)} Real people can be that much alike, so they count as "
            "different people.",
            _repeats_evidence(cohort, copies),
        )


def _grouped_copies(cohort: Cohort, copies: Copies) -> Finding:
    severity = Severity.CRITICAL if cohort.convention.splits_rows else Severity.WARNING
    handling = (
        f". {FLATTERS}"
        if cohort.convention.splits_rows
        else ", so copies count as one person, and never lie on both sides of a split."
    )
    message = f"{_repeats(cohort, copies)} That is far too many{handling}"
    evidence = _repeats_evidence(cohort, copies)
    if copies.resampled_cases is None:
        return Finding("duplicate-rows", severity, (), message, evidence)
    message = (
        f"{_side(cohort, copies)} look oversampled. {message} The file overstates how common "
        f"that group is. {_REMEDY}"
    )
    return Finding("resampled-rows", severity, (cohort.outcome.column,), message, evidence)


def _repeats(cohort: Cohort, copies: Copies) -> str:
    return (
        f"An earlier row is repeated in {share(copies.n_found, cohort.n_rows_read)}, where chance "
        f"would give about {copies.n_by_chance:,.0f}."
    )


def _repeats_evidence(cohort: Cohort, copies: Copies) -> dict[str, float]:
    repeated = share_evidence(copies.n_found, cohort.n_rows_read)
    return repeated | {"rows_by_chance": copies.n_by_chance}


def _side(cohort: Cohort, copies: Copies) -> str:
    negation = "" if copies.resampled_cases else "not "
    return f"The rows where '{cohort.outcome.column}' is {negation}'{cohort.outcome.positive}'"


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
