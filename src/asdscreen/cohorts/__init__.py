"""Giving a table's columns their roles, and the simulated cohort."""

from asdscreen.cohorts._build import build_cohort
from asdscreen.cohorts._choices import Choices
from asdscreen.cohorts._simulate import simulate_table

__all__ = ["Choices", "build_cohort", "simulate_table"]
