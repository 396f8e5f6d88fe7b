"""Lines into columns, by pandas' parser in the way that is quickest for each column."""

import io
from collections.abc import Container
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.tables._cells import Cells, Texts, check_size
from asdscreen.tables._numbers import are_measurements

Bytes = bytes | memoryview

LONG_TABLE = 1000
"""From this many lines on, a look at the first few pays for itself."""

_LARGE_TABLE = 200_000
"""As it does from this many cells on."""

_FIRST_LINES = 100
_FIRST_CELLS = 100_000
_LEAST_LINES = 20
# pandas merges each column's categories chunk by chunk, and a wide table has many chunks.
_MOST_CATEGORY_COLUMNS = 500
_MOST_BYTES_AT_ONCE = 100_000_000
_BLOCK = 1 << 20
_GAPS = ["", "?", "NA", "NaN", "nan"]


class _Joined(io.RawIOBase):
    """Several runs of bytes as one stream, without the copy that joining them would make."""

    def __init__(self, *parts: Bytes) -> None:
        self._parts = [memoryview(part) for part in parts if part]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._parts:
            return 0
        part = self._parts.pop(0)
        size = min(len(part), len(buffer))
        buffer[:size] = part[:size]
        if size < len(part):
            self._parts.insert(0, part[size:])
        return size


def count_byte(data: Bytes, byte: str) -> int:
    """Count a character a block at a time, since a view of a file has no count of its own."""
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    return sum(bytes(block).count(byte.encode()) for block in blocks)


def split_columns(
    data: Bytes, width: int, *, text_only: Container[int] = (), **options: Any
) -> list[Cells]:
    """Split every line, even a blank one, into `width` cells. Only measurements become floats."""
    n_lines = count_byte(data, "\n") + 1
    check_size(n_lines, width)
    dtypes = ["object"] * width
    n_first = min(_FIRST_LINES, max(_FIRST_CELLS // width, _LEAST_LINES))
    if n_lines >= LONG_TABLE or (n_lines * width >= _LARGE_TABLE and n_lines > 4 * n_first):
        first = _parse(data, dtypes, nrows=n_first, **options)
        quick = [_dtype(cells, width, i in text_only) for i, cells in enumerate(first)]
        # A word further down a column of measurements sends it back to being text.
        with suppress(ValueError):
            columns = _parse(data, quick, **options)
            if not any(np.isinf(each).any() for each in columns if not isinstance(each, Texts)):
                return columns
        dtypes = [dtype.replace("float", "object") for dtype in quick]
    return _parse(data, dtypes, **options)


def _dtype(first: Cells, width: int, is_text: bool) -> str:
    texts = first.values if isinstance(first, Texts) else []
    if 2 * len(texts) < len(first):
        return "category" if width <= _MOST_CATEGORY_COLUMNS else "object"
    given = [text for text in texts if text not in _GAPS]
    return "float" if not is_text and are_measurements(given) else "object"


def _parse(data: Bytes, dtypes: list[str], **options: Any) -> list[Cells]:
    # A row of ours comes first. It stops pandas from taking a long first row's extra cells for an
    # index, and from turning categories into numbers.
    ours = options["delimiter"].join("0" if dtype == "float" else "x" for dtype in dtypes)
    is_all_text = set(dtypes) == {"object"}
    frame = pd.read_csv(
        io.BufferedReader(_Joined(ours.encode(), b"\n", data, b"\n")),
        header=None,
        dtype=object if is_all_text else dict(enumerate(dtypes)),
        na_filter="float" in dtypes,
        na_values={place: _GAPS for place, dtype in enumerate(dtypes) if dtype == "float"},
        keep_default_na=False,
        skip_blank_lines=False,
        low_memory=len(dtypes) <= _MOST_CATEGORY_COLUMNS or len(data) > _MOST_BYTES_AT_ONCE,
        **options,
    )
    if is_all_text:
        return [Texts.of(cells) for cells in frame.to_numpy()[1:].T]
    return [_without_first_row(column) for _, column in frame.items()]


def _without_first_row(column: pd.Series) -> Cells:
    """Give a column without its first row."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        texts = Texts(column.array.codes, column.dtype.categories.tolist())
        return texts.rows(np.arange(len(texts)) > 0)
    cells = column.to_numpy()[1:]
    return cells if cells.dtype.kind == "f" else Texts.of(cells)
