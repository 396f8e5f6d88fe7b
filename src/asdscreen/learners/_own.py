"""A user's own scikit-learn classifier as a learner."""

from dataclasses import dataclass
from functools import partial

from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from asdscreen.core import InputError
from asdscreen.learners._learner import Estimator, Learner, View


@dataclass(frozen=True)
class Untouched:
    """Marks a classifier that is to get the features as a DataFrame, with their gaps and text."""

    estimator: Estimator


def own_learner(
    estimator: Estimator | Untouched, name: str | None = None, view: View | None = None
) -> Learner:
    """Wrap a scikit-learn classifier. The study's seed fills any `random_state` left unset."""
    if isinstance(estimator, Untouched):
        estimator, view = estimator.estimator, View.RAW
    name = name or type(estimator).__name__
    needed = ("fit", "predict", "get_params")
    if isinstance(estimator, type) or not all(hasattr(estimator, method) for method in needed):
        raise InputError(
            f"The model '{name}' is neither a learner's id nor a scikit-learn classifier, "
            "such as LogisticRegression().",
            "models",
        )
    return Learner(
        name,
        name,
        partial(_seeded_clone, estimator),
        view or _expected_view(estimator),
        has_own_rule=isinstance(estimator, FixedThresholdClassifier | TunedThresholdClassifierCV),
    )


def _expected_view(estimator: Estimator) -> View:
    """A pipeline does its own scaling, and its own encoding if it has a step for that."""
    parts = [estimator, *estimator.get_params().values()]
    if not any(isinstance(part, Pipeline) for part in parts):
        return View.ENCODED
    steps = (p for p in parts if isinstance(p, BaseEstimator) and hasattr(p, "transform"))
    encodes = any(get_tags(step).input_tags.categorical for step in steps)
    return View.FILLED if encodes else View.NUMERIC


def _seeded_clone(estimator: Estimator, seed: int) -> Estimator:
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
