"""Whether the outcome is a step in a score, or only a steep slope.

A rule is a step with a few labels changed anywhere. A real outcome rises along a logistic curve,
so its errors gather at the cut-off. The evidence is the log of the likelihood ratio (Royall 1997)
between the step and the best curve that is no steeper than a real instrument's could be.
"""

from dataclasses import dataclass

import numpy as np

from asdscreen.audit._rows import best_cuts
from asdscreen.core import Bools, Floats, policy

_CHARGE_FOR_EXCEPTIONAL = 5.0
_CHARGE_FOR_SLIPS = 2.0
_TWO_VALUED_ACCURACIES = np.array([0.92, 0.96])
_SHARE_OF_DISCRIMINANT_SLOPE = 0.75
_LEAST_A_SIDE = 5
_LEAST_AGREEMENT_A_SIDE = 0.7
_NEAR = 0.25
"""As a share of the median distance from the cut."""
_FARTHEST = 1e6
"""In typical distances from the cut. Squares of wilder values would overflow."""


@dataclass(frozen=True)
class Step:
    """How well 'positive above `cut`' describes some people."""

    cut: float
    n_people: int
    n_if_balanced: float
    """The size of a cohort with equal groups that would say as much."""
    n_errors: int
    evidence: float
    n_pairs_across: int
    """The pairs of people who are one point apart, with the cut between them."""
    dip: float
    """The log likelihood ratio for there being fewer people beside the cut than further off."""


def expit(logit: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logit / 2)


def weigh_step(
    score: Floats, is_case: Bools, *, doubt: float, votes: Floats | None = None
) -> Step | None:
    """Weigh a step at the best cut. Give None when it is plainly no rule.

    `doubt` is taken from the evidence, for having tried other scores too. With `votes`, the score
    is the distance from rules fitted to other people, so the cut is 0 and the step is blurred.
    """
    known = np.isfinite(score)
    score, is_case = score[known], is_case[known]
    if is_case.all() or not is_case.any():
        return None
    cut = float(best_cuts(score[None], is_case)[0][0]) if votes is None else 0.0
    above = score > cut
    wrong = above != is_case
    if wrong.mean() > (
        policy.CIRCULAR_MOST_LABEL_NOISE if votes is None else policy.CIRCULAR_MOST_HELD_OUT_ERROR
    ) or any(
        side.sum() < _LEAST_A_SIDE or wrong[side].mean() > 1 - _LEAST_AGREEMENT_A_SIDE
        for side in (above, ~above)
    ):
        return None
    margin = _in_typical_distances(score - cut)
    levels = _Levels.around(margin, is_case)
    return Step(
        cut=cut,
        n_people=len(score),
        n_if_balanced=4 * len(score) * float(is_case.var()),
        n_errors=int(wrong.sum()),
        evidence=_evidence(levels, margin, is_case, votes) - doubt,
        n_pairs_across=int(np.sum(score == cut - 0.5) * np.sum(score == cut + 0.5)),
        dip=levels.dip(),
    )


def _in_typical_distances(margin: Floats) -> Floats:
    typical = float(np.median(np.abs(margin[margin != 0])))
    return margin.clip(-_FARTHEST * typical, _FARTHEST * typical) / typical


def _evidence(levels: "_Levels", margin: Floats, is_case: Bools, votes: Floats | None) -> float:
    slips = float(np.mean((margin > 0) != is_case))
    as_step = levels.log_likelihood((levels.margin > 0).astype(float), slips)
    excellent, exceptional = _steepest_real_slopes(levels, margin)
    if votes is not None:
        by_vote = _Levels(margin, np.ones(len(margin)), is_case.astype(float))
        sharp = exceptional * np.array([1.5, 2.0, 4.0, 8.0])
        for part in (0, 0.25, 0.5, 0.75, 1):
            blurred = levels.best_curve(sharp, slips * part)
            as_step = max(as_step, blurred, by_vote.log_likelihood(votes, slips * part))
    gentler = excellent * np.geomspace(0.02, 1, 20)
    steeper = np.geomspace(excellent, exceptional, 6)
    as_curve = max(
        levels.best_curve(slopes, slips * part) - charge - _CHARGE_FOR_SLIPS * part
        for slopes, charge in ((gentler, 0.0), (steeper, _CHARGE_FOR_EXCEPTIONAL))
        for part in (0, 0.5, 1)
    )
    return as_step - as_curve


@dataclass(frozen=True)
class _Levels:
    """People counted by their distance from the cut, in ascending order."""

    margin: Floats
    people: Floats
    cases: Floats

    @classmethod
    def around(cls, margin: Floats, is_case: Bools) -> "_Levels":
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

    def log_likelihood(self, chance: Floats, slips: float) -> float:
        """Give the best fit among the curves in `chance`, with a share of labels changed."""
        chance = np.clip(slips + (1 - 2 * slips) * chance, 1e-9, 1 - 1e-9)
        fits = np.log(chance) @ self.cases + np.log1p(-chance) @ (self.people - self.cases)
        return float(np.max(fits))

    def best_curve(self, slopes: Floats, slips: float) -> float:
        shifts = np.linspace(-4, 4, 33)[:, None, None]
        return self.log_likelihood(expit(slopes[:, None] * self.margin + shifts), slips)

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


def _steepest_real_slopes(levels: _Levels, margin: Floats) -> tuple[float, float]:
    """Give the steepest slope of an excellent instrument, then of an exceptional one."""
    if len(levels.margin) == 2:
        odds = _TWO_VALUED_ACCURACIES / (1 - _TWO_VALUED_ACCURACIES)
        excellent, exceptional = 2 * np.log(odds) / np.ptp(levels.margin)
        return excellent, exceptional
    # Two groups that lie far apart are separable without any rule (Fisher 1936).
    high, low = margin[margin > 0], margin[margin <= 0]
    within = (high.var() * len(high) + low.var() * len(low)) / len(margin)
    apart = _SHARE_OF_DISCRIMINANT_SLOPE * float((high.mean() - low.mean()) / max(within, 1e-12))
    excellent, exceptional = (
        levels.slope_at(auc) for auc in (policy.EXCELLENT_AUC, policy.EXCEPTIONAL_AUC)
    )
    return max(excellent, apart), max(exceptional, apart)
