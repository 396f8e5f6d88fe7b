"""Screening one person with a model file, from answers or from recordings."""

import shutil
from pathlib import Path
from typing import Any

from flask import Blueprint, render_template, request
from werkzeug.datastructures import FileStorage

from asdscreen import api
from asdscreen.api.presentation import FORMS, Input, is_recording
from asdscreen.core import AsdscreenError, InputError
from asdscreen.web import work
from asdscreen.web._entry import REFERENCE, Question, entry_page
from asdscreen.web._fields import Field
from asdscreen.web._workspace import save, workspace

pages = Blueprint("model", __name__, url_prefix="/model")


@pages.route("/<key>", methods=["GET", "POST"])
def form(key: str) -> str:
    file = workspace.find(key)
    model = api.load_model(file)
    if model.takes_cries:
        return _cries_page(model, file)
    return entry_page(
        model.card.name,
        FORMS[model.instrument].instrument if model.instrument else None,
        [_question(place, each) for place, each in enumerate(model.inputs, 1)],
        [REFERENCE],
        lambda answers: {"row": model.predict(answers).results.iloc[0]},
        model=model,
    )


def _question(place: int, wanted: Input) -> Question:
    if wanted.number:
        return Question.item(wanted.name, wanted.number, wanted.topic, wanted.answers)
    name = f"input{place}"
    if wanted.answers:
        return Question(wanted.name, Field(name, wanted.name).among(wanted.answers))
    hint = f"The model learnt from values between {wanted.low:g} and {wanted.high:g}."
    return Question(wanted.name, Field(name, wanted.name, hint, "number"))


def _cries_page(model: api.ScreeningModel, file: Path) -> str:
    page = {"title": model.card.name, "model": model, "details": [REFERENCE], "given": request.form}
    if request.method != "POST":
        return render_template("recordings.html", **page)
    try:
        return render_template("cry-result.html", **page, **_screen_uploads(file))
    except AsdscreenError as error:
        return render_template("recordings.html", **page, problem=error)


def _screen_uploads(model_file: Path) -> dict[str, Any]:
    """Neither the recordings nor the result outlast the request."""
    folder = workspace.new_folder()
    try:
        # The library takes the files of one folder as one child's.
        child = folder / "upload" / "recordings"
        child.mkdir(parents=True)
        for upload in request.files.getlist("file") or [FileStorage()]:
            saved = save(upload, "file", child)
            if not is_recording(saved.name):
                raise InputError(f"{saved.name} is not a recording. Choose sound or video files.")
        task = workspace.tasks.start(work.screen_recordings, str(model_file), str(child.parent))
        return task.result()
    finally:
        shutil.rmtree(folder)
