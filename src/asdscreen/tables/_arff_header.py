"""ARFF's words and its header, as WEKA's manual describes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from asdscreen.core import COLUMN_LIMIT, InputError

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_QUOTED = re.compile(QUOTED)
# An apostrophe inside a bare word opens no quotation.
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])({QUOTED})|(?<![^\s,'\"}}])%.*")
_ESCAPE = re.compile(r"\\(u[0-9a-cA-Ce-fE-F][0-9a-fA-F]{3}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"', "%": "%"}
_KEYWORD = re.compile(r"(@[a-zA-Z]+)\s*(.*)")
_NAME_AND_TYPE = re.compile(rf"({QUOTED}|[^\s{{]++)\s*(.*)")
_NUMERIC = re.compile(r"(numeric|real|integer)\s*([\[(].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Attribute:
    """One declared column. Strings, dates and relations are all text."""

    name: str
    kind: Literal["numeric", "nominal", "text"]
    values: tuple[str, ...] = ()


def masked(line: str) -> str:
    """Drop a line's comment and escape what is quoted, so that it can be split anywhere."""

    def mask(found: re.Match[str]) -> str:
        return (found[1] or "").replace(",", r"\054").replace(" ", r"\040").replace("\t", r"\t")

    return _QUOTED_OR_COMMENT.sub(mask, line).strip()


def unquoted(word: str) -> str:
    """Give a word's value. Spaces around it count only inside quotes."""

    def unescape(found: re.Match[str]) -> str:
        code = found[1]
        if len(code) == 1:
            return _ESCAPED.get(code, found[0])
        return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))

    word = word.strip()
    return _ESCAPE.sub(unescape, word[1:-1]) if _QUOTED.fullmatch(word) else word


def is_half_quoted(word: str) -> bool:
    """Say whether a word opens a quotation that it does not close."""
    return word.startswith(("'", '"')) and not _QUOTED.fullmatch(word)


def read_header(lines: Iterator[tuple[int, str]]) -> list[Attribute]:
    """Read numbered lines up to and including @data."""
    attributes: list[Attribute] = []
    depth = 0
    for number, keyword, rest in _declarations(lines):
        if keyword == "@data":
            if not attributes or depth:
                lacking = "@end of a relational attribute" if depth else "@attribute lines"
                raise InputError(f"on line {number:,}, @data comes too early. Add the {lacking}.")
            return attributes
        if keyword == "@end" and depth:
            depth -= 1
        elif keyword == "@attribute":
            attribute = _attribute(number, rest)
            if not depth:
                attributes.append(attribute)
                COLUMN_LIMIT.check(len(attributes))
            depth += rest.lower().split()[1:] == ["relational"]
        elif keyword != "@relation":
            raise InputError(
                f"line {number:,} is not @relation, @attribute or @data. Put @data before the "
                "rows, and % before a comment."
            )
    raise InputError("the ARFF header has no @data line. Check that the whole file was saved.")


def _declarations(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    for number, written in lines:
        # A spreadsheet pads every line with commas.
        line = masked(written).rstrip(", \t")
        if not line or line.startswith("#"):
            continue
        parts = [line]
        if line.lower().startswith("@attribute") and "{" in line:
            while "}" not in parts[-1] and (following := next(lines, None)):
                parts.append(masked(following[1]))
        found = _KEYWORD.fullmatch(",".join(parts))
        yield (number, found[1].lower(), found[2]) if found else (number, "", "")


def _attribute(number: int, declaration: str) -> Attribute:
    found = _NAME_AND_TYPE.fullmatch(declaration)
    name, kind = (unquoted(found[1]), found[2]) if found else ("", "")
    if kind.startswith("{") and kind.endswith("}"):
        words = kind[1:-1].split("," if "," in kind else None)
        values = [unquoted(word) for word in words if word.strip()]
        return Attribute(name, "nominal", tuple(dict.fromkeys(values)))
    if _NUMERIC.fullmatch(kind):
        return Attribute(name, "numeric")
    if kind.lower() in ("string", "relational") or kind.lower().split()[:1] == ["date"]:
        return Attribute(name, "text")
    if kind.startswith("{"):
        raise InputError(f"on line {number:,}, the values of '{name}' never end. Add the last }}.")
    listing = kind if "," in kind and "{" not in kind else "first,second"
    raise InputError(
        f"on line {number:,}, attribute '{name}' has the type '{kind[:60]}', which ARFF does not "
        f"have. Write numeric, string, date or its values in braces, as in "
        f"@attribute {name} {{{listing[:60]}}}, and put a name that has spaces in quotes."
    )
