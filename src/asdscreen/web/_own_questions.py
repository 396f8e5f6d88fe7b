"""A clinic's own copy of a form's questions, kept for each person who follows."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from flask import request

from asdscreen import api
from asdscreen.core import AsdscreenError, InputError, Instrument, counted
from asdscreen.web._workspace import workspace

_LARGEST = 1_000_000
_OF_QUESTIONS = re.compile(r"question|wording|statement|text|item", re.IGNORECASE)
_OF_ANSWERS = re.compile(r"answer|response|option|choice", re.IGNORECASE)


@dataclass(frozen=True)
class Wording:
    """`columns` are those of the file that could hold the questions, and `column` the one taken."""

    questions: list[str] = field(default_factory=list)
    file: str = ""
    column: str = ""
    columns: list[str] = field(default_factory=list)


def wording_of(instrument: Instrument) -> Wording:
    kept = workspace.wordings.get((instrument.id, instrument.n_items))
    return _read(*kept, instrument.n_items) if kept else Wording()


def take_wording(instrument: Instrument) -> None:
    """Do what the request asks. A file that is refused leaves the earlier one in place."""
    key, column = (instrument.id, instrument.n_items), request.form.get("wording_column")
    if request.files.get("wording"):
        with workspace.upload("wording") as upload:
            _read(upload, None, instrument.n_items)
            workspace.wordings[key] = upload, None
    elif request.form.get("step") == "forget":
        workspace.wordings.pop(key, None)
    elif column and key in workspace.wordings:
        workspace.wordings[key] = workspace.wordings[key][0], column


def _read(path: Path, chosen: str | None, n_items: int) -> Wording:
    if path.stat().st_size > _LARGEST:
        raise InputError(f"{path.name}: it is too large to be a form's questions.", "wording")
    try:
        columns = {"": _lines(path)} if path.suffix.lower() == ".txt" else _worded_columns(path)
    except (AsdscreenError, UnicodeError):
        raise InputError(
            f"{path.name}: it could not be read. Save it as UTF-8 text (.txt) or as a workbook.",
            "wording",
        ) from None
    likeliest = max(columns, key=lambda name: _likeness(name, columns[name]), default="")
    if (n_found := len(columns.get(likeliest, ()))) != n_items:
        raise InputError(
            f"{path.name}: it holds {counted(n_found, 'question')}, and this form has "
            f"{n_items}. Give one a line in a .txt file, or one a row under a table's header.",
            "wording",
        )
    whole = [name for name, texts in columns.items() if len(texts) == n_items]
    column = chosen if chosen in whole else likeliest
    return Wording(columns[column], path.name, column, whole)


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return [line.strip() for line in lines if line.strip()]


def _worded_columns(path: Path) -> dict[str, list[str]]:
    table = api.read_table(path).select_dtypes(exclude="number")
    return {name: [*map(str, column.dropna())] for name, column in table.items()}


def _likeness(name: str, texts: list[str]) -> tuple[bool, bool, int, int, int]:
    """Go by the header, then by what tells questions from lists of answers in any language."""
    return (
        not _OF_ANSWERS.search(name),
        bool(_OF_QUESTIONS.search(name)),
        len(set(texts)),
        sum(text.endswith(("?", "\uff1f", "\u061f")) for text in texts),
        sum(map(len, texts)),
    )
