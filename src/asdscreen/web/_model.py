"""Screening one person with a model file, from answers or from recordings."""

import base64
import shutil
from pathlib import Path
from typing import Any

import pandas as pd
from flask import Blueprint, render_template, request
from werkzeug.datastructures import FileStorage

from asdscreen import api, audio
from asdscreen.core import AsdscreenError, InputError, listed
from asdscreen.instruments import FORMS
from asdscreen.screening.models import Input
from asdscreen.web._entry import REFERENCE, Question, entry_page
from asdscreen.web._fields import Field
from asdscreen.web._workspace import workspace

pages = Blueprint("model", __name__, url_prefix="/model")
_MOST_PICTURED = 6


@pages.route("/<key>", methods=["GET", "POST"])
def form(key: str) -> str:
    model = api.load_model(workspace().find(key))
    if model.takes_cries:
        return _from_cries(model)
    return entry_page(
        model.card.name,
        FORMS[model.instrument].instrument if model.instrument else None,
        [_question(place, each) for place, each in enumerate(model.inputs, 1)],
        [REFERENCE],
        lambda answers: {"row": model.predict(answers).results.iloc[0]},
        **_about(model),
    )


def _about(model: api.ScreeningModel) -> dict[str, Any]:
    """A model prints as its card, with a label before each line."""
    lines = dict(line.split(": ", 1) for line in str(model).splitlines())
    return {"card": model.card, "card_lines": lines}


def _question(place: int, wanted: Input) -> Question:
    if wanted.number:
        return Question.item(wanted.name, wanted.number, wanted.topic, wanted.answers)
    name = f"input{place}"
    if wanted.answers:
        return Question(wanted.name, Field(name, wanted.name).among(wanted.answers))
    hint = f"The model learnt from values between {wanted.low:g} and {wanted.high:g}."
    return Question(wanted.name, Field(name, wanted.name, hint, "number"))


def _from_cries(model: api.ScreeningModel) -> str:
    page = _about(model) | {"title": model.card.name, "details": [REFERENCE], "given": request.form}
    if request.method != "POST":
        return render_template("recordings.html", **page)
    folder = workspace().new_folder()
    try:
        found = _screen_recordings(model, folder)
        return render_template("cry-result.html", **page, **found)
    except AsdscreenError as error:
        return render_template("recordings.html", **page, problem=error)
    finally:
        shutil.rmtree(folder)


def _screen_recordings(model: api.ScreeningModel, folder: Path) -> dict[str, Any]:
    # The library takes the files of one folder as one child's.
    child = folder / "upload" / "recordings"
    child.mkdir(parents=True)
    for upload in request.files.getlist("file") or [FileStorage()]:
        saved = workspace().save(upload, "file", child)
        if not audio.is_recording(saved.name):
            raise InputError(f"{saved.name} is not a recording. Choose sound or video files.")
    found = model.predict(child.parent)
    assert found.units is not None
    by_file = list(found.units.groupby("file", sort=False))
    return {
        "row": found.results.iloc[0],
        "remarks": [text for text in found.messages if text.startswith(("Left out ", "Used "))],
        "n_recordings": len(by_file),
        "pictures": [
            (Path(file).name, _picture(child.parent / file, model), len(units), _flagged_at(units))
            for file, units in by_file[:_MOST_PICTURED]
        ],
    }


def _flagged_at(units: pd.DataFrame) -> str:
    return listed(f"{start:.1f}" for start in units["start"][units["flagged"].fillna(False)])


def _picture(file: Path, model: api.ScreeningModel) -> str:
    """Give a spectrogram as an address that holds it, so that no voice is left on the disk."""
    from asdscreen.report.figures import draw_spectrogram
    from asdscreen.study.cries import make_spectrogram

    svg = draw_spectrogram(make_spectrogram(file, model.cry_settings))
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
