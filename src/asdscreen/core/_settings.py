"""Options in a TOML file, so that one file's choices can be repeated on the next."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from asdscreen.core._errors import InputError
from asdscreen.core._option_types import Option
from asdscreen.core._words import suggestion

SETTINGS = "settings.toml"
_MOST_BYTES = 1_000_000
_RIVALS = {
    "coding": ("answers",),
    "answers": ("coding",),
    "cv": ("split", "holdout", "folds", "repeats"),
    "split": ("holdout", "folds", "repeats"),
    "holdout": ("split", "folds", "repeats"),
    "folds": ("split", "holdout"),
    "repeats": ("split", "holdout"),
}
"""Options that settle one thing in different ways, so that typing one overrides the others too."""


def read_settings(path: Path, options: Mapping[str, Option], typed: set[str]) -> dict[str, Any]:
    """Give the file's values, but for those that the `typed` options override."""
    file = path / SETTINGS if path.is_dir() else path
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise InputError("a settings file holds at most 1 MB.")
        given = tomllib.loads(file.read_text("utf-8-sig"))
        values = dict(_parsed(name, value, options, file.parent) for name, value in given.items())
    except OSError as error:
        raise InputError(f"{file.name}: {error.strerror}.", "settings") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{file.name}: {str(error).rstrip('.')}.".replace("?.", "?"), "settings"
        ) from None
    overridden = typed.union(*(_RIVALS.get(name, ()) for name in typed))
    return {name: value for name, value in values.items() if name not in overridden}


def _parsed(key: str, value: Any, options: Mapping[str, Option], folder: Path) -> tuple[str, Any]:
    name = key.replace("-", "_")
    if name not in options:
        raise InputError(f"'{key}' is no option. {suggestion(name, options)}")
    if not options[name].is_recorded:
        # A file from someone else must not send data to a cluster, or choose where files go.
        raise InputError(f"'{key}' cannot be set from a file, so remove it.")
    value = options[name].parse(value)
    is_file = isinstance(value, Path) or (name == "instrument" and value.lower().endswith(".toml"))
    if is_file and (folder / value).exists():
        value = options[name].parse(folder / value)
    return name, value


def settings_text(options: Mapping[str, object]) -> str:
    """Write plain values, and lists of them. JSON spells these as TOML does."""
    lines = (
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in options.items()
    )
    return "# To use these choices again, load this file as asdscreen's settings.\n" + "".join(
        lines
    )
