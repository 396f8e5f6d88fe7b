"""A study in prose, for every view: the summary and the methods paragraph.

The cohort and the audit are described here, and each of the study's `parts` adds its own sentences.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from asdscreen.audit import Audit, Finding, Severity
from asdscreen.core import Cohort, Exclusion, counted, listed, quoted
from asdscreen.report._format import percent
from asdscreen.report._part import Statement
from asdscreen.report._wording import flow_sentence
from asdscreen.report.parts import parts_of
from asdscreen.study import Study

_MOST_CRITICAL = 3
_EXCLUDED_AS = {
    Exclusion.TOTAL: ("a total", "totals"),
    Exclusion.IDENTIFIER: ("an identifier", "identifiers"),
    Exclusion.CONSTANT: ("a constant", "constants"),
    Exclusion.OUTCOME_PROXY: ("a stand-in for the outcome", "stand-ins for the outcome"),
    Exclusion.FREE_TEXT: ("free text", "free text"),
    Exclusion.DUPLICATE: ("a copy of another column", "copies of other columns"),
    Exclusion.SPARSE: ("too often blank", "too often blank"),
    Exclusion.DROPPED: ("you asked", "you asked"),
}


def summarise(study: Study) -> tuple[Statement, ...]:
    """Answer for whichever parts the study has, starting with what undermines the rest."""
    parts = parts_of(study)
    statements = (
        *_circular(study.audit),
        *(alarm for part in parts for alarm in part.alarms()),
        *_kept(study.audit),
        *_too_good(study.audit),
        _data_statement(study),
        _outcome_statement(study.audit),
        *([] if study.only_validates else [_excluded_statement(study.cohort)]),
        *_other_findings(study),
        *(statement for part in parts for statement in part.statements()),
    )
    if not study.is_whole:
        return tuple(replace(statement, is_aside=False) for statement in statements)
    return tuple(sorted(statements, key=lambda statement: statement.is_aside))


def tally(audit: Audit) -> str:
    """Give 'no critical finding, 1 warning and 3 notes'."""
    found = Counter(finding.severity for finding in audit.findings)
    nouns = zip(Severity, ("critical finding", "warning", "note"), strict=True)
    return listed(
        counted(found[kind], noun) if found[kind] else f"no {noun}" for kind, noun in nouns
    )


def _circular(audit: Audit) -> Iterator[Statement]:
    if audit.circular:
        yield Statement("Circular outcome", audit.circular.message, "critical")


def _kept(audit: Audit) -> Iterator[Statement]:
    if kept := audit.cohort.kept:
        harms = [found.message for found in _critical(audit) if _is_about_kept(found, audit.cohort)]
        text = f"--keep brought back {quoted(column.name for column in kept)}."
        if harms:
            text = harms[0] if len(kept) == 1 else f"{text} {harms[0]}"
        yield Statement("Columns kept", text, "critical" if harms else "warning")


def _too_good(audit: Audit) -> Iterator[Statement]:
    if found := audit.find("too-good"):
        yield Statement("Unusually accurate", found.message, "warning")


def _data_statement(study: Study) -> Statement:
    cohort = study.cohort
    people = counted(cohort.n_people, "person", "people")
    if cohort.n_rows != cohort.n_people:
        people += f" in {cohort.n_rows:,} rows"
    n_others = len(set(cohort.features) - set(cohort.items))
    if cohort.items:
        form = cohort.instrument.name if cohort.instrument else "questionnaire"
        features = f"the {len(cohort.items):,} {form} items"
        features += f" and {counted(n_others, 'other column')}" if n_others else ""
    else:
        features = f"{counted(n_others, 'column')}; no questionnaire items were found"
    text = f"{people}." if study.only_validates else f"{people}. The features are {features}."
    if not (modality := cohort.modality).is_questionnaire:
        text = (
            f"{cohort.n_people:,} {modality.people} with {cohort.n_rows:,} {modality.rows}, each "
            f"described by {counted(n_others, modality.feature)}."
        )
    opening = "These data are simulated" if cohort.source.simulated else cohort.source.name
    text = f"{opening}: {text}"
    return Statement("The data", f"{text} {flow_sentence(cohort)}".strip())


def _outcome_statement(audit: Audit) -> Statement:
    cohort, outcome = audit.cohort, audit.cohort.outcome
    if not cohort.has_outcome:
        return Statement("The outcome", "None was taken, so nothing was checked against one.")
    text = (
        f"'{outcome.column}' is '{outcome.positive}' for {counted(cohort.n_cases, 'case')} "
        f"({percent(cohort.n_cases / cohort.n_people)}). Its source is "
    )
    text += f"given as '{outcome.source}'." if outcome.source else "not stated (--outcome-source)."
    if audit.circular:
        return Statement("The outcome", text)
    if near := audit.find("near-rule"):
        return Statement("The outcome", f"{text} {near.message}", "warning")
    return Statement(
        "The outcome",
        f"{text} The audit did not find it circular (a rule on the "
        f"{'answers' if cohort.items else 'features'}), but that does not show that it was "
        "decided independently of them.",
    )


def _excluded_statement(cohort: Cohort) -> Statement:
    clauses = []
    for exclusion, (one, several) in _EXCLUDED_AS.items():
        if names := [column.name for column in cohort.excluded if column.exclusion is exclusion]:
            clauses.append(f"{quoted(names, most=3)} as {one if len(names) == 1 else several}")
    return Statement("Excluded columns", f"{'; '.join(clauses) or 'None'}.")


def _other_findings(study: Study) -> Iterator[Statement]:
    audit = study.audit
    others = [
        found
        for found in _critical(audit)
        if found is not audit.circular and not _is_about_kept(found, audit.cohort)
    ]
    for finding in others[:_MOST_CRITICAL]:
        yield Statement("Critical finding", finding.message, "critical")
    has_warning = any(found.severity is Severity.WARNING for found in audit.findings)
    if has_warning or len(others) > _MOST_CRITICAL or study.is_audit:
        yield Statement("The audit", f"It reports {tally(audit)}.")


def _critical(audit: Audit) -> list[Finding]:
    return [found for found in audit.findings if found.severity is Severity.CRITICAL]


def _is_about_kept(finding: Finding, cohort: Cohort) -> bool:
    return any(
        finding.code == column.exclusion and finding.columns == (column.name,)
        for column in cohort.kept
    )


# A methods paragraph for a paper, which says only what this study did


@dataclass(frozen=True)
class Methods:
    """The paragraph, and the works that it cites."""

    paragraph: str
    references: tuple[str, ...]


def write_methods(study: Study) -> Methods:
    sentences = [*_participant_methods(study.cohort), *_audit_methods(study)]
    references: dict[str, str] = {}
    for part in parts_of(study):
        sentences += part.methods()
        references |= part.references()
    seed = "" if study.run.seed is None else f" with random seed {study.run.seed}"
    sentences.append(f"Analyses used asdscreen {study.run.versions['asdscreen']}{seed}.")
    paragraph = " ".join(sentences)
    cited = (entry for citation, entry in references.items() if citation in paragraph)
    return Methods(paragraph, tuple(sorted(cited)))


def _participant_methods(cohort: Cohort) -> Iterator[str]:
    outcome = cohort.outcome
    cases = (
        f", including {counted(cohort.n_cases, 'case')} ('{outcome.column}' = "
        f"'{outcome.positive}'; source of the outcome: {outcome.source or 'not stated'})"
    )
    yield (
        f"We analysed {'simulated ' if cohort.source.simulated else ''}data on "
        f"{counted(cohort.n_people, 'person', 'people')}{cases if cohort.has_outcome else ''}."
    )
    if cohort.left_out:
        yield flow_sentence(cohort)
    if cohort.n_rows != cohort.n_people:
        yield (
            f"For models that take one row a person, their {cohort.n_rows:,} rows were summarised "
            "as each person's mean of every number and commonest of every category."
        )
    if cohort.invalid:
        yield "Impossible values were treated as missing."


def _audit_methods(study: Study) -> Iterator[str]:
    cohort = study.cohort
    rule = f"a rule on the recorded {'answers' if cohort.items else 'features'}"
    if study.audit.circular:
        yield (
            f"An audit found the outcome to be circular, that is, {rule} in all or part of the "
            "data, so no result here estimates screening accuracy."
        )
    elif any(finding.code == "near-rule" for finding in study.audit.findings):
        yield f"An audit found the outcome to be close to {rule}."
    elif cohort.has_outcome:
        yield f"An audit did not find the outcome to be {rule}."
    if cohort.excluded and not study.only_validates:
        yield f"We excluded {quoted(column.name for column in cohort.excluded)} from the features."
    if cohort.kept:
        names = quoted(column.name for column in cohort.kept)
        yield f"We kept {names}, which the audit would have excluded."
