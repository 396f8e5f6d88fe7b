"""From the cells that a reader found to a table of numbers and categories."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from asdscreen.core import Floats, InputError, RepairKind, Source, Table
from asdscreen.tables._cells import (
    Cells,
    RawTable,
    Texts,
    are_tidy,
    column_repairs,
    tidied,
    trimmed,
    without_missing,
)
from asdscreen.tables._missing import blank_missing_codes
from asdscreen.tables._numbers import (
    Notation,
    are_identifiers,
    decimal_marks,
    is_number,
    plain_numbers,
    read_numbers,
    without_unit,
)

_GLANCE = 20


def clean_table(raw: RawTable, source: Source, missing: Sequence[str] = ()) -> Table:
    """Name the columns and give each its type."""
    if not raw.names:
        raise InputError("there are no columns. Give a table with one column for each question.")
    if len(raw.names) == 1 and max(map(raw.names[0].count, ",;\t")) > 2:
        raise InputError(
            "each row is all in one cell. Split it, as with Excel's Text to Columns, and save it."
        )
    names, renamed = _unique_names(raw.names)
    trusts_points = raw.separator in (",", None) and not any(map(_has_decimal_comma, raw.columns))
    columns, blanked = blank_missing_codes(raw, names, missing)
    tidy, with_units = _tidy_columns(names, columns, trusts_points)
    numeric = {
        name: cells
        for name, cells in zip(names, tidy, strict=True)
        if isinstance(cells, Texts) and _all_numbers(cells.values)
    }
    marks = {name: decimal_marks(cells.values) for name, cells in numeric.items()}
    notation = Notation(raw.separator, frozenset().union(*marks.values()))

    frame, written = {}, {}
    for name, before, cells in zip(names, raw.columns, tidy, strict=True):
        if name in numeric:
            numbers = read_numbers(name, numeric[name].values, notation)
            cells = _spread(numbers, numeric[name]) if np.isfinite(numbers).all() else cells
        frame[name] = _sorted_categories(cells) if isinstance(cells, Texts) else cells
        if isinstance(before, Texts) and (before.declared or isinstance(cells, Texts)):
            written[name] = _as_written(before, cells)

    repairs = (
        *raw.repairs,
        *column_repairs(RepairKind.RENAMED_COLUMNS, renamed),
        *blanked,
        *column_repairs(RepairKind.UNITS, with_units),
        *column_repairs(RepairKind.DECIMAL_COMMAS, [name for name in marks if "," in marks[name]]),
    )
    rows = pd.RangeIndex(1, len(frame[names[0]]) + 1)
    cleaned = pd.DataFrame(frame, index=rows)
    return Table(
        frame=cleaned,
        written=_replaced(cleaned, written),
        source=source,
        value_labels={
            names[place]: _tidy_labels(labels, isinstance(frame[names[place]], pd.Categorical))
            for place, labels in raw.value_labels.items()
        },
        declared_outcome=None if raw.outcome is None else names[raw.outcome],
        repairs=repairs,
        earlier_notes=raw.earlier_notes,
        descriptions={names[place]: text for place, text in raw.descriptions.items() if text},
        vendor=raw.vendor.name if raw.vendor else None,
    )


def _replaced(frame: pd.DataFrame, columns: Mapping[str, pd.Categorical]) -> pd.DataFrame:
    """Give a frame that shares the other columns' memory."""
    kept = {name: columns.get(name, column) for name, column in frame.items()}
    return pd.DataFrame(kept, index=frame.index, copy=False)


def _unique_names(written: list[str]) -> tuple[list[str], list[str]]:
    """Give a distinct name for each column, and those that had to be made up."""
    given = [" ".join(tidied(name).split()) for name in written]
    taken, seen = set(given), Counter[str]()
    names, made_up = [], []
    for place, name in enumerate(given):
        seen[name] += 1
        if not name or seen[name] > 1:
            stem = name or ("unnamed" if place else "index")
            name, copy = stem, max(seen[name] - 1, 1)
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(name)
            made_up.append(name)
        names.append(name)
    return names, made_up


def _has_decimal_comma(cells: Cells) -> bool:
    first = cells.values[:_GLANCE] if isinstance(cells, Texts) else []
    return "," in decimal_marks(text for text in first if "," in text and is_number(text))


def _tidy_columns(
    names: list[str], columns: list[Cells], trusts_points: bool
) -> tuple[list[Cells], list[str]]:
    """Give the tidy columns, and the names of those whose numbers had a unit beside them."""
    tidy, with_units = [], []
    for name, before in zip(names, columns, strict=True):
        cells = _tidy(before, trusts_points)
        is_typed = isinstance(before, Texts) and not before.declared
        if is_typed and isinstance(cells, Texts) and (bare := without_unit(name, cells.values)):
            cells = cells.recoded(bare)
            with_units.append(name)
        tidy.append(cells)
    return tidy, with_units


def _tidy(cells: Cells, trusts_points: bool) -> Cells:
    """Tidy a column's texts, or go straight to numbers when nothing about them is in doubt."""
    if not isinstance(cells, Texts):
        return cells
    if cells.declared:
        return cells.recoded(trimmed(value) or None for value in cells.values)
    # Elsewhere a point may part thousands, or prove the decimal mark for other columns.
    if trusts_points or "." not in "".join(cells.values):
        numbers = plain_numbers(cells.values)
        if numbers is not None and not are_identifiers(cells.values):
            return _spread(numbers, cells)
    if not are_tidy(cells.values):
        cells = cells.recoded(without_missing([tidied(value) for value in cells.values]))
    return cells


def _all_numbers(texts: list[str]) -> bool:
    return all(map(is_number, texts)) and not are_identifiers(texts)


def _spread(numbers: Floats, cells: Texts) -> Floats:
    return np.append(numbers, np.nan)[cells.codes]


def _sorted_categories(cells: Texts) -> pd.Categorical:
    """Sort the categories, so that neither the format nor the order of rows shows in them."""
    is_used = np.bincount(cells.codes.astype(int) + 1, minlength=len(cells.values) + 1)[1:] > 0
    order = sorted(np.flatnonzero(is_used).tolist(), key=cells.values.__getitem__)
    places = np.full(len(cells.values) + 1, -1)
    places[order] = np.arange(len(order))
    return Texts(places[cells.codes], [cells.values[i] for i in order]).categorical()


def _as_written(before: Texts, after: Cells) -> pd.Categorical:
    if before.declared or not isinstance(after, Texts):
        return before.categorical()
    is_given = after.codes >= 0
    given = before.rows(is_given)
    codes = np.full(len(is_given), -1)
    codes[is_given] = given.codes
    return Texts(codes, given.values).categorical()


def _tidy_labels(labels: Mapping[float | str, str], is_text: bool) -> dict[float | str, str]:
    """Spell each code as the cleaned column does."""
    tidy: dict[float | str, str] = {}
    for code, label in labels.items():
        if not isinstance(code, str):
            tidy[float(code)] = trimmed(label)
        elif is_text:
            tidy[tidied(code)] = trimmed(label)
        elif (number := plain_numbers([tidied(code)])) is not None:
            tidy[float(number[0])] = trimmed(label)
    return tidy
