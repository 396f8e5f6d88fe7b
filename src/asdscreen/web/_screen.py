"""Screening one person, with an instrument or a model. Their answers are never stored."""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from asdscreen import api
from asdscreen.api.presentation import Input, form_for, is_recording
from asdscreen.core import AsdscreenError, InputError, Instrument
from asdscreen.web import work
from asdscreen.web._fields import Field
from asdscreen.web._own_questions import Wording, take_wording, wording_of
from asdscreen.web._workspace import save, workspace

_REFERENCE = Field("reference", "Name or reference", "Optional. It is only printed on the result.")


@dataclass(frozen=True)
class EntryItem:
    """One answer to enter. `column` is the library's name for it, and `number` an item's."""

    column: str
    field: Field
    number: int | None = None
    topic: str = ""

    @classmethod
    def item(cls, column: str, number: int, topic: str, answers: Sequence[str]) -> "EntryItem":
        label = f"{number}. {topic[:1].upper()}{topic[1:]}" if topic else f"Item {number}"
        return cls(column, Field(f"item{number}", label).among(answers), number, topic)


def _entry_page(
    title: str,
    instrument: Instrument | None,
    questions: Sequence[EntryItem],
    details: Sequence[Field],
    result_of: Callable[[dict[str, Any]], Mapping[str, Any]],
    **shown: Any,
) -> str:
    """Show the form or, when it was sent for that, what `result_of` makes of its answers."""
    page = shown | {"title": title, "instrument": instrument, "questions": questions}
    page |= {"details": details, "given": request.form}
    try:
        if instrument:
            take_wording(instrument)
        if request.method == "POST" and request.form.get("step", "result") == "result":
            answers = {each.column: each.field.read(request.form) for each in questions}
            result = dict(result_of(answers))
            result["row"] = _as_on_the_form(result["row"], questions)
            return render_template("result.html", **page, **result)
    except AsdscreenError as error:
        page["problem"] = error
    wording = wording_of(instrument) if instrument else Wording()
    return render_template("entry.html", **page, wording=wording)


def _as_on_the_form(row: dict[str, Any], questions: Sequence[EntryItem]) -> dict[str, Any]:
    """Call items by their numbers in the reasons and notes, where the library gives columns."""
    names: dict[str, str] = {}
    for each in (each for each in questions if each.number):
        topic = f" ({each.topic})" * bool(each.topic)
        names |= dict.fromkeys((each.column, each.column + topic), f"item {each.number}{topic}")
    if not names:
        return row
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    named = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
    worded = row.keys() & {"reasons", "result_note"}
    return row | {key: named.sub(lambda found: names[found[0]], row[key]) for key in worded}


model_pages = Blueprint("model", __name__, url_prefix="/model")


@model_pages.route("/<key>", methods=["GET", "POST"], endpoint="form")
def model_form(key: str) -> str:
    file = workspace.find(key)
    model = api.load_model(file)
    if model.takes_cries:
        return _cries_page(model, file)
    return _entry_page(
        model.card.name,
        own.instrument if (own := form_for(model)) else None,
        [_question(place, each) for place, each in enumerate(model.inputs, 1)],
        [_REFERENCE],
        lambda answers: {"row": model.predict(answers).results.to_dict("records")[0]},
        model=model,
        model_key=key,
    )


def _question(place: int, wanted: Input) -> EntryItem:
    if wanted.number:
        return EntryItem.item(wanted.name, wanted.number, wanted.topic, wanted.answers)
    name = f"input{place}"
    if answers := _answers_to(wanted):
        return EntryItem(wanted.name, Field(name, wanted.name).among(answers))
    hint = f"The model learnt from values between {wanted.low:g} and {wanted.high:g}."
    return EntryItem(wanted.name, Field(name, wanted.name, hint, "number"))


def _answers_to(wanted: Input) -> Sequence[str]:
    """Give an input's words or labels, or its codes. Give nothing for a measurement."""
    if wanted.answers or len(wanted.codes) > 1:
        return wanted.answers or [*wanted.codes]
    ends = (wanted.low, wanted.high)
    is_either = ends in ((0, 1), (1, 2)) and set(wanted.usual) <= set(ends)
    if is_either or (wanted.kind == "item" and not any(end % 1 for end in ends)):
        return [str(code) for code in range(int(wanted.low), int(wanted.high) + 1)]
    return ()


def _cries_page(model: api.ScreeningModel, file: Path) -> str:
    page = {
        "title": model.card.name,
        "model": model,
        "details": [_REFERENCE],
        "given": request.form,
    }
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


@pages.route("/<name>", methods=["GET", "POST"])
def form(name: str) -> str:
    chosen = workspace.forms.get(name) or abort(404)
    instrument = chosen.instrument
    unit = instrument.age_unit
    age = Field(
        f"age_{unit}", f"Age in {unit}", "Optional. It does not change the score.", "number"
    )
    questions = [
        EntryItem.item(f"item{number}", number, topic or "", key.answers)
        for number, (key, topic) in enumerate(zip_longest(chosen.keys, instrument.topics), 1)
    ]
    return _entry_page(
        instrument.name,
        instrument,
        questions,
        [_REFERENCE, age],
        lambda answers: _result(workspace.instrument(name), answers, age),
        form=chosen,
    )


def _result(instrument: str, answers: dict[str, Any], age: Field) -> dict[str, Any]:
    items = list(answers)
    if (given := age.read(request.form)) is not None:
        if not 0 <= given < _OLDEST:
            raise InputError(f"Give an age from 0 to {_OLDEST}, or leave it blank.", age.name)
        answers[age.name] = given
    scored = api.score_answers(answers, instrument=instrument, items=items)
    row, points = scored.scores.to_dict("records")[0], [*scored.points.iloc[0]]
    return {"scored": scored, "row": row, "points": points}
