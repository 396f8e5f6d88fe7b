"""A study in prose, for every view: the summary and the methods paragraph.

The cohort and the audit are described here, and each of the study's `parts` adds its own sentences.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from asdscreen.audit import Audit, Finding, Severity
from asdscreen.core import Cohort, Design, Exclusion, counted, listed, quoted
from asdscreen.instruments import form_of
from asdscreen.report._format import percent
from asdscreen.report._part import Part, Statement
from asdscreen.report._wording import flow_sentence
from asdscreen.report.parts import parts_of
from asdscreen.study import Study

_MOST_CRITICAL = 3
_DOUBTS = {
    "confounding": "Confounding",
    "partial-verification": "Who was assessed",
    "uneven-weights": "The weights",
    "key-mismatch": "The file's total",
    "too-good": "Unusually accurate",
}
"""The findings that are said first even when they are only warnings."""
_EXCLUDED_AS = {
    Exclusion.TOTAL: ("a total", "totals"),
    Exclusion.IDENTIFIER: ("an identifier", "identifiers"),
    Exclusion.CONSTANT: ("a constant", "constants"),
    Exclusion.OUTCOME_PROXY: ("a stand-in for the outcome", "stand-ins for the outcome"),
    Exclusion.FREE_TEXT: ("free text", "free text"),
    Exclusion.DUPLICATE: ("a copy of another column", "copies of other columns"),
    Exclusion.SPARSE: ("too often blank", "too often blank"),
    Exclusion.DESIGN: ("the survey's weight", "the survey's weights"),
    Exclusion.DROPPED: ("you asked", "you asked"),
}


def summarise(study: Study) -> tuple[Statement, ...]:
    """Answer for whichever parts the study has, starting with what undermines the rest."""
    parts = parts_of(study)
    statements = (
        *_circular(study.audit),
        *(alarm for part in parts for alarm in part.alarms()),
        *_kept(study.audit),
        *_doubts(study.audit),
        *about_the_data(study),
        *([] if study.only_validates else [_excluded_statement(study.cohort)]),
        *_other_findings(study),
        *(statement for part in parts for statement in part.statements()),
    )
    if not study.is_whole:
        return tuple(replace(statement, is_aside=False) for statement in statements)
    return tuple(sorted(statements, key=lambda statement: statement.is_aside))


def about_the_data(study: Study) -> tuple[Statement, Statement]:
    return _data_statement(study), _outcome_statement(study.audit)


def taken_in_brief(cohort: Cohort) -> str:
    """Say in a line or two whatever reading the file decided that a figure rests on."""
    outcome, design = cohort.outcome, cohort.design
    people = (
        f"{'simulated ' * cohort.source.simulated}{'people' if cohort.n_people > 1 else 'person'}"
    )
    parts = [
        f"{cohort.n_people:,} {people} from {counted(cohort.n_rows_read, 'row')}",
        f"{counted(cohort.n_cases, 'case')} ('{outcome.column}' is '{outcome.positive}')",
    ]
    if cohort.items:
        form = f"{cohort.instrument.name} " if cohort.instrument else ""
        parts.append(f"{len(cohort.items):,} {form}items ({cohort.items[0]}..{cohort.items[-1]})")
    columns = {"person": cohort.person_column}
    columns |= {"site": design.site, "family": design.family, "weight": design.weight}
    parts += [f"{role} '{name}'" for role, name in columns.items() if name]
    return f"{'; '.join(parts)}."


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


def _doubts(audit: Audit) -> Iterator[Statement]:
    for code, label in _DOUBTS.items():
        if found := audit.find(code):
            is_critical = found.severity is Severity.CRITICAL
            yield Statement(label, found.message, "critical" if is_critical else "warning")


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
    elif {each.name for each in cohort.tests} >= set(cohort.features):
        features = f"the total{'s' * (n_others > 1)} {quoted(cohort.features)}"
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
    text += f"given as '{outcome.source}'." if outcome.source else "not stated."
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
        if found is not audit.circular
        and found.code not in _DOUBTS
        and not _is_about_kept(found, audit.cohort)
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

_REFERENCES = {
    "Begg and Greenes 1983": "Begg CB, Greenes RA (1983). Assessment of diagnostic tests when "
    "disease verification is subject to selection bias. Biometrics 39, 207–215.",
    "Korn and Graubard 1998": "Korn EL, Graubard BI (1998). Confidence intervals for proportions "
    "with small expected number of positive counts estimated from survey data. Survey Methodology "
    "24, 193–201.",
}


@dataclass(frozen=True)
class Methods:
    """The paragraph, and the works that it cites."""

    paragraph: str
    references: tuple[str, ...]


def write_methods(study: Study, parts: Iterable[Part[Any]] | None = None) -> Methods:
    """Describe the people, the audit and the `parts`, or else the whole study."""
    sentences = [*_participant_methods(study.cohort), *_audit_methods(study)]
    references = dict(_REFERENCES)
    for part in parts_of(study) if parts is None else parts:
        sentences += part.methods()
        references |= part.references()
    seed = "" if study.run.seed is None else f" with random seed {study.run.seed}"
    sentences.append(f"Analyses used asdscreen {study.run.versions['asdscreen']}{seed}.")
    paragraph = " ".join(sentences)
    cited = {entry for citation, entry in references.items() if citation in paragraph}
    if instrument := study.cohort.instrument:
        cited.update(form_of(instrument).definition.references)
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
    if cohort.instrument:
        yield f"Items were scored as the {cohort.instrument.cited}."
    if cohort.invalid:
        yield "Impossible values were treated as missing."
    yield from _design_methods(cohort.design)


def _design_methods(design: Design) -> Iterator[str]:
    if design.family:
        yield "Relatives stayed on one side of every split and were resampled together."
    if design.weight:
        yield f"Accuracy was weighted by '{design.weight}'; models were fitted without weights."
    if design.verification and design.verification.can_be_corrected:
        yield (
            "To correct for partial verification, each person was weighted by the inverse of the "
            "share assessed at their scores (Begg and Greenes 1983), assuming that assessment "
            "depended on the score alone."
        )
    if design.family or design.weights is not None:
        yield (
            "Intervals for proportions used the design's effective sample size (Korn and "
            "Graubard 1998)."
        )


def _audit_methods(study: Study) -> Iterator[str]:
    cohort = study.cohort
    rule = f"a rule on the recorded {'answers' if cohort.items else 'features'}"
    if study.audit.circular:
        yield (
            f"An audit found the outcome to be circular, that is, {rule} in all or part of the "
            "data, so no result here estimates screening accuracy."
        )
    elif study.audit.find("near-rule"):
        yield f"An audit found the outcome to be close to {rule}."
    elif cohort.has_outcome:
        yield f"An audit did not find the outcome to be {rule}."
    if cohort.excluded and not study.only_validates:
        yield f"We excluded {quoted(column.name for column in cohort.excluded)} from the features."
    if cohort.kept:
        names = quoted(column.name for column in cohort.kept)
        yield f"We kept {names}, which the audit would have excluded."
