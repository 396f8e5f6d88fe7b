"""Cells that arrive as Python values, from a sheet or a DataFrame."""

import datetime as dt
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.core import InputError, Repair, RepairKind
from asdscreen.tables._numbers import is_number
from asdscreen.tables._raw import Texts
from asdscreen.tables._text import MISSING, decoded, tidied

_TRUTHS = (bool, np.bool_)


def as_text(value: object, encoding: str | None = None) -> str:
    """Write a value as a text file would hold it, losing nothing."""
    if isinstance(value, bytes):
        return decoded(value, encoding)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def as_texts(name: str, cells: Any, encoding: str | None = None) -> tuple[Texts, list[Repair]]:
    """Turn an array of any values into texts, with a record if it mixes booleans with the rest."""
    kinds, repairs = set(map(type, cells)), []
    if kinds.intersection(_TRUTHS):
        # Python takes True for 1, so the two are told apart before they are counted.
        is_truth = np.array([isinstance(cell, _TRUTHS) for cell in cells])
        others = [cell for cell in cells[~is_truth & ~pd.isna(cells)] if as_text(cell).strip()]
        has_words = any(isinstance(cell, str) and not _is_code(cell) for cell in others)
        no, yes = ("FALSE", "TRUE") if has_words else ("0", "1")
        cells = cells.copy()
        cells[is_truth] = [yes if cell else no for cell in cells[is_truth]]
        if others:
            n_cells = int(is_truth.sum())
            repairs.append(Repair(RepairKind.MIXED_BOOLEANS, (), (name,), n_cells, (yes, no)))
    try:
        distinct = Texts.of(cells)
    except TypeError:
        raise InputError(
            f"column '{name}' holds lists or other collections. Give each cell one value."
        ) from None
    return distinct.recoded(as_text(value, encoding) for value in distinct.values), repairs


def distinct_cells(column: pd.Series) -> tuple[Any, list[Any]]:
    """Give each row's place among a column's values, or -1 if it is missing, and the values."""
    if column.dtype == "category":
        return column.array.codes, column.dtype.categories.tolist()
    if column.dtype == "object":  # Counting would take True for 1.
        return np.where(column.isna(), -1, np.arange(len(column))), column.tolist()
    codes, values = pd.factorize(column)
    return codes, values.tolist()


def _is_code(text: str) -> bool:
    return is_number(tidied(text)) or tidied(text).lower() in MISSING
