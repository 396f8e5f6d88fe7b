"""What Qualtrics, REDCap and SurveyMonkey add to their exports.

A vendor is recognised only by what a hand-made table would not have. Even then, its codes for a
missing value are blanked only in columns where they cannot be real values.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Repair, RepairKind
from asdscreen.tables._cells import MISSING, Cells, Texts, Vendor, cell_repairs, tidied
from asdscreen.tables._numbers import is_number, plain_numbers


def find_vendor(names: Sequence[str], columns: Sequence[Cells]) -> Vendor | None:
    """Recognise an export by its columns."""
    if _has_qualtrics_columns(names):
        return QUALTRICS
    return REDCAP if _has_redcap_columns(names, columns) else None


def blank_missing_codes(
    vendor: Vendor, names: Sequence[str], columns: Sequence[Cells]
) -> tuple[list[Cells], list[Repair]]:
    """Blank the vendor's codes, and record it if there were any."""
    blanked, changed, found = list(columns), {}, set[str]()
    for place, cells in enumerate(columns):
        if codes := _missing_codes_in(cells, vendor):
            blanked[place], changed[names[place]] = _without(cells, codes)
            found |= codes
    return blanked, cell_repairs(RepairKind.VENDOR_MISSING, changed, (vendor.name, *sorted(found)))


def _missing_codes_in(cells: Cells, vendor: Vendor) -> set[str]:
    if isinstance(cells, Texts):
        may_have_code = not vendor.missing_codes.isdisjoint(cells.values)
    else:
        may_have_code = any((cells == float(c)).any() for c in vendor.missing_codes if is_number(c))
    values = _distinct(cells) if may_have_code else set()
    return (values & vendor.missing_codes) - vendor.possibly_real(values)


def _without(cells: Cells, codes: set[str]) -> tuple[Cells, Bools]:
    """Give the column with these codes blank, and the rows that had one."""
    if not isinstance(cells, Texts):
        is_code = np.isin(cells, list(map(float, codes)))
        return np.where(is_code, np.nan, cells), is_code
    values = [None if tidied(text) in codes else text for text in cells.values]
    blanked = replace(cells.recoded(values), declared=cells.declared)
    return blanked, cells.where(value is None for value in values)


def _distinct(cells: Cells) -> set[str]:
    """Give the values that a column's rows hold, as text."""
    if isinstance(cells, Texts):
        texts = [tidied(cells.values[code]) for code in pd.unique(cells.codes) if code >= 0]
    else:
        texts = [str(number).removesuffix(".0") for number in pd.unique(cells)]
    return {text for text in texts if text.lower() not in MISSING}


# Qualtrics

_QUALTRICS_ONLY = frozenset({"recordeddate", "responseid", "responseset", "distributionchannel"})
_QUALTRICS_COLUMNS = _QUALTRICS_ONLY | {"startdate", "enddate", "ipaddress", "finished"}
_TRIALS = {
    "Status": {"Survey Preview", "Survey Test"},
    "DistributionChannel": {"preview", "test"},
}
_NEGATIVE_CODE = re.compile(r"-(9\d|(\d)\2+)")
"""Such as -77, -98 and -999, which a team may use beside -99."""


def _real_in_qualtrics(values: set[str]) -> set[str]:
    """-99 could be a measurement where others reach half as far below 0, as on a slider."""
    others = (text.replace(",", ".") for text in values if not _NEGATIVE_CODE.fullmatch(text))
    numbers = (plain_numbers([text]) for text in others if text.startswith("-"))
    return {"-99"} if any(each is not None and each[0] <= -50 for each in numbers) else set()


QUALTRICS = Vendor("Qualtrics", frozenset({"-99"}), _real_in_qualtrics)


def _qualtrics_names(names: Sequence[str]) -> frozenset[str]:
    return _QUALTRICS_COLUMNS.intersection(name.lower().replace(" ", "") for name in names)


def _has_qualtrics_columns(names: Sequence[str]) -> bool:
    found = _qualtrics_names(names)
    return len(found) > 2 and not found.isdisjoint(_QUALTRICS_ONLY)


def count_qualtrics_rows(below: Sequence[Sequence[str]]) -> int:
    """Count the rows of labels and import ids under the names. Older exports have only labels."""
    for place, row in enumerate(below[:2]):
        if any(cell.replace("'", '"').startswith('{"ImportId"') for cell in row):
            return place + 1
    return int(bool(below) and len(_qualtrics_names(below[0])) > 2)


def qualtrics_trials(names: Sequence[str], columns: Sequence[Cells]) -> Bools:
    """Find an export's previews and generated tests, which are nobody's answers."""
    is_trial = np.zeros(len(columns[0]), bool)
    for name, column in zip(names, columns, strict=True):
        if name in _TRIALS and isinstance(column, Texts):
            is_trial |= column.where(text in _TRIALS[name] for text in column.values)
    return is_trial


# REDCap

# Its standard codes, without those that could be a country or a word.
_REDCAP_CODES = frozenset({"UNK", "ASKU", "NASK", "NAVU", "MSK"})
_FORM_STATUSES = frozenset({"0", "1", "2", "Incomplete", "Unverified", "Complete"})
_ABBREVIATION = re.compile("[A-Z]{2,5}")


def _real_in_redcap(values: set[str]) -> set[str]:
    """No code is real among numbers. In text, MSK may be a clinic, and so may UNK beside NYU."""
    others = values - _REDCAP_CODES
    if others and all(map(is_number, others)):
        return set()
    has_abbreviations = "MSK" in values or any(map(_ABBREVIATION.fullmatch, others))
    return {"MSK", "UNK"} if has_abbreviations else {"MSK"}


REDCAP = Vendor("REDCap", _REDCAP_CODES, _real_in_redcap)


def _has_redcap_columns(names: Sequence[str], columns: Sequence[Cells]) -> bool:
    """Look for a column of REDCap's own, or a form's status that is more than a yes or a no."""
    statuses = (
        _distinct(cells)
        for name, cells in zip(names, columns, strict=True)
        if name.endswith("_complete")
    )
    return any(name.startswith("redcap_") for name in names) or any(
        values <= _FORM_STATUSES and ("2" in values or "record_id" in names) for values in statuses
    )


# SurveyMonkey

SURVEYMONKEY_SUBHEADS = frozenset({"Response", "Open-Ended Response"})


def is_surveymonkey_row(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Recognise the header's second row. A subhead that others give too is an answer."""
    subheads = SURVEYMONKEY_SUBHEADS.intersection(row)
    others = (other for other in below if other != row)
    return not row[0] and bool(subheads) and all(map(subheads.isdisjoint, others))
