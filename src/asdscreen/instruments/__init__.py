"""Scoring keys, as data, and the turning of answers into points."""

from asdscreen.instruments._catalogue import FORMS, Form, find_form
from asdscreen.instruments._keys import ItemKey, fold, to_points
from asdscreen.instruments._scales import NO, ORDERED_SCALES, SEXES, YES, YES_OR_NO

__all__ = [
    "FORMS",
    "NO",
    "ORDERED_SCALES",
    "SEXES",
    "YES",
    "YES_OR_NO",
    "Form",
    "ItemKey",
    "find_form",
    "fold",
    "to_points",
]
