"""From the words of `--prepare` to preparations."""

import re
from collections.abc import Iterable, Sequence

from asdscreen.core import Cohort, InputError
from asdscreen.features import FEWEST_FACTORED, MOST_FACTORED, Method, check_n_factors
from asdscreen.learners._learner import Complexity, Learner, View
from asdscreen.learners._preparation import (
    IMPUTE,
    NO_PREPARATION,
    Preparation,
    correlated_features,
    factoring,
    top_features,
)

_FEWEST_ITEMS_BY_DEFAULT = 4
_METHODS: dict[Method, str] = {"chi2": "chi-squared", "f": "ANOVA F", "correlation": "correlation"}


def default_preparations(cohort: Cohort) -> tuple[str, ...]:
    """Give what a whole study compares unless told otherwise."""
    n_items = len(_item_features(cohort))
    return ("factors",) if _FEWEST_ITEMS_BY_DEFAULT <= n_items <= MOST_FACTORED else ()


def with_preparations(
    learners: Sequence[Learner], cohort: Cohort, names: Iterable[str], n_factors: int | None = None
) -> tuple[Learner, ...]:
    """Add a prepared form of each learner. The plain form stays, to be compared with."""
    wanted = dict.fromkeys(name.strip().lower() for name in names)
    wanted.pop(NO_PREPARATION.id, None)
    preparations = [_preparation(name, cohort, n_factors) for name in wanted]
    prepared = (
        learner.after(each)
        for each in preparations
        for learner in learners
        if _takes(learner, each)
    )
    return (*learners, *prepared)


def _takes(learner: Learner, preparation: Preparation) -> bool:
    # Nobody could add up a scorecard of factor scores.
    if learner.complexity is Complexity.POINTS and preparation.id == "factors":
        return False
    return learner.view not in (View.POINTS, View.BAGS)


def _preparation(name: str, cohort: Cohort, n_factors: int | None) -> Preparation:
    if name == IMPUTE.id:
        return IMPUTE
    if name == "factors":
        names = _factorable(cohort)
        check_n_factors(n_factors, len(names), cohort.source.name)
        return factoring(names, n_factors)
    if top := re.fullmatch(rf"top-?([1-9]\d{{0,8}})(?:[-:]({'|'.join(_METHODS)}))?", name):
        method = next(method for method in _METHODS if method == (top[2] or "chi2"))
        if int(top[1]) > len(cohort.features):
            raise InputError(
                f"{cohort.source.name}: --prepare {name} asks for more than the "
                f"{len(cohort.features):,} features that there are.",
                "prepare",
            )
        return top_features(name, int(top[1]), method, _METHODS[method])
    if threshold := re.fullmatch(r"corr(?:elation)?[-:](0?\.\d+)", name):
        return correlated_features(name, float(threshold[1]))
    raise InputError(
        f"There is no preparation '{name}'. Choose from none, factors, impute, top-5 (by "
        "chi-squared), top-5-f, top-5-correlation or corr-0.25, with numbers of your own.",
        "prepare",
    )


def _item_features(cohort: Cohort) -> tuple[str, ...]:
    return tuple(item for item in cohort.items if item in cohort.features)


def _factorable(cohort: Cohort) -> tuple[str, ...]:
    numbers = (name for name in cohort.features if cohort.frame[name].dtype != "category")
    names = _item_features(cohort) or tuple(numbers)
    if not FEWEST_FACTORED <= len(names) <= MOST_FACTORED:
        raise InputError(
            f"{cohort.source.name}: --prepare factors takes from {FEWEST_FACTORED} to "
            f"{MOST_FACTORED} items or numeric features, and there are {len(names):,}.",
            "prepare",
        )
    return names
