"""Which fields a study's form has, and the options that they give."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from werkzeug.datastructures import MultiDict

from asdscreen import api
from asdscreen.core import READING_OPTIONS, AsdscreenError, options_of
from asdscreen.web._fields import Field, fields_of, read_options
from asdscreen.web.work import Preview

_LISTING = Field(
    "listing",
    "Children and outcomes are in",
    choices={".": "The names of the folders"},
    is_option=False,
)
_IN_VIEW = ("outcome", "positive", "instrument", "coding", "person", "outcome_source")
_PER_COLUMN = ("drop", "keep")
_OF_A_FILE = options_of("read table").keys()
_OF_RECORDINGS = options_of("cry features").keys() - options_of("study").keys()

READING = (_LISTING, *fields_of("read cohort").values())
"""Every field that can change a preview."""


@dataclass(frozen=True)
class StudyForm:
    """The fields, by where they stand.

    Attributes
    ----------
    questions, more
        On reading the file: those in view, and the rarer ones.
    per_column
        Those that are ticked column by column.
    plan, external
        On how to study, and on a second file to test the model on.
    """

    command: str
    questions: Sequence[Field] = ()
    more: Sequence[Field] = ()
    per_column: Sequence[Field] = ()
    plan: Sequence[Field] = ()
    external: Sequence[Field] = ()

    @property
    def every_field(self) -> list[Field]:
        return [*self.questions, *self.more, *self.per_column, *self.plan, *self.external]

    def reading(self, given: MultiDict[str, str]) -> dict[str, Any]:
        fields = [*self.questions, *self.more, *self.per_column]
        return read_options((each for each in fields if each.is_option), given)

    def planning(self, given: MultiDict[str, str], external: Path | None) -> dict[str, Any]:
        if not (external and self.external):
            return read_options(self.plan, given)
        return read_options([*self.plan, *self.external], given) | {"external": str(external)}

    def shell_command(
        self, source: str | None, given: MultiDict[str, str], external: Path | None
    ) -> str:
        options = self.reading(given) | self.planning(given, external and Path(external.name))
        return api.shell_command(self.command, [Path(source).name] if source else [], options)


def study_form(
    preview: Preview, given: MultiDict[str, str], problem: AsdscreenError | None
) -> StudyForm:
    """Give the fields that suit the upload, each with its answers and what the library found."""
    columns = {each["name"]: _label(each["name"], each.get("holds")) for each in preview["columns"]}

    def filled(fields: Sequence[Field]) -> list[Field]:
        return [
            each.among(columns if each.name in ("outcome", "person") else ())
            .among(preview["offered"].get(each.name, ()))
            .asked(problem, given)
            .found(preview["found"].get(each.name), given)
            for each in fields
        ]

    form = _empty_form(preview, {*given, problem.option if problem else None})
    return replace(
        form,
        questions=filled(form.questions),
        more=filled(form.more),
        external=filled(form.external),
    )


def _label(column: str, values: str | None) -> str:
    return f"{column} ({values})" if values else column


def _empty_form(preview: Preview, at_issue: Container[str | None]) -> StudyForm:
    """Place each of the command's fields, but for those that this kind of upload has no use for."""
    kind = preview["kind"]
    if kind == "unread":
        asked = [each for name, each in fields_of("read table").items() if name in at_issue]
        return StudyForm("study", asked)
    command = {"demo": "demo", "answers": "study"}.get(kind, "cry study")
    is_listed = Path(preview["source"] or "").is_file()
    idle = {
        "cry features": _OF_RECORDINGS,
        "recordings": {"drop"} if is_listed else {"drop", "outcome", *_OF_A_FILE},
    }.get(kind, set())
    fields = {name: each for name, each in fields_of(command).items() if name not in idle}

    def take(names: Iterable[str]) -> list[Field]:
        return [fields.pop(name) for name in [*names] if name in fields]

    return StudyForm(
        command,
        questions=[_LISTING] * ("listing" in preview["offered"]) + take(_IN_VIEW),
        per_column=take(_PER_COLUMN),
        more=take(READING_OPTIONS),
        external=take(name for name in fields if name.startswith("external")),
        plan=take(fields),
    )
