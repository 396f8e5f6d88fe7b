"""DataFrames in and out."""

import hashlib
import json
import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from asdscreen.core import InputError, Repair, Source, Table, counted
from asdscreen.tables._cells import Cells, RawTable, Texts, as_text, as_texts, check_size, trimmed
from asdscreen.tables._layout import SAMPLE_COLUMNS, SAMPLE_ROWS, count_rows_describing
from asdscreen.tables._numbers import plain_numbers
from asdscreen.tables._vendors import find_vendor

_LONGEST_WHOLE = 1e15
# pandas copies `attrs` at every step, so long lists stay out of it.
_MOST_DECLARED = 1000


def as_frame(table: Table) -> pd.DataFrame:
    """Give the cleaned cells as integers, floats and strings, indexed from 0.

    What the cells cannot say goes into `attrs`, where `load_table` finds it again. The file's
    path and hash do not, since the frame may be edited.
    """
    frame = pd.DataFrame({name: _usual_dtype(column) for name, column in table.frame.items()})
    declared = {
        name: column.cat.categories.tolist()
        for name, column in (table.written.items() if table.declared_outcome else ())
        if column.dtype == "category" and len(column.cat.categories) <= _MOST_DECLARED
    }
    frame = frame.reset_index(drop=True)
    frame.attrs = {
        "source": table.source.name,
        "simulated": table.source.simulated,
        "value_labels": {name: dict(labels) for name, labels in table.value_labels.items()},
        "declared_outcome": table.declared_outcome,
        "declared_values": declared,
        "descriptions": dict(table.descriptions),
        "reading_notes": list(table.notes),
    }
    return frame


def _usual_dtype(column: pd.Series) -> pd.Series:
    if column.dtype == "category":
        return column.astype("str")
    numbers = column.to_numpy()
    is_whole = ((numbers == np.rint(numbers)) & (np.abs(numbers) < _LONGEST_WHOLE)).all()
    return column.astype("int64") if is_whole else column


def frame_source(frame: pd.DataFrame) -> Source:
    """Name a DataFrame after the file that it came from, if it remembers one."""
    name = _attribute(frame, "source", str) or "the DataFrame"
    return Source(name, simulated=_attribute(frame, "simulated", bool))


def frame_fingerprint(frame: pd.DataFrame) -> str:
    """Hash the names and cells of a cleaned table."""
    digest = hashlib.sha256()
    for name, column in frame.items():
        cells, is_text = column.array, column.dtype == "category"
        digest.update(json.dumps([name, cells.categories.tolist() if is_text else None]).encode())
        digest.update(np.ascontiguousarray(cells.codes if is_text else cells).data)
    return digest.hexdigest()


def read_frame(frame: pd.DataFrame, encoding: str | None = None) -> RawTable:
    """Take a DataFrame's columns, and its index if that is more than a count of rows."""
    check_size(*frame.shape)
    labelled = _attribute(frame, "value_labels", dict)
    declared = _attribute(frame, "declared_values", dict)
    described = _attribute(frame, "descriptions", dict)
    outcome = _attribute(frame, "declared_outcome", str)
    names, columns, repairs = [], [], []
    value_labels: dict[int, Mapping[float | str, str]] = {}
    for place, (name, column) in enumerate(named_columns(frame, encoding)):
        cells, mixed = _cells(name, column, encoding)
        names.append(name)
        columns.append(_redeclared(cells, declared[name]) if name in declared else cells)
        repairs += mixed
        if name in labelled:
            value_labels[place] = labelled[name]
        elif types.is_bool_dtype(column):
            value_labels[place] = {0.0: "False", 1.0: "True"}
    declared_outcome = names.index(outcome) if outcome and outcome in names else None
    return RawTable(
        names,
        columns,
        repairs,
        value_labels,
        declared_outcome,
        vendor=find_vendor(names, columns),
        earlier_notes=tuple(_attribute(frame, "reading_notes", list)),
        descriptions={place: described.get(name, "") for place, name in enumerate(names)},
    )


def check_starts_with_data(frame: pd.DataFrame, encoding: str | None) -> None:
    """Refuse the rest of an export's header, since no row of a DataFrame is ever skipped."""
    head = frame.iloc[:SAMPLE_ROWS, :SAMPLE_COLUMNS].astype(object).to_numpy()
    if not head.size or not any(isinstance(cell, str) for cell in head[0]):
        return
    names = [
        re.sub(r"^Unnamed: \d+$", "", _name(label, encoding))
        for label in frame.columns[:SAMPLE_COLUMNS]
    ]
    rows = [
        ["" if pd.isna(cell) is True else as_text(cell, encoding) for cell in row] for row in head
    ]
    if n_rows := count_rows_describing([names, *rows]):
        raise InputError(
            f"it starts with {counted(n_rows, 'row')} of names or labels, not of data. Give the "
            "file's path instead, or leave out what is not data."
        )


def named_columns(frame: pd.DataFrame, encoding: str | None = None) -> list[tuple[str, pd.Series]]:
    """List the columns under names that are text, after any index that is more than a count."""
    bare = pd.DataFrame(frame, copy=False)  # Without attrs, which each column would copy.
    labelled = [*_index_columns(frame), *bare.items()]
    return [(_name(label, encoding), column) for label, column in labelled]


def _attribute(frame: pd.DataFrame, key: str, kind: type) -> Any:
    """Read one of our `attrs`, passing over anything else that a user keeps under its name."""
    value = frame.attrs.get(key)
    return value if isinstance(value, kind) else kind()


def _index_columns(frame: pd.DataFrame) -> list[tuple[Hashable, pd.Series]]:
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    return [
        (level.name, pd.Series(level))
        for level in levels
        if (level.name is not None and level.name not in frame.columns)
        or (level.name is None and len(level) and not types.is_numeric_dtype(level))
    ]


def _name(label: Hashable, encoding: str | None) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(as_text(part, encoding) for part in parts if pd.isna(part) is not True)


def _cells(name: str, column: pd.Series, encoding: str | None) -> tuple[Cells, list[Repair]]:
    if column.dtype.kind in "biuf":
        numbers = column.to_numpy(dtype=float, na_value=np.nan, copy=True)
        # Long whole numbers are identifiers, and infinity is a stray word.
        too_large = np.inf if column.dtype.kind == "f" else _LONGEST_WHOLE
        if not (np.abs(numbers) >= too_large).any():
            return numbers, []
    return as_texts(name, column.astype(object).to_numpy(), encoding)


def _redeclared(cells: Cells, declared: list[str]) -> Cells:
    """Put cleaned cells back among their ARFF values, unless an edit has added another."""
    keys: list[Any] = [trimmed(value) for value in declared]
    if isinstance(cells, Texts):
        codes, values = cells.codes, cells.values
    else:
        codes, values = pd.factorize(cells)
        numbers = plain_numbers(keys)
        keys = [] if numbers is None else numbers.tolist()
    places = {key: place for place, key in reversed(list(enumerate(keys)))}
    if not all(value in places for value in values):
        return cells
    return Texts(np.array([*(places[value] for value in values), -1])[codes], declared, True)
