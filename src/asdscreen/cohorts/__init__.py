"""Giving a table's columns their roles, and the simulated cohort."""

from asdscreen.cohorts._blanks import settle_blanks
from asdscreen.cohorts._build import build_cohort
from asdscreen.cohorts._choices import Choices
from asdscreen.cohorts._columns import is_missing_code
from asdscreen.cohorts._copies import without_oversampling
from asdscreen.cohorts._download import address, cached_path, fetch, locate
from asdscreen.cohorts._forms import Forms, find_items, item_points, outside_ages, read_forms
from asdscreen.cohorts._other_answers import other_answers
from asdscreen.cohorts._outcome import OutcomeNeed
from asdscreen.cohorts._people import with_records_gathered
from asdscreen.cohorts._public import DATASETS, Dataset, find_dataset
from asdscreen.cohorts._simulate import simulate_table
from asdscreen.cohorts._stand_ins import could_be_score
from asdscreen.cohorts._verbatim import verbatim_cohort
from asdscreen.cohorts.items._read import Answers

__all__ = [
    "DATASETS",
    "Answers",
    "Choices",
    "Dataset",
    "Forms",
    "OutcomeNeed",
    "address",
    "build_cohort",
    "cached_path",
    "could_be_score",
    "fetch",
    "find_dataset",
    "find_items",
    "is_missing_code",
    "item_points",
    "locate",
    "other_answers",
    "outside_ages",
    "read_forms",
    "settle_blanks",
    "simulate_table",
    "verbatim_cohort",
    "with_records_gathered",
    "without_oversampling",
]
