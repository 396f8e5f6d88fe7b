"""Checks on the outcome, other than circularity.

A block of rows may have one label whatever the answers, a score may do better than screens do
against an independent assessment, or the way of recording may give the outcome away.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import lgamma, log
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from asdscreen.audit._finding import (
    Audit,
    Finding,
    Severity,
    row_span,
    share,
    share_evidence,
    span_evidence,
)
from asdscreen.audit._rows import best_cuts, is_sorted, numbers, points, runs, sampled
from asdscreen.core import Bools, Cohort, Floats, Ints, Role, listed, policy, quoted

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison

_TOO_GOOD = "too-good"
_N_SCREENED = 300
_WORTH_MEASURING = 0.95

_N_SHUFFLES = 4_999


def check_label_block(cohort: Cohort) -> Iterator[Finding]:
    """Sorting also gives long blocks, but their answers are like others' with that outcome."""
    if not cohort.items:
        return
    people = cohort.first_forms(cohort.person)
    is_case = cohort.is_case[people]
    starts, stops = runs(is_case)
    sums = np.nansum(numbers(cohort, cohort.items), axis=1)[people]
    for start, stop in zip(starts[:3], stops[:3], strict=True):
        if stop - start < policy.LABEL_BLOCK_SHORTEST:
            return
        if contrary := _contrary(sums, is_case, slice(start, stop)):
            label = cohort.outcome.positive if is_case[start] else cohort.outcome.negative
            span = people[start], people[stop - 1] + 1
            yield Finding(
                "one-label-block",
                Severity.WARNING,
                (cohort.outcome.column,),
                f"'{cohort.outcome.column}' is '{label}' throughout "
                f"{row_span(cohort, *span)}, whatever the answers: "
                f"{share(contrary[0], stop - start, 'person', 'people')} there have a sum that "
                f"usually goes with the other outcome, against {contrary[1]:.0%} of those labelled "
                f"'{label}' elsewhere. The labels may have been lost when files were joined. The "
                "rows were kept; check them against their source.",
                share_evidence(contrary[0], stop - start, "people")
                | span_evidence(cohort, *span)
                | {"share_elsewhere": contrary[1]},
            )


def _contrary(sums: Floats, is_case: Bools, block: slice) -> tuple[int, float] | None:
    """Count the block's sums that point the other way, if they are far more than elsewhere."""
    label = is_case[block.start]
    other_sums, other_cases = np.delete(sums, block), np.delete(is_case, block)
    alike = other_cases == label
    if min(alike.sum(), (~alike).sum()) < policy.LABEL_BLOCK_LEAST_ELSEWHERE or is_sorted(
        sums[block]
    ):
        return None
    cut = best_cuts(other_sums[None], other_cases)[0][0]
    contrary = (sums[block] > cut) != label
    usual = (other_sums[alike] > cut) != label
    pooled = np.r_[contrary, usual].mean()
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(contrary) + 1 / len(usual)))
    if contrary.mean() - usual.mean() < max(
        policy.LABEL_BLOCK_LEAST_EXCESS, policy.LABEL_BLOCK_LEAST_Z * error
    ):
        return None
    return int(contrary.sum()), float(usual.mean())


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
    return audit.adding(_too_good(cohort, claim, best.columns, auc=best.auc, people=best.n_people))


def flag_good_model(audit: Audit, comparison: "Comparison") -> Audit:
    """Add `too-good` for the best model, unless a score has already raised it."""
    best = comparison.selected.best
    auc = best.metrics["auc"].value
    if (
        auc < policy.TOO_GOOD_AUC
        or audit.cohort.outcome.source
        or audit.circular
        or audit.find(_TOO_GOOD)
    ):
        return audit
    claim = f"{best.learner.name} has an AUC of {auc:.3f} on people whom it had not seen."
    return audit.adding(_too_good(audit.cohort, claim, (), auc=auc))


def _too_good(cohort: Cohort, claim: str, columns: tuple[str, ...], **evidence: float) -> Finding:
    advice = "" if cohort.outcome.source else ", and state the outcome's source (--outcome-source)"
    return Finding(
        _TOO_GOOD,
        Severity.WARNING,
        (cohort.outcome.column, *columns),
        f"{claim} Screens seldom do so well in practice. Check whether the answers helped to "
        f"decide the outcome or to choose who took part{advice}.",
        evidence,
    )


def _separations(cohort: Cohort) -> Iterator[_Separation]:
    people = cohort.first_forms(cohort.group)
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
    """Give the AUC whichever way the score runs, or NaN."""
    if not (len(cases) and len(others)):
        return np.nan
    others = np.sort(others)
    beaten = others.searchsorted(cases, "left").sum() + others.searchsorted(cases, "right").sum()
    n_pairs = len(cases) * len(others)
    return float(max(beaten, 2 * n_pairs - beaten) / (2 * n_pairs))


_FACT_WORDS = {
    None: "the number of cries",
    "recording_cry_share": "the share of a child's sound that was taken as crying",
    "recording_pause_level": "the level of the sound between cries",
    "recording_pause_voicing": "how much of the sound between cries is voiced",
    "recording_pause_centroid": "the brightness of the sound between cries",
}


@dataclass(frozen=True)
class _FactAssociation:
    """How well one fact sorts the children, and how often shuffled outcomes do as well."""

    auc: float
    p: float


def check_recording_confound(cohort: Cohort) -> Iterator[Finding]:
    """Test each recording fact, and the number of cries, by shuffling outcomes among children."""
    columns = [column.name for column in cohort.columns if column.meaning == "recording"]
    if not columns:
        return
    people = cohort.people
    facts: dict[str | None, pd.Series] = {name: people.frame[name] for name in columns}
    facts[None] = pd.Series(np.bincount(cohort.person))
    associations = {
        name: _association(fact, people.is_case)
        for name, fact in facts.items()
        if fact.nunique(dropna=fact.dtype != "category") > 1
    }
    found = {
        name: association
        for name, association in sorted(associations.items(), key=lambda each: -each[1].auc)
        if association.p
        <= (
            policy.CONFOUND_ALPHA_IF_FLAWLESS
            if association.auc == 1
            else policy.CONFOUND_ALPHA / len(associations)
        )
    }
    if not found:
        return
    named = (
        f"{_FACT_WORDS.get(name, quoted([name]))} (AUC {association.auc:.2f})"
        for name, association in found.items()
    )
    strongest = next(iter(found.values()))
    listen = (
        " Talk or other sounds may also have been taken for cries more often in one group, so "
        "listen to the units."
    ) * any(name in _FACT_WORDS for name in found if name)
    yield Finding(
        "recording-confound",
        Severity.CRITICAL if strongest.auc >= policy.CONFOUND_CRITICAL_AUC else Severity.WARNING,
        tuple(filter(None, found)),
        f"The outcome can be told, beyond chance, from {listed(named)}. A model may be hearing "
        "how each group was recorded and not the child, and would then fail on new recordings. "
        f"Record both groups in the same way, or study only the children who were.{listen}",
        {
            "auc": strongest.auc,
            "p": strongest.p,
            "facts": len(found),
            "of_facts": len(associations),
        },
    )


def _association(fact: pd.Series, is_case: Bools) -> _FactAssociation:
    if fact.dtype == "category":
        level = pd.factorize(fact, use_na_sentinel=False)[0]
        sizes = np.bincount(level)
        # With the margins fixed, this rises and falls with Pearson's chi-squared.
        p = _shuffled_p(lambda y: np.sum(np.bincount(level, y) ** 2 / sizes), is_case)
        ranks = _ranks(pd.Series((np.bincount(level, is_case) / sizes)[level]))
    else:
        ranks = _ranks(fact)
        p = _shuffled_p(lambda y: abs(float(ranks @ y)), is_case)
    auc = 0.5 + abs(ranks @ is_case) / (is_case.sum() * (~is_case).sum())
    return _FactAssociation(float(auc), p)


def _ranks(values: pd.Series) -> Floats:
    """Centre the ranks on 0, which is also where a gap goes."""
    ranks = values.rank()
    return (ranks - ranks.mean()).fillna(0).to_numpy()


def _shuffled_p(statistic: Callable[[Bools], float], is_case: Bools) -> float:
    # Imported here, so that the audit of a questionnaire need not load SciPy.
    from asdscreen.stats import permutation_p

    random = np.random.default_rng(0)
    shuffled = np.array([statistic(random.permutation(is_case)) for _ in range(_N_SHUFFLES)])
    return permutation_p(statistic(is_case), shuffled)
