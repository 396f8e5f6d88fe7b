"""Each sum and total as a test, on the people who have it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.core import Cohort, Floats, InputError, ItemSum, policy, quoted, suggestion
from asdscreen.evaluation import Comparison, CrossValidation, Performance, compare
from asdscreen.instruments import form_of
from asdscreen.learners import choose_learners
from asdscreen.screening.accuracy._sites import Sites, by_site
from asdscreen.screening.scoring import bands_of
from asdscreen.stats import UNDEFINED, Cutoff, Estimate

_MOST_CUTOFFS = 1_000
_MOST_BARS = 40
_MOST_PAIRED = 10
_FEWEST_OF_A_CLASS = 2

GivenCutoffs = Mapping[ItemSum, tuple[float, ...]]


@dataclass(frozen=True)
class LowCutoff:
    """The figures of referring low scores."""

    at_most: float
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate


@dataclass(frozen=True, eq=False)
class ScoreAccuracy:
    """One sum or total.

    Attributes
    ----------
    cutoffs
        At each score that someone has, past the highest, and at the published and given cut-offs.
    best
        Youden's cut-off on all these people. None where accuracy cannot be known.
    held_out
        The figures of choosing a cut-off in that way, on people who had no part in the choice.
    edges, shares
        The bars of a histogram, and each one's share of the others and then of the cases.
    is_official
        False where the published cut-off has only been studied.
    """

    test: ItemSum
    n_people: int
    n_cases: int
    auc: Estimate
    cutoffs: tuple[Cutoff, ...]
    given: tuple[float, ...]
    best: float | None
    held_out: Performance | None
    edges: Floats
    shares: Floats
    is_official: bool

    @property
    def marks(self) -> list[tuple[str, float]]:
        """The cut-offs of note, from the one that a reader most likely came for."""
        marks = [*(("given", each) for each in self.given), ("published", self.test.cutoff)]
        return [(why, at) for why, at in [*marks, ("best", self.best)] if at is not None]

    @property
    def is_backward(self) -> bool:
        """Whether cases clearly score lower, as on a form that counts skills."""
        return stats.runs_backward(self.auc)

    @property
    def best_from_below(self) -> "LowCutoff | None":
        """Youden's rule of a score or less, where low scores are the concern."""
        if not self.is_backward or len(self.cutoffs) < 2:
            return None
        last, cleared = min(pairwise(self.cutoffs), key=lambda pair: pair[1].youden)
        rates = map(stats.complement, (cleared.sensitivity, cleared.specificity))
        return LowCutoff(last.at_least, stats.complement(self.auc), *rates)

    def word_for(self, mark: str) -> str:
        return "studied" if mark == "published" and not self.is_official else mark

    def at(self, cutoff: float) -> Cutoff | None:
        """Give the figures at a cut-off, which are those of the next score that anyone has."""
        found = next((each for each in self.cutoffs if each.at_least >= cutoff), None)
        return found and replace(found, at_least=cutoff)


@dataclass(frozen=True)
class PairedTotals:
    """The first total's AUC minus the second's, on the people who have both, by DeLong's test.

    A total on which cases clearly score lower is turned round first.
    """

    first: str
    second: str
    n_people: int
    n_cases: int
    first_auc: Estimate
    second_auc: Estimate
    difference: stats.Difference
    p_adjusted: float = np.nan


@dataclass(frozen=True, eq=False)
class Accuracy:
    """`scores` starts with the sum, or else the total that most people have.

    `subscales` has each one's AUC and its mean in both groups, and `bands` the people in each.
    """

    scores: tuple[ScoreAccuracy, ...]
    pairs: tuple[PairedTotals, ...]
    sites: Sites | None
    subscales: pd.DataFrame
    bands: pd.DataFrame

    @property
    def totals(self) -> tuple[ScoreAccuracy, ...]:
        return tuple(each for each in self.scores if each.test.is_total)


def given_cutoffs(cohort: Cohort, given: Sequence[tuple[str, float]]) -> GivenCutoffs:
    """Match each of the user's cut-offs to its sum or total, or refuse it."""
    totals = {each.name.casefold(): each for each in cohort.tests}
    found: dict[ItemSum, tuple[float, ...]] = {}
    for name, cutoff in given:
        test = totals.get(name.casefold())
        if not name and (cohort.sums or len(totals) == 1):
            test = (*cohort.sums, *cohort.tests)[0]
        if test is None:
            raise InputError(f"{cohort.source.name}: {_no_such_total(cohort, name)}", "cutoff")
        if not test.is_total and cohort.instrument and form_of(cohort.instrument).is_mean:
            cutoff = round(cutoff * len(form_of(cohort.instrument).scored), 9)
        people = cohort.having(test) if test.is_total else cohort
        low, high = np.quantile(people.score(test), [0, 1])
        if not low - (high - low) < cutoff < high + (high - low):
            raise InputError(
                f"{cohort.source.name}: --cutoff is {cutoff:g}, far outside the scores on "
                f"{test.title}.",
                "cutoff",
            )
        found[test] = tuple(dict.fromkeys((*found.get(test, ()), cutoff)))
    return found


def _no_such_total(cohort: Cohort, name: str) -> str:
    names = [each.name for each in cohort.tests]
    if not names:
        return "--cutoff needs a sum or a total. Name the total's column with --totals."
    if name:
        return f"--cutoff names '{name}', which is no total here. {suggestion(name, names)}"
    return f"--cutoff could be for {quoted(names, last='or')}. Write it as {names[0]}=N."


def judge_scores(
    cohort: Cohort, comparison: Comparison | None, given: GivenCutoffs, *, seed: int
) -> Accuracy | None:
    """`comparison` has the held-out figures of whichever scores its people all have."""
    tests = (*cohort.sums, *cohort.tests)
    if not tests:
        return None
    having = [cohort.having(test) if test.is_total else cohort for test in tests]
    scores = tuple(
        _judged(
            people,
            test,
            given.get(test, ()),
            _held_out(people, test, comparison, seed) if comparison else None,
        )
        for test, people in zip(tests, having, strict=True)
    )
    if cohort.lacks_negatives:
        return Accuracy(scores, (), None, pd.DataFrame(), pd.DataFrame())
    return Accuracy(
        scores,
        _adjusted(list(_pairs(cohort, {each.test for each in scores if each.is_backward}))),
        by_site(having[0], tests[0], scores[0].marks[0][1]),
        _subscales(cohort),
        _bands(cohort),
    )


def _held_out(
    people: Cohort, test: ItemSum, comparison: Comparison, seed: int
) -> Performance | None:
    compared = {model.learner.item_sum: model for model in comparison.sums}
    if test in compared and len(comparison.trials.people.is_case) == people.n_people:
        return compared[test]
    n_folds = min(CrossValidation.n_folds, people.n_cases, people.n_people - people.n_cases)
    try:
        splitter = CrossValidation.for_people(people.n_people, n_folds)
        return compare(people, choose_learners(people, []), splitter, seed=seed, n_jobs=1).sums[0]
    except InputError:  # Too few people, or families, to split.
        return None


def _judged(
    cohort: Cohort, test: ItemSum, given: tuple[float, ...], held_out: Performance | None
) -> ScoreAccuracy:
    score, is_case, sampling = cohort.score(test), cohort.people.is_case, cohort.people.sampling
    values = np.unique(score)
    if len(values) > _MOST_CUTOFFS:
        values = np.quantile(score, np.linspace(0, 1, _MOST_CUTOFFS), method="nearest")
    best = stats.ScoreCounts(score, is_case, sampling.weight).youden_threshold(in_points=True)
    stated = [*given, *filter(None, [test.cutoff]), score[score >= best].min()]
    cuts = np.unique([*values, values[-1] + 1, *stated])
    edges = _edges(score)
    found = ScoreAccuracy(
        test,
        cohort.n_people,
        cohort.n_cases,
        stats.Area.of(score, is_case, sampling).estimate,
        tuple(stats.at_cutoffs(score, is_case, sampling, cuts)),
        given,
        best,
        held_out,
        edges,
        stats.shares_by_class(score, is_case, sampling, edges),
        cohort.instrument is None
        or cohort.instrument.cutoff_is_official
        or test.name != cohort.instrument.name,
    )
    return _what_can_be_known(found, cohort) if cohort.lacks_negatives else found


def _edges(score: Floats) -> Floats:
    """Whole scores get bars that each hold as many of them."""
    low, high = score.min(), score.max()
    if np.mean(score % 1 > 0) > policy.MOST_BLANK:
        return np.histogram_bin_edges(score, _MOST_BARS)
    width = max(np.ceil((high - low) / _MOST_BARS), 1)
    return np.arange(np.floor(low), high + width + 0.5, width) - 0.5


def _what_can_be_known(found: ScoreAccuracy, cohort: Cohort) -> ScoreAccuracy:
    """Keep the share of cases among those referred, at the scores where all were as likely seen."""
    verification = cohort.design.verification
    assert verification
    is_known = (
        found.test.title == verification.score
        and verification.n_assessed[-1] >= policy.VERIFIED_FEWEST
    )
    cutoffs = tuple(
        Cutoff(
            c.at_least, c.tp, c.fp, np.nan, np.nan, UNDEFINED, UNDEFINED, c.ppv, *[UNDEFINED] * 3
        )
        for c in found.cutoffs
        if is_known and c.at_least >= verification.starts[-1]
    )
    return replace(found, auc=UNDEFINED, cutoffs=cutoffs, best=None)


def _pairs(cohort: Cohort, backward: set[ItemSum]) -> Iterator[PairedTotals]:
    for pair in combinations(cohort.tests[:_MOST_PAIRED], 2):
        everyone = (cohort.with_any_test or cohort).people
        both = everyone.frame[[each.name for each in pair]].dropna()
        rows = everyone.frame.index.get_indexer(both.index)
        is_case, sampling = everyone.is_case[rows], everyone.sampling[rows]
        if np.bincount(is_case, minlength=2).min() >= _FEWEST_OF_A_CLASS:
            first, second = (both.to_numpy() * [-1 if each in backward else 1 for each in pair]).T
            placed = [stats.placements(x, is_case, None, sampling.weight) for x in (first, second)]
            yield PairedTotals(
                pair[0].name,
                pair[1].name,
                len(both),
                int(is_case.sum()),
                stats.Area.of(first, is_case, sampling).estimate,
                stats.Area.of(second, is_case, sampling).estimate,
                stats.delong_test(placed[0], placed[1], is_case, sampling),
            )


def _adjusted(pairs: list[PairedTotals]) -> tuple[PairedTotals, ...]:
    adjusted = stats.holm(np.array([each.difference.p for each in pairs])).tolist()
    return tuple(replace(each, p_adjusted=p) for each, p in zip(pairs, adjusted, strict=True))


def _subscales(cohort: Cohort) -> pd.DataFrame:
    is_case, sampling = cohort.people.is_case, cohort.people.sampling
    is_mean = bool(cohort.instrument and form_of(cohort.instrument).is_mean)
    rows = []
    for each in cohort.subscales:
        score = cohort.score(each) / (len(each.items) if is_mean else 1)
        means = [sampling[side].mean(score[side]) for side in (is_case, ~is_case)]
        auc = stats.Area.of(score, is_case, sampling).estimate
        rows.append((each.name, len(each.items), *means, auc.value, auc.low, auc.high))
    columns = ["subscale", "items", "positive_mean", "negative_mean", "auc", "auc_low", "auc_high"]
    return pd.DataFrame(rows, columns=columns)


def _bands(cohort: Cohort) -> pd.DataFrame:
    rows = []
    if cohort.instrument and any(band.name for band in form_of(cohort.instrument).bands):
        people = cohort.people
        bands = bands_of(form_of(cohort.instrument), people.frame[list(cohort.items)].round())
        for name in bands.categories:
            inside = np.asarray(bands == name)
            share = stats.share_interval(people.is_case[inside], people.sampling[inside])
            counts = int(inside.sum()), int(people.is_case[inside].sum())
            rows.append((name, *counts, share.value, share.low, share.high))
    columns = ["band", "people", "positives", "share", "share_low", "share_high"]
    return pd.DataFrame([row for row in rows if row[1]], columns=columns)
