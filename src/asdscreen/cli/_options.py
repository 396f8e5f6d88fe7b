"""The options as a command's flags."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Group, Parameter, Token

from asdscreen.core import HEADINGS, Option, options_of, user_path

_Command = TypeVar("_Command", bound=Callable[..., Any])
_GROUPS = {heading: Group(heading, sort_key=at) for at, heading in enumerate(HEADINGS, start=2)}


def with_flags(command: str) -> Callable[[_Command], _Command]:
    """Give a function's `**options` a flag each. It then gets only those that were typed."""

    def declare(function: _Command) -> _Command:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        flags = [_flag(each) for each in options_of(command).values() if each.is_in_shell]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *flags])
        function.__annotations__ |= {flag.name: flag.annotation for flag in flags}
        return function

    return declare


def _unrounded(_: type, tokens: Sequence[Token]) -> int | str:
    """Cyclopts would round 2.5. The library refuses it."""
    try:
        return int(tokens[0].value)
    except ValueError:
        return tokens[0].value


def _flag(option: Option) -> inspect.Parameter:
    converter = _unrounded if option.type.in_shell is int else None
    shown = Parameter(
        help=option.description,
        group=_GROUPS[option.heading],
        converter=converter,
        allow_leading_hyphen=option.name == "missing",
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[option.type.in_shell, shown],
    )


OutPath = Annotated[Path | None, Parameter(converter=lambda _, tokens: user_path(tokens[0].value))]


@Parameter(name="*", group=Group("Output", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class Output:
    out: OutPath = None
    """A folder for the report, tables and figures."""
    json: bool = False
    """Print one JSON object instead of the summary."""
