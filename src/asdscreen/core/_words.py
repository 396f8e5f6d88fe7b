"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Give '1 row' or '1,054 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(values: Iterable[object], *, most: int = 5, last: str = "and") -> str:
    """Give 'a, b and c', or 'a, b and 7 more' past `most` values."""
    words = [str(value) for value in values]
    if len(words) > most:
        return f"{', '.join(words[:most])} {last} {len(words) - most:,} more"
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def quoted(values: Iterable[object], *, most: int = 5, last: str = "and") -> str:
    """List the user's own names or values, each in quotes."""
    return listed((f"'{value}'" for value in values), most=most, last=last)


def suggestion(wrong: str, choices: Iterable[str], *, most: int = 30) -> str:
    """Give a sentence with the nearest choice, or with the choices when none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(wrong.casefold(), by_folded, n=1, cutoff=0.75)
    if nearest:
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from {quoted(by_folded.values(), most=most, last='or')}."


def as_flag(name: str) -> str:
    """Give '--save-model' for the keyword save_model."""
    return "--" + name.replace("_", "-")


def printable(text: str) -> str:
    """Replace control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
