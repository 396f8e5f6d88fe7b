"""Running a study: upload, preview, progress and results."""

import shutil
from pathlib import Path
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen import report
from asdscreen.core import AsdscreenError
from asdscreen.web._guard import REPORT_POLICY
from asdscreen.web._previews import Preview, preview_of
from asdscreen.web._runs import Run
from asdscreen.web._workspace import workspace
from asdscreen.web._zips import unpacked

pages = Blueprint("study", __name__, url_prefix="/study")
_DEMO = "demo"
_MODEL = "model.asdmodel"


@pages.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("study.html")
    space = workspace()
    try:
        upload = unpacked(space.save(request.files.get("file"), "file"), space.new_folder())
    except AsdscreenError as error:
        return render_template("study.html", problem=error)
    return redirect(url_for(".preview", key=space.keep(upload)), 303)


@pages.route("/<key>", methods=["GET", "POST"])
def preview(key: str) -> ResponseReturnValue:
    """The choices are in the address, so each tab has its own and Back undoes one."""
    space = workspace()
    upload = None if key == _DEMO else space.find(key)
    found = preview_of(upload, request.form if request.method == "POST" else request.args)
    title = upload.name if upload else "The simulated cohort"
    if request.method == "POST" and not found.problem:
        return redirect(url_for(".run", key=_start(found, title)), 303)
    failed = space.runs.get(request.args.get("failed", ""))
    space.runs.get_ready()
    return render_template(
        "preview.html",
        title=title,
        preview=found,
        given=found.given,
        problem=AsdscreenError(failed.problem, failed.option) if failed else found.problem,
        statements=report.summarise(found.audit) if found.audit else (),
        tally=report.tally(found.audit.audit) if found.audit else "",
    )


def _start(found: Preview, title: str) -> str:
    files = [str(found.source)] if found.source else []
    order = {"command": found.command, "files": files, "options": found.options}
    chosen = [(name, value) for name, value in found.given.items(multi=True) if value]
    back = f"{request.script_root}{request.path}?{urlencode(chosen)}"
    return workspace().runs.start(title, found.shell_command, back, workspace().new_folder(), order)


@pages.get("/run/<key>")
def run(key: str) -> ResponseReturnValue:
    found = _run(key)
    if found.state == "failed":
        return redirect(f"{found.preview}&failed={key}", 303)
    has_model = (found.results / _MODEL).exists()
    page = "results.html" if found.state == "done" else "running.html"
    return render_template(page, run=found, key=key, has_model=has_model)


@pages.get("/run/<key>/progress")
def progress(key: str) -> ResponseReturnValue:
    found = _run(key)
    return {"state": found.state, "stage": found.stage, "done": found.done, "total": found.total}


@pages.post("/run/<key>/cancel")
def cancel(key: str) -> ResponseReturnValue:
    if (found := _run(key)).state == "running":
        found.cancel()
    return redirect(url_for(".run", key=key), 303)


@pages.get("/run/<key>/report.html")
def read_report(key: str) -> ResponseReturnValue:
    response = send_file(_result(key, report.REPORT))
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


@pages.get("/run/<key>/results.zip")
def results(key: str) -> ResponseReturnValue:
    packed = shutil.make_archive(str(workspace().new_folder() / "results"), "zip", _result(key))
    return send_file(packed, as_attachment=True, download_name=f"{_stem(key)}-study.zip")


@pages.get(f"/run/<key>/{_MODEL}")
def model(key: str) -> ResponseReturnValue:
    name = f"{_stem(key)}.asdmodel"
    return send_file(_result(key, _MODEL), as_attachment=True, download_name=name)


@pages.get("/run/<key>/screen")
def screen_with_model(key: str) -> ResponseReturnValue:
    return redirect(url_for("model.form", key=workspace().keep(_result(key, _MODEL))), 303)


def _run(key: str) -> Run:
    return workspace().runs.get(key) or abort(404)


def _result(key: str, name: str = "") -> Path:
    found = _run(key)
    return path if found.state == "done" and (path := found.results / name).exists() else abort(404)


def _stem(key: str) -> str:
    return Path(_run(key).title).stem
