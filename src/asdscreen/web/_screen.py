"""Screening one person: choosing what to screen with, and the published instruments."""

from itertools import zip_longest
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from asdscreen import api
from asdscreen.api.presentation import FORMS
from asdscreen.core import AsdscreenError, InputError, Instrument
from asdscreen.web._entry import REFERENCE, Question, entry_page
from asdscreen.web._fields import Field
from asdscreen.web._workspace import workspace

pages = Blueprint("screen", __name__, url_prefix="/screen")
_OLDEST = 150


@pages.get("/")
def start(problem: AsdscreenError | None = None) -> str:
    return render_template("screen.html", problem=problem)


@pages.post("/")
def take_model() -> ResponseReturnValue:
    try:
        with workspace.upload("file") as upload:
            api.load_model(upload)
            return redirect(url_for("model.form", key=workspace.keep(upload)), 303)
    except AsdscreenError as error:
        return start(error)


@pages.route("/<instrument:name>", methods=["GET", "POST"])
def form(name: str) -> str:
    instrument = FORMS[name].instrument
    unit = "months" if instrument.age_months[0] % 12 else "years"
    age = Field(
        f"age_{unit}", f"Age in {unit}", "Optional. It does not change the score.", "number"
    )
    questions = [
        Question.item(f"item{number}", number, topic or "", key.answers)
        for number, (key, topic) in enumerate(zip_longest(FORMS[name].keys, instrument.topics), 1)
    ]
    return entry_page(
        instrument.name,
        instrument,
        questions,
        [REFERENCE, age],
        lambda answers: _result(instrument, answers, age),
    )


def _result(instrument: Instrument, answers: dict[str, Any], age: Field) -> dict[str, Any]:
    if (given := age.read(request.form)) is not None:
        if not 0 <= given < _OLDEST:
            raise InputError(f"Give an age from 0 to {_OLDEST}, or leave it blank.", age.name)
        answers[age.name] = given
    scored = api.score_answers(answers, instrument=instrument.id)
    return {"scored": scored, "row": scored.scores.iloc[0], "points": [*scored.points.iloc[0]]}
