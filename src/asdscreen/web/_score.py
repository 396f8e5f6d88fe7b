"""Scoring a file of completed forms."""

from pathlib import Path

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen import api
from asdscreen.core import AsdscreenError
from asdscreen.web import _fields as fields
from asdscreen.web._workspace import workspace

pages = Blueprint("score", __name__, url_prefix="/score")
_QUESTIONS = (fields.INSTRUMENT, fields.CODING)
_MORE = (fields.ITEMS, fields.CUTOFF, *fields.FILE_FORMAT, fields.NO_HEADER)
_ROWS_SHOWN = 10


@pages.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("score.html")
    try:
        upload = workspace().save(request.files.get("file"), "file")
    except AsdscreenError as error:
        return render_template("score.html", problem=error)
    return redirect(url_for(".scores", key=workspace().keep(upload)), 303)


@pages.get("/<key>")
def scores(key: str) -> ResponseReturnValue:
    """Show the scores or, from a download button of the same form, send them."""
    file = workspace().find(key)
    page = {"title": file.name, "questions": _QUESTIONS, "more": _MORE, "given": request.args}
    try:
        options = fields.read_options((*_QUESTIONS, *_MORE), request.args)
        scored = api.score_answers(file, **options)
        if (kind := request.args.get("download")) in ("csv", "xlsx"):
            out = workspace().new_folder() / _scored_name(file, kind)
            scored.save(out)
            return send_file(out, as_attachment=True)
    except AsdscreenError as error:
        return render_template("scores.html", **page, problem=error, scored=None)
    page["questions"] = (
        fields.INSTRUMENT.found(scored.instrument.name, request.args),
        fields.CODING,
    )
    return render_template(
        "scores.html",
        **page,
        scored=scored,
        rows=scored.scores.head(_ROWS_SHOWN).itertuples(),
        command=api.shell_command(
            "score", [file.name], options | {"out": _scored_name(file, "csv")}
        ),
    )


@pages.get("/template/<instrument:form>")
def template(form: str) -> ResponseReturnValue:
    sheet = api.write_template(form, workspace().new_folder() / f"{form}-template.xlsx")
    return send_file(sheet, as_attachment=True)


def _scored_name(file: Path, kind: str) -> str:
    return f"{file.stem}-scored.{kind}"
