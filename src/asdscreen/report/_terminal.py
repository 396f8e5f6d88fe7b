"""A study as a short summary for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from asdscreen.audit import Finding, Severity
from asdscreen.core import printable
from asdscreen.report._format import estimate, fraction, p_value
from asdscreen.report._summary import summarise
from asdscreen.report._verdicts import model_marks
from asdscreen.study import Study

if TYPE_CHECKING:
    import pandas as pd

    from asdscreen.evaluation import Comparison

_STYLES = {"critical": "bold red", "warning": "bold yellow"}
_MOST_RANKED = 40


def print_study(study: Study, console: Console) -> None:
    for block in _blocks(study):
        # Redirected prose stays on one line, where it can be searched.
        console.print(block, soft_wrap=isinstance(block, Text) and not console.is_terminal)


def _blocks(study: Study) -> Iterator[RenderableType]:
    statements = summarise(study)
    for statement in statements:
        yield _labelled(statement.label, statement.text, statement.tone)
    is_audit = not (study.comparison or study.ranking)
    yield from _heading("What was taken")
    yield from (_text(f"- {note}") for note in study.cohort.notes)
    said = " ".join(statement.text for statement in statements)
    yield from _findings(
        [
            finding
            for finding in study.audit.findings
            if finding.message not in said and (is_audit or finding.severity is not Severity.NOTE)
        ]
    )
    if study.comparison:
        yield from _leaderboard(study.comparison, model_marks(study))
    elif study.ranking:
        yield from _ranking(study.ranking.table)


def _findings(findings: Sequence[Finding]) -> Iterator[RenderableType]:
    if findings:
        yield from _heading("Findings")
    for finding in findings:
        label = f"{finding.severity.capitalize()} ({finding.code})"
        yield _labelled(label, finding.message, finding.severity)


def _leaderboard(comparison: Comparison, marks: dict[str, str]) -> Iterator[RenderableType]:
    yield from _heading(f"Models, by {comparison.splitter.description}")
    yield _table(
        ("Model", "AUC (95% interval)", "Sens.", "Spec.", "Accuracy", ""),
        (
            (
                model.learner.id,
                estimate(model.metrics["auc"]),
                *(
                    fraction(model.metrics[name].value)
                    for name in ("sensitivity", "specificity", "accuracy")
                ),
                marks.get(model.learner.id, ""),
            )
            for model in comparison.models
        ),
    )
    for failure in comparison.failures:
        yield _labelled(failure.learner.id, failure.cause, "warning")


def _ranking(table: pd.DataFrame) -> Iterator[RenderableType]:
    shown = f"the first {_MOST_RANKED} of {len(table):,}" if len(table) > _MOST_RANKED else "all"
    yield from _heading(f"Features, best first ({shown}; p is Holm-adjusted, for F and r)")
    yield _table(
        ("Feature", "Chi2", "F", "r", "p", "Rank (95%)", "Strength"),
        (
            (
                row.feature,
                f"{row.chi2:.1f}",
                f"{row.f:.1f}",
                fraction(row.correlation),
                p_value(row.f_p_adjusted),
                f"{row.f_rank} ({row.f_rank_low}-{row.f_rank_high})",
                row.strength,
            )
            for row in table.head(_MOST_RANKED).itertuples()
        ),
    )


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Lay out rows whose first and last cells are words and the rest figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        if position in (0, len(headers) - 1):
            table.add_column(header, overflow="fold")
        else:
            table.add_column(header, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _heading(words: str) -> Iterator[Text]:
    yield Text()
    yield _text(words, "bold")


def _labelled(label: str, sentences: str, tone: str) -> Text:
    return Text.assemble(_text(f"{label}: ", _STYLES.get(tone, "bold")), _text(sentences))


def _text(words: str, style: str = "") -> Text:
    """Keep users' text from acting as markup or as a terminal command."""
    return Text(printable(words), style)
