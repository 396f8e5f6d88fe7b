"""Blanking the codes for a missing value that a survey service writes, or that the user names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Repair, RepairKind
from asdscreen.tables._cells import MISSING, Cells, RawTable, Texts, Vendor, cell_repairs, tidied
from asdscreen.tables._numbers import is_number, lone_number

_MOST_ANSWERS = 7


def blank_missing_codes(
    raw: RawTable, names: Sequence[str], given: Sequence[str]
) -> tuple[list[Cells], list[Repair]]:
    """Give the columns without their codes, and the record of any that there were."""
    columns, repairs = raw.columns, []
    if vendor := raw.vendor:
        codes = [_vendors_codes(cells, vendor) for cells in columns]
        columns, changed = _blanked(names, columns, codes)
        details = (vendor.name, *sorted(set().union(*codes)))
        repairs += cell_repairs(RepairKind.VENDOR_MISSING, changed, details)
    if given:
        found = [
            _given_codes(name, distinct_texts(cells), raw.value_labels.get(place, {}), given)
            for place, (name, cells) in enumerate(zip(names, columns, strict=True))
        ]
        codes = [blank for blank, _ in found]
        columns, changed = _blanked(names, columns, codes)
        details = tuple(sorted(set().union(*codes)))
        repairs += cell_repairs(RepairKind.GIVEN_MISSING, changed, details)
        if kept := {name: min(kept) for name, (_, kept) in zip(names, found, strict=True) if kept}:
            kind = RepairKind.MISSING_IN_RANGE
            repairs.append(Repair(kind, columns=tuple(kept), details=tuple(kept.values())))
    return columns, repairs


def distinct_texts(cells: Cells) -> set[str]:
    """Give the values that a column's rows hold, as text."""
    if isinstance(cells, Texts):
        texts = [tidied(cells.values[code]) for code in pd.unique(cells.codes) if code >= 0]
    else:
        texts = [str(number).removesuffix(".0") for number in pd.unique(cells)]
    return {text for text in texts if text.lower() not in MISSING}


def _vendors_codes(cells: Cells, vendor: Vendor) -> set[str]:
    if isinstance(cells, Texts):
        may_have_code = not vendor.missing_codes.isdisjoint(cells.values)
    else:
        may_have_code = any((cells == float(c)).any() for c in vendor.missing_codes if is_number(c))
    values = distinct_texts(cells) if may_have_code else set()
    return (values & vendor.missing_codes) - vendor.possibly_real(values)


def _given_codes(
    name: str, values: set[str], labels: Mapping[float | str, str], given: Sequence[str]
) -> tuple[set[str], set[str]]:
    """Give the values to blank, and those to keep as 9 is kept among ages, ids and totals."""
    prefix = f"{name}=".casefold()
    own = {_key(code[len(prefix) :]) for code in given if code.casefold().startswith(prefix)}
    wanted = own | set(map(_key, given))
    keys = {value: _key(value) for value in values}
    labelled = {_key(str(code)) for code, label in labels.items() if _key(label) in wanted}
    codes = {value for value, key in keys.items() if key in wanted | labelled}
    rest = [key for value, key in keys.items() if value not in codes and isinstance(key, float)]
    kept = {
        value
        for value in (codes if len(rest) > _MOST_ANSWERS else ())
        if isinstance(key := keys[value], float)
        and key not in own | labelled
        and min(rest) < key < max(rest)
    }
    return codes - kept, kept


def _key(text: str) -> float | str:
    number = lone_number(text)
    return text.strip().casefold() if np.isnan(number) else number


def _blanked(
    names: Sequence[str], columns: Sequence[Cells], codes: Sequence[set[str]]
) -> tuple[list[Cells], dict[str, Bools]]:
    """Give the columns with each one's codes blank, and the rows that had one."""
    blanked, changed = list(columns), {}
    for place, (name, cells, own) in enumerate(zip(names, columns, codes, strict=True)):
        if own and isinstance(cells, Texts):
            values = [None if tidied(text) in own else text for text in cells.values]
            blanked[place] = replace(cells.recoded(values), declared=cells.declared)
            changed[name] = cells.where(value is None for value in values)
        elif own and not isinstance(cells, Texts):
            changed[name] = np.isin(cells, list(map(float, own)))
            blanked[place] = np.where(changed[name], np.nan, cells)
    return blanked, changed
