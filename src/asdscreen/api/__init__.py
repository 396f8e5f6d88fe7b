"""The public functions. They alone take paths, and every analysis audits."""

from asdscreen.api._analyses import (
    audit_cohort,
    audit_cohorts,
    compare_models,
    rank_features,
    run_demo,
    run_study,
    shorten_form,
)
from asdscreen.api._datasets import fetch_dataset, list_datasets
from asdscreen.api._factors import FactorResult, analyse_factors
from asdscreen.api._papers import ReproduceResult, reproduce_paper
from asdscreen.api._reading import read_cohort, read_table, simulate_cohort
from asdscreen.api._results import (
    AuditResult,
    CompareResult,
    RankResult,
    ShortenResult,
    StudyResult,
)
from asdscreen.api._shown import Shown
from asdscreen.core import AsdscreenError, Cohort, InputError, OutputError

__all__ = [
    "AsdscreenError",
    "AuditResult",
    "Cohort",
    "CompareResult",
    "FactorResult",
    "InputError",
    "OutputError",
    "RankResult",
    "ReproduceResult",
    "ShortenResult",
    "Shown",
    "StudyResult",
    "analyse_factors",
    "audit_cohort",
    "audit_cohorts",
    "compare_models",
    "fetch_dataset",
    "list_datasets",
    "rank_features",
    "read_cohort",
    "read_table",
    "reproduce_paper",
    "run_demo",
    "run_study",
    "shorten_form",
    "simulate_cohort",
]
