"""Proxies for the outcome: columns that give it away. The manual calls them stand-ins.

A strong honest predictor can look perfect in a small sample. So each test asks for evidence
that the column beats any honest one, allowing for the number of columns tried. A score is no
stand-in however well it predicts: the audit asks whether the outcome is a cut-off on it.
"""

from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, Levels, some_rows, vocabulary, words_of
from asdscreen.core import Bools, Floats, Ints, first_rows, policy
from asdscreen.stats import counts_by_outcome

# No content tells these from a screen's total: the ADOS's severity, say, runs from 1 to 10.
_DIAGNOSTIC = vocabulary("ados adi adir cars css dsm icd dx diagnosis severity subtype")
_NO_SCREEN = _DIAGNOSTIC | vocabulary("level code age site")


def could_be_score(name: str, values: Floats, is_case: Bools) -> bool:
    """Tell a screen's score, which varies within both groups, from a code for the diagnosis."""
    known = np.isfinite(values)
    if words_of(name) & _NO_SCREEN or len(pd.unique(values[known])) < policy.SCORE_LEAST_VALUES:
        return False
    unit = np.abs(values[known]).max()
    cases, others = (values[known & side] / unit for side in (is_case, ~is_case))
    for group in (cases, others):
        n_commonest = np.bincount(pd.factorize(group)[0]).max(initial=0)
        if n_commonest >= policy.SCORE_MOST_WITH_ONE_VALUE * len(group):
            return False
    spread = np.sqrt((cases.var() + others.var()) / 2)
    return bool(abs(cases.mean() - others.mean()) < policy.SCORE_WIDEST_GAP * spread)


def _surprise(n: float, share: float, expected: float) -> float:
    """Bound minus the log chance of so extreme a binomial share (Chernoff 1952)."""
    sides = ((share, expected), (1 - share, 1 - expected))
    return n * sum(seen * log(seen / chance) for seen, chance in sides if seen > 0)


@dataclass(frozen=True, eq=False)
class ProxyTest:
    """Tests columns against the outcome, on each person's first row."""

    index: ColumnIndex
    rows: Ints
    is_case: Bools
    n_columns: int
    most_error: float

    @classmethod
    def of(
        cls, index: ColumnIndex, is_case: Bools, person: Ints, n_columns: int, most_error: float
    ) -> "ProxyTest":
        first = first_rows(person)
        return cls(index, first, is_case[first], n_columns, most_error)

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self.is_case, minlength=2)

    def reason(self, name: str) -> str | None:
        """Say how a column gives the outcome away, if it does."""
        if not self.is_case.any():
            return None
        is_blank = self.index.is_blank(name)[self.rows]
        reasons = (self._by_values(name), self._by_blanks(is_blank))
        return ", and ".join(filter(None, reasons)) or None

    def _by_values(self, name: str) -> str | None:
        is_numeric = self.index.is_numeric(name)
        is_varied = is_numeric and self.index.n_distinct(name, 50) > 40
        if is_varied or (is_numeric and len(self.index.levels(name)) > 3):
            values = self.index.cells(name)[self.rows]
            error, sizes = self._error_of_best_cut(values)
            if error <= policy.STAND_IN_HONEST_ERROR and could_be_score(name, values, self.is_case):
                return None
            if self._beats_honest(error, sizes) or self._is_diagnostic(name, error, sizes):
                return (
                    f"one cut on it gives the outcome with a balanced accuracy of {1 - error:.1%}"
                )
            if is_varied:
                return None
        levels = self.index.levels(name)
        codes = levels.codes[self.rows]
        reason = self._by_levels(codes) if levels.is_text or len(levels) <= 10 else None
        if levels.is_text or len(levels) <= 3:
            reason = reason or self._by_lone_level(codes, "one of its values")
        if reason or len(levels) <= 2 or codes.max() < 0:
            return reason
        # 'Not applicable', or 0, for one group is as telling as a blank.
        for usual in set(self._count(codes, self.is_case)[1:].argmax(axis=0)):
            is_unusual = (codes >= 0) & (codes != usual)
            reason = reason or self._by_levels(np.where(codes < 0, -1, is_unusual))
            reason = reason or self._by_lone_level(is_unusual - 1, "any but its usual value")
        return reason

    def prefix_tells(self, levels: Levels) -> bool:
        """Tell whether the letters that open an identifier go closely with the outcome."""
        if not levels.is_text:
            return False
        chosen = some_rows(len(self.rows), 5000)
        codes = levels.codes[self.rows[chosen]]
        prefixes = levels.distinct[codes].str.extract(r"^(\D*)", expand=False)
        table = self._count(pd.factorize(prefixes)[0], self.is_case[chosen])
        return any(self._is_one_sided(counts, table.sum(axis=0)) for counts in table[:50])

    @staticmethod
    def _count(codes: Ints, is_case: Bools) -> Ints:
        """Count others and cases for the blanks and then for each value."""
        return counts_by_outcome(codes + 1, is_case)

    def _is_beyond(self, surprise: float, alpha: float, n_tests: int = 1) -> bool:
        return surprise > log(self.n_columns * n_tests / alpha)

    def _is_one_sided(
        self, counts: Ints, sizes: Ints, least: float = policy.STAND_IN_LEAST_SHARE
    ) -> bool:
        shares = counts / np.maximum(sizes, 1)
        if shares.max() < max(least, policy.STAND_IN_LEAST_RATIO * shares.min()) or not sizes.all():
            return False
        overall = counts.sum() / sizes.sum()
        surprise = sum(_surprise(n, share, overall) for n, share in zip(sizes, shares, strict=True))
        return self._is_beyond(surprise, policy.STAND_IN_ALPHA_IF_PARTIAL)

    def _beats_honest(self, error: float, sizes: Ints) -> bool:
        return error <= self.most_error and self._is_beyond(
            _surprise(4 / np.sum(1 / sizes), error, policy.STAND_IN_HONEST_ERROR),
            policy.STAND_IN_ALPHA,
        )

    def _is_diagnostic(self, name: str, error: float, sizes: Ints) -> bool:
        """A part of the assessment need only do as well as a good screen, beyond chance."""
        return (
            error <= policy.STAND_IN_HONEST_ERROR
            and bool(words_of(name) & _DIAGNOSTIC)
            and self._is_beyond(_surprise(4 / np.sum(1 / sizes), error, 0.5), policy.STAND_IN_ALPHA)
        )

    def _is_for_one_group(self, filled: Ints) -> bool:
        """Use Fisher's exact test. Such a column cannot compare the groups, so little is lost."""
        if np.count_nonzero(filled) != 1:
            return False
        earlier = np.arange(filled.max())
        chances = (self._sizes[filled.argmax()] - earlier) / (self._sizes.sum() - earlier)
        return self._is_beyond(-np.log(chances).sum(), policy.STAND_IN_ALPHA)

    def _by_blanks(self, is_blank: Bools) -> str | None:
        if not is_blank.any():
            return None
        blank = np.bincount(self.is_case[is_blank], minlength=2)
        filled = self._sizes - blank
        if (
            self._is_for_one_group(filled)
            or self._is_one_sided(filled, self._sizes, least=0)
            or self._is_one_sided(blank, self._sizes)
        ):
            return (
                f"its blanks give the outcome away ({blank[1]:,} of {self._sizes[1]:,} cases "
                f"and {blank[0]:,} of {self._sizes[0]:,} others are blank)"
            )
        return None

    def _by_levels(self, codes: Ints) -> str | None:
        table = self._count(codes, self.is_case)[1:]
        table = table[table.any(axis=1)]
        sizes = table.sum(axis=0)
        if not sizes.all():
            return None
        # Each further value could be fitted to one person for nothing.
        error = (table / sizes).min(axis=1).sum() / 2 + max(len(table) - 2, 0) / sizes.sum() / 2
        is_copy = (
            error == 0 and sizes.sum() >= policy.STAND_IN_LEAST_FOR_A_COPY and sizes.min() >= 5
        )
        if is_copy or self._beats_honest(error, sizes):
            right = table.max(axis=1).sum()
            return f"its value gives the outcome of {right:,} of {sizes.sum():,} people"
        return None

    def _by_lone_level(self, codes: Ints, which: str) -> str | None:
        table = self._count(codes, self.is_case)[1:]
        n_others, n_cases = self._sizes
        n_lone = table[table[:, 0] == 0, 1].max(initial=0)
        if (
            n_others < policy.STAND_IN_LEAST_OTHERS
            or n_lone < policy.STAND_IN_LEAST_SHARE * n_cases
        ):
            return None
        if self._is_beyond(
            _surprise(n_lone, 1, n_cases / len(codes)), policy.STAND_IN_ALPHA_IF_PARTIAL, len(table)
        ):
            return f"all {n_lone:,} people with {which} are cases"
        return None

    def _error_of_best_cut(self, values: Floats) -> tuple[float, Ints]:
        """Give the balanced error, and how many others and cases have a value."""
        rows = np.flatnonzero(~np.isnan(values))
        rows = rows[some_rows(len(rows), 20_000)]
        rows = rows[np.argsort(values[rows])]
        is_case = self.is_case[rows]
        sizes = np.bincount(is_case, minlength=2)
        if not sizes.all():
            return 0.5, sizes
        youden = np.cumsum(np.where(is_case, 1 / sizes[1], -1 / sizes[0]))
        best = np.abs(youden[:-1][np.diff(values[rows]) > 0]).max(initial=0)
        return max((1 - best) / 2, 0), sizes
