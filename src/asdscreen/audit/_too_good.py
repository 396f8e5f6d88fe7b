"""Accuracy that screens seldom reach against an independent assessment."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import lgamma, log
from typing import TYPE_CHECKING

import numpy as np

from asdscreen.audit._finding import Audit, Finding, Severity
from asdscreen.audit._rows import first_rows, points, sampled
from asdscreen.core import Cohort, Floats, Ints, Role, policy

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison

_CODE = "too-good"
_N_SCREENED = 300
_WORTH_MEASURING = 0.95


@dataclass(frozen=True)
class _Separation:
    auc: float
    n_people: int
    words: str
    columns: tuple[str, ...]


def flag_good_scores(audit: Audit) -> Audit:
    """Add `too-good` for the best sum or column. No stated source excuses a perfect one."""
    cohort = audit.cohort
    if audit.circular or not cohort.has_outcome:
        return audit
    best = max(_separations(cohort), key=lambda each: (each.auc, each.n_people), default=None)
    if best is None or best.auc < (1 if cohort.outcome.source else policy.TOO_GOOD_AUC):
        return audit
    how_well = "perfectly (AUC 1)" if best.auc == 1 else f"with an AUC of {best.auc:.3f}"
    claim = f"{best.words} tells the groups apart {how_well} in {best.n_people:,} people."
    return audit.adding(_finding(cohort, claim, best.columns, auc=best.auc, people=best.n_people))


def flag_good_model(audit: Audit, comparison: "Comparison") -> Audit:
    """Add `too-good` for the best model, unless a score has already raised it."""
    best = comparison.selected.best
    auc = best.metrics["auc"].value
    if (
        auc < policy.TOO_GOOD_AUC
        or audit.cohort.outcome.source
        or audit.circular
        or audit.find(_CODE)
    ):
        return audit
    claim = f"{best.learner.name} has an AUC of {auc:.3f} on people whom it had not seen."
    return audit.adding(_finding(audit.cohort, claim, (), auc=auc))


def _finding(cohort: Cohort, claim: str, columns: tuple[str, ...], **evidence: float) -> Finding:
    advice = "" if cohort.outcome.source else ", and state the outcome's source (--outcome-source)"
    return Finding(
        _CODE,
        Severity.WARNING,
        (cohort.outcome.column, *columns),
        f"{claim} Screens seldom do so well in practice. Check whether the answers helped to "
        f"decide the outcome or to choose who took part{advice}.",
        evidence,
    )


def _separations(cohort: Cohort) -> Iterator[_Separation]:
    people = first_rows(cohort.group)
    sides = people[cohort.is_case[people]], people[~cohort.is_case[people]]
    some = [sampled(side, _N_SCREENED) for side in sides]
    for words, columns, values, n_tried in _scores(cohort):
        if _auc(*_known(values, *some)) < _WORTH_MEASURING:
            continue
        cases, others = _known(values, *sides)
        n_people = len(cases) + len(others)
        # Among many columns, one that few people have can put them in order by chance.
        log_orders = lgamma(n_people + 1) - lgamma(len(cases) + 1) - lgamma(len(others) + 1)
        if log_orders > log(2 * n_tried / policy.TOO_GOOD_ALPHA):
            yield _Separation(_auc(cases, others), n_people, words, columns)


def _scores(cohort: Cohort) -> Iterator[tuple[str, tuple[str, ...], Floats, int]]:
    """Give each score's name, columns and values, and the number of like scores."""
    for item_sum in cohort.sums:
        words = f"The sum of the {len(item_sum.items)} items"
        yield words, item_sum.items, points(cohort, item_sum).sum(axis=1), 1
    names = dict.fromkeys([*cohort.named(Role.TOTAL), *cohort.features, *cohort.covariates])
    for name in names:
        if (column := cohort.frame[name]).dtype == float:
            yield f"'{name}'", (name,), column.to_numpy(), len(names)


def _known(values: Floats, *sides: Ints) -> list[Floats]:
    return [each[~np.isnan(each)] for each in (values[side] for side in sides)]


def _auc(cases: Floats, others: Floats) -> float:
    """Give the AUC whichever way the score runs, or NaN. `stats` would load SciPy."""
    if not (len(cases) and len(others)):
        return np.nan
    others = np.sort(others)
    beaten = others.searchsorted(cases, "left").sum() + others.searchsorted(cases, "right").sum()
    n_pairs = len(cases) * len(others)
    return float(max(beaten, 2 * n_pairs - beaten) / (2 * n_pairs))
