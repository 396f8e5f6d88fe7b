"""Writing an instrument file from the answers to a few questions."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from asdscreen.core import printable
from asdscreen.instruments import FORMS, fold_joined

_LONGEST_ID = 36


def instrument_id(name: str) -> str:
    """Give an id that could be a file's name, and is no built-in instrument's."""
    slug = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_ID] or "questionnaire"
    return f"{slug}-own" if fold_joined(slug) in map(fold_joined, FORMS) else slug


def instrument_file(
    *,
    name: str,
    items: int,
    labels: Sequence[str],
    points: Sequence[int] = (),
    cutoff: float | None = None,
    subscales: Mapping[str, Sequence[int]] | None = None,
    **more: Any,
) -> str:
    """Give the TOML. `more` holds the file's other plain keys, and `points` default to 0, 1, 2…"""
    sections: dict[str, Mapping[str, Any]] = {
        "": {"id": instrument_id(name), "name": name, "items": items, **more},
        "[answers]": {"labels": labels, "points": points or [*range(len(labels))]},
        "[subscales]": {_toml(key): value for key, value in (subscales or {}).items()},
        "[[bands]]": {} if cutoff is None else {"at_least": cutoff, "result": "refer"},
    }
    blocks = (
        "\n".join([title, *(f"{key} = {_toml(value)}" for key, value in keys.items())]).strip()
        for title, keys in sections.items()
        if keys
    )
    return "\n\n".join(blocks) + "\n"


def _toml(value: object) -> str:
    """JSON spells text, numbers and lists as TOML does, but leaves some controls bare."""
    return printable(json.dumps(value, ensure_ascii=False))
