"""A user's own scikit-learn classifier as a learner."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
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
    """A pipeline does its own scaling, and its own encoding if it encodes or picks columns."""
    parts = list(_parts(estimator))
    if not any(isinstance(part, Pipeline) for part in parts):
        return View.ENCODED
    handles_categories = any(
        isinstance(part, ColumnTransformer | FunctionTransformer)
        or (hasattr(part, "transform") and get_tags(part).input_tags.categorical)
        for part in parts
    )
    return View.FILLED if handles_categories else View.NUMERIC


def _parts(value: object) -> Iterator[BaseEstimator]:
    """Give every estimator inside, those in a search's grid too."""
    if isinstance(value, BaseEstimator):
        yield value
        value = value.get_params(deep=False)
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _parts(each)


def _seeded_clone(estimator: Estimator, seed: int) -> Estimator:
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unseeded, seed))
