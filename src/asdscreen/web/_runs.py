"""A study once it is started: its progress, its results and their downloads."""

from pathlib import Path

from flask import Blueprint, abort, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen.api.presentation import REPORT, WORD_REPORT
from asdscreen.core import MODEL_FILE, SUGGESTED_INSTRUMENT
from asdscreen.web import work
from asdscreen.web._guard import REPORT_POLICY
from asdscreen.web._workspace import Started, StartedReview, address, workspace

pages = Blueprint("runs", __name__, url_prefix="/study/run/<key>")


@pages.get("")
def run(key: str) -> ResponseReturnValue:
    found = _run(key)
    match found.task.state:
        case "failed":
            return redirect(f"{found.preview}&failed={key}", 303)
        case "done" if isinstance(found, StartedReview):
            return redirect(url_for("review.resume", key=key), 303)
        case "done":
            has_word, has_suggested = (
                (_results(key) / n).exists() for n in (WORD_REPORT, SUGGESTED_INSTRUMENT)
            )
            page = {"has_word": has_word, "has_suggested": has_suggested}
            return render_template("results.html", run=found, **page)
        case state:
            return render_template("running.html", run=found, state=state)


@pages.get("/progress")
def progress(key: str) -> ResponseReturnValue:
    task = _run(key).task
    return {"state": task.state, "stage": task.stage, "done": task.done, "total": task.total}


@pages.post("/cancel")
def cancel(key: str) -> ResponseReturnValue:
    workspace.tasks.cancel(_run(key).task)
    return redirect(url_for(".run", key=key), 303)


@pages.get(f"/{REPORT}")
def read_report(key: str) -> ResponseReturnValue:
    response = send_file(_results(key, REPORT))
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


@pages.get(f"/{WORD_REPORT}")
def word_report(key: str) -> ResponseReturnValue:
    return _download(key, _results(key, WORD_REPORT), WORD_REPORT)


@pages.get("/results.zip")
def results(key: str) -> ResponseReturnValue:
    packed = workspace.tasks.once(work.pack_results, str(_results(key))).result()
    return _download(key, packed, "study.zip")


@pages.get(f"/{MODEL_FILE}")
def model(key: str) -> ResponseReturnValue:
    return _download(key, _results(key, MODEL_FILE), MODEL_FILE)


@pages.get("/use/<any(screen, score, validate):job>")
def use_model(key: str, job: str) -> ResponseReturnValue:
    kept = workspace.keep(_results(key, MODEL_FILE))
    addresses = {
        "screen": url_for("model.form", key=kept),
        "score": url_for("score.start", model=kept),
        "validate": url_for("study.start", job=job, model=kept),
    }
    return redirect(addresses[job], 303)


@pages.post("/suggested")
def use_suggested(key: str) -> ResponseReturnValue:
    found = _run(key)
    given = found.given.copy()
    given["instrument"] = workspace.add_form(_results(key, SUGGESTED_INSTRUMENT))
    # Its labels are the file's own values, which may be numbers.
    given.setlist("answers", workspace.forms[given["instrument"]].definition.answers.labels)
    given.pop("coding", None)
    return redirect(address("study.preview", found.upload, given), 303)


def _run(key: str) -> Started:
    return workspace.runs.get(key) or abort(404)


def _results(key: str, name: str = "") -> Path:
    task = _run(key).task
    path = task.folder / work.RESULTS / name
    return path if task.state == "done" and path.exists() else abort(404)


def _download(key: str, file: str | Path, ending: str) -> ResponseReturnValue:
    name = f"{Path(_run(key).title).stem}-{ending}"
    return send_file(file, as_attachment=True, download_name=name)
