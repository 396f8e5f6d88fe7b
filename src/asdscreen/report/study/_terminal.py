"""A study as a short summary for the terminal."""

from collections.abc import Iterator

from rich.console import Console, RenderableType

from asdscreen.audit import Severity
from asdscreen.report._console import heading, labelled, plain_text, print_blocks
from asdscreen.report.parts import parts_of
from asdscreen.report.study._summary import summarise
from asdscreen.study import Study


def print_study(study: Study, console: Console) -> None:
    print_blocks(_blocks(study), console)


def _blocks(study: Study) -> Iterator[RenderableType]:
    statements = summarise(study)
    for statement in statements:
        if not statement.is_aside or statement.tone != "plain":
            yield labelled(statement.label, statement.text, statement.tone)
    yield from heading("What was taken")
    yield from (plain_text(f"- {note}") for note in study.cohort.notes)
    said = " ".join(statement.text for statement in statements)
    findings = [
        finding
        for finding in study.audit.findings
        if finding.message not in said and (study.is_audit or finding.severity is not Severity.NOTE)
    ]
    if findings:
        yield from heading("Findings")
    for finding in findings:
        label = f"{finding.severity.capitalize()} ({finding.code})"
        yield labelled(label, finding.message, finding.severity)
    for part in parts_of(study):
        yield from part.blocks()
