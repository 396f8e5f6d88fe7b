"""Scoring keys, as data, and the turning of answers into points."""

from asdscreen.instruments._forms import FORMS, Form, find_form
from asdscreen.instruments._keys import CODINGS, ItemKey, fold, to_points
from asdscreen.instruments._scales import ORDERED_SCALES

__all__ = [
    "CODINGS",
    "FORMS",
    "ORDERED_SCALES",
    "Form",
    "ItemKey",
    "find_form",
    "fold",
    "to_points",
]
