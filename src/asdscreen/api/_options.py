"""The options as the library's keywords, and as the command that runs an analysis again."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from asdscreen.core import (
    FUNCTIONS,
    OPTIONS,
    SETTINGS,
    Plan,
    Reading,
    Source,
    as_flag,
    given_in,
    options_of,
    settings_text,
    shell_words,
)
from asdscreen.instruments import text_of

_Function = TypeVar("_Function", bound=Callable[..., Any])


def takes_options(command: str) -> Callable[[_Function], _Function]:
    """Spell out a function's `**options` in its signature and docstring, for `help`."""

    def document(function: _Function) -> _Function:
        options = options_of(command).values()
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        keywords = [
            inspect.Parameter(o.name, inspect.Parameter.KEYWORD_ONLY, default=o.default)
            for o in options
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
        entries = "".join(f"\n{each.name}\n    {each.description}" for each in options)
        function.__doc__ = (
            f"{inspect.getdoc(function)}\n\nOther Parameters\n----------------{entries}"
        )
        return function

    return document


def rerun_command(command: str, sources: Iterable[Source], reading: Reading, plan: Plan) -> str:
    """Give a shell command, or a Python call where the data or an option exist only in Python.

    Files are named without their folders, since reports are shared.
    """
    options = recorded_options(reading, plan)
    files = [each.path.name if each.path else _Variable("data") for each in sources]
    if all(map(_is_plain, [*files, *options.values()])):
        return shell_command(command, map(str, files), options)
    owner, files = ("model", files[1:]) if command == "validate" else ("asdscreen", files)
    arguments = [*map(repr, files), *(f"{name}={value!r}" for name, value in options.items())]
    return re.sub(r"\n\s*", " ", f"{owner}.{FUNCTIONS[command]}({', '.join(arguments)})")


def recorded_options(reading: Reading, plan: Plan) -> dict[str, Any]:
    options = given_in(reading) | given_in(plan) | ({"seed": plan.seed} if reading.weka else {})
    options = {name: value for name, value in options.items() if OPTIONS[name].is_recorded}
    if reading.instrument:
        options["instrument"] = Path(reading.instrument).name
    for name, value in options.items():
        if OPTIONS[name].type.in_shell is Path:
            options[name] = value.name if isinstance(value, Path) else _Variable("other_data")
    return options


def settings_files(reading: Reading, plan: Plan) -> dict[str, str]:
    """Give the settings that a results folder holds, and any instrument file that they name."""
    options = {n: v for n, v in recorded_options(reading, plan).items() if _is_plain(v)}
    files = {}
    if (own := reading.instrument or "").lower().endswith(".toml"):
        options["instrument"] = "instrument.toml"
        files["instrument.toml"] = text_of(own)
    return files | {SETTINGS: settings_text(options)}


def shell_command(command: str, files: Iterable[str], options: Mapping[str, object]) -> str:
    """Spell a command as a shell takes it. Options have the library's names."""
    arguments = (f"./{name}" if name.startswith("-") else name for name in files)
    return shell_words(["asdscreen", *command.split(), *arguments, *_shell_options(options)])


@dataclass(frozen=True, repr=False)
class _Variable:
    """Stands for a DataFrame in a Python call."""

    name: str

    def __repr__(self) -> str:
        return self.name


def _is_plain(value: object) -> bool:
    values = value if isinstance(value, tuple) else (value,)
    return all(isinstance(each, str | int | float) for each in values)


def _shell_options(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = as_flag(name)
        if isinstance(value, bool):
            words += [flag] * value
            continue
        values = [str(each) for each in (value if isinstance(value, tuple) else (value,))]
        if values and not any("," in each for each in values):
            values = [",".join(values)]
        for each in values:
            words += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return words
