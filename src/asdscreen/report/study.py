"""The views of one study. Each gathers what the study's `parts` give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.console import Console, RenderableType

from asdscreen.audit import Severity
from asdscreen.core import SUGGESTED_INSTRUMENT, Cohort, Origin, listed, staged_folder
from asdscreen.instruments import suggested_file
from asdscreen.report._folder import PREDICTIONS, REPORT, WORD_REPORT, part_names, write_views
from asdscreen.report._html import render_page
from asdscreen.report._part import Picture, Section
from asdscreen.report._summary import summarise, taken_in_brief, tally, write_methods
from asdscreen.report._tables import findings_table, flow_data, plain_data
from asdscreen.report._terminal import heading, labelled, plain_text, print_blocks
from asdscreen.report._wording import item_topics, model_marks
from asdscreen.report.figures import caveat_of, draw, draw_images
from asdscreen.report.parts import parts_of
from asdscreen.study import Study
from asdscreen.tables import open_csv, to_csv

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison
    from asdscreen.report._body import Body

_LINES_AT_ONCE = 100_000


# The terminal


def print_study(study: Study, console: Console) -> None:
    print_blocks(_one_screen(study) if study.is_whole else _blocks(study), console)


def _one_screen(study: Study) -> Iterator[RenderableType]:
    """A whole study has a report for the rest."""
    from asdscreen.report._verdict import verdict_of

    verdict, cohort = verdict_of(study), study.cohort
    first, *others = verdict.sentences
    yield labelled(verdict.heading, first, verdict.tone)
    yield from (plain_text(f"- {sentence}") for sentence in others)
    yield from (labelled(each.label, each.text, each.tone) for each in verdict.alarms)
    yield labelled("Taken", taken_in_brief(cohort), "plain")
    warnings = (found.code for found in study.audit.findings if found.severity is Severity.WARNING)
    if codes := listed(dict.fromkeys(warnings), most=10):
        yield labelled("Warnings", f"{codes}. The report has each in full.", "warning")
    for part in parts_of(study):
        yield from part.blocks()


def _blocks(study: Study) -> Iterator[RenderableType]:
    statements = summarise(study)
    yield from (labelled(each.label, each.text, each.tone) for each in statements)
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
    if study.is_whole:
        from asdscreen.report._verdict import verdict_of

        verdict = verdict_of(study)
        data["verdict"] = {name: getattr(verdict, name) for name in ("heading", "text", "tone")}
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
        **{name: getattr(cohort.design, name) for name in ("site", "family", "weight")},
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
    return _page(study, _body(study))


def _body(study: Study) -> Body | None:
    if not study.is_whole:
        return None
    from asdscreen.report._body import body_of  # An audit does without its statistics.

    return body_of(study)


def _title(study: Study) -> str:
    source = study.cohort.source
    return source.name if source.path else source.name[:1].upper() + source.name[1:]


def _page(study: Study, body: Body | None) -> tuple[str, dict[str, str]]:
    statements, parts = summarise(study), parts_of(study)
    sections = [
        *([Section("summary", "Summary in full", {"statements": statements})] if body else []),
        Section("findings", "Findings", {"tally": tally(study.audit)}),
        *([Section("taken", "What was taken")] if study.cohort.notes else []),
        *(section for part in parts for section in part.sections()),
        Section(
            "methods", "Methods in full" if body else "Methods", {"methods": write_methods(study)}
        ),
        Section("rerun", "To rerun"),
    ]
    pictures = [e for section in sections for e in section.exhibits if isinstance(e, Picture)]
    figures: dict[str, str] = {}
    if pictures := [*(body.pictures if body else ()), *pictures]:
        figures = draw(lambda: {p.name: p.draw() for p in pictures}, caveat_of(study.audit))
    for part in () if study.is_audit else parts:
        figures |= draw(part.figures, caveat_of(part.audit))
    page = render_page(
        study.kind,
        _title(study),
        statements,
        sorted(sections, key=lambda section: section.is_appendix),
        figures,
        body,
        study=study,
        cohort=study.cohort,
        comparison=study.comparison,
        marks=model_marks(study),
        topics=item_topics(study.cohort),
    )
    return page, figures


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
    body = _body(study)
    write_views(stage, *_page(study, body), as_data(study), tables)
    for name, text in {**study.settings, **_suggested_instrument(study.cohort)}.items():
        (stage / name).write_bytes(text.encode(errors="replace"))
    if body:
        from asdscreen.report._word import write_word

        caveat = caveat_of(study.audit)
        footer = f"{caveat} A screen is not a diagnosis.".strip()
        images = draw_images(lambda: {each.name: each.draw() for each in body.pictures}, caveat)
        write_word(_title(study), body, images, footer, stage / WORD_REPORT)
    if study.final:
        study.final.save_in(stage)
    if study.comparison:
        is_ascii = all(learner.label.isascii() for learner in study.comparison.learners)
        with open_csv(stage / PREDICTIONS, is_ascii=is_ascii) as file:
            file.writelines(_predictions_csv(study.comparison))


def _suggested_instrument(cohort: Cohort) -> dict[str, str]:
    if not (cohort.sums and cohort.sums[0].backward):
        return {}
    points = cohort.frame[list(cohort.items)]
    scale = range(int(points.min().min()), int(points.max().max()) + 1)
    backward = [cohort.items.index(item) + 1 for item in cohort.sums[0].backward]
    answers = cohort.item_words or [str(each) for each in scale]
    text = suggested_file(len(cohort.items), backward, answers, max(scale[0], 0))
    return {SUGGESTED_INSTRUMENT: text}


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
