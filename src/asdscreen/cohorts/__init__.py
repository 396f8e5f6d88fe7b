"""Giving a table's columns their roles, and the public and simulated data."""

from asdscreen.cohorts._blanks import settle_blanks
from asdscreen.cohorts._build import Draft, build_cohort, draft_cohort, verbatim_cohort
from asdscreen.cohorts._columns import ColumnIndex, is_missing_code
from asdscreen.cohorts._copies import without_oversampling
from asdscreen.cohorts._datasets import (
    DATASETS,
    Dataset,
    address,
    cached_path,
    fetch,
    find_dataset,
    locate,
)
from asdscreen.cohorts._other_answers import other_answers
from asdscreen.cohorts._outcome import OutcomeNeed
from asdscreen.cohorts._people import outside_ages, with_records_gathered
from asdscreen.cohorts._proxies import could_be_score
from asdscreen.cohorts._simulate import simulate_table

__all__ = [
    "DATASETS",
    "ColumnIndex",
    "Dataset",
    "Draft",
    "OutcomeNeed",
    "address",
    "build_cohort",
    "cached_path",
    "could_be_score",
    "draft_cohort",
    "fetch",
    "find_dataset",
    "is_missing_code",
    "locate",
    "other_answers",
    "outside_ages",
    "settle_blanks",
    "simulate_table",
    "verbatim_cohort",
    "with_records_gathered",
    "without_oversampling",
]
