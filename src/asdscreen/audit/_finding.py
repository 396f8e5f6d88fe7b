"""What the audit reports, and how a finding states rows and shares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, counted, listed

_LEAKS = ("resampled-rows", "informative-blanks", "confounding")


class Severity(StrEnum):
    CRITICAL = "critical"
    WARNING = "warning"
    NOTE = "note"


class _FrozenNumbers(Mapping[str, float]):
    """Plain numbers by name. Unlike a mapping proxy, it can be hashed, copied and pickled."""

    def __init__(self, numbers: Mapping[str, float]) -> None:
        self._numbers = {name: np.asarray(number).item() for name, number in numbers.items()}

    def __getitem__(self, name: str) -> float:
        return self._numbers[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __hash__(self) -> int:
        return hash(frozenset(self._numbers.items()))

    def __repr__(self) -> str:
        return repr(self._numbers)


@dataclass(frozen=True)
class Finding:
    """One thing that a reviewer should know, in full sentences that name no person.

    `evidence` is read-only, and has the numbers behind the message. Like the message, it holds no
    person's answer or identifier. `rows` of `of_rows`, or `people` of `of_people`, is `share`.
    """

    code: str
    severity: Severity
    columns: tuple[str, ...]
    message: str
    evidence: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "evidence", _FrozenNumbers(self.evidence))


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


def row_span(cohort: Cohort, start: int, stop: int) -> str:
    """Give 'rows 1 to 1,054' for a slice of positions."""
    return f"rows {cohort.frame.index[start]:,} to {cohort.frame.index[stop - 1]:,}"


def row_list(rows: "tuple[int, ...] | pd.Index") -> str:
    """Give 'row 3' or 'rows 3, 8 and 9'."""
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(rows)}"


def share(count: int, total: int, noun: str = "row", plural: str | None = None) -> str:
    """Give '12 of 300 rows (4%)'."""
    part = count / total
    digits = 0 if 0.01 <= part <= 0.99 or count in (0, total) else 1
    percent = "under 0.1%" if 0 < part < 0.001 else f"{part:.{digits}%}"
    return f"{count:,} of {counted(total, noun, plural)} ({percent})"


def share_evidence(count: int, total: int, unit: str = "rows") -> dict[str, float]:
    """Give the numbers that `share` puts in words."""
    return {unit: count, f"of_{unit}": total, "share": count / total}


def span_evidence(cohort: Cohort, start: int, stop: int) -> dict[str, float]:
    """Give the numbers that `row_span` puts in words."""
    return {"first_row": cohort.frame.index[start], "last_row": cohort.frame.index[stop - 1]}
