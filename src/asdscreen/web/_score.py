"""Scoring a file of completed forms, by their questionnaire's key or by a saved model."""

from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen import api
from asdscreen.core import AsdscreenError
from asdscreen.web import work
from asdscreen.web._choices import sent_form
from asdscreen.web._fields import MODEL, Field, Given, fields_of, read_options
from asdscreen.web._offers import Offers
from asdscreen.web._settings import as_typed, settings_download
from asdscreen.web._workspace import address, workspace

pages = Blueprint("score", __name__, url_prefix="/score")
_PLACES = {"instrument": "questions", "coding": "questions", "items": "items", "answers": "items"}
_KINDS = ("csv", "xlsx")


@pages.get("/")
def start(problem: AsdscreenError | None = None, given: Given | None = None) -> str:
    given = request.args if given is None else given
    return render_template("score.html", problem=problem, given=given, model_field=MODEL)


@pages.post("/")
def take_upload() -> ResponseReturnValue:
    sent = sent_form("score")
    if sent.problem:
        return start(sent.problem, sent.given)
    try:
        with workspace.upload("file") as upload:
            return redirect(address(".scores", workspace.keep(upload), sent.given), 303)
    except AsdscreenError as error:
        return start(error, sent.given)


@pages.get("/<key>")
def scores(key: str) -> str:
    return _scores_page(key, request.args)


@pages.post("/<key>")
def take_choices(key: str) -> ResponseReturnValue:
    sent = sent_form(_command(request.form))
    file, given, here = workspace.find(key), sent.given, address(".scores", key, sent.given)
    if sent.problem:
        return _scores_page(key, given, sent.problem)
    if sent.step == "instrument":
        return redirect(url_for("instruments.start", back=here), 303)
    try:
        if sent.step == "settings":
            return settings_download(_options(given))
        if sent.step in _KINDS:
            name, model = _scored(file, sent.step), MODEL.read(given)
            task = workspace.tasks.once(work.write_scores, str(file), _options(given), model, name)
            return send_file(task.result(), as_attachment=True)
    except AsdscreenError as error:
        return _scores_page(key, given, error)
    return redirect(here, 303)


@pages.get("/template/<key>")
def template(key: str) -> ResponseReturnValue:
    form = workspace.forms.get(key) or abort(404)
    sheet = workspace.new_folder() / f"{form.instrument.id}-template.xlsx"
    return send_file(api.write_template(workspace.instrument(key), sheet), as_attachment=True)


def _command(given: Given) -> str:
    return "predict" if given.get(MODEL.name) else "score"


def _options(given: Given) -> dict[str, Any]:
    return read_options(_fields(given), given)


def _fields(given: Given) -> list[Field]:
    return [each for each in fields_of(_command(given)).values() if each.kind != "file"]


def _scores_page(key: str, given: Given, problem: AsdscreenError | None = None) -> str:
    file, model = workspace.find(key), MODEL.read(given)
    options: dict[str, Any] = {}
    try:
        for each in _fields(given):
            try:
                options |= read_options([each], given)
            except AsdscreenError as error:
                problem = error
        found = workspace.tasks.once(work.score_file, str(file), options, model).result()
    except AsdscreenError as error:
        return start(error, given)
    problem = problem or (found["problem"] and AsdscreenError.from_data(found["problem"]))
    if problem and not (found["sketch"] or problem.option or "sheet" in given):
        return start(problem, given)
    scored = None if problem else found["scored"]
    taken = {"instrument": scored and scored["instrument"]}
    offers = Offers(given, problem, found["sketch"], found=taken, may_lack_items=False)
    form: dict[str, list[Field]] = {"questions": [], "items": [], "more": []}
    for each in _fields(given):
        form[_PLACES.get(each.name, "more")].append(offers.fill(each))
    files = [Path(each).name for each in (model, file) if each]
    typed = as_typed(options) | {"out": _scored(file, "csv")}
    return render_template(
        "scores.html",
        title=file.name,
        key=key,
        given=given,
        problem=problem,
        form=form,
        model_field=MODEL,
        settings_field=fields_of("score")["settings"],
        sketch=found["sketch"],
        scored=scored,
        command=api.shell_command(_command(given), files, typed),
    )


def _scored(file: Path, kind: str) -> str:
    return f"{file.stem}-scored.{kind}"
