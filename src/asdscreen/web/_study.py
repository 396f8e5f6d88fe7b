"""Running a study: its form, and the upload, preview, progress and results."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from asdscreen import api
from asdscreen.api.presentation import REPORT
from asdscreen.core import READING_OPTIONS, AsdscreenError, options_of
from asdscreen.web import work
from asdscreen.web._fields import Field, fields_of, read_options
from asdscreen.web._guard import REPORT_POLICY
from asdscreen.web._workspace import StartedStudy, unpacked, workspace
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

_READING = (_LISTING, *fields_of("read cohort").values())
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


def _study_form(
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


pages = Blueprint("study", __name__, url_prefix="/study")
_DEMO = "demo"
_MODEL = "model.asdmodel"


@pages.get("/")
def start(problem: AsdscreenError | None = None) -> str:
    runs = [run for run in [*workspace.runs.values()] if run.task.state in ("running", "done")]
    return render_template("study.html", runs=runs, problem=problem)


@pages.post("/")
def take_upload() -> ResponseReturnValue:
    try:
        with workspace.upload("file") as upload:
            return redirect(url_for(".preview", key=workspace.keep(unpacked(upload))), 303)
    except AsdscreenError as error:
        return start(error)


@pages.get("/<key>")
def preview(key: str) -> str:
    """The choices are in the address, so each tab has its own and Back undoes one."""
    failed = workspace.runs.get(request.args.get("failed", ""))
    return _preview_page(key, request.args, failed.task.error if failed else None)


@pages.post("/<key>")
def take_choices(key: str) -> ResponseReturnValue:
    given = MultiDict([pair for pair in request.form.items(multi=True) if pair[1]])
    is_for_preview = given.poplist("step") == ["preview"]
    try:
        if request.files.get("external"):
            with workspace.upload("external") as upload:
                given["external"] = workspace.keep(upload)
        address = f"{url_for('.preview', key=key)}?{urlencode([*given.items(multi=True)])}"
        if is_for_preview or _look(key, given)["problem"]:
            return redirect(address, 303)
        return redirect(url_for(".run", key=_start(key, given, address)), 303)
    except AsdscreenError as error:
        return _preview_page(key, given, error)


def _look(key: str, given: MultiDict[str, str]) -> work.Preview:
    if key == _DEMO:
        return workspace.tasks.once(work.preview_demo).result()
    upload = workspace.find(key)
    look = work.preview_recordings if upload.is_dir() else work.preview_table
    return workspace.tasks.once(look, str(upload), read_options(_READING, given)).result()


def _preview_page(key: str, given: MultiDict[str, str], problem: AsdscreenError | None) -> str:
    try:
        found = _look(key, given)
    except AsdscreenError as error:
        return start(error)
    problem = AsdscreenError.from_data(found["problem"]) if found["problem"] else problem
    if problem and found["kind"] == "unread" and not (problem.option or given):
        return start(problem)
    form, external, command = _study_form(found, given, problem), _external(given), None
    try:
        command = form.shell_command(found["source"], given, external)
    except AsdscreenError as error:
        problem = problem or error
    page = {"title": _title(key), "key": key, "preview": found, "form": form, "given": given}
    return render_template(
        "preview.html", **page, external=external, command=command, problem=problem
    )


def _start(key: str, given: MultiDict[str, str], preview_address: str) -> str:
    found, external = _look(key, given), _external(given)
    form = _study_form(found, given, None)
    reading, plan = form.reading(given), form.planning(given, external)
    task = workspace.tasks.once(work.run_study, form.command, found["source"], reading, plan)
    command = form.shell_command(found["source"], given, external)
    workspace.runs[task.key] = StartedStudy(_title(key), command, preview_address, task)
    return task.key


def _title(key: str) -> str:
    return "The simulated cohort" if key == _DEMO else workspace.find(key).name


def _external(given: MultiDict[str, str]) -> Path | None:
    return workspace.find(key) if (key := given.get("external")) else None


@pages.get("/run/<key>")
def run(key: str) -> ResponseReturnValue:
    found = _run(key)
    match found.task.state:
        case "failed":
            return redirect(f"{found.preview}&failed={key}", 303)
        case "done":
            has_model = (_results(key) / _MODEL).exists()
            return render_template("results.html", run=found, has_model=has_model)
        case state:
            return render_template("running.html", run=found, state=state)


@pages.get("/run/<key>/progress")
def progress(key: str) -> ResponseReturnValue:
    task = _run(key).task
    return {"state": task.state, "stage": task.stage, "done": task.done, "total": task.total}


@pages.post("/run/<key>/cancel")
def cancel(key: str) -> ResponseReturnValue:
    workspace.tasks.cancel(_run(key).task)
    return redirect(url_for(".run", key=key), 303)


@pages.get("/run/<key>/report.html")
def read_report(key: str) -> ResponseReturnValue:
    response = send_file(_results(key, REPORT))
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


@pages.get("/run/<key>/results.zip")
def results(key: str) -> ResponseReturnValue:
    packed = workspace.tasks.once(work.pack_results, str(_results(key))).result()
    return send_file(packed, as_attachment=True, download_name=f"{_stem(key)}-study.zip")


@pages.get(f"/run/<key>/{_MODEL}")
def model(key: str) -> ResponseReturnValue:
    name = f"{_stem(key)}.asdmodel"
    return send_file(_results(key, _MODEL), as_attachment=True, download_name=name)


@pages.get("/run/<key>/screen")
def screen_with_model(key: str) -> ResponseReturnValue:
    return redirect(url_for("model.form", key=workspace.keep(_results(key, _MODEL))), 303)


def _run(key: str) -> StartedStudy:
    return workspace.runs.get(key) or abort(404)


def _results(key: str, name: str = "") -> Path:
    task = _run(key).task
    path = task.folder / work.RESULTS / name
    return path if task.state == "done" and path.exists() else abort(404)


def _stem(key: str) -> str:
    return Path(_run(key).title).stem
