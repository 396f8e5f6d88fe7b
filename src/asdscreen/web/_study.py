"""A study's upload and preview, and starting it. Checking items and testing a model go this way."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen import api
from asdscreen.core import AsdscreenError, options_of
from asdscreen.web import work
from asdscreen.web._choices import sent_form
from asdscreen.web._fields import MODEL, Field, Given, fields_of
from asdscreen.web._review import labels_of
from asdscreen.web._second_files import SecondFile
from asdscreen.web._settings import as_typed, settings_download
from asdscreen.web._study_form import (
    OF_LABELS,
    REVIEWED,
    StudyForm,
    job_of,
    previewed_options,
    study_form,
    too_few,
)
from asdscreen.web._workspace import Started, StartedReview, StartedStudy, address, workspace
from asdscreen.web._zips import unpacked
from asdscreen.web.work import Preview

pages = Blueprint("study", __name__, url_prefix="/study")
_DEMO = "demo"


@dataclass(frozen=True)
class _Draft:
    """A study as it would run with these choices, unless its `problem` is still to be settled."""

    key: str
    given: Given
    preview: Preview
    form: StudyForm
    others: dict[str, SecondFile]
    reading: dict[str, Any]
    plan: dict[str, Any]
    problem: AsdscreenError | None

    @property
    def title(self) -> str:
        return "The simulated cohort" if self.key == _DEMO else workspace.find(self.key).name

    @property
    def model(self) -> str | None:
        return MODEL.read(self.given) if self.form.command == "validate" else None

    @property
    def files(self) -> list[str]:
        return [Path(each).name for each in (self.model, self.preview["source"]) if each]

    @property
    def is_reviewed(self) -> bool:
        return bool(REVIEWED.read(self.given) and workspace.is_kept[self.key])

    @property
    def other_fields(self) -> dict[str, list[Field]]:
        return {name: each.fields(self.given, self.problem) for name, each in self.others.items()}

    @property
    def every_field(self) -> list[Field]:
        others = (each for fields in self.other_fields.values() for each in fields)
        return [*self.form.every_field, *others]

    @property
    def choices(self) -> list[str]:
        return [words for each in self.every_field if (words := each.in_words(self.given))]


def _draft(key: str, given: Given, problem: AsdscreenError | None = None) -> _Draft:
    """`problem` is one that is known already, such as why the last run failed."""
    join = SecondFile.read("join", given)
    try:
        preview = _look(key, given, join)
    except AsdscreenError as error:
        if not error.option:
            raise
        # A field that cannot be read is shown on the preview that the others give.
        rest = given.copy()
        rest.pop(error.option, None)
        preview, problem = _look(key, rest, join), error
    found = preview["problem"] and AsdscreenError.from_data(preview["problem"])
    problem = problem or join.problem or found or None
    form = study_form(preview, given, problem)
    if workspace.is_kept[key]:
        form = replace(form, questions=[*form.questions, REVIEWED])
    takes = options_of(form.command) if preview["kind"] != "unread" else {}
    others = {"join": join} if "join" in takes else {}
    reading: dict[str, Any] = {}
    plan: dict[str, Any] = {}
    try:
        reading = form.reading(given) | (join.options(given) if others else {})
        if "external" in takes:
            external = others["external"] = SecondFile.read("external", given)
            if not found:
                external = others["external"] = external.previewed(
                    preview["source"], reading, given
                )
            problem, plan = problem or external.problem, external.options(given)
        plan = form.planning(given) | plan
    except AsdscreenError as error:
        problem = problem or error
    return _Draft(key, given, preview, form, others, reading, plan, problem)


def _look(key: str, given: Given, join: SecondFile) -> Preview:
    if key == _DEMO:
        return workspace.tasks.once(work.preview_demo).result()
    upload = workspace.find(key)
    reading = previewed_options(given, of_recordings=upload.is_dir())
    if upload.is_dir():
        return workspace.tasks.once(work.preview_recordings, str(upload), reading).result()
    reading |= join.options(given)
    job, model = job_of(given), MODEL.read(given)
    return workspace.tasks.once(work.preview_table, str(upload), reading, job, model).result()


@pages.get("/")
def start(problem: AsdscreenError | None = None, given: Given | None = None) -> str:
    given = request.args if given is None else given
    page = {"given": given, "job": job_of(given), "model_field": MODEL, "problem": problem}
    return render_template("study.html", runs=[*workspace.runs.values()], **page)


@pages.post("/")
def take_upload() -> ResponseReturnValue:
    sent = sent_form("study")
    if sent.problem:
        return start(sent.problem, sent.given)
    try:
        with workspace.upload("file") as upload:
            return redirect(address(".preview", workspace.keep(unpacked(upload)), sent.given), 303)
    except AsdscreenError as error:
        return start(error, sent.given)


@pages.get("/<key>")
def preview(key: str) -> str:
    failed = workspace.runs.get(request.args.get("failed", ""))
    return _preview_page(key, request.args, failed.task.error if failed else None)


@pages.post("/<key>")
def take_choices(key: str) -> ResponseReturnValue:
    sent = sent_form(_command())
    given, here = sent.given, address(".preview", key, sent.given)
    if sent.problem:
        return _preview_page(key, given, sent.problem)
    if sent.step == "preview":
        return redirect(here, 303)
    if sent.step == "instrument":
        return redirect(url_for("instruments.start", back=here), 303)
    if sent.step == "review":
        given[REVIEWED.name] = "yes"
    try:
        draft = _draft(key, given)
        if draft.problem:
            return redirect(here, 303)
        if sent.step == "settings":
            return settings_download(draft.reading | draft.plan)
        started = (_start_review if sent.step == "review" else _start)(draft)
    except AsdscreenError as error:
        return _preview_page(key, given, error)
    workspace.runs[started.task.key] = started
    return redirect(url_for("runs.run", key=started.task.key), 303)


@pages.get("/<key>/<any(join, external):name>.csv")
def as_read(key: str, name: str) -> ResponseReturnValue:
    """Send the copy of a second file that the command names."""
    return send_file(SecondFile.read(name, request.args).path or abort(404), as_attachment=True)


def _command() -> str:
    """Give the command whose form was sent, so that saved choices are read as its options."""
    shown = request.form.get("was.command")
    return shown if shown in ("cry study", "demo") else job_of(request.form)


def _preview_page(key: str, given: Given, problem: AsdscreenError | None) -> str:
    try:
        draft = _draft(key, given, problem)
    except AsdscreenError as error:
        return start(error, given)
    found, problem, command = draft.preview, draft.problem, None
    if problem and found["kind"] == "unread" and not problem.option and "sheet" not in given:
        return start(problem, given)
    statements = found["statements"]
    if "folds" in draft.plan and not given.get("folds"):
        text = f"{too_few(draft.plan['folds'])}, so the study has {draft.plan['folds']} folds."
        statements = [*statements, {"label": "The folds", "text": text, "tone": "plain"}]
    if not (draft.is_reviewed or problem):
        options = as_typed(draft.reading | draft.plan)
        command = api.shell_command(draft.form.command, draft.files, options)
    return render_template(
        "preview.html",
        draft=draft,
        preview=found,
        sketch=found["sketch"],
        form=draft.form,
        given=given,
        statements=statements,
        settings_field=fields_of("study")["settings"],
        command=command,
        problem=problem,
    )


def _start(draft: _Draft) -> Started:
    form, reading, given = draft.form, draft.reading, draft.given
    if draft.is_reviewed:
        labels = labels_of(_start_review(draft).task.result(), draft.key)
        reading = {n: v for n, v in reading.items() if n not in OF_LABELS} | {"labels": str(labels)}
    may_lower_folds = bool(form.most_folds) and not given.get("folds")
    source = draft.preview["source"]
    task = workspace.tasks.once(
        work.run_study, form.command, source, reading, draft.plan, draft.model, may_lower_folds
    )
    return StartedStudy(
        draft.title,
        draft.key,
        given,
        draft.choices,
        task,
        form.command,
        draft.files,
        as_typed(reading | draft.plan),
        draft.preview["kind"] == "recordings",
    )


def _start_review(draft: _Draft) -> Started:
    if draft.preview["kind"] != "recordings" or not (source := draft.preview["source"]):
        abort(404)
    # The outcome's source changes no unit.
    reading = {name: value for name, value in draft.reading.items() if name != "outcome_source"}
    task = workspace.tasks.once(work.prepare_review, source, reading)
    return StartedReview(draft.title, draft.key, draft.given, draft.choices, task)
