"""Checks on who was studied: relatives, who was assessed, and confounding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.audit._finding import Audit, Finding, Severity, share, share_evidence
from asdscreen.audit._rows import sampled
from asdscreen.cohorts import is_named_as_age
from asdscreen.core import Cohort, Exclusion, Floats, Ints, Verification, listed, policy

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison

_CONFOUNDING = "confounding"
_MOST_PEOPLE = 20_000
_PEOPLE_IN_A_BAND, _MOST_BANDS = 12, 100


def check_relatives(cohort: Cohort) -> Iterator[Finding]:
    if not cohort.design.family:
        return
    sizes = np.bincount(cohort.people.sampling.cluster)
    if n_related := int(sizes[sizes > 1].sum()):
        yield Finding(
            "related-people",
            Severity.NOTE,
            (cohort.design.family,),
            f"By '{cohort.design.family}', {share(n_related, cohort.n_people, 'person', 'people')} "
            f"have a relative in the study, in families of up to {sizes.max():,}. Relatives stay "
            "on one side of every split, and intervals allow for their being alike.",
            share_evidence(n_related, cohort.n_people, "people") | {"families": len(sizes)},
        )


def check_weights(cohort: Cohort) -> Iterator[Finding]:
    sampling = cohort.people.sampling
    if cohort.design.weight and sampling.size < policy.WEIGHTS_LEAST_SHARE * cohort.n_people:
        yield Finding(
            "uneven-weights",
            Severity.WARNING,
            (cohort.design.weight,),
            f"The weights are so uneven that {cohort.n_people:,} people count as about "
            f"{sampling.size:,.0f}; the largest is "
            f"{sampling.weights.max() / sampling.weights.mean():,.0f} "
            f"times the mean. Check '{cohort.design.weight}' for errors.",
            {"effective_people": sampling.size},
        )


def check_verification(cohort: Cohort) -> Iterator[Finding]:
    if not (found := cohort.design.verification):
        return
    done = (
        "Uncorrected, that would distort sensitivity and specificity. So each person assessed is "
        "weighted to stand for all with like scores, which assumes that nothing else that goes "
        "with the outcome, such as a parent's concern, decided who was assessed."
        if found.can_be_corrected
        else "With next to nobody assessed at some scores, sensitivity, specificity and the AUC "
        "cannot be known. Only the share of cases among those assessed is given. Assess a random "
        "sample of the others too, or study only the scores that were assessed."
    )
    if found.is_in_weights:
        done += f" The weights in '{cohort.design.weight}' do that already, so none were added."
    yield Finding(
        "partial-verification",
        Severity.WARNING if found.can_be_corrected else Severity.CRITICAL,
        (cohort.outcome.column,),
        f"Who has an outcome depends on the score ({found.score}): {_stretches(found)}. {done}",
        share_evidence(sum(found.n_assessed), sum(found.n_screened)),
    )


def _stretches(found: Verification) -> str:
    starts = found.starts
    names = [f"under {starts[1]:g}", *(f"from {each:g}" for each in starts[1:])]
    return listed(
        f"{n_assessed:,} of {n_screened:,} {name}" if n_screened else f"nobody {name}"
        for name, n_assessed, n_screened in zip(
            names, found.n_assessed, found.n_screened, strict=True
        )
    )


@dataclass(frozen=True)
class _Confounder:
    column: str
    overall: stats.Estimate
    within: stats.Estimate | None
    is_decisive: bool


def flag_confounding(audit: Audit) -> Audit:
    """Check the sum, or the total that most people have."""
    cohort = audit.cohort
    if not (_can_be_checked(audit) and cohort.scores):
        return audit
    test = cohort.scores[0]
    return audit.adding(
        _confounding(cohort, test.title, cohort.score(test), np.arange(cohort.n_people))
    )


def flag_confounded_model(audit: Audit, comparison: "Comparison") -> Audit:
    """Check the recommended model too, which may have learnt a site or an age that no sum shows."""
    predictions, cohort = comparison.recommended.performance.predictions, audit.cohort
    if not _can_be_checked(audit) or predictions.learner.item_sum in cohort.scores[:1]:
        return audit
    trials, earlier = predictions.trials, audit.find(_CONFOUNDING)
    score = trials.mean_by_person(predictions.score)
    found = _confounding(cohort, predictions.learner.name, score, trials.tested)
    if not found and earlier and comparison.selected.beats_chance:
        found = replace(earlier, severity=Severity.WARNING)
    others = tuple(each for each in audit.findings if each is not earlier)
    return Audit(cohort, others).adding(found or earlier)


def _can_be_checked(audit: Audit) -> bool:
    cohort = audit.cohort
    is_own_way = cohort.modality.is_questionnaire and not cohort.convention.as_written
    return is_own_way and cohort.has_outcome and not audit.circular and not cohort.lacks_negatives


def _confounding(cohort: Cohort, name: str, score: Floats, people: Ints) -> Finding | None:
    kinds = ("site", "source", "sex")
    columns = [
        each.name
        for each in cohort.columns
        if each.meaning in kinds
        or (is_named_as_age(each.name) and each.exclusion is not Exclusion.IDENTIFIER)
    ]
    columns = list(dict.fromkeys([*filter(None, [cohort.design.site]), *columns]))
    is_case = cohort.people.is_case[people]
    some = np.concatenate([sampled(np.flatnonzero(s), _MOST_PEOPLE) for s in (is_case, ~is_case)])
    found = [_confounder(cohort, column, score[some], people[some]) for column in columns]
    worst = min(
        filter(None, found),
        key=lambda each: (
            not each.is_decisive,
            abs(each.within.value - 0.5) if each.within else -1,
        ),
        default=None,
    )
    if worst is None:
        return None
    return Finding(
        _CONFOUNDING,
        Severity.CRITICAL if worst.is_decisive else Severity.WARNING,
        (worst.column,),
        _message(worst, name),
        {"auc": worst.overall.value} | ({"auc_within": worst.within.value} if worst.within else {}),
    )


def _confounder(cohort: Cohort, column: str, score: Floats, people: Ints) -> _Confounder | None:
    values = cohort.people.frame[column].iloc[people]
    is_known = values.notna().to_numpy()
    people, score = people[is_known], score[is_known]
    is_case, sampling = cohort.people.is_case[people], cohort.people.sampling[people]
    if min(is_case.sum(), (~is_case).sum()) < 2 * policy.CONFOUNDING_FEWEST:
        return None
    level = _levels(values[is_known], is_ordered=column != cohort.design.site)
    counts = stats.counts_by_outcome(level, is_case)
    overall = stats.Area.of(score, is_case, sampling)
    within = stats.Area.within(level, score, is_case, sampling)
    # Each case can be matched with one other of their level.
    if within is None or counts.min(axis=1).sum() < policy.CONFOUNDING_FEWEST:
        return _Confounder(column, overall.estimate, None, is_decisive=True)
    # A form that counts skills has an AUC below 0.5, and can be confounded all the same.
    side = np.sign(overall.estimate.value - 0.5)
    gain, left = (side * (each.estimate.value - 0.5) for each in (overall, within))
    error = np.linalg.norm(overall.influence - within.influence)
    least = max(
        min(policy.CONFOUNDING_LEAST_LOSS, gain / 2), policy.CONFOUNDING_LOSS_Z * float(error)
    )
    if gain - left <= least or gain < 2 * np.linalg.norm(overall.influence):
        return None
    is_decisive = left < policy.CONFOUNDING_LEFT_Z * np.sqrt(within.off_the_edge[1])
    return _Confounder(column, overall.estimate, within.estimate, bool(is_decisive))


def _levels(values: pd.Series, *, is_ordered: bool) -> Ints:
    """Cut an age into narrow bands, so that little of it is left to confound within them."""
    n_bands = min(max(len(values) // _PEOPLE_IN_A_BAND, 2), _MOST_BANDS)
    if is_ordered and values.dtype == float and values.nunique() > n_bands:
        values = (values.rank(method="min") - 1) * n_bands // len(values)
    return pd.factorize(values)[0]


def _message(found: _Confounder, name: str) -> str:
    column, overall, within = found.column, found.overall.value, found.within
    if within is None:
        return (
            f"Cases and others hardly overlap in '{column}', so the AUC of {overall:.2f} ({name}) "
            f"may tell only '{column}'. Accuracy among people who are alike in it cannot be "
            "estimated. Recruit both groups in the same way."
        )
    verdict = (
        f"Nothing clearly better than chance is left, so the score may tell only '{column}'."
        if found.is_decisive
        else "That is the figure to expect where both groups come from one population."
    )
    return (
        f"'{column}' goes with the outcome and with the score. The AUC is {overall:.2f} overall "
        f"({name}), but {within.value:.2f} ({within.low:.2f} to {within.high:.2f}) among people "
        f"who are alike in '{column}'. {verdict}"
    )
