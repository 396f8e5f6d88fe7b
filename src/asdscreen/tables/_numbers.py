"""Numbers written as text, with either decimal mark."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Floats, InputError

_UNGROUPED = r"[+\-−]?(?:\d+(?:{0}\d*)?|{0}\d+)(?:[eE][+-]?\d+)?"
_GROUPED = r"[+\-−]?[1-9]\d{{0,2}}(?:[{1} '’]\d{{3}})+(?:{0}\d+)?"
_WITH_POINT = re.compile(f"{_UNGROUPED}|{_GROUPED}".format(r"\.", ","))
_WITH_COMMA = re.compile(f"{_UNGROUPED}|{_GROUPED}".format(",", "."))
_TO_PLAIN = {
    ".": str.maketrans("−", "-", ", '’"),
    ",": str.maketrans("−,", "-.", ". '’"),
}
_PLAIN_LINES = re.compile(r"[0-9.\neE+-]*")
_EITHER_MARK = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,])\d{3}")
# Padded to three digits or more, or longer than a float holds exactly.
_IDENTIFIER_LINE = re.compile(r"\n(?:0\d{2,}|[+-]?\d{16,})\n")
_PADDED_LINE = re.compile(r"\n0(\d)(?=\n)")
_WITH_UNIT = re.compile(r"(.{0,30}\d) ?([^\W\d]+|[%$£€])")
_OUT_OF = re.compile(r"(?:0|[1-9]\d{0,2})(?:[.,]\d+)?( ?(?:/|out of) ?([1-9]\d{0,2}))")
_CURRENCIES = frozenset("$£€¥₹")
_UNITS = _CURRENCIES | {"%", "kg", "g", "lb", "lbs", "oz", "cm", "mm", "Hz", "dB", "ms", "points"}


@dataclass(frozen=True)
class Notation:
    """What a file as a whole shows of how it writes numbers."""

    separator: str | None
    decimal_marks: frozenset[str]


def is_number(text: str) -> bool:
    """Say whether a text is a number under either decimal mark."""
    return bool(_WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text))


def without_unit(name: str, texts: list[str]) -> list[str] | None:
    """Give the numbers of a column that has one unit or currency typed beside each of them.

    Other units, such as months, go only if the column's name keeps them. A score's maximum, as in
    7/10, counts as a unit.
    """
    if texts and (sign := texts[0][:1]) in _CURRENCIES:
        numbers = [text.removeprefix(sign).lstrip() for text in texts]
        if all(map(_WITH_POINT.fullmatch, numbers)):  # After a sign, commas part thousands.
            return [number.replace(",", "") for number in numbers]
        return numbers if all(map(is_number, numbers)) else None
    if texts and (score := _OUT_OF.fullmatch(texts[0])):
        numbers = [text.removesuffix(score[1]) for text in texts]
        are_scores = all(_OUT_OF.fullmatch(text) and text.endswith(score[1]) for text in texts)
        return numbers if are_scores and max(map(lone_number, numbers)) <= int(score[2]) else None
    first = _WITH_UNIT.fullmatch(texts[0]) if texts else None
    if not first or first[2] not in _UNITS | set(re.findall(r"[^\W\d_]{3,}", name.lower())):
        return None
    numbers = [text.removesuffix(first[2]).rstrip() for text in texts]
    return numbers if all(map(is_number, numbers)) else None


def plain_numbers(texts: list[str]) -> Floats | None:
    """Convert a column of numbers as programs write them in one step."""
    if not _PLAIN_LINES.fullmatch("\n".join(texts)):
        return None
    if "" in texts:
        texts = [text or "nan" for text in texts]
    try:
        numbers = np.fromiter(map(float, texts), float, len(texts))
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def lone_number(text: str) -> float:
    """Read a number that has no column to go by, so a comma marks decimals. Other text is NaN."""
    number = plain_numbers([text.strip().replace(",", ".")])
    return np.nan if number is None else float(number[0])


def are_measurements(texts: list[str]) -> bool:
    """Say whether these are plain numbers, at least one with a point that must mark decimals."""
    return plain_numbers(texts) is not None and any(_proven_mark(text) == "." for text in texts)


def are_identifiers(texts: list[str]) -> bool:
    """Say whether reading these digits as numbers would lose some or merge two of them."""
    lines = "\n".join(["", *texts, ""])
    if _IDENTIFIER_LINE.search(lines):
        return True
    return any(f"\n{digit}\n" in lines for digit in _PADDED_LINE.findall(lines))


def decimal_marks(numbers: Iterable[str]) -> frozenset[str]:
    """Give the decimal marks that these numbers prove: 6,5 proves one, and 1,500 does not."""
    return frozenset(filter(None, map(_proven_mark, numbers)))


def read_numbers(name: str, numbers: list[str], notation: Notation) -> Floats:
    """Convert a column's distinct numbers, however they are written."""
    unclear = next(filter(None, map(_EITHER_MARK.fullmatch, numbers)), None)
    mark = _settle_mark(name, unclear, numbers, notation) if unclear else "."
    return np.array(
        [float(text.translate(_TO_PLAIN[_proven_mark(text) or mark])) for text in numbers]
    )


def _proven_mark(number: str) -> str | None:
    with_point, with_comma = _WITH_POINT.fullmatch(number), _WITH_COMMA.fullmatch(number)
    if with_point and with_comma:
        return None
    return "." if with_point else ","


def _settle_mark(name: str, unclear: re.Match[str], numbers: list[str], notation: Notation) -> str:
    """Find the decimal mark of a column that holds a number such as 1,500."""
    own = decimal_marks(numbers)
    proven = own or notation.decimal_marks
    mark = unclear[1]
    # Beside 950, the mark in 1.500 may well part thousands.
    has_hundreds = any(len(text) == 3 and text.isdecimal() for text in numbers)
    if mark == "." and notation.separator in (",", None):
        # Programs write these files with points, unless commas are the only mark to be seen.
        if proven != {","}:
            return "."
    elif len(proven) == 1:
        return next(iter(proven))
    elif notation.separator == "," and not own:
        return "."
    elif (mark == "." or notation.separator == ";") and not has_hundreds:
        return mark
    raise InputError(
        f"column '{name}' holds '{unclear[0]}', where '{mark}' could mark decimals or thousands. "
        "Save the numbers with a decimal point and no thousands separator, in a comma-separated "
        "file."
    )
