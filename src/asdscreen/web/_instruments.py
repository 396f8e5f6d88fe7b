"""The user's own questionnaire: loading its file, or building one from a few questions."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from asdscreen.api.instrument_files import instrument_file, instrument_id
from asdscreen.api.presentation import FORMS
from asdscreen.core import AsdscreenError, InputError
from asdscreen.web._fields import Field, read_options
from asdscreen.web._workspace import workspace

pages = Blueprint("instruments", __name__, url_prefix="/questionnaire")
_MOST_ITEMS = 1000
_QUESTIONS = (
    Field("name", "What is it called?"),
    Field("items", "How many items has it?", kind="whole"),
    Field("labels", "What are an item's answers?", "One a line, in printed order.", "lines"),
    Field(
        "points",
        "What does each answer score?",
        "One number a line, in the same order. Left empty, they score 0, 1, 2 and so on.",
        "lines",
    ),
    Field("reversed", "Which items score the other way round?", "Such as 2, 5, 7-9. Optional."),
    Field("cutoff", "From which total does it refer?", "This score or more. Optional.", "number"),
)
_MORE = (
    Field("unscored", "Which items are not scored?", "Such as 1, 12."),
    Field("youngest", "From what age is it meant?", kind="whole"),
    Field("oldest", "Up to what age?", kind="whole"),
    Field("unit", "Those ages are in", choices={"years": "Years"}, blank="Months"),
    Field("subscales", "Has it subscales?", "One a line, such as social: 2, 3, 4", "lines"),
    Field("source", "Who published it?", "Reports cite this."),
)
_FAULTS = {
    "name": ("name", "Give a name of up to 300 letters."),
    "items": ("items", f"It needs from 2 to {_MOST_ITEMS:,} items."),
    "answers": ("labels", "Give 2 to 7 different answers, each with whole points from 0 to 100."),
    "reversed": ("reversed", "Give only numbers that are items on the form, each once."),
    "unscored": ("unscored", "Give only items on the form, each once, and leave one to score."),
    "subscales": ("subscales", "Give each a short plain name, and scored items on the form."),
    "bands": ("cutoff", "No form can reach that total. Check it and the points."),
    "ages_months": ("youngest", "Give ages from 0 up, with the youngest first."),
    "source": ("source", "Give up to 300 letters."),
}
"""For each key that the library can find at fault: its field, and what to say there."""


@pages.get("/")
def start(problem: AsdscreenError | None = None) -> str:
    own = {key: form for key, form in workspace.forms.items() if key not in FORMS}
    page = {"questions": _QUESTIONS, "more": _MORE, "given": request.form, "problem": problem}
    return render_template("instruments.html", own=own, **page)


@pages.post("/")
def add() -> ResponseReturnValue:
    try:
        key = _build() if request.form.get("step") == "build" else _load()
    except AsdscreenError as error:
        return start(error)
    path, _, query = request.args.get("back", "").partition("?")
    if not re.fullmatch(rf"{re.escape(request.script_root)}/(study|score)/\w+", path):
        return redirect(url_for(".start"), 303)
    kept = [pair for pair in parse_qsl(query) if pair[0] not in ("instrument", "answers")]
    return redirect(f"{path}?{urlencode([*kept, ('instrument', key)])}", 303)


@pages.get("/<key>.toml")
def download(key: str) -> ResponseReturnValue:
    file = workspace.find(key) if key in workspace.forms else abort(404)
    return send_file(file, "application/toml", as_attachment=True)


def _load() -> str:
    with workspace.upload("file") as file:
        if file.suffix.lower() != ".toml":
            raise InputError(
                f"{file.name} is no questionnaire's file, which ends in .toml.", "file"
            )
        try:
            return workspace.add_form(file)
        except InputError as error:
            raise InputError(str(error).partition(" For an example")[0], "file") from None


def _build() -> str:
    keys = _keys(read_options([*_QUESTIONS, *_MORE], request.form))
    file = Path(workspace.new_folder(), f"{instrument_id(keys['name'])}.toml")
    file.write_text(instrument_file(**keys), "utf-8")
    try:
        return workspace.add_form(file)
    except InputError as error:
        named = (key for key in re.findall(r"`(\w+)", str(error)) if key in _FAULTS)
        field, message = _FAULTS.get(next(named, ""), (None, str(error)))
        raise InputError(message, field) from None


def _keys(said: dict[str, Any]) -> dict[str, Any]:
    """Turn what was typed into the keys of the file."""
    for name in ("name", "items", "labels"):
        if name not in said:
            raise InputError("This one is needed.", name)
    said["labels"] = [line.strip() for line in said["labels"].splitlines() if line.strip()]
    for name in said.keys() & {"points", "reversed", "unscored"}:
        said[name] = _numbers(said[name], name)
    lines = (
        line.rpartition(":") for line in said.pop("subscales", "").splitlines() if line.strip()
    )
    subscales = {name.strip(): _numbers(items, "subscales") for name, _, items in lines}
    months = 12 if said.pop("unit", None) else 1
    youngest, oldest = said.pop("youngest", 0), said.pop("oldest", None)
    # Someone is eleven until their twelfth birthday.
    ages = [youngest * months, *([] if oldest is None else [(oldest + 1) * months - 1])]
    return said | {"subscales": subscales} | ({"ages_months": ages} if any(ages) else {})


def _numbers(text: str, field: str) -> list[int]:
    numbers: list[int] = []
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*[-\u2013]\s*", "-", text)):
        if not (found := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part)):
            raise InputError(f"'{part}' is not a whole number, or a run such as 7-9.", field)
        first, last = int(found[1]), int(found[2] or found[1])
        numbers += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return numbers
