"""The one reader of answers. Start at `_read`; `_purposes` lists how its callers differ."""

from asdscreen.cohorts.items._coding import Evidence
from asdscreen.cohorts.items._evidence import item_agreement
from asdscreen.cohorts.items._expected import (
    MOST_COLUMNS_NAMED,
    AnotherQuestionnaire,
    ExpectedItem,
    ItemSchema,
    match_categories,
    with_trained_codes,
)
from asdscreen.cohorts.items._follow_up import FollowUpAnswers, read_follow_up
from asdscreen.cohorts.items._locate import locate_items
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
    "FollowUpAnswers",
    "ItemSchema",
    "Purpose",
    "Topic",
    "item_agreement",
    "locate_items",
    "match_categories",
    "read_follow_up",
    "read_items",
    "with_trained_codes",
]
