"""How an option is declared, and the types that one can have."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Literal

from asdscreen.core._errors import InputError
from asdscreen.core._words import as_flag, suggestion

_CUTOFF = re.compile(r"(.+=\s*)?-?\d{1,9}(\.\d+)?")


@dataclass(frozen=True)
class OptionType:
    """What an option's value may be.

    Attributes
    ----------
    expected
        Completes "--folds takes".
    convert
        Gives the value as it is stored, or None for one of another type.
    in_shell, control
        The type that the command line parses, and the page's control. None where it has none.
    """

    expected: str
    convert: Callable[[Any], Any]
    in_shell: Any = None
    control: Literal["text", "whole", "number", "several", "switch"] | None = None


def split_names(names: Iterable[str], whole: Iterable[str] = ()) -> tuple[str, ...]:
    """Split at commas, except in the texts of `whole`."""
    unsplit = {text.casefold() for text in whole}
    return tuple(
        part.strip()
        for name in names
        for part in ([name] if name.strip().casefold() in unsplit else name.split(","))
        if part.strip()
    )


def user_path(typed: str | os.PathLike[str]) -> Path:
    """Give a path with `~` as the home folder, which not every shell, and no script, expands."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for '~$book.xlsx')


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _text_or_path(value: Any) -> str | None:
    return _text(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _number(value: Any) -> Any:
    if isinstance(value, Real) and not isinstance(value, bool):
        return getattr(value, "item", lambda: value)()
    return None


def _whole(value: Any) -> int | None:
    return int(value) if _number(value) is not None and value % 1 == 0 else None


def _number_or_text(value: Any) -> Any:
    return value if isinstance(value, str) else _number(value)


def _switch(value: Any) -> bool | None:
    is_scalar = not isinstance(value, Iterable)
    return bool(value) if is_scalar and value in (False, True) else None


def _as_list(value: Any) -> list[Any]:
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one or hasattr(value, "fit") else list(value)


def _values(value: Any) -> tuple[str, ...] | None:
    values = _as_list(value)
    is_plain = all(isinstance(each, str | Real) or _switch(each) is not None for each in values)
    return tuple(map(str, values)) if is_plain else None


def _names(value: Any) -> tuple[str, ...] | None:
    values = _values(value)
    return values and split_names(values)


def _cutoffs(value: Any) -> tuple[str, ...] | None:
    given = (
        [f"{k}={v}" for k, v in value.items() if isinstance(k, str)]
        if isinstance(value, Mapping)
        else value
    )
    names = _names(given)
    is_whole = names is not None and bool(names) == bool(len(_as_list(value)))
    return names if is_whole and all(map(_CUTOFF.fullmatch, names or ())) else None


def _path(value: Any) -> Path | None:
    return user_path(value) if isinstance(value, str | os.PathLike) else None


def _table(value: Any) -> Any:
    pandas = sys.modules.get("pandas")  # Whoever has a DataFrame has imported it.
    return value if pandas and isinstance(value, pandas.DataFrame) else _path(value)


def _models(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value if all(isinstance(name, str) for name in value) else None
    return tuple(
        each
        for model in _as_list(value)
        for each in (split_names([model]) if isinstance(model, str) else [model])
    )


def _splitter(value: Any) -> Any:
    return value if hasattr(value, "get_n_splits") and not isinstance(value, type) else None


CELL_TEXTS = OptionType("a name or value, or a list of them", _values, list[str], "several")
"""These are split at commas only once the file is read, since its own texts may hold commas."""

Text = Annotated[str | None, OptionType("text", _text, str, "text")]
TextOrPath = Annotated[str | None, OptionType("text or a path", _text_or_path, str, "text")]
_WHOLE = OptionType("a whole number", _whole, int, "whole")
Whole = Annotated[int | None, _WHOLE]
Seed = Annotated[int, _WHOLE]
Number = Annotated[float | None, OptionType("a number", _number, float, "number")]
NumberOrText = Annotated[
    float | str | None, OptionType("a number or text", _number_or_text, str, "text")
]
Switch = Annotated[bool, OptionType("True or False", _switch, bool, "switch")]
CellTexts = Annotated[tuple[str, ...], CELL_TEXTS]
Names = Annotated[
    tuple[str, ...], OptionType("a name, or a list of them", _names, list[str], "text")
]
ColumnNames = Annotated[
    tuple[str, ...], OptionType("a name, or a list of them", _values, list[str], "text")
]
Cutoffs = Annotated[
    tuple[str, ...], OptionType("a number, or COLUMN=NUMBER", _cutoffs, list[str], "number")
]
FilePath = Annotated[Path | None, OptionType("a path", _path, Path)]
FileOrFrame = Annotated[Any, OptionType("a path or a DataFrame", _table, Path)]
ModelList = Annotated[
    Any, OptionType("ids and classifiers, in a list or by name", _models, list[str], "text")
]
CrossValidator = Annotated[Any, OptionType("a scikit-learn splitter, such as KFold(5)", _splitter)]


@dataclass(frozen=True)
class Option:
    """An option, from which its keyword, its flag, its field on the page and its record derive.

    Attributes
    ----------
    label, help
        For the page's field, and for that, `--help` and the docstrings.
    heading
        Where `--help` lists it.
    commands
        Those that take it. Any other refuses it.
    choices
        The only values that it can have, each with its label.
    only_in
        The interfaces that have it, where that is not all that its type allows.
    is_recorded
        Whether the rerun command gives it. One that changes no figure is left out.
    """

    name: str
    type: OptionType
    default: Any
    label: str
    help: str
    heading: str
    commands: frozenset[str]
    choices: Mapping[str, str] = field(default_factory=dict)
    only_in: Literal["library", "library and shell", None] = None
    is_recorded: bool = True

    @property
    def flag(self) -> str:
        return as_flag(self.name)

    @property
    def is_in_shell(self) -> bool:
        return self.type.in_shell is not None and self.only_in != "library"

    @property
    def is_on_page(self) -> bool:
        return self.type.control is not None and self.only_in is None

    @property
    def description(self) -> str:
        return f"{self.help} One of: {', '.join(self.choices)}." if self.choices else self.help

    def parse(self, given: object) -> Any:
        value, spelt = self.type.convert(given), self.flag if self.is_in_shell else self.name
        if value is None:
            shown = repr(given) if isinstance(given, str | Real) else f"a {type(given).__name__}"
            raise InputError(f"{spelt} takes {self.type.expected}, not {shown}.", self.name)
        if self.choices and value not in self.choices:
            raise InputError(
                f"{spelt} '{value}' is not known. {suggestion(value, self.choices)}", self.name
            )
        return value


def option(
    label: str, help: str, heading: str, commands: Iterable[str], default: Any = None, **more: Any
) -> Any:
    """Declare a dataclass's field as an `Option`, of the type that it is annotated with."""
    declared = {"label": label, "help": help, "heading": heading, "commands": frozenset(commands)}
    return field(default=default, metadata=declared | more)


def declared_in(group: type) -> dict[str, Option]:
    return {
        each.name: Option(each.name, each.type.__metadata__[0], each.default, **each.metadata)  # type: ignore[union-attr]
        for each in fields(group)
    }
