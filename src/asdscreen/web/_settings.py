"""Saving the choices as the file that the command line reads, and loading them from one."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flask import Response, send_file
from werkzeug.datastructures import MultiDict

from asdscreen.api.presentation import FORMS, find_form
from asdscreen.core import SETTINGS, InputError, given_in, listed, parse_options, settings_text
from asdscreen.web._fields import Given, fields_of
from asdscreen.web._workspace import workspace

_FILES = ("external", "join", "labels", "instrument")
_OF_THE_UPLOADS = ("job", "model", "listing", "cries", "reviewed", "join", "external")
_HOW_THEY_ARE_READ = tuple(
    f"{file}_{name}" for file in ("join", "external") for name in fields_of("read table")
)


def as_typed(options: Mapping[str, Any]) -> dict[str, Any]:
    """Give options with each uploaded file under its own name."""
    return {name: Path(value).name if name in _FILES else value for name, value in options.items()}


def settings_download(options: Mapping[str, Any]) -> Response:
    text = io.BytesIO(settings_text(as_typed(options)).encode())
    return send_file(text, "application/toml", as_attachment=True, download_name=SETTINGS)


def with_settings(given: Given, file: Path, command: str) -> tuple[Given, InputError | None]:
    """Put a file's choices in place of the others, and say which files they still need.

    No file that it names is opened: only what was uploaded can be read.
    """
    reading, plan = parse_options(command, {"settings": file})
    saved, fields, lacking = given_in(reading) | given_in(plan), fields_of(command), []
    kept = (*_OF_THE_UPLOADS, *_HOW_THEY_ARE_READ)
    loaded = MultiDict([pair for pair in given.items(multi=True) if pair[0] in kept])
    for name in (name for name in fields if name in saved and name != "settings"):
        value, kind = saved[name], fields[name].kind
        if kind == "instrument":
            value = _instrument(value, given.get(name, ""))
        if kind == "file" or value is None:
            needed = f"{Path(saved[name]).name} under “{fields[name].label}”"
            lacking += [needed] * (name not in loaded)
        elif (name, value) != ("threshold", "youden"):  # The page has the default as a blank.
            loaded.setlist(name, _texts(value, kind))
    still = f"The choices were loaded. They also need {listed(lacking)}."
    return loaded, InputError(still, "settings") if lacking else None


def _instrument(name: str, current: str) -> str | None:
    if name.lower() == "none":
        return "none"
    if not name.lower().endswith(".toml"):
        return find_form(name).instrument.id
    own = [key for key in workspace.forms if key not in FORMS]
    named = (key for key in own if workspace.find(key).name == Path(name).name)
    return next(named, current if current in own else None)


def _texts(value: Any, kind: str) -> list[str]:
    texts = [str(each) for each in (value if isinstance(value, tuple) else [value])]
    if kind == "conditions":
        column, conditions = "", []
        for part in ",".join(texts).split(","):
            name, _, wanted = part.rpartition("=")
            column = name.strip() or column
            conditions.append(f"{column}={wanted.strip()}")
        return conditions
    if kind == "several" and isinstance(value, str):
        return [each.strip() for each in value.split(",")]
    return texts if kind in ("several", "ordered", "cutoffs") else [",".join(texts)]
