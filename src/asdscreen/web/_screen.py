"""Screening one person, with an instrument or a model. Their answers are never stored."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from asdscreen import api
from asdscreen.api.presentation import FORMS, Input, form_for, is_recording
from asdscreen.core import AsdscreenError, InputError, Instrument, counted
from asdscreen.web import work
from asdscreen.web._fields import Field
from asdscreen.web._workspace import save, workspace

_LARGEST = 1_000_000


def _chosen_wording(n_items: int) -> tuple[str, list[str]]:
    """Give the id and the questions of the file that this request brings or names, if any."""
    if request.files.get("wording"):
        with workspace.upload("wording") as upload:
            questions = _read(upload, n_items)
            return workspace.keep(upload), questions
    key = request.values.get("wording_id", "")
    return key, _read(workspace.find(key), n_items) if key else []


def _read(path: Path, n_items: int) -> list[str]:
    if path.stat().st_size > _LARGEST:
        raise InputError(f"{path.name}: it is too large to be a form's questions.", "wording")
    try:
        questions = _lines(path) if path.suffix.lower() == ".txt" else _wordiest_column(path)
    except (AsdscreenError, UnicodeError):
        raise InputError(
            f"{path.name}: it could not be read. Save it as UTF-8 text (.txt) or as a workbook.",
            "wording",
        ) from None
    if len(questions) != n_items:
        raise InputError(
            f"{path.name}: it holds {counted(len(questions), 'question')}, and this form has "
            f"{n_items}. Give one a line in a .txt file, or one a row under a table's header.",
            "wording",
        )
    return questions


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return [line.strip() for line in lines if line.strip()]


def _wordiest_column(path: Path) -> list[str]:
    columns = ([*map(str, column.dropna())] for _, column in api.read_table(path).items())
    return max(columns, key=lambda texts: sum(map(len, texts)))


_REFERENCE = Field("reference", "Name or reference", "Optional. It is only printed on the result.")


@dataclass(frozen=True)
class EntryItem:
    """One answer to enter. `column` is the library's name for it, and `number` an item's."""

    column: str
    field: Field
    number: int | None = None

    @classmethod
    def item(cls, column: str, number: int, topic: str, answers: Sequence[str]) -> "EntryItem":
        label = f"{number}. {topic[:1].upper()}{topic[1:]}" if topic else f"Item {number}"
        return cls(column, Field(f"item{number}", label).among(answers), number)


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
    page |= {"details": details, "given": request.form, "wording_id": "", "wording": []}
    try:
        if instrument:
            page["wording_id"], page["wording"] = _chosen_wording(instrument.n_items)
        if request.method == "POST" and request.form.get("step", "result") == "result":
            answers = {each.column: each.field.read(request.form) for each in questions}
            return render_template("result.html", **page, **result_of(answers))
    except AsdscreenError as error:
        page["problem"] = error
    return render_template("entry.html", **page)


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
        lambda answers: {"row": model.predict(answers).results.iloc[0]},
        model=model,
    )


def _question(place: int, wanted: Input) -> EntryItem:
    if wanted.number:
        return EntryItem.item(wanted.name, wanted.number, wanted.topic, wanted.answers)
    name = f"input{place}"
    if wanted.answers:
        return EntryItem(wanted.name, Field(name, wanted.name).among(wanted.answers))
    hint = f"The model learnt from values between {wanted.low:g} and {wanted.high:g}."
    return EntryItem(wanted.name, Field(name, wanted.name, hint, "number"))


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


@pages.route("/<instrument:name>", methods=["GET", "POST"])
def form(name: str) -> str:
    instrument = FORMS[name].instrument
    unit = instrument.age_unit
    age = Field(
        f"age_{unit}", f"Age in {unit}", "Optional. It does not change the score.", "number"
    )
    questions = [
        EntryItem.item(f"item{number}", number, topic or "", key.answers)
        for number, (key, topic) in enumerate(zip_longest(FORMS[name].keys, instrument.topics), 1)
    ]
    return _entry_page(
        instrument.name,
        instrument,
        questions,
        [_REFERENCE, age],
        lambda answers: _result(instrument, answers, age),
        form=FORMS[name],
    )


def _result(instrument: Instrument, answers: dict[str, Any], age: Field) -> dict[str, Any]:
    items = list(answers)
    if (given := age.read(request.form)) is not None:
        if not 0 <= given < _OLDEST:
            raise InputError(f"Give an age from 0 to {_OLDEST}, or leave it blank.", age.name)
        answers[age.name] = given
    scored = api.score_answers(answers, instrument=instrument.id, items=items)
    row, points = scored.scores.to_dict("records")[0], [*scored.points.iloc[0]]
    return {"scored": scored, "row": row, "points": points}
