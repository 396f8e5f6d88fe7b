"""Checks on a cohort, grouped by subject."""

from asdscreen.audit._design import check_verification, flag_confounded_model
from asdscreen.audit._finding import Audit, Finding, Severity
from asdscreen.audit._outcome import flag_good_model
from asdscreen.audit._run import run_audit
from asdscreen.audit.overlap import Overlap, find_overlap

__all__ = [
    "Audit",
    "Finding",
    "Overlap",
    "Severity",
    "check_verification",
    "find_overlap",
    "flag_confounded_model",
    "flag_good_model",
    "run_audit",
]
