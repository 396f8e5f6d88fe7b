"""From a fitted learner to its predictor, and trees that are fit to be shared."""

import math
from dataclasses import dataclass, replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from asdscreen.core import Cohort, Floats
from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.learners._learner import Estimator, Learner
from asdscreen.learners._plain_forms import GaussianBayes, Logistic, Network, PointSum
from asdscreen.learners._preparation import Factoring, Imputation, Selection
from asdscreen.learners._scorecard import Scorecard
from asdscreen.learners._training import FittedLearner
from asdscreen.learners.bags import KernelVote
from asdscreen.learners.forms._predictor import Form, Predictor

_OWN_FORMS = ("form_", "ensemble_", "model_", "scorecard_", "rules_", "vote_")
# C4.5 cannot be held to a size of leaf, so CART stands in. AdaBoost's stumps spell out nobody.
_TREES = {"cart": "cart", "c45": "cart", "rf": "rf", "et": "et", "gbm": "gbm"}


@dataclass(frozen=True)
class _LargeLeaves:
    learner_id: str
    fewest: int

    def __call__(self, seed: int) -> Estimator:
        return CATALOGUE[self.learner_id].build(seed).set_params(min_samples_leaf=self.fewest)


def with_large_leaves(learner: Learner, fewest: int) -> Learner | None:
    """Give a tree learner whose leaves hold at least so many, or None for any other learner.

    A leaf of one person spells out their answers and their outcome.
    """
    if not (_is_ours(learner) and learner.id in _TREES):
        return None
    kin = CATALOGUE[_TREES[learner.id]]
    kin = replace(kin, name=f"{kin.name} with large leaves", build=_LargeLeaves(kin.id, fewest))
    return kin.after(learner.preparation) if learner.is_prepared else kin


def export(fitted: FittedLearner, cohort: Cohort) -> tuple[tuple[str, ...], Predictor]:
    """Give the columns that a learner fitted on this cohort needs, and its predictor from them."""
    learner, view, estimator = fitted.learner, fitted.view, fitted.estimator
    if learner.item_sum and view.point_fill is not None:
        return learner.item_sum.items, _sum(estimator, view.point_fill, learner.flags_above)
    names = cohort.features
    step = view.step if isinstance(view.step, Imputation | Factoring) else None
    if isinstance(view.step, Selection):
        names = tuple(names[column] for column in view.step.columns)
    if view.point_fill is not None:
        names, step = cohort.items, Imputation(view.point_fill)
    form = _form(estimator) if _is_ours(learner) else fitted
    flags_above = learner.flags_above or 0.0
    if isinstance(form, Scorecard):
        flags_above = _just_below(form.cutoff)
    elif isinstance(form, KernelVote):
        flags_above = form.threshold
    gives_probability = hasattr(estimator, "predict_proba")
    return names, Predictor(step, view.encoding, form, gives_probability, flags_above)


def _is_ours(learner: Learner) -> bool:
    is_catalogued = learner.id in CATALOGUE and CATALOGUE[learner.id].build is learner.build
    return is_catalogued or isinstance(learner.build, _LargeLeaves)


def _sum(rule: Estimator, fill: Floats, flags_above: float | None) -> Predictor:
    """A short form's sum takes that form's own points, so that it can be given that form alone."""
    fill = fill[rule.columns]
    if rule.point_from is not None:
        fill = (fill >= rule.point_from).astype(float)
    if flags_above is None:
        flags_above = _just_below(rule.threshold_)
    return Predictor(Imputation(fill), None, PointSum(), False, flags_above)


def _just_below(threshold: float) -> float:
    return math.nextafter(threshold, -math.inf)


def _form(estimator: Estimator) -> Form:
    for name in _OWN_FORMS:
        if hasattr(estimator, name):
            return getattr(estimator, name)
    if isinstance(estimator, LogisticRegression | LinearDiscriminantAnalysis):
        return Logistic(estimator.coef_[0], float(estimator.intercept_[0]))
    if isinstance(estimator, GaussianNB):
        control, case = np.log(estimator.class_prior_)
        return GaussianBayes(float(case - control), estimator.theta_, estimator.var_)
    *weights, last_weights = estimator.coefs_
    *biases, last_bias = estimator.intercepts_
    return Network(tuple(weights), tuple(biases), Logistic(last_weights[:, 0], float(last_bias[0])))
