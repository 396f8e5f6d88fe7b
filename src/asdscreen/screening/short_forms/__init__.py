"""Fewer questions: the best form of each length, and stopping early."""

from asdscreen.screening.short_forms._early_stopping import EarlyStopping
from asdscreen.screening.short_forms._shorten import (
    BEAM_WIDTH,
    MOST_ITEMS_EXHAUSTED,
    ShortForm,
    ShortForms,
    shorten,
)

__all__ = [
    "BEAM_WIDTH",
    "MOST_ITEMS_EXHAUSTED",
    "EarlyStopping",
    "ShortForm",
    "ShortForms",
    "shorten",
]
