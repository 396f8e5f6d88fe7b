"""The command that would run an analysis again."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import fields

from asdscreen.core import FUNCTIONS, Cohort
from asdscreen.study import Plan

# These change no figure.
_UNRECORDED = ("jobs", "scheduler", "keep_estimators")


def rerun_command(command: str, cohort: Cohort | None, plan: Plan) -> str:
    """Give a shell command, or a Python call where the data or a model exist only in Python.

    The file is named without its folder, since reports are shared.
    """
    planned = {
        field.name: getattr(plan, field.name)
        for field in fields(plan)
        if field.name not in (*_UNRECORDED, "external")
        and getattr(plan, field.name) != field.default
    }
    if plan.external:
        path = plan.external.source.path
        planned["external"] = path.name if path else ...
    is_external_frame = planned.get("external") is ...
    options = {**(cohort.options if cohort else {}), **planned}
    if options.get("weka"):
        options["seed"] = plan.seed
    files = [cohort.source.path.name] if cohort and cohort.source.path else []
    is_frame = cohort is not None and not files
    models = plan.models or ()
    is_own = isinstance(models, Mapping) or not all(isinstance(m, str) for m in models)
    if is_frame or is_external_frame or is_own:
        arguments = ["data"] if is_frame else [repr(name) for name in files]
        arguments += [f"{name}={_in_python(value)}" for name, value in options.items()]
        return f"asdscreen.{FUNCTIONS[command]}({', '.join(arguments)})"
    return shell_command(command, files, options)


def shell_command(command: str, files: Iterable[str], options: Mapping[str, object]) -> str:
    """Spell a command as a shell takes it. Options have the library's names."""
    return shlex.join(
        ["asdscreen", *command.split(), *map(_as_argument, files), *_shell_options(options)]
    )


def _shell_options(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words += [flag] * value
            continue
        values = [str(each) for each in (value if isinstance(value, tuple) else (value,))]
        if values and not any("," in each for each in values):
            values = [",".join(values)]
        for each in values:
            words += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return words


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _in_python(value: object) -> str:
    return "other_data" if value is ... else " ".join(repr(value).split())
