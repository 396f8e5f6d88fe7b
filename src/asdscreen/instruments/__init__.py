"""Instruments, which are files, and the turning of answers into points."""

from asdscreen.instruments._catalogue import (
    FORMS,
    RECOGNISABLE,
    find_form,
    form_of,
    original_id,
    related_form,
    short_forms,
    stored_form,
    text_of,
)
from asdscreen.instruments._form import Band, Form
from asdscreen.instruments._keys import MOST_ANSWERS, Codes, ItemKey, fold, fold_joined, to_points
from asdscreen.instruments._known_totals import KNOWN_TOTALS, KnownTotal
from asdscreen.instruments._scales import NO, ORDERED_SCALES, SEXES, YES, YES_OR_NO
from asdscreen.instruments._suggest import suggested_file

__all__ = [
    "FORMS",
    "KNOWN_TOTALS",
    "MOST_ANSWERS",
    "NO",
    "ORDERED_SCALES",
    "RECOGNISABLE",
    "SEXES",
    "YES",
    "YES_OR_NO",
    "Band",
    "Codes",
    "Form",
    "ItemKey",
    "KnownTotal",
    "find_form",
    "fold",
    "fold_joined",
    "form_of",
    "original_id",
    "related_form",
    "short_forms",
    "stored_form",
    "suggested_file",
    "text_of",
    "to_points",
]
