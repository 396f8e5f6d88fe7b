"""Whether the way that children were recorded gives their outcome away."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.audit._finding import Finding, Severity
from asdscreen.core import Bools, Cohort, Floats, listed, policy

_N_SHUFFLES = 4_999


@dataclass(frozen=True)
class _Link:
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
    links = {
        name: _link(fact, people.is_case)
        for name, fact in facts.items()
        if fact.nunique(dropna=fact.dtype != "category") > 1
    }
    found = {
        name: link
        for name, link in sorted(links.items(), key=lambda each: -each[1].auc)
        if link.p
        <= (
            policy.CONFOUND_ALPHA_IF_FLAWLESS
            if link.auc == 1
            else policy.CONFOUND_ALPHA / len(links)
        )
    }
    if not found:
        return
    named = (
        (f"'{name}'" if name else "the number of cries") + f" (AUC {link.auc:.2f})"
        for name, link in found.items()
    )
    strongest = next(iter(found.values()))
    yield Finding(
        "recording-confound",
        Severity.CRITICAL if strongest.auc >= policy.CONFOUND_CRITICAL_AUC else Severity.WARNING,
        tuple(filter(None, found)),
        f"The outcome can be told, beyond chance, from {listed(named)}. A model may be hearing "
        "how each group was recorded and not the child, and would then fail on new recordings. "
        "Record both groups in the same way, or study only the children who were.",
        {"auc": strongest.auc, "p": strongest.p, "facts": len(found), "of_facts": len(links)},
    )


def _link(fact: pd.Series, is_case: Bools) -> _Link:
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
    return _Link(float(auc), p)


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
