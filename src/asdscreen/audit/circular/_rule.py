"""How much evidence makes a step in a score a rule."""

from dataclasses import dataclass

from asdscreen.audit.circular._scores import Score
from asdscreen.audit.circular._step import Step
from asdscreen.core import policy


@dataclass(frozen=True, eq=False)
class Rule:
    """A score, and how well a cut on it gives the outcome."""

    score: Score
    step: Step

    @property
    def is_certain(self) -> bool:
        return self.step.evidence >= policy.CIRCULAR_CERTAIN + self._for_dip + 1.5 * self._for_luck

    @property
    def is_convincing(self) -> bool:
        """A sum with no exception needs less, as real assessments almost always have some."""
        return self.is_certain or (
            self._is_flawless_sum and self.step.evidence >= self._bar_if_flawless + self._for_luck
        )

    @property
    def is_suspicious(self) -> bool:
        adds_items = len(self.score.columns) > 1
        return (self._is_flawless_sum and adds_items) or (
            self.step.evidence >= policy.CIRCULAR_SUSPICIOUS + self._for_dip
        )

    @property
    def misfit(self) -> float:
        """The share of errors, made to prefer a simple rule that covers more people."""
        return (self.step.n_errors + 1 + self.score.doubt) / self.step.n_people

    @property
    def _for_luck(self) -> float:
        """A small group is often separable by luck, however large the other one is."""
        n_short = max(policy.CIRCULAR_SMALL_COHORT - self.step.n_if_balanced, 0)
        return n_short / policy.CIRCULAR_PEOPLE_FOR_A_UNIT

    @property
    def _for_dip(self) -> float:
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
            else policy.CIRCULAR_FLAWLESS_SUM + self._for_dip
        )
