"""Scoring completed forms by their published keys."""

from asdscreen.screening.scoring._bands import bands_of
from asdscreen.screening.scoring._score import (
    Result,
    ScoredForms,
    advice,
    age_message,
    age_note,
    meant_for,
    read_forms,
    score_forms,
)
from asdscreen.screening.scoring._template import write_sheet

__all__ = [
    "Result",
    "ScoredForms",
    "advice",
    "age_message",
    "age_note",
    "bands_of",
    "meant_for",
    "read_forms",
    "score_forms",
    "write_sheet",
]
