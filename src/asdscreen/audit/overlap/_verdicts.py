"""What the comparison of two files showed, and what it could not."""

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._rows import first_rows
from asdscreen.audit._words import row_list, share, share_evidence
from asdscreen.audit.overlap._agreement import Pair
from asdscreen.audit.overlap._ids import SharedIds
from asdscreen.core import Bools, Cohort, Role, counted, quoted

_TO_SETTLE = "Only the files' sources, or an identifier that both use, can settle it."


def shared_people(
    first: Cohort,
    second: Cohort,
    ids: list[SharedIds],
    pairs: list[Pair],
    n_by_answers: int,
    is_shared: Bools,
    n_in_first: int,
) -> Finding:
    names, same = _compared(second, pairs)
    if ids:
        id_names = tuple(dict.fromkeys(each.second.name for each in ids))
        others = f", or for {n_by_answers:,} with {same}" if n_by_answers else ""
        names = tuple(dict.fromkeys([*id_names, *names]))
        same = f"the same id in {quoted(id_names, last='or')}{others}"
    places = second.frame.index[first_rows(second.person)[is_shared]]
    alike = " (it repeats some of them)" if len(places) > n_in_first else ""
    message = (
        f"{share(n_in_first, first.n_people, 'person', 'people')} in {first.source.name} also "
        f"{'occurs' if n_in_first == 1 else 'occur'} in {second.source.name}, with {same}. They "
        f"match {len(places):,} of its {second.n_people:,} people{alike}: {row_list(places)}. That "
        "is more than chance explains, so testing on one file after training on the other is not "
        "external validation unless they are left out. In the results folder, tables/overlap.csv "
        "lists every pair of rows."
    )
    evidence = share_evidence(len(places), second.n_people, "people") | {
        "people_in_first": n_in_first,
        "of_people_in_first": first.n_people,
        "people_by_answers": n_by_answers,
    }
    return Finding("overlap", Severity.CRITICAL, names, message, evidence)


def unconfirmed_ids(
    first: Cohort, second: Cohort, judged: list[SharedIds], doubt: Finding | None
) -> Finding | None:
    """Put before any other doubt that the files have ids in common, and why they do not count."""
    plain = [
        each
        for each in judged
        if each.first.role is not Role.COVARIATE and each.second.role is not Role.COVARIATE
    ]
    if not plain:
        return doubt
    ids = max(plain, key=lambda each: (not each.is_refuted, each.n_common))
    reading = (
        "but the rows that have them are no more alike than strangers', as when each site numbers "
        "its own. They were taken as different people."
        if ids.is_refuted
        else "and too little else to tell whether one id means one person. They were taken as "
        "different people; if both files draw on one register, remove them from one."
    )
    message = (
        f"'{ids.first.name}' in {first.source.name} and '{ids.second.name}' in "
        f"{second.source.name} have {counted(ids.n_common, 'id')} in common, {reading}"
    )
    severity = Severity.NOTE if ids.is_refuted else Severity.WARNING
    evidence = {"common_ids": ids.n_common}
    if doubt and doubt.code == "look-alikes":
        severity = severity if doubt.severity is Severity.NOTE else doubt.severity
        return Finding(
            doubt.code,
            severity,
            doubt.columns,
            f"{message} {doubt.message}",
            {**evidence, **doubt.evidence},
        )
    return Finding("look-alikes", severity, (ids.second.name,), message, evidence)


def look_alikes(
    first: Cohort, second: Cohort, pairs: list[Pair], is_alike: Bools, *, is_suspicious: bool
) -> Finding | None:
    if not is_alike.any():
        return None
    names, same = _compared(second, pairs)
    places = second.frame.index[first_rows(second.person)[is_alike]]
    reading = (
        f"That is more than chance alone would give ({row_list(places)}), so some may be the same "
        "people, but people also match within a file. They were taken as different."
        if is_suspicious
        else "Different people can match that often, so they were taken as different, but a few "
        "shared people would not show among them."
    )
    message = (
        f"{share(len(places), second.n_people, 'person', 'people')} in {second.source.name} "
        f"{'has' if len(places) == 1 else 'have'} {same} as someone in {first.source.name}. "
        f"{reading} {_TO_SETTLE}"
    )
    severity = Severity.WARNING if is_suspicious else Severity.NOTE
    evidence = share_evidence(len(places), second.n_people, "people")
    return Finding("look-alikes", severity, names, message, evidence)


def not_compared(first: Cohort, second: Cohort) -> Finding:
    message = (
        f"{first.source.name} and {second.source.name} have no questionnaire or measurement in "
        "common, so the audit cannot tell whether anyone is in both."
    )
    return Finding("not-compared", Severity.NOTE, (), message)


def _compared(second: Cohort, pairs: list[Pair]) -> tuple[tuple[str, ...], str]:
    names = tuple(name for name in second.frame if any(pair.second == name for pair in pairs))
    return names, "the same answers" + (f" and the same {quoted(names, most=8)}" if names else "")
