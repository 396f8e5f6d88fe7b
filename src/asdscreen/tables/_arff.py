"""WEKA's ARFF files, as its manual describes them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from asdscreen.core import COLUMN_LIMIT, Floats, InputError, counted
from asdscreen.tables._cells import MISSING, Cells, RawTable, Texts, check_size
from asdscreen.tables._numbers import are_identifiers
from asdscreen.tables._split import split_columns

_QUOTATION = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_QUOTED = re.compile(_QUOTATION)
# An apostrophe inside a bare word opens no quotation.
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTATION})|(?<![^\s,'\"}}])%.*")
_ESCAPE = re.compile(r"\\(u[0-9a-cA-Ce-fE-F][0-9a-fA-F]{3}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"', "%": "%"}
_KEYWORD = re.compile(r"(@[a-zA-Z]+)\s*(.*)")
_NAME_AND_TYPE = re.compile(rf"({_QUOTATION}|[^\s{{]++)\s*(.*)")
_NUMERIC = re.compile(r"(numeric|real|integer)\s*([\[(].*)?", re.IGNORECASE)

_START = re.compile(rb"(?:[\s,]++|[%#][^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_WEIGHT = re.compile(r"[,\s]\{\s*(\d+(?:\.\d*)?)\s*\}$")
_SPARSE_CELL = re.compile(r"(\d{1,9})\s+(\S.*)")


@dataclass(frozen=True)
class _Attribute:
    """One declared column. Strings, dates and relations are all text."""

    name: str
    kind: Literal["numeric", "nominal", "text"]
    values: tuple[str, ...] = ()


def is_arff(data: bytes) -> bool:
    """Say whether the first thing after any comments is an ARFF declaration."""
    return bool(_START.match(data))


def read_arff(data: bytes, as_typed: bool) -> RawTable:
    """Read UTF-8 text whose lines end in a line feed."""
    n_lines = data.count(b"\n")
    check_size(n_lines, 1)
    lines = enumerate(data.decode().split("\n"), start=1)
    attributes = _read_header(lines)
    check_size(n_lines - len(attributes), len(attributes))
    numbers, rows = _dense_rows(lines, attributes)
    if rows:
        joined = "\n".join(rows).encode()
        texts = {i for i, each in enumerate(attributes) if as_typed or each.kind != "numeric"}
        words = split_columns(
            joined, len(attributes), text_only=texts, delimiter=",", quoting=csv.QUOTE_NONE
        )
    else:
        words = [Texts(np.empty(0, int), [])] * len(attributes)
    columns = [
        _column(attribute, cells, numbers) if isinstance(cells, Texts) else cells
        for attribute, cells in zip(attributes, words, strict=True)
    ]
    typed = [_as_typed(each) for each in words if isinstance(each, Texts)] if as_typed else None
    names = [each.name for each in attributes]
    return RawTable(names, columns, outcome=len(attributes) - 1, typed=typed)


def _as_typed(cells: Texts) -> Texts:
    words = map(str.strip, cells.values)
    return cells.recoded(None if word == "?" else _unquoted(word) for word in words)


def _dense_rows(
    lines: Iterable[tuple[int, str]], attributes: list[_Attribute]
) -> tuple[list[int], list[str]]:
    """Give the rows' line numbers, and the rows with a comma between cells and nowhere else."""
    numbers, rows = [], []
    n_commas = len(attributes) - 1
    omitted = [_omitted(attribute) for attribute in attributes]
    for number, line in lines:
        is_plain = line.count(",") == n_commas and "%" not in line and "{" not in line
        if not is_plain:
            line = _dense_row(number, _masked(line), omitted)
        if line.strip(", \t"):
            numbers.append(number)
            rows.append(line)
    return numbers, rows


def _omitted(attribute: _Attribute) -> str:
    """Give the word that a sparse row leaves out: zero, or a nominal's first value."""
    if not attribute.values:
        return "0"
    return "'" + re.sub(r"[\\',\n\r\0]", lambda c: f"\\{ord(c[0]):03o}", attribute.values[0]) + "'"


def _dense_row(number: int, line: str, omitted: list[str]) -> str:
    bare = line.rstrip(", \t")
    if not bare:
        return ""
    if weight := _WEIGHT.search(bare):
        if float(weight[1]) != 1:
            raise InputError(
                f"line {number:,} has the weight {weight[1]}, but every row counts once here. "
                "Remove the weights."
            )
        line = bare = bare[: weight.start()].rstrip(", \t")
    if bare.startswith("{"):
        return _expanded(number, bare, omitted)
    width = len(omitted)
    words = line.split("," if "," in line or width == 1 else None)
    if len(words) < width or any(word.strip() for word in words[width:]):
        raise InputError(
            f"line {number:,} has {counted(len(words), 'value')}, but the header declares "
            f"{counted(width, 'attribute')}. Write ? for a missing value, and put quotes around "
            "a value that holds a comma."
        )
    return ",".join(words[:width])


def _expanded(number: int, line: str, omitted: list[str]) -> str:
    words, seen = omitted.copy(), set()
    cells = [_SPARSE_CELL.fullmatch(cell.strip()) for cell in line[1:-1].split(",") if cell.strip()]
    for cell in cells:
        if cell and int(cell[1]) < len(words):
            words[int(cell[1])] = cell[2]
            seen.add(int(cell[1]))
    if len(seen) < len(cells) or not line.endswith("}"):
        raise InputError(
            f"line {number:,} is not a whole sparse row. Write it as {{0 value, 3 value}}, using "
            f"each position from 0 to {len(words) - 1:,} at most once."
        )
    return ",".join(words)


def _column(attribute: _Attribute, cells: Texts, lines: list[int]) -> Cells:
    def refuse(is_wrong: list[bool], fault: str) -> None:
        if any(is_wrong):
            row = int(cells.where(is_wrong).argmax())
            word = _unquoted(cells.values[cells.codes[row]])[:40]
            # Free text may identify someone.
            value = "a value" if attribute.kind == "text" else f"'{word}'"
            raise InputError(f"on line {lines[row]:,}, '{attribute.name}' holds {value}, {fault}")

    words = [word.strip() for word in cells.values]
    refuse(list(map(_is_half_quoted, words)), "whose quotation is not closed. Close it.")
    values = [None if word in ("?", "") else _unquoted(word) for word in words]
    if attribute.kind == "text":
        return replace(cells.recoded(values), declared=True)
    if attribute.kind == "numeric":
        return _numeric(cells, values, refuse)
    places = {value.strip(): place for place, value in enumerate(attribute.values)}
    places |= {value: place for place, value in enumerate(attribute.values)}
    codes = [-1 if v is None else places.get(v, places.get(v.strip(), -2)) for v in values]
    refuse([code == -2 for code in codes], "which is not declared. Add it to the @attribute line.")
    return Texts(np.array(codes, int)[cells.codes], list(attribute.values), declared=True)


def _numeric(
    cells: Texts, values: list[str | None], refuse: Callable[[list[bool], str], None]
) -> Cells:
    texts = [(value or "").strip() for value in values]
    numbers: Floats = np.array([float(t) if _NUMBER.fullmatch(t) else np.nan for t in texts])
    is_wrong = ~np.isfinite(numbers) & np.array([t.lower() not in MISSING for t in texts], bool)
    refuse(is_wrong.tolist(), "which is not a number. Correct it, or write ? if it is missing.")
    if are_identifiers(texts):
        return cells.recoded(values)
    return numbers[cells.codes]


def _masked(line: str) -> str:
    """Drop a line's comment and escape what is quoted, so that it can be split anywhere."""

    def mask(found: re.Match[str]) -> str:
        return (found[1] or "").replace(",", r"\054").replace(" ", r"\040").replace("\t", r"\t")

    return _QUOTED_OR_COMMENT.sub(mask, line).strip()


def _unquoted(word: str) -> str:
    """Give a word's value. Spaces around it count only inside quotes."""

    def unescape(found: re.Match[str]) -> str:
        code = found[1]
        if len(code) == 1:
            return _ESCAPED.get(code, found[0])
        return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))

    word = word.strip()
    return _ESCAPE.sub(unescape, word[1:-1]) if _QUOTED.fullmatch(word) else word


def _is_half_quoted(word: str) -> bool:
    """Say whether a word opens a quotation that it does not close."""
    return word.startswith(("'", '"')) and not _QUOTED.fullmatch(word)


def _read_header(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Read numbered lines up to and including @data."""
    attributes: list[_Attribute] = []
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
        line = _masked(written).rstrip(", \t")
        if not line or line.startswith("#"):
            continue
        parts = [line]
        if line.lower().startswith("@attribute") and "{" in line:
            while "}" not in parts[-1] and (following := next(lines, None)):
                parts.append(_masked(following[1]))
        found = _KEYWORD.fullmatch(",".join(parts))
        yield (number, found[1].lower(), found[2]) if found else (number, "", "")


def _attribute(number: int, declaration: str) -> _Attribute:
    found = _NAME_AND_TYPE.fullmatch(declaration)
    name, kind = (_unquoted(found[1]), found[2]) if found else ("", "")
    if kind.startswith("{") and kind.endswith("}"):
        words = kind[1:-1].split("," if "," in kind else None)
        values = [_unquoted(word) for word in words if word.strip()]
        return _Attribute(name, "nominal", tuple(dict.fromkeys(values)))
    if _NUMERIC.fullmatch(kind):
        return _Attribute(name, "numeric")
    if kind.lower() in ("string", "relational") or kind.lower().split()[:1] == ["date"]:
        return _Attribute(name, "text")
    if kind.startswith("{"):
        raise InputError(f"on line {number:,}, the values of '{name}' never end. Add the last }}.")
    listing = kind if "," in kind and "{" not in kind else "first,second"
    raise InputError(
        f"on line {number:,}, attribute '{name}' has the type '{kind[:60]}', which ARFF does not "
        f"have. Write numeric, string, date or its values in braces, as in "
        f"@attribute {name} {{{listing[:60]}}}, and put a name that has spaces in quotes."
    )
