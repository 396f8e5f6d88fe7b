"""Partial verification: whether who was assessed went with their score, and weights to undo it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown, vocabulary, words_of
from asdscreen.cohorts._outcome import FoundOutcome, outcome_key, tell_an_outcome
from asdscreen.cohorts._tests import are_impossible
from asdscreen.cohorts.items import STUDY, Answers, read_items
from asdscreen.core import (
    Bools,
    Cohort,
    Floats,
    ItemSum,
    Question,
    Reading,
    Verification,
    is_scorable,
    policy,
    shell_words,
)
from asdscreen.instruments import form_of

_TOTAL = vocabulary("total tot sum score summe gesamt puntuacion puntaje punteggio wynik")
_ASSESSED = vocabulary("assessed evaluated verified examined")
_BESIDE = vocabulary("was is been has child clinically fully for asd autism yn flag")
_FEWEST_IN_A_STRETCH = 10
_FEWEST_TO_MISS_NEGATIVES = 50


@dataclass(frozen=True, eq=False)
class Correction:
    """`weights` has one for each row with an outcome (NaN if unscored), unless none would do."""

    verification: Verification
    weights: Floats | None
    evidence: float


def without_the_unassessed(
    whole: ColumnIndex, found: FoundOutcome, reading: Reading
) -> FoundOutcome:
    """Blank the outcome where a column says that nobody looked, and it is 'no' by default."""
    dropped = {name.casefold() for name in (*reading.drop, found.outcome.column)}
    for name in whole.names if found.outcome.column and not reading.weka else ():
        words = words_of(name)
        if not (words & _ASSESSED and words <= _ASSESSED | _BESIDE) or name.casefold() in dropped:
            continue
        keys = np.array([*(outcome_key(shown(each)) for each in whole.labelled(name)), ""])
        said = keys[whole.levels(name).codes]
        unseen, seen = (set(found.by_row[said == key].tolist()) for key in ("no", "yes"))
        if 0 in unseen and 1 not in unseen and {0, 1} <= seen:
            aside = (
                f" It is not known where '{name}' says that no assessment was made; --drop "
                f"{shell_words([name])} takes it as written."
            )
            return replace(found, by_row=np.where(said == "no", np.nan, found.by_row), aside=aside)
    return found


def with_verification(
    cohort: Cohort, whole: ColumnIndex, answers: Answers, reading: Reading
) -> Cohort:
    """Score the rows with no outcome too, and see whether those assessed were chosen by that."""
    scores, is_studied = {}, whole.frame.index.isin(cohort.frame.index)
    outcomes = whole.levels(cohort.outcome.column)
    is_told = tell_an_outcome([shown(each) for each in whole.labelled(cohort.outcome.column)])
    is_assessed = is_studied | (np.append(is_told, False)[outcomes.codes] & bool(reading.only))
    for test in cohort.tests or _unknown_totals(cohort):
        score = np.full(len(is_studied), np.nan)
        score[is_studied] = assessed = cohort.frame[test.name].to_numpy()
        levels = whole.levels(test.name)
        is_code = np.array([*map(is_missing_code, levels.values)], bool)
        usual = np.r_[assessed, levels.numbers[~is_code]]
        is_code &= (levels.numbers < np.nanmin(usual)) | (levels.numbers > np.nanmax(usual))
        is_code |= are_impossible(test.name, levels)
        score[~is_studied] = levels.by_row(np.where(is_code, np.nan, levels.numbers))[~is_studied]
        scores[test] = score
    points = cohort.frame if is_studied.all() else _everyones_points(whole, answers, reading)
    for item_sum in cohort.sums if points is not None else ():
        if is_studied.all() and item_sum.cutoff is None:
            continue
        added = item_sum.points(points).to_numpy()
        scores[item_sum] = np.where(is_scorable(added), np.nansum(added, axis=1), np.nan)
    found = [_correction(test, score, is_assessed) for test, score in scores.items()]
    if not (best := max(filter(None, found), key=lambda each: each.evidence, default=None)):
        return cohort
    weights, verification = cohort.design.weights, best.verification
    if best.weights is not None:
        by_row = pd.Series(best.weights[is_studied[is_assessed]])
        inverse = by_row.groupby(cohort.person).transform("first").fillna(1).to_numpy()
        if weights is not None and _already_correct(weights, inverse):
            verification = replace(verification, is_in_weights=True)
        else:
            weights = inverse * (1 if weights is None else weights)
    design = replace(cohort.design, verification=verification, weights=weights)
    return replace(cohort, design=design)


def _unknown_totals(cohort: Cohort) -> list[ItemSum]:
    """A screen that we do not know by name may have decided who was assessed all the same."""
    return [
        ItemSum(name, (name,), is_total=True)
        for name in (() if cohort.sums else cohort.features)
        if words_of(name) & _TOTAL and cohort.frame[name].dtype == float
    ]


def _already_correct(weights: Floats, inverse: Floats) -> bool:
    """Tell whether the file's weights rise as the share assessed falls, and by as much."""
    means = pd.Series(weights).groupby(inverse).agg(["mean", "count"])
    means = means[means["count"] >= policy.VERIFIED_FEWEST]
    needed = np.log(means.index.to_numpy())
    left = needed - np.log(means["mean"].to_numpy())
    return len(means) > 1 and bool(np.ptp(left) <= policy.VERIFIED_MOST_LEFT * np.ptp(needed))


def _everyones_points(
    whole: ColumnIndex, answers: Answers, reading: Reading
) -> pd.DataFrame | None:
    if not answers.sums:
        return None
    codes: dict[str, Any] = {
        "answers" if isinstance(answers.coding, tuple) else "coding": answers.coding
    }
    same = replace(
        reading, items=answers.columns, instrument="none" * (not answers.instrument), **codes
    )
    form = form_of(answers.instrument) if answers.instrument else None
    found = read_items(whole, same, STUDY, asked=form)
    if isinstance(found, Question):
        return None
    return found.short_form.points(found.points) if found.short_form else found.points


def _correction(test: ItemSum, score: Floats, is_assessed: Bools) -> Correction | None:
    """Cut the scores where the share assessed changes, and weight by its inverse in each stretch.

    This is Begg and Greenes's (1983) correction. It assumes that, among people with like scores,
    being assessed did not go with the outcome.
    """
    is_known = ~np.isnan(score)
    values, level = np.unique(score[is_known], return_inverse=True)
    if len(values) < 2:
        return None
    counts = np.array([np.bincount(level), np.bincount(level, is_assessed[is_known])], float)
    changes = _changes(counts, 0, policy.VERIFIED_FIRST_G)
    if not changes:
        return _without_negatives(test, values, int(is_known.sum()))
    starts = [0, *sorted(changes)]
    n_screened, n_assessed = np.add.reduceat(counts, starts, axis=1).astype(int)
    found = Verification(
        test.title,
        tuple(values[starts].tolist()),
        tuple(n_screened.tolist()),
        tuple(n_assessed.tolist()),
    )
    if not found.can_be_corrected:
        return Correction(found, None, max(changes.values()))
    stretch = np.searchsorted(values[starts], score[is_assessed], side="right") - 1
    weights = np.where(is_known[is_assessed], (n_screened / n_assessed)[stretch], np.nan)
    return Correction(found, weights, max(changes.values()))


def _without_negatives(test: ItemSum, values: Floats, n_people: int) -> Correction | None:
    """A file may hold only those whom the screen referred."""
    if test.cutoff is None or values[0] != test.cutoff or n_people < _FEWEST_TO_MISS_NEGATIVES:
        return None
    found = Verification(test.title, (0.0, float(test.cutoff)), (0, n_people), (0, n_people))
    return Correction(found, None, 0.0)


def _changes(counts: Floats, offset: int, bar: float) -> dict[int, float]:
    """Give where the share changes and the G statistic for each, by binary segmentation."""
    below = counts.cumsum(axis=1)[:, :-1]
    above = counts.sum(axis=1, keepdims=True) - below
    g = 2 * (_log_likelihood(below) + _log_likelihood(above) - _log_likelihood(below + above))
    shares = np.array([below[1] / below[0], above[1] / above[0]])
    is_allowed = np.minimum(below[0], above[0]) >= _FEWEST_IN_A_STRETCH
    is_allowed &= shares.max(axis=0) >= policy.VERIFIED_LEAST_RATIO * shares.min(axis=0)
    if bar < policy.VERIFIED_FIRST_G:
        # A few more scores are not split off where that would leave too few to stand for them.
        is_allowed &= np.minimum(below[1], above[1]) >= policy.VERIFIED_FEWEST
    if not (g := g * is_allowed).max(initial=0) > bar:
        return {}
    at, further = int(g.argmax()) + 1, policy.VERIFIED_FURTHER_G
    return (
        {offset + at: float(g.max())}
        | _changes(counts[:, :at], offset, further)
        | _changes(counts[:, at:], offset + at, further)
    )


def _log_likelihood(counts: Floats) -> Floats:
    cells = np.array([counts[1], counts[0] - counts[1]])
    return (cells * np.log(np.where(cells > 0, cells, 1) / counts[0])).sum(axis=0)
