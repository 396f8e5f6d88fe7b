"""Scoring a file of completed forms."""

from pathlib import Path

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen import api
from asdscreen.core import AsdscreenError
from asdscreen.web import work
from asdscreen.web._fields import fields_of, read_options
from asdscreen.web._workspace import workspace

pages = Blueprint("score", __name__, url_prefix="/score")
_FIELDS = fields_of("score")
_QUESTIONS = _INSTRUMENT, _CODING = _FIELDS["instrument"], _FIELDS["coding"]
_MORE = tuple(each for each in _FIELDS.values() if each not in _QUESTIONS)


@pages.get("/")
def start(problem: AsdscreenError | None = None) -> str:
    return render_template("score.html", problem=problem)


@pages.post("/")
def take_upload() -> ResponseReturnValue:
    try:
        with workspace.upload("file") as upload:
            return redirect(url_for(".scores", key=workspace.keep(upload)), 303)
    except AsdscreenError as error:
        return start(error)


@pages.get("/<key>")
def scores(key: str) -> ResponseReturnValue:
    """Show the scores or, from a download button of the same form, send them."""
    file, given = workspace.find(key), request.args
    page = {"title": file.name, "given": given}
    try:
        options = read_options(_FIELDS.values(), given)
        if (kind := given.get("download")) in ("csv", "xlsx"):
            task = workspace.tasks.once(work.write_scores, str(file), options, _scored(file, kind))
            return send_file(task.result(), as_attachment=True)
        scored = workspace.tasks.once(work.score_file, str(file), options).result()
    except AsdscreenError as error:
        if not (error.option or given):
            return start(error)
        more = tuple(each.asked(error, given) for each in _MORE)
        return render_template(
            "scores.html", **page, questions=_QUESTIONS, more=more, scored=None, problem=error
        )
    return render_template(
        "scores.html",
        **page,
        questions=(_INSTRUMENT.found(scored["instrument"], given), _CODING),
        more=_MORE,
        scored=scored,
        command=api.shell_command("score", [file.name], options | {"out": _scored(file, "csv")}),
    )


@pages.get("/template/<instrument:form>")
def template(form: str) -> ResponseReturnValue:
    sheet = api.write_template(form, workspace.new_folder() / f"{form}-template.xlsx")
    return send_file(sheet, as_attachment=True)


def _scored(file: Path, kind: str) -> str:
    return f"{file.stem}-scored.{kind}"
