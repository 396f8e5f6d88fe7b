"""The one reader of answers. Start at `_read`; `_purposes` lists how its callers differ."""

from asdscreen.cohorts.items._coding import Evidence
from asdscreen.cohorts.items._expected import (
    MOST_COLUMNS_NAMED,
    AnotherQuestionnaire,
    ExpectedItem,
    ItemSchema,
    match_categories,
    with_trained_codes,
)
from asdscreen.cohorts.items._purposes import PREDICT, SCORE, STUDY, Purpose
from asdscreen.cohorts.items._read import Answers, Topic, read_items

__all__ = [
    "MOST_COLUMNS_NAMED",
    "PREDICT",
    "SCORE",
    "STUDY",
    "AnotherQuestionnaire",
    "Answers",
    "Evidence",
    "ExpectedItem",
    "ItemSchema",
    "Purpose",
    "Topic",
    "match_categories",
    "read_items",
    "with_trained_codes",
]
