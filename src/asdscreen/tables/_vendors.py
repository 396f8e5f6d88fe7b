"""What Qualtrics, REDCap and SurveyMonkey add to their exports.

A vendor is recognised only by what a hand-made table would not have. Even then, its codes for a
missing value are blanked only in columns where they cannot be real values.
"""

import re
from collections.abc import Sequence

import numpy as np

from asdscreen.core import Bools
from asdscreen.tables._cells import Cells, Texts, Vendor
from asdscreen.tables._missing import distinct_texts
from asdscreen.tables._numbers import is_number, lone_number


def find_vendor(names: Sequence[str], columns: Sequence[Cells]) -> Vendor | None:
    """Recognise an export by its columns."""
    if has_qualtrics_columns(names):
        return QUALTRICS
    return REDCAP if _has_redcap_columns(names, columns) else None


# Qualtrics

_QUALTRICS_ONLY = frozenset({"recordeddate", "responseid", "responseset", "distributionchannel"})
_QUALTRICS_COLUMNS = _QUALTRICS_ONLY | {"startdate", "enddate", "ipaddress", "finished"}
# As numbers, 1 is a preview, 2 a test, 9 a preview taken for spam and 17 one made offline.
_TRIALS = {
    "status": {"survey preview", "survey test", "offline survey preview", "1", "2", "9", "17"},
    "distributionchannel": {"preview", "test"},
}
_N_OWN_COLUMNS = 4
_NEGATIVE_CODE = re.compile(r"-(9\d|(\d)\2+)")
"""Such as -77, -98 and -999, which a team may use beside -99."""


def _real_in_qualtrics(values: set[str]) -> set[str]:
    """-99 could be a measurement where others reach half as far below 0, as on a slider."""
    others = (t for t in values if t.startswith("-") and not _NEGATIVE_CODE.fullmatch(t))
    return {"-99"} if any(lone_number(text) <= -50 for text in others) else set()


QUALTRICS = Vendor("Qualtrics", frozenset({"-99"}), _real_in_qualtrics)


def _qualtrics_names(names: Sequence[str]) -> frozenset[str]:
    return _QUALTRICS_COLUMNS.intersection(name.lower().replace(" ", "") for name in names)


def has_qualtrics_columns(names: Sequence[str]) -> bool:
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
    # A survey may have a question of its own called 'status', further along.
    for name, marks in _TRIALS.items():
        folded = [each.lower().replace(" ", "") for each in names]
        if name not in folded[: _N_OWN_COLUMNS if name == "status" else None]:
            continue
        column = columns[folded.index(name)]
        if isinstance(column, Texts):
            is_trial |= column.where(text.lower() in marks for text in column.values)
        else:
            is_trial |= np.isin(column, [float(mark) for mark in marks if mark.isdecimal()])
    return is_trial


# REDCap

_REDCAP_CODES = {
    "NI": "No information",
    "INV": "Invalid",
    "UNK": "Unknown",
    "NASK": "Not asked",
    "ASKU": "Asked but unknown",
    "NAV": "Temporarily unavailable",
    "MSK": "Masked",
    "NA": "Not applicable",
    "NAVU": "Not available",
    "NP": "Not present",
    "QS": "Sufficient quantity",
    "QI": "Insufficient quantity",
    "TRC": "Trace",
    "UNC": "Unencoded",
    "DER": "Derived",
    "PINF": "Positive infinity",
    "NINF": "Negative infinity",
    "OTH": "Other",
}
"""Its codes for a missing value, and their labels."""
REDCAP_NON_ANSWERS = frozenset(_REDCAP_CODES.keys() - {"OTH"})
"""Where a code may stand beside real choices, Other is more often one of those."""
_FORM_STATUSES = frozenset({"0", "1", "2", "Incomplete", "Unverified", "Complete"})
_ABBREVIATION = re.compile("[A-Z]{2,5}")
_UNMISTAKABLE = frozenset({"ASKU", "NASK", "NAVU", "PINF", "NINF"})
_USUALLY_MISSING = frozenset({"UNK", "NI", "NAV"})


def _real_in_redcap(values: set[str]) -> set[str]:
    """No code is real among numbers. In text, MSK may be a clinic, and so may UNK beside NYU."""
    others = values - REDCAP.missing_codes
    if others and all(map(is_number, others)):
        return set()
    rarer = (values & _REDCAP_CODES.keys()) - _UNMISTAKABLE - _USUALLY_MISSING
    has_abbreviations = rarer or any(map(_ABBREVIATION.fullmatch, others))
    return rarer | (_USUALLY_MISSING if has_abbreviations else set())


REDCAP = Vendor(
    "REDCap",
    frozenset({*_REDCAP_CODES, *(f"{label} ({code})" for code, label in _REDCAP_CODES.items())}),
    _real_in_redcap,
)


def is_form_status(name: str) -> bool:
    """Recognise the header that ends a REDCap form, in a raw export or in one of labels."""
    return name.endswith("_complete") or name.startswith("Complete?")


def _has_redcap_columns(names: Sequence[str], columns: Sequence[Cells]) -> bool:
    """Look for a column of REDCap's own, or a form's status that is more than a yes or a no."""
    statuses = (distinct_texts(c) for n, c in zip(names, columns, strict=True) if is_form_status(n))
    has_record = not {"record_id", "Record ID"}.isdisjoint(names)
    return any(name.startswith("redcap_") for name in names) or any(
        values <= _FORM_STATUSES and ("2" in values or has_record) for values in statuses
    )


# SurveyMonkey

SURVEYMONKEY_SUBHEADS = frozenset({"Response", "Open-Ended Response"})


def is_surveymonkey_row(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Recognise the header's second row. A subhead that others give too is an answer."""
    subheads = SURVEYMONKEY_SUBHEADS.intersection(row)
    others = (other for other in below if other != row)
    return not row[0] and bool(subheads) and all(map(subheads.isdisjoint, others))
