"""What the audit reports."""

from dataclasses import dataclass
from enum import StrEnum

from asdscreen.core import Cohort

_LEAKS = ("resampled-rows", "informative-blanks")


class Severity(StrEnum):
    CRITICAL = "critical"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    """One thing that a reviewer should know, in full sentences that name no person."""

    code: str
    severity: Severity
    columns: tuple[str, ...]
    message: str


@dataclass(frozen=True, eq=False)
class Audit:
    """A cohort's findings: a circular outcome first, then the rest by severity."""

    cohort: Cohort
    findings: tuple[Finding, ...]

    def adding(self, *found: Finding | None) -> "Audit":
        """Give this audit with more findings, each after the earlier ones of its severity."""
        findings = [*self.findings, *filter(None, found)]
        findings.sort(key=lambda finding: list(Severity).index(finding.severity))
        return Audit(self.cohort, tuple(findings))

    @property
    def circular(self) -> Finding | None:
        """The finding that the outcome is a rule on the answers, if it is."""
        return self.find("circular-outcome")

    def find(self, code: str) -> Finding | None:
        return next((found for found in self.findings if found.code == code), None)

    @property
    def leaks(self) -> tuple[Finding, ...]:
        """The critical findings that let a model do well on noise, whatever the split."""
        return tuple(
            found
            for found in self.findings
            if found.code in _LEAKS and found.severity is Severity.CRITICAL
        )

    @property
    def is_critical(self) -> bool:
        return any(found.severity is Severity.CRITICAL for found in self.findings)
