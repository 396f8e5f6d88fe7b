"""From a fitted learner to its predictor, and trees that are fit to be shared."""

import math
from dataclasses import dataclass, replace

import numpy as np

from asdscreen.core import Bools, Cohort, Floats, Ints
from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.learners._features import Features
from asdscreen.learners._forms import FittedForm, PointSum, log_odds
from asdscreen.learners._learner import Estimator, Learner, View
from asdscreen.learners._predictor import Predictor
from asdscreen.learners._preparation import Imputation
from asdscreen.learners._training import FittedLearner

# C4.5 cannot be held to a size of leaf, so CART stands in. AdaBoost's stumps spell out nobody.
_TREES = {"cart": "cart", "c45": "cart", "rf": "rf", "et": "et", "gbm": "gbm"}


def export(fitted: FittedLearner, cohort: Cohort) -> tuple[tuple[str, ...], Predictor]:
    """Give the columns that a learner fitted on this cohort needs, and its predictor from them."""
    learner, view, estimator = fitted.learner, fitted.view, fitted.estimator
    if learner.item_sum and view.point_fill is not None:
        return learner.item_sum.items, _sum(estimator, view.point_fill, learner.flags_above)
    names, step = view.step.export(cohort.features)
    if view.point_fill is not None:
        names, step = cohort.items, Imputation(view.point_fill)
    flags_above, gives_probability = learner.flags_above or 0.0, fitted.gives_probability
    if learner.export is None:
        return names, _OwnPredictor(
            step, view.encoding, FittedForm(), gives_probability, flags_above, fitted
        )
    form = learner.export(estimator)
    if form.flags_above is not None:
        flags_above = form.flags_above
    return names, Predictor(step, view.encoding, form, gives_probability, flags_above)


def _sum(rule: Estimator, fill: Floats, flags_above: float | None) -> Predictor:
    """A short form's sum takes that form's own points, so that it can be given that form alone."""
    fill = fill[rule.columns]
    if rule.point_from is not None:
        fill = (fill >= rule.point_from).astype(float)
    if flags_above is None:
        flags_above = math.nextafter(rule.threshold_, -math.inf)
    return Predictor(Imputation(fill), None, rule.key_ or PointSum(), False, flags_above)


@dataclass(frozen=True, eq=False)
class _OwnPredictor(Predictor):
    """Asks a user's own estimator. Nothing is known of its form, so that has no traits."""

    fitted: FittedLearner

    @property
    def own_estimator(self) -> Estimator:
        return self.fitted.estimator

    @property
    def asks_estimator(self) -> bool:
        return self.fitted.learner.flags_above is None

    @property
    def takes_bags(self) -> bool:
        return self.fitted.learner.view is View.BAGS

    def predict(self, features: Features, person: Ints | None = None) -> tuple[Floats, Bools]:
        if self.takes_bags and person is None:
            person = np.arange(len(features.values))
        return self.fitted.predict(self.fitted.view.shaped(self._stepped(features), person))

    def margins(self, features: Features) -> Floats:
        score, _ = self.predict(features)
        return log_odds(score) if self.gives_probability else score


def with_large_leaves(learner: Learner, fewest: int) -> Learner | None:
    """Give a tree learner whose leaves hold at least so many, or None for any other learner.

    A leaf of one person spells out their answers and their outcome.
    """
    if not (learner.export and learner.id in _TREES):
        return None
    plain = CATALOGUE[_TREES[learner.id]]
    coarse = replace(
        plain,
        name=f"{plain.name} with large leaves",
        build=lambda seed: plain.build(seed).set_params(min_samples_leaf=fewest),
    )
    return coarse.after(learner.preparation) if learner.is_prepared else coarse
