"""From a form as it was sent, with its files, to the choices that go in an address."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from flask import request
from werkzeug.datastructures import MultiDict

from asdscreen import api
from asdscreen.core import AsdscreenError, InputError
from asdscreen.web import work
from asdscreen.web._fields import Field, Given
from asdscreen.web._settings import with_settings
from asdscreen.web._workspace import workspace

HOLDS_FOR = {
    "outcome": "positive",
    "sheet": "items",
    "external_outcome": "external_positive",
    "external_sheet": "external_(outcome|positive|coding|answers)",
    "external": "external_.*",
    "join": "join_.*",
}
"""The choices that are asked again when another changes, since 1 may then mean something else."""
_RANGE = Field("only", "", kind="number")


@dataclass(frozen=True)
class Sent:
    """`step` is the button that was pressed. What caused a `problem` is not among the `given`."""

    given: Given
    step: str
    problem: AsdscreenError | None


def sent_form(command: str) -> Sent:
    """Read the request. A control named `a.b` is part of a field, and `was.a` its last value."""
    pairs = request.form.items(multi=True)
    given = MultiDict([(name, value) for name, value in pairs if value and "." not in name])
    step, problem = given.pop("step", ""), None
    for take in (_take_cutoffs, _take_files, _forget_stale, _take_items, _take_range):
        try:
            take(given)
        except AsdscreenError as error:
            problem = problem or error
    if request.files.get("settings"):
        try:
            with workspace.upload("settings") as file:
                given, lacking = with_settings(given, file, command)
            problem = lacking or problem
        except AsdscreenError as error:
            problem = error
    return Sent(given, step, problem)


def _parts(name: str) -> dict[str, str]:
    pairs = (key.partition(".")[::2] for key, value in request.form.items() if value.strip())
    return {part: request.form[f"{name}.{part}"].strip() for own, part in pairs if own == name}


def _take_cutoffs(given: Given) -> None:
    for total, typed in _parts("cutoffs").items():
        for number in filter(None, re.split(r",?\s+|;", typed)):
            given.add("cutoff", f"{total}={number}" if total else number)


def _forget_stale(given: Given) -> None:
    for name, dependent in HOLDS_FOR.items():
        if request.form.get(f"was.{name}", given.get(name, "")) != given.get(name, ""):
            for stale in [each for each in given if re.fullmatch(dependent, each)]:
                del given[stale]


def _take_items(given: Given) -> None:
    if (numbers := _parts("number")) == _parts("numbered"):
        return
    wanted = [str(number) for number in range(1, len(numbers) + 1)]
    if lacking := [number for number in wanted if number not in numbers.values()]:
        message = f"No column has the number {lacking[0]}. Give each number once, counting from 1."
        raise InputError(message, "items")
    in_order = sorted(numbers, key=lambda column: int(numbers[column]))
    given.pop("items", None)
    if in_order:
        given["items"] = ",".join(in_order)


def _take_range(given: Given) -> None:
    if not (parts := _parts("range")):
        return
    ends = [str(_RANGE.number(parts[end])) if end in parts else "" for end in ("from", "to")]
    if "column" not in parts or not any(ends):
        raise InputError("For a range, choose a column and give at least one end.", "only")
    given.add("only", f"{parts['column']}={'..'.join(ends)}")


def _check_table(file: Path) -> None:
    try:
        workspace.tasks.once(work.second_table, str(file), {}).result()
    except AsdscreenError as error:
        if not error.option:  # Otherwise it is a question, which is asked beside the file.
            raise


def _check_model(file: Path) -> None:
    if api.load_model(file).takes_cries:
        raise InputError(f"{file.name} is a model of cries. Use it under “Screen one person”.")


_CHECKS: Mapping[str, Callable[[Path], None]] = {
    "model": _check_model,
    "join": _check_table,
    "external": _check_table,
}


def _take_files(given: Given) -> None:
    """A file that is refused leaves the earlier one in place."""
    for name in filter(request.files.get, _CHECKS):
        try:
            with workspace.upload(name) as file:
                _CHECKS[name](file)
                given[name] = workspace.keep(file)
        except AsdscreenError as error:
            raise InputError(str(error), name) from None
