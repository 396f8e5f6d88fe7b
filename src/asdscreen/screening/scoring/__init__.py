"""Scoring completed forms by their published keys."""

from asdscreen.screening.scoring._score import Scores, read_forms, score_forms
from asdscreen.screening.scoring._template import write_sheet
from asdscreen.screening.scoring._wording import Result, advice, age_message, age_note, meant_for

__all__ = [
    "Result",
    "Scores",
    "advice",
    "age_message",
    "age_note",
    "meant_for",
    "read_forms",
    "score_forms",
    "write_sheet",
]
