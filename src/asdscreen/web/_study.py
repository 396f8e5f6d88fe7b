"""Running a study: its form, and the upload, preview, progress and results."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from asdscreen import api
from asdscreen.api.presentation import REPORT
from asdscreen.api.previews import DETECTED
from asdscreen.core import READING_OPTIONS, AsdscreenError, InputError, counted, options_of
from asdscreen.web import work
from asdscreen.web._fields import Field, fields_of, read_options
from asdscreen.web._guard import REPORT_POLICY
from asdscreen.web._review import labels_of
from asdscreen.web._workspace import (
    Started,
    StartedReview,
    StartedStudy,
    preview_address,
    unpacked,
    workspace,
)
from asdscreen.web.work import Preview

_LISTING = Field(
    "listing",
    "Children and outcomes are in",
    choices={".": "The names of the folders"},
    is_option=False,
)
_CRIES = Field(
    "cries",
    "Where the cries are",
    choices={DETECTED: "Find them automatically"},
    blank="As the label files in the zip say",
    is_option=False,
)
_REVIEWED = Field("reviewed", "Leave out the units that I rejected", kind="switch", is_option=False)
_OF_LABELS = ("tier", "cry_label")
_IN_VIEW = (*_OF_LABELS, "outcome", "positive", "instrument", "coding", "person", "outcome_source")
_PER_COLUMN = ("drop", "keep")
_OF_A_FILE = options_of("read table").keys()
_OF_RECORDINGS = options_of("cry features").keys() - options_of("study").keys()

_READING = (
    _LISTING,
    _CRIES,
    *fields_of("read cohort").values(),
    *(fields_of("cry study")[name] for name in (*_OF_LABELS, "already_cut")),
)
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
    labels, most_folds
        As in the preview.
    """

    command: str
    questions: Sequence[Field] = ()
    more: Sequence[Field] = ()
    per_column: Sequence[Field] = ()
    plan: Sequence[Field] = ()
    external: Sequence[Field] = ()
    labels: str | None = None
    most_folds: int | None = None

    @property
    def every_field(self) -> list[Field]:
        return [*self.questions, *self.more, *self.per_column, *self.plan, *self.external]

    def reading(self, given: MultiDict[str, str]) -> dict[str, Any]:
        fields = [*self.questions, *self.more, *self.per_column]
        options = read_options((each for each in fields if each.is_option), given)
        return options | ({"labels": self.labels} if self.labels else {})

    def planning(self, given: MultiDict[str, str], external: Path | None) -> dict[str, Any]:
        if not (external and self.external):
            return self._with_folds(read_options(self.plan, given))
        return read_options([*self.plan, *self.external], given) | {"external": str(external)}

    def _with_folds(self, plan: dict[str, Any]) -> dict[str, Any]:
        """Settle folds that fit now, rather than fail once every recording is analysed."""
        most = self.most_folds
        if not most or "holdout" in plan or plan.get("folds", work.USUAL_FOLDS) <= most:
            return plan
        if "folds" in plan:
            raise InputError(f"{_too_few(most)}. Choose {most} or fewer.", "folds")
        return plan | {"folds": most}


def _too_few(most: int) -> str:
    children = counted(most, "child", "children")
    return f"Each fold needs both outcomes, and the smaller group has {children}"


def _as_typed(source: str | None, options: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """Give a command's files and options, with what was uploaded under its own name."""
    named = {name: Path(options[name]).name for name in ("external", "labels") if name in options}
    return [Path(source).name] if source else [], options | named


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
    }.get(kind, set()) | set(() if "labels" in preview else _OF_LABELS)
    fields = {name: each for name, each in fields_of(command).items() if name not in idle}

    def take(names: Iterable[str]) -> list[Field]:
        return [fields.pop(name) for name in [*names] if name in fields]

    return StudyForm(
        command,
        questions=[each for each in (_LISTING, _CRIES) if each.name in preview["offered"]]
        + take(_IN_VIEW),
        per_column=take(_PER_COLUMN),
        more=take(READING_OPTIONS),
        external=take(name for name in fields if name.startswith("external")),
        plan=take(fields),
        labels=preview.get("labels"),
        most_folds=preview.get("most_folds"),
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
    step = given.pop("step", "study")
    if step == "review":
        given[_REVIEWED.name] = "yes"
    try:
        if request.files.get("external"):
            with workspace.upload("external") as upload:
                given["external"] = workspace.keep(upload)
        if step == "preview" or _look(key, given)["problem"]:
            return redirect(preview_address(key, given), 303)
        started = (_start_review if step == "review" else _start)(key, given)
        workspace.runs[started.task.key] = started
        return redirect(url_for(".run", key=started.task.key), 303)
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
    statements = found["statements"]
    if workspace.is_kept[key]:
        form = replace(form, questions=[*form.questions, _REVIEWED])
    try:
        reading, plan = form.reading(given), form.planning(given, external)
        if "folds" in plan and not given.get("folds"):
            text = f"{_too_few(plan['folds'])}, so the study has {plan['folds']} folds."
            statements = [*statements, {"label": "The folds", "text": text, "tone": "plain"}]
        if not _is_reviewed(key, given):
            command = api.shell_command(form.command, *_as_typed(found["source"], reading | plan))
    except AsdscreenError as error:
        problem = problem or error
    page = {"title": _title(key), "key": key, "preview": found, "form": form, "given": given}
    return render_template(
        "preview.html",
        **page,
        statements=statements,
        external=external,
        command=command,
        problem=problem,
    )


def _start(key: str, given: MultiDict[str, str]) -> Started:
    found, external = _look(key, given), _external(given)
    form = _study_form(found, given, None)
    reading, plan = form.reading(given), form.planning(given, external)
    if _is_reviewed(key, given):
        labels = labels_of(_start_review(key, given).task.result(), key)
        reading = {n: v for n, v in reading.items() if n not in _OF_LABELS} | {
            "labels": str(labels)
        }
    may_lower_folds = bool(form.most_folds) and not given.get("folds")
    source = found["source"]
    task = workspace.tasks.once(
        work.run_study, form.command, source, reading, plan, may_lower_folds
    )
    typed = _as_typed(source, reading | plan)
    return StartedStudy(
        _title(key), key, given, task, form.command, *typed, found["kind"] == "recordings"
    )


def _start_review(key: str, given: MultiDict[str, str]) -> Started:
    found = _look(key, given)
    if found["kind"] != "recordings" or not found["source"]:
        abort(404)
    reading = _study_form(found, given, None).reading(given)
    reading.pop("outcome_source", None)  # It changes no unit.
    task = workspace.tasks.once(work.prepare_review, found["source"], reading)
    return StartedReview(_title(key), key, given, task)


def _is_reviewed(key: str, given: MultiDict[str, str]) -> bool:
    return bool(_REVIEWED.read(given) and workspace.is_kept[key])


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
        case "done" if isinstance(found, StartedReview):
            return redirect(url_for("review.resume", key=key), 303)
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


def _run(key: str) -> Started:
    return workspace.runs.get(key) or abort(404)


def _results(key: str, name: str = "") -> Path:
    task = _run(key).task
    path = task.folder / work.RESULTS / name
    return path if task.state == "done" and path.exists() else abort(404)


def _stem(key: str) -> str:
    return Path(_run(key).title).stem
