"""From the models and preparations that the user asked for to the learners of a comparison."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from asdscreen.core import WEKA, Cohort, InputError, ItemSum, suggestion
from asdscreen.features import FEWEST_FACTORED, MOST_FACTORED, Method, check_n_factors
from asdscreen.learners._catalogue import CATALOGUE, DEFAULT_IDS, WEKA_IDS, catalogue_for
from asdscreen.learners._learner import Complexity, Estimator, Learner, View
from asdscreen.learners._own import own_learner
from asdscreen.learners._points import SumRule
from asdscreen.learners._preparation import (
    IMPUTE,
    NO_PREPARATION,
    Preparation,
    correlated_features,
    factoring,
    top_features,
)

Models = Iterable[str | Learner | Estimator] | Mapping[str, str | Estimator]
"""Catalogue ids and scikit-learn estimators, or a mapping that names the estimators."""

_FEWEST_ITEMS_BY_DEFAULT = 4
_METHODS: dict[Method, str] = {"chi2": "chi-squared", "f": "ANOVA F", "correlation": "correlation"}


def choose_learners(
    cohort: Cohort,
    models: Models | None = None,
    cutoffs: Mapping[ItemSum, Sequence[float]] | None = None,
) -> tuple[Learner, ...]:
    """Give the sums and totals, which are always compared, then the models asked for.

    `cutoffs` are the user's own, each of which is shown for reference.
    """
    rules = {r.id: r for each in cohort.scores for r in _sum_learners(each, cohort, cutoffs or {})}
    catalogue = catalogue_for(cohort)
    if models is None and cohort.convention == WEKA:
        models = WEKA_IDS
    if models is None:
        return (*rules.values(), *(CATALOGUE[name] for name in _default_ids(cohort)))
    published = {_cutoff_id(each) for each in cohort.scores}
    chosen = {rule.id: rule for rule in rules.values() if rule.id not in published}
    named = models.items() if isinstance(models, Mapping) else ((None, one) for one in models)
    for name, model in named:
        if isinstance(model, str):
            learner = _look_up(model, rules | catalogue, cohort)
        else:
            learner = model if isinstance(model, Learner) else own_learner(model, name)
        if chosen.setdefault(learner.id, learner) is not learner:
            raise InputError(
                f"Two models are called '{learner.id}'. Pass a dict that gives each its own name.",
                "models",
            )
    if all(learner.is_reference for learner in chosen.values()):
        raise InputError(f"--models names no model. {suggestion('', CATALOGUE)}", "models")
    return tuple(chosen.values())


def _default_ids(cohort: Cohort) -> tuple[str, ...]:
    if cohort.items:
        return ("answer-weights", *DEFAULT_IDS)
    # All that a model can do with a few totals is weigh them.
    return ("lr",) if {each.name for each in cohort.tests} >= set(cohort.features) else DEFAULT_IDS


def _look_up(name: str, known: Mapping[str, Learner], cohort: Cohort) -> Learner:
    name = {each.lower(): each for each in known}.get(name.strip().lower(), name.strip().lower())
    if name in known and (cohort.items or known[name].view is not View.POINTS):
        return known[name]
    if name in (each.id.lower() for each in cohort.tests):
        problem = f"not everyone who is compared has '{name}'. Study it alone with --totals."
    elif name in (*known, "sum", "cutoff") and not cohort.items:
        problem = f"'{name}' adds up items, and none were found. Name them with --items."
    elif name == "cutoff" and cohort.instrument:
        problem = f"the {cohort.instrument.name} has no one cut-off, so leave out 'cutoff'."
    elif name == "cutoff":
        problem = "'cutoff' needs a published cut-off. Name the questionnaire with --instrument."
    else:
        raise InputError(f"There is no model '{name}'. {suggestion(name, known)}", "models")
    raise InputError(f"{cohort.source.name}: {problem}", "models")


def _cutoff_id(item_sum: ItemSum, given: float | None = None) -> str:
    """Give the likes of cutoff, cutoff-qchat10, cutoff-5 and cutoff-12:SCQ."""
    stem = "cutoff" if given is None else f"cutoff-{given:g}"
    return stem + item_sum.id.removeprefix("total" if item_sum.is_total else "sum")


def _sum_learners(
    item_sum: ItemSum, cohort: Cohort, given: Mapping[ItemSum, Sequence[float]]
) -> Iterator[Learner]:
    among = [each.name for each in cohort.tests] if item_sum.is_total else cohort.items
    columns = [among.index(item) for item in item_sum.items]

    def rule(learner_id: str, name: str, cutoff: float | None = None) -> Learner:
        return Learner(
            learner_id,
            name,
            lambda _: SumRule(columns, item_sum.point_from, cutoff, bool(item_sum.backward)),
            View.TOTALS if item_sum.is_total else View.POINTS,
            Complexity.SUM,
            item_sum=item_sum,
            has_own_rule=cutoff is not None,
            is_reference=cutoff is not None,
            cutoff=cutoff,
        )

    cutoffs = {_cutoff_id(item_sum, each): each for each in given.get(item_sum, ())}
    if item_sum.cutoff is not None and item_sum.cutoff not in cutoffs.values():
        cutoffs[_cutoff_id(item_sum)] = item_sum.cutoff
    for learner_id, cutoff in cutoffs.items():
        yield rule(learner_id, f"{item_sum.name} cut-off ({cutoff:g} or more)", cutoff)
    yield rule(item_sum.id, item_sum.title)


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
    return learner.view not in (View.POINTS, View.TOTALS, View.BAGS)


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
