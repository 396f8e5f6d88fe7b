"""People for whom the questionnaire was not written."""

from collections.abc import Iterator

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import row_list, share, share_evidence
from asdscreen.core import Cohort, policy

_MONTHS_IN = {"age-years": 12, "age-months": 1}


def check_ages(cohort: Cohort) -> Iterator[Finding]:
    if cohort.instrument is None:
        return
    youngest, oldest = cohort.instrument.age_months
    for column in cohort.columns:
        months = _MONTHS_IN.get(column.meaning or "")
        if months is None or cohort.frame[column.name].dtype != float:
            continue
        ages = cohort.frame[column.name].dropna()
        # Ages are stated in completed units, so 11.9 years is still within '4 to 11'.
        least, most = youngest // months, None if oldest is None else oldest // months
        too_young = ages < least
        too_old = ages >= (float("inf") if most is None else most + 1)
        outside = ages.index[too_young | too_old]
        if outside.empty:
            continue
        unit = "years" if months == 12 else "months"
        meant_for = f"{least} {unit} and over" if most is None else f"{least} to {most} {unit}"
        sides = []
        if too_young.any():
            who = ", so there are children among the adults" if most is None else ""
            sides.append(f"{too_young.sum():,} younger (down to {ages.min():.3g}){who}")
        if too_old.any():
            sides.append(f"{too_old.sum():,} older (up to {ages.max():.3g})")
        yield Finding(
            "age-out-of-range",
            Severity.WARNING
            if len(outside) >= policy.AGE_WARNING_SHARE * len(ages)
            else Severity.NOTE,
            (column.name,),
            f"The {cohort.instrument.name} is meant for ages {meant_for}, but '{column.name}' is "
            f"outside that in {share(len(outside), len(ages))}: {' and '.join(sides)}. See "
            f"{row_list(outside)}. They were kept, but the published cut-off and accuracy may not "
            "apply to them.",
            share_evidence(len(outside), len(ages))
            | {"younger": too_young.sum(), "older": too_old.sum()},
        )
