"""Listening to a study's cries one by one. Nothing here shows a file, a child or an outcome."""

from pathlib import Path

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen.api.reviews import Review, Unit
from asdscreen.web import work
from asdscreen.web._workspace import StartedReview, workspace

pages = Blueprint("review", __name__, url_prefix="/review/<key>")


def labels_of(review: Review, upload: str, label_format: str | None = None) -> Path:
    """Give a folder of label files that hold the decisions so far."""
    name = f"{workspace.find(upload).name}-labels"
    decisions = _decisions(review, upload)
    return Path(
        workspace.tasks.once(work.write_labels, review, decisions, name, label_format).result()
    )


@pages.get("/")
def resume(key: str) -> ResponseReturnValue:
    started, review = _review(key)
    decisions = [*_decisions(review, started.upload), None]
    return redirect(url_for(".listen", key=key, number=decisions.index(None) + 1), 303)


@pages.get("/<int(min=1):number>")
def listen(key: str, number: int) -> str:
    """Show a unit, or past the last one what is left to do."""
    started, review = _review(key)
    decisions = _decisions(review, started.upload)
    unit = None if number == len(decisions) + 1 else _unit(review, number)
    page = {"key": key, "run": started, "number": number, "unit": unit}
    return render_template("review.html", **page, decisions=decisions, n_first=review["n_first"])


@pages.post("/<int(min=1):number>")
def decide(key: str, number: int) -> ResponseReturnValue:
    started, review = _review(key)
    place = _place(_unit(review, number))
    workspace.is_kept[started.upload][place] = request.form["decision"] == "keep"
    return redirect(url_for(".listen", key=key, number=number + 1), 303)


@pages.get("/<int(min=1):number>.<any(wav, png):kind>")
def clip(key: str, number: int, kind: str) -> ResponseReturnValue:
    # Not sent as a file, whose name and time follow the order of the recordings.
    contents = Path(f"{_unit(_review(key)[1], number)['clip']}.{kind}").read_bytes()
    response = Response(contents, mimetype={"wav": "audio/wav", "png": "image/png"}[kind])
    return response.make_conditional(request, accept_ranges=True, complete_length=len(contents))


@pages.get("/<any(textgrid, audacity):label_format>.zip")
def labels(key: str, label_format: str) -> ResponseReturnValue:
    started, review = _review(key)
    folder = labels_of(review, started.upload, label_format)
    packed = workspace.tasks.once(work.pack_results, str(folder.parent)).result()
    return send_file(packed, as_attachment=True, download_name=f"{folder.name}.zip")


def _review(key: str) -> tuple[StartedReview, Review]:
    started = workspace.runs.get(key)
    if not isinstance(started, StartedReview) or started.task.state != "done":
        abort(404)
    return started, started.task.answer


def _unit(review: Review, number: int) -> Unit:
    return review["units"][number - 1] if number <= len(review["units"]) else abort(404)


def _place(unit: Unit) -> tuple[str, float, float]:
    return unit["recording"], unit["start"], unit["end"]


def _decisions(review: Review, upload: str) -> list[bool | None]:
    is_kept = workspace.is_kept[upload]
    return [is_kept.get(_place(unit)) for unit in review["units"]]
