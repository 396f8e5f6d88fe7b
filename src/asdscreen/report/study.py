"""The views of one study. Each gathers what the study's `parts` give."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.console import Console, RenderableType

from asdscreen.audit import Severity
from asdscreen.core import Cohort, Origin, staged_folder
from asdscreen.report._folder import PREDICTIONS, REPORT, part_names, write_views
from asdscreen.report._html import render_page
from asdscreen.report._part import Section
from asdscreen.report._summary import summarise, tally, write_methods
from asdscreen.report._tables import findings_table, flow_data, plain_data
from asdscreen.report._terminal import heading, labelled, plain_text, print_blocks
from asdscreen.report._wording import item_topics, model_marks
from asdscreen.report.figures import caveat_of, draw
from asdscreen.report.parts import parts_of
from asdscreen.study import Study
from asdscreen.tables import open_csv, to_csv

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison

_LINES_AT_ONCE = 100_000


# The terminal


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


# JSON


def as_data(study: Study) -> dict[str, Any]:
    data: dict[str, Any] = {
        "circular": study.audit.circular is not None,
        "summary": [statement.as_data() for statement in summarise(study)],
        "cohort": _cohort_data(study.cohort),
        "flow": flow_data(study.cohort),
        "findings": findings_table(study.audit),
    }
    for part in parts_of(study):
        data |= part.data()
    source = study.cohort.source
    data["run"] = {"file": source.name, "sha256": source.sha256, **asdict(study.run)}
    return plain_data(data)


def _cohort_data(cohort: Cohort) -> dict[str, Any]:
    outcome = {
        "positives": cohort.n_cases,
        "outcome": cohort.outcome.column,
        "positive": cohort.outcome.positive,
        "negative": cohort.outcome.negative,
        "outcome_source": cohort.outcome.source or "not stated",
    }
    return {
        "rows": cohort.n_rows,
        "people": cohort.n_people,
        **(outcome if cohort.has_outcome else dict.fromkeys(outcome)),
        "instrument": cohort.instrument.id if cohort.instrument else None,
        "items": cohort.items,
        "features": cohort.features,
        "covariates": cohort.covariates,
        "excluded": [
            {"column": column.name, "code": column.exclusion, "reason": column.reason}
            for column in cohort.excluded
        ],
        "kept": [column.name for column in cohort.kept],
        "rows_without_outcome": cohort.n_without_outcome,
        "simulated": cohort.source.simulated,
        "notes": cohort.notes,
    }


# One self-contained page, with no script and no request


def html_report(study: Study) -> tuple[str, dict[str, str]]:
    """Give the page, and each of its figures as SVG."""
    figures = draw_figures(study)
    return _render(study, figures), figures


def draw_figures(study: Study) -> dict[str, str]:
    """Give each figure's SVG by name. Any of them may be saved alone or inlined with the others."""
    if study.is_audit:
        return {}
    figures: dict[str, str] = {}
    for part in parts_of(study):
        figures |= draw(part.figures, caveat_of(part.audit))
    return figures


def _render(study: Study, figures: Mapping[str, str]) -> str:
    source = study.cohort.source
    statements = summarise(study)
    asides = [statement for statement in statements if statement.is_aside]
    sections = [
        *([Section("asides", "Further results", {"statements": asides})] if asides else []),
        Section("findings", "Findings", {"tally": tally(study.audit)}),
        *([Section("taken", "What was taken")] if study.cohort.notes else []),
        *(section for part in parts_of(study) for section in part.sections()),
        Section("methods", "Methods", {"methods": write_methods(study)}),
        Section("rerun", "To rerun"),
    ]
    return render_page(
        study.kind,
        source.name if source.path else source.name[:1].upper() + source.name[1:],
        [statement for statement in statements if not statement.is_aside],
        sorted(sections, key=lambda section: section.is_appendix),
        figures,
        study=study,
        cohort=study.cohort,
        comparison=study.comparison,
        marks=model_marks(study),
        topics=item_topics(study.cohort),
    )


# The folder of results


def write_results(studies: Sequence[Study], folder: Path) -> list[Path]:
    """Write one study, or a folder for each of several, and give the reports' paths."""
    origins = [study.origin for study in studies]
    if len(studies) == 1:
        origin, parts = origins[0], [""]
    else:
        origin, parts = Origin.together(origins), part_names(s.cohort.source for s in studies)
    with staged_folder(folder, origin) as stage:
        for part, study in zip(parts, studies, strict=True):
            (stage / part).mkdir(exist_ok=True)
            write_study(study, stage / part)
    return [folder / part / REPORT for part in parts]


def write_study(study: Study, stage: Path) -> None:
    findings = findings_table(study.audit).drop(columns="evidence")
    tables = {"findings": findings.assign(columns=findings["columns"].map("; ".join))}
    if study.overlap is not None:
        tables["overlap"] = study.overlap
    for part in parts_of(study):
        tables |= part.tables()
    write_views(stage, *html_report(study), as_data(study), tables)
    if study.final:
        study.final.save_in(stage)
    if study.comparison:
        is_ascii = all(learner.label.isascii() for learner in study.comparison.learners)
        with open_csv(stage / PREDICTIONS, is_ascii=is_ascii) as file:
            file.writelines(_predictions_csv(study.comparison))


def _predictions_csv(comparison: Comparison) -> Iterator[str]:
    """Give the file in pieces, since a row for every model and trial can make it very long.

    What models share, and each distinct score, is formatted once.
    """
    first = comparison.models[0].predictions.to_frame()
    yield to_csv(first.head(0))
    shared = first.loc[:, "repeat":"outcome"]
    lines = np.empty((len(first), 3), dtype=object)
    lines[:, 1] = shared.to_csv(header=False, index=False).splitlines()
    del first, shared
    for model in comparison.models:
        learner, predictions = model.learner, model.predictions
        names = pd.DataFrame({"model": [learner.id], "prepare": learner.preparation.id})
        which, scores = pd.factorize(predictions.score)
        ends = [f",{score!r},{flag}\n" for score in scores.tolist() for flag in (0, 1)]
        lines[:, 0] = to_csv(names, header=False).removesuffix("\n") + ","
        lines[:, 2] = np.array(ends, dtype=object)[2 * which + predictions.flagged]
        for start in range(0, len(lines), _LINES_AT_ONCE):
            yield "".join(lines[start : start + _LINES_AT_ONCE].ravel().tolist())
