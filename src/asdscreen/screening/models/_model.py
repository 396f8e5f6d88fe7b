"""A model: its card, its inputs, and the way from their values to a score and a result."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Ints, Sampling, is_scorable, summarise_people
from asdscreen.learners import Features, Predictor
from asdscreen.screening.decisions import DecisionRule
from asdscreen.screening.models._card import Card
from asdscreen.screening.models._schema import InputSchema

NO_RULE = "This model found no rule in its training cries, so it has no result to give."
_CELLS_AT_ONCE = 1_000_000
# Far past any measurement, and small enough to be squared and summed.
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Scored:
    """Each person's score and `Zone`. Someone with too many gaps has the score NaN."""

    score: Floats
    zone: Ints

    @property
    def is_complete(self) -> Bools:
        return np.isfinite(self.score)


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    schema: InputSchema
    predictor: Predictor
    rule: DecisionRule

    @property
    def gives_probability(self) -> bool:
        """Whether `rule.probability` gives one."""
        return self.predictor.gives_probability or self.rule.log_odds is not None

    @property
    def holds_people(self) -> str:
        """What it holds that could tell of one person, if anything."""
        if self.predictor.form.holds_rows:
            return "training people's rows"
        if self.predictor.form.has_deep_trees and not self.card.has_large_leaves:
            return "leaves that may spell out one person's answers and outcome"
        return ""

    @property
    def caveats(self) -> tuple[str, ...]:
        """What must be said with every result."""
        return (NO_RULE,) * self.predictor.has_no_rule + self.card.caveats

    def score(self, values: Floats, person: Ints | None = None) -> Scored:
        """Score each row of inputs or, with `person` (from 0), each person's rows together."""
        summary = values if person is None else self.summarise(values, person)
        if person is not None and self.predictor.takes_bags:
            order = np.argsort(person, kind="stable")
            with np.errstate(all="ignore"):
                score, flagged = self.predictor.predict(self.coded(values[order]), person[order])
        else:
            score, flagged = self.predict(summary)
        has_too_few = ~is_scorable(summary)
        has_none = has_too_few | self.predictor.has_no_rule
        return Scored(np.where(has_none, np.nan, score), self.rule.zones(score, flagged))

    def predict(self, values: Floats) -> tuple[Floats, Bools]:
        """Give each row's score and flag, however many gaps it has."""
        with np.errstate(all="ignore"):
            blocks = list(map(self.predictor.predict, self._in_blocks(values)))
        score, flagged = map(np.concatenate, zip(*blocks, strict=True))
        return score, flagged

    def margins(self, values: Floats) -> Floats:
        """Give each row's score on a scale with no ends, such as log odds."""
        with np.errstate(all="ignore"):
            return np.concatenate(list(map(self.predictor.margins, self._in_blocks(values))))

    def _in_blocks(self, values: Floats) -> Iterator[Features]:
        inputs = self.schema.inputs
        width = sum(len(each.answers) if each.kind == "category" else 1 for each in inputs)
        step = max(_CELLS_AT_ONCE // max(width, 32), 1)
        return (self.coded(values[start : start + step]) for start in range(0, len(values), step))

    def coded(self, values: Floats) -> Features:
        """An unseen category, coded -1, sets no indicator, or is a gap where there are none."""
        features = self.schema.features(np.clip(values, -_LARGEST, _LARGEST, order="C"))
        if self.predictor.encoding is None:
            for codes in (features.values[:, at] for at in np.flatnonzero(features.is_category)):
                codes[codes < 0] = np.nan
        return features

    def summarise(self, values: Floats, person: Ints) -> Floats:
        """Give one row a person, as a study does."""
        if person.max() + 1 == len(person):
            return values[np.argsort(person)]
        frame = self.schema.features(values).to_frame()
        people = summarise_people(frame, np.zeros(len(person), bool), person, Sampling(person))
        return Features.of(people.frame).values
