"""Whether the outcome is a step in a score, or only a steep slope.

A rule is a step with a few labels changed anywhere. A real outcome rises along a logistic curve,
so its errors gather at the cut-off. The evidence is the log of the likelihood ratio (Royall 1997)
between the step and the best curve that is no steeper than a real instrument's could be.
"""

from dataclasses import dataclass

import numpy as np

from asdscreen.audit._rows import best_cuts
from asdscreen.audit.circular._scores import Score
from asdscreen.core import Bools, Floats, policy

_EXCEPTIONAL_PENALTY = 5.0
_LABEL_NOISE_PENALTY = 2.0
_TWO_VALUED_ACCURACIES = np.array([0.92, 0.96])
_SHARE_OF_DISCRIMINANT_SLOPE = 0.75
_LEAST_A_SIDE = 5
_LEAST_AGREEMENT_A_SIDE = 0.7
_NEAR = 0.25
"""As a share of the median distance from the cut."""
_FARTHEST = 1e6
"""In typical distances from the cut. Squares of wilder values would overflow."""


@dataclass(frozen=True)
class StepFit:
    """How well 'positive above `cut`' describes some people."""

    cut: float
    n_people: int
    n_if_balanced: float
    """The size of a cohort with equal groups that would say as much."""
    n_errors: int
    log_lr: float
    """The log likelihood ratio of the step against the best curve, less the search penalty."""
    n_pairs_across: int
    """The pairs of people who are one point apart, with the cut between them."""
    dip: float
    """The log likelihood ratio for there being fewer people beside the cut than further off."""


@dataclass(frozen=True, eq=False)
class OutcomeRule:
    """A score, and how well a cut on it gives the outcome."""

    score: Score
    step: StepFit

    @property
    def is_certain(self) -> bool:
        bar = policy.CIRCULAR_CERTAIN + self._dip_penalty + 1.5 * self._small_sample_penalty
        return self.step.log_lr >= bar

    @property
    def is_convincing(self) -> bool:
        """A sum with no exception needs less, as real assessments almost always have some."""
        return self.is_certain or (
            self._is_flawless_sum
            and self.step.log_lr >= self._bar_if_flawless + self._small_sample_penalty
        )

    @property
    def is_suspicious(self) -> bool:
        adds_items = len(self.score.columns) > 1
        return (self._is_flawless_sum and adds_items) or (
            self.step.log_lr >= policy.CIRCULAR_SUSPICIOUS + self._dip_penalty
        )

    @property
    def misfit(self) -> float:
        """The share of errors, made to prefer a simple rule that covers more people."""
        return (self.step.n_errors + 1 + self.score.search_penalty) / self.step.n_people

    @property
    def _small_sample_penalty(self) -> float:
        """A small group is often separable by luck, however large the other one is."""
        n_short = max(policy.CIRCULAR_SMALL_COHORT - self.step.n_if_balanced, 0)
        return n_short / policy.CIRCULAR_PEOPLE_FOR_A_UNIT

    @property
    def _dip_penalty(self) -> float:
        """A cut-off falls among people. A thin valley between two humps shows two real groups."""
        return min(2 * max(self.step.dip - 1, 0), policy.CIRCULAR_MOST_FOR_A_DIP)

    @property
    def _is_flawless_sum(self) -> bool:
        return self.score.is_sum and not self.step.n_errors

    @property
    def _bar_if_flawless(self) -> float:
        step, published = self.step, self.score.published_cutoff
        # The 2012 sheets say 'more than' the cut-off, so one higher is as much in use.
        if published is not None and step.n_pairs_across and abs(step.cut - published) < 1:
            return policy.CIRCULAR_FLAWLESS_AND_PUBLISHED
        many = max(
            policy.CIRCULAR_LEAST_PAIRS_ACROSS,
            (policy.CIRCULAR_LEAST_SHARE_BESIDE * step.n_people) ** 2,
        )
        return (
            policy.CIRCULAR_FLAWLESS_AND_CROWDED
            if step.n_pairs_across >= many
            else policy.CIRCULAR_FLAWLESS_SUM + self._dip_penalty
        )


def expit(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logit / 2)


def weigh_step(
    score: Floats, is_case: Bools, *, search_penalty: float, votes: Floats | None = None
) -> StepFit | None:
    """Weigh a step at the best cut. Give None when it is plainly no rule.

    `search_penalty` allows for having tried other scores too. With `votes`, the score is the
    distance from rules fitted to other people, so the cut is 0 and the step is blurred.
    """
    known = np.isfinite(score)
    score, is_case = score[known], is_case[known]
    if is_case.all() or not is_case.any():
        return None
    cut = float(best_cuts(score[None], is_case)[0][0]) if votes is None else 0.0
    above = score > cut
    wrong = above != is_case
    most_wrong = (
        policy.CIRCULAR_MOST_LABEL_NOISE if votes is None else policy.CIRCULAR_MOST_HELD_OUT_ERROR
    )
    if wrong.mean() > most_wrong or any(
        side.sum() < _LEAST_A_SIDE or wrong[side].mean() > 1 - _LEAST_AGREEMENT_A_SIDE
        for side in (above, ~above)
    ):
        return None
    margin = _in_typical_distances(score - cut)
    bins = _Bins.around(margin, is_case)
    return StepFit(
        cut=cut,
        n_people=len(score),
        n_if_balanced=4 * len(score) * float(is_case.var()),
        n_errors=int(wrong.sum()),
        log_lr=_log_lr(bins, margin, is_case, votes) - search_penalty,
        n_pairs_across=int(np.sum(score == cut - 0.5) * np.sum(score == cut + 0.5)),
        dip=bins.dip(),
    )


def _in_typical_distances(margin: Floats) -> Floats:
    typical = float(np.median(np.abs(margin[margin != 0])))
    return margin.clip(-_FARTHEST * typical, _FARTHEST * typical) / typical


def _log_lr(bins: "_Bins", margin: Floats, is_case: Bools, votes: Floats | None) -> float:
    label_noise = float(np.mean((margin > 0) != is_case))
    as_step = bins.log_likelihood((bins.margin > 0).astype(float), label_noise)
    excellent, exceptional = _steepest_real_slopes(bins, margin)
    if votes is not None:
        by_vote = _Bins(margin, np.ones(len(margin)), is_case.astype(float))
        sharp = exceptional * np.array([1.5, 2.0, 4.0, 8.0])
        for part in (0, 0.25, 0.5, 0.75, 1):
            blurred = bins.best_curve(sharp, label_noise * part)
            as_step = max(as_step, blurred, by_vote.log_likelihood(votes, label_noise * part))
    gentler = excellent * np.geomspace(0.02, 1, 20)
    steeper = np.geomspace(excellent, exceptional, 6)
    as_curve = max(
        bins.best_curve(slopes, label_noise * part) - penalty - _LABEL_NOISE_PENALTY * part
        for slopes, penalty in ((gentler, 0.0), (steeper, _EXCEPTIONAL_PENALTY))
        for part in (0, 0.5, 1)
    )
    return as_step - as_curve


@dataclass(frozen=True)
class _Bins:
    """People counted by their distance from the cut, in ascending order."""

    margin: Floats
    people: Floats
    cases: Floats

    @classmethod
    def around(cls, margin: Floats, is_case: Bools) -> "_Bins":
        # Geometric bins keep the detail beside the cut and bound the cost.
        distance = np.floor(8 * np.log(np.maximum(np.abs(margin), 1e-12))).astype(np.int64)
        distance -= distance.min()
        level = distance.max() + np.where(margin > 0, distance + 1, -distance)
        people = np.bincount(level).astype(float)
        used = people > 0
        return cls(
            np.bincount(level, margin)[used] / people[used],
            people[used],
            np.bincount(level, is_case)[used].astype(float),
        )

    def log_likelihood(self, probability: Floats, label_noise: float) -> float:
        """Give the best fit among the curves in `probability`, with a share of labels changed."""
        probability = np.clip(label_noise + (1 - 2 * label_noise) * probability, 1e-9, 1 - 1e-9)
        others = self.people - self.cases
        fits = np.log(probability) @ self.cases + np.log1p(-probability) @ others
        return float(np.max(fits))

    def best_curve(self, slopes: Floats, label_noise: float) -> float:
        shifts = np.linspace(-4, 4, 33)[:, None, None]
        return self.log_likelihood(expit(slopes[:, None] * self.margin + shifts), label_noise)

    def dip(self) -> float:
        """Weigh the number near the cut against what evenly spread scores would put there."""
        n_near = 0.0
        for side in (self.margin > 0, np.flatnonzero(self.margin <= 0)[::-1]):
            distance, people = np.r_[0, np.abs(self.margin[side])], np.r_[0, self.people[side]]
            nearer = people.cumsum() - people / 2
            median = np.interp(people.sum() / 2, nearer, distance)
            n_near += np.interp(_NEAR * median, distance, nearer)
        seen = np.array([n_near, self.people.sum() - n_near])
        if_even = self.people.sum() * np.array([_NEAR / 2, 1 - _NEAR / 2])
        return float(seen @ np.log(seen / if_even)) if n_near < if_even[0] else 0.0

    def slope_at(self, auc: float) -> float:
        """Give the logistic slope at which these scores would have this AUC."""
        slopes = np.geomspace(0.5, 500, 60) / np.average(np.abs(self.margin), weights=self.people)
        cases = expit(slopes[:, None] * self.margin) * self.people
        others = self.people - cases
        beaten = np.cumsum(others, axis=1) - others / 2
        aucs = (cases * beaten).sum(axis=1) / (cases.sum(axis=1) * others.sum(axis=1))
        return float(np.interp(auc, np.maximum.accumulate(aucs), slopes))


def _steepest_real_slopes(bins: _Bins, margin: Floats) -> tuple[float, float]:
    """Give the steepest slope of an excellent instrument, then of an exceptional one."""
    if len(bins.margin) == 2:
        odds = _TWO_VALUED_ACCURACIES / (1 - _TWO_VALUED_ACCURACIES)
        excellent, exceptional = 2 * np.log(odds) / np.ptp(bins.margin)
        return excellent, exceptional
    # Two groups that lie far apart are separable without any rule (Fisher 1936).
    high, low = margin[margin > 0], margin[margin <= 0]
    within = (high.var() * len(high) + low.var() * len(low)) / len(margin)
    apart = _SHARE_OF_DISCRIMINANT_SLOPE * float((high.mean() - low.mean()) / max(within, 1e-12))
    excellent, exceptional = (
        bins.slope_at(auc) for auc in (policy.EXCELLENT_AUC, policy.EXCEPTIONAL_AUC)
    )
    return max(excellent, apart), max(exceptional, apart)
