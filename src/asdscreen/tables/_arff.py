"""WEKA's ARFF files."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from asdscreen.core import Floats, InputError, counted
from asdscreen.tables._arff_header import (
    Attribute,
    is_half_quoted,
    masked,
    read_header,
    unquoted,
)
from asdscreen.tables._numbers import are_identifiers
from asdscreen.tables._raw import Cells, RawTable, Texts, check_size
from asdscreen.tables._split import split_columns
from asdscreen.tables._text import MISSING

_START = re.compile(rb"(?:[\s,]++|[%#][^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_WEIGHT = re.compile(r"[,\s]\{\s*(\d+(?:\.\d*)?)\s*\}$")
_SPARSE_CELL = re.compile(r"(\d{1,9})\s+(\S.*)")


def is_arff(data: bytes) -> bool:
    """Say whether the first thing after any comments is an ARFF declaration."""
    return bool(_START.match(data))


def read_arff(data: bytes, as_typed: bool) -> RawTable:
    """Read UTF-8 text whose lines end in a line feed."""
    n_lines = data.count(b"\n")
    check_size(n_lines, 1)
    lines = enumerate(data.decode().split("\n"), start=1)
    attributes = read_header(lines)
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
    return cells.recoded(None if word == "?" else unquoted(word) for word in words)


def _dense_rows(
    lines: Iterable[tuple[int, str]], attributes: list[Attribute]
) -> tuple[list[int], list[str]]:
    """Give the rows' line numbers, and the rows with a comma between cells and nowhere else."""
    numbers, rows = [], []
    n_commas = len(attributes) - 1
    omitted = [_omitted(attribute) for attribute in attributes]
    for number, line in lines:
        is_plain = line.count(",") == n_commas and "%" not in line and "{" not in line
        if not is_plain:
            line = _dense_row(number, masked(line), omitted)
        if line.strip(", \t"):
            numbers.append(number)
            rows.append(line)
    return numbers, rows


def _omitted(attribute: Attribute) -> str:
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


def _column(attribute: Attribute, cells: Texts, lines: list[int]) -> Cells:
    def refuse(is_wrong: list[bool], fault: str) -> None:
        if any(is_wrong):
            row = int(cells.where(is_wrong).argmax())
            word = unquoted(cells.values[cells.codes[row]])[:40]
            # Free text may identify someone.
            value = "a value" if attribute.kind == "text" else f"'{word}'"
            raise InputError(f"on line {lines[row]:,}, '{attribute.name}' holds {value}, {fault}")

    words = [word.strip() for word in cells.values]
    refuse(list(map(is_half_quoted, words)), "whose quotation is not closed. Close it.")
    values = [None if word in ("?", "") else unquoted(word) for word in words]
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
