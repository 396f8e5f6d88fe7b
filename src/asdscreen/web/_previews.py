"""What the library makes of an upload, and the questions that it leaves open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from werkzeug.datastructures import MultiDict

from asdscreen import api, audio
from asdscreen.cohorts import Choices
from asdscreen.core import (
    AsdscreenError,
    Column,
    InputError,
    Role,
    Table,
    is_cry_feature,
    is_cry_table,
)
from asdscreen.study.cries import listed_children
from asdscreen.tables import load_table
from asdscreen.web import _fields as fields
from asdscreen.web._fields import Field, read_options
from asdscreen.web._zips import check_inside

_MOST_VALUES = 50
_BY_FOLDER = "."


@dataclass
class Preview:
    """A study before it is run. Each step fills in more, until one raises `problem`.

    Attributes
    ----------
    questions, more, plan
        The fields in view, the rarer ones on reading, and those on how to study.
    per_column
        The fields that are ticked column by column.
    """

    command: str
    source: Path | None
    given: MultiDict[str, str]
    questions: list[Field] = field(default_factory=list)
    more: list[Field] = field(default_factory=list)
    plan: list[Field] = field(default_factory=lambda: [*fields.PLAN])
    per_column: list[Field] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    audit: api.AuditResult | None = None
    recordings: audio.Recordings | None = None
    problem: AsdscreenError | None = None

    @property
    def every_field(self) -> list[Field]:
        return [*self.questions, *self.more, *self.per_column, *self.plan]

    @property
    def options(self) -> dict[str, Any]:
        return read_options((each for each in self.every_field if each.is_option), self.given)

    @property
    def reading(self) -> dict[str, Any]:
        return read_options([*self.questions, *self.more, *self.per_column], self.given)

    @property
    def shell_command(self) -> str:
        files = [self.source.name] if self.source else []
        return api.shell_command(self.command, files, self.options)

    def column_rows(self) -> Iterator[tuple[str, Column | None, bool, list[tuple[Field, bool]]]]:
        """Give each column's name, role and use by models, and the boxes that could change them."""
        roles = {each.name: each for each in self.audit.cohort.columns} if self.audit else {}
        features = set(self.audit.cohort.features if self.audit else ())
        ticked = {box.name: set(self.given.getlist(box.name)) for box in self.per_column}
        for name in self.columns:
            role = roles.get(name)
            boxes = [(box, True) for box in self.per_column if name in ticked[box.name]]
            boxes = boxes or [(box, False) for box in self.per_column if _would_change(box, role)]
            yield name, role, name in features, boxes

    def revise(self, name: str, values: Sequence[str] = (), found: str = "") -> None:
        """Give a question its possible answers, and say what the library found by itself."""
        for place, question in enumerate(self.questions):
            if question.name == name:
                offered = question.among(values if len(values) <= _MOST_VALUES else ())
                self.questions[place] = offered.found(found, self.given)


def _would_change(box: Field, column: Column | None) -> bool:
    if column is None:
        return True
    return column.role is not Role.OUTCOME and (box is fields.KEEP) == bool(column.exclusion)


def preview_of(upload: Path | None, given: MultiDict[str, str]) -> Preview:
    """Read a table, a folder of recordings or, for None, the demo."""
    preview = Preview("study", upload, given)
    try:
        if upload is None:
            preview.command, preview.audit = "demo", api.audit_cohort(api.simulate_cohort())
        elif upload.is_dir():
            _read_recordings(preview, upload)
        else:
            _read_table(preview, upload)
        read_options(preview.plan, given)
    except AsdscreenError as error:
        preview.problem = error
    return preview


def _read_table(preview: Preview, file: Path) -> None:
    preview.more = [*fields.FILE_FORMAT, fields.NO_HEADER]
    table = load_table(file, **preview.reading)
    preview.columns = [name for name in table.frame if not is_cry_feature(name)]
    outcome, person = fields.OUTCOME.among(preview.columns), fields.PERSON.among(preview.columns)
    preview.questions = [outcome, fields.POSITIVE, person, fields.OUTCOME_SOURCE]
    preview.per_column = [fields.DROP]
    if is_cry_table(list(table.frame)):
        preview.command = "cry study"
        preview.more.remove(fields.NO_HEADER)
        preview.plan.append(fields.YOUNGER_THAN)
    else:
        preview.questions[2:2] = [fields.INSTRUMENT, fields.CODING]
        preview.more[:0] = [fields.ITEMS, fields.FEATURES]
        preview.per_column.append(fields.KEEP)
        preview.plan.append(fields.FACTORS)
    _audit(preview, file, table)


def _audit(preview: Preview, file: Path, table: Table) -> None:
    try:
        preview.audit = api.audit_cohort(file, **preview.reading)
    except InputError as error:
        # A refusal may come after the outcome is found, and then names it.
        named = (name for name in preview.columns if f"the outcome '{name}'" in str(error))
        outcome = preview.given.get("outcome") or next(named, "")
        preview.revise("positive", _values(table, outcome))
        preview.revise("outcome", found=outcome)
        raise
    cohort = preview.audit.cohort
    preview.revise("outcome", found=cohort.outcome.column)
    preview.revise("positive", _values(table, cohort.outcome.column), cohort.outcome.positive)
    preview.revise("instrument", found=cohort.instrument.name if cohort.instrument else "none")
    preview.revise("person", found=next(iter(cohort.named(Role.PERSON)), "one row a person"))
    preview.revise("coding", found=cohort.coding or "not needed")


def _values(table: Table, column: str) -> list[str]:
    if column not in table.frame:
        return []
    labels = table.value_labels.get(column, {})
    values = sorted(table.frame[column].dropna().unique())
    return [labels.get(v, v if isinstance(v, str) else f"{v:.15g}") for v in values]


def _read_recordings(preview: Preview, folder: Path) -> None:
    preview.command = "cry study"
    preview.questions = [fields.POSITIVE, fields.OUTCOME_SOURCE]
    preview.plan += [fields.YOUNGER_THAN, *fields.ANALYSIS]
    source = preview.source = _listing(preview, folder)
    if source.is_file():
        preview.more = [*fields.FILE_FORMAT]
        names = list(load_table(source, **read_options(preview.more, preview.given)).frame)
        preview.questions[1:1] = [fields.OUTCOME.among(names), fields.PERSON.among(names)]
    listing = (fields.OUTCOME, fields.PERSON, *fields.FILE_FORMAT)
    asked = {each.name: preview.options.get(each.name) for each in listing}
    recordings = audio.list_recordings(source, **asked)
    check_inside(recordings, folder)
    preview.recordings = recordings
    outcomes = recordings.table.get("outcome", pd.Series())
    preview.revise("positive", sorted(outcomes.dropna().unique()))
    positive = preview.options.get("positive", ())
    children = listed_children(recordings, Choices(positive=positive))
    preview.revise("positive", found=children.outcome.positive)


def _listing(preview: Preview, folder: Path) -> Path:
    """Give what says whose each recording is: a table at the top of the zip, or the folders."""
    tables = {path.name: path for path in sorted(folder.iterdir()) if _lists_recordings(path)}
    if not tables:
        return folder
    choices = {name: name for name in tables} | {_BY_FOLDER: "The names of the folders"}
    first = next(iter(tables))
    label, blank = "Children and outcomes are in", f"As found: {first}"
    preview.questions.insert(
        0, Field("listing", label, choices=choices, blank=blank, is_option=False)
    )
    return tables.get(preview.given.get("listing") or first, folder)


def _lists_recordings(path: Path) -> bool:
    if path.name.startswith(".") or not audio.is_table(path):
        return False
    try:
        audio.list_recordings(path)
    except InputError as error:
        return path.suffix.lower() != ".txt" or error.option is not None
    return True
