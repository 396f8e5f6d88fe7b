"""Checks on a cohort, one a file."""

from asdscreen.audit._finding import Audit, Finding, Severity

__all__ = ["Audit", "Finding", "Severity"]
