"""Fitting the user's names into the room that a figure has for them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix

FONT_SIZE = 8


def text_width(words: str) -> float:
    """Estimate generously, since the reader's font is not known."""
    return FONT_SIZE * sum(map(_ems, words))


def fitted(words: str, width: float) -> str:
    """Shorten in the middle, since long names tend to differ at one end."""
    kept = min(len(words), int(width)) // 2
    shown = words
    while text_width(shown) > width and kept > 1:
        kept -= 1
        shown = f"{words[:kept]}…{words[-kept:]}"
    return shown


def fitted_apart(names: Sequence[str], width: float) -> list[str]:
    """Shorten distinct names. Those that would then look alike lose their shared start instead."""
    alike = defaultdict(list)
    for name in names:
        alike[fitted(name, width)].append(name)
    shown: dict[str, str] = {}
    for short, group in alike.items():
        shared = commonprefix(group)  # noqa: RUF071 (these are names, not paths)
        if len(group) == 1 or not shared:
            shown |= dict.fromkeys(group, short)
            continue
        # The word in which they begin to differ stays whole, unless it is the first.
        cut = len(re.sub(r"[^\W_]+$", "", shared) or shared)
        rests = fitted_apart([name[cut:] for name in group], width - text_width("…"))
        shown |= {name: f"…{rest.lstrip('…')}" for name, rest in zip(group, rests, strict=True)}
    return [shown[name] for name in names]


def _ems(letter: str) -> float:
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    if letter in " fijlrtI.,'()-":
        return 0.34
    return 0.74 if letter.isupper() else 0.58
