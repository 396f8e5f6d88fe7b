"""Scoring completed forms by their published keys."""

from asdscreen.screening.scoring._score import Scores, score_forms
from asdscreen.screening.scoring._template import write_sheet
from asdscreen.screening.scoring._wording import Result, meant_for

__all__ = [
    "Result",
    "Scores",
    "meant_for",
    "score_forms",
    "write_sheet",
]
