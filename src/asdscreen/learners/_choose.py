"""From what the user asked for to the learners of a comparison."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from asdscreen.core import Cohort, InputError, ItemSum, suggestion
from asdscreen.learners._as_in_weka import WEKA_IDS, catalogue_for
from asdscreen.learners._catalogue import CATALOGUE, DEFAULT_IDS
from asdscreen.learners._learner import Complexity, Estimator, Learner, View
from asdscreen.learners._own import own_learner
from asdscreen.learners._sum import SumRule

Models = Iterable[str | Learner | Estimator] | Mapping[str, str | Estimator]
"""Catalogue ids and scikit-learn estimators, or a mapping that names the estimators."""


def choose_learners(cohort: Cohort, models: Models | None = None) -> tuple[Learner, ...]:
    """Give the cohort's sums, which are always compared, then the models asked for."""
    rules = {rule.id: rule for each in cohort.sums for rule in _sum_learners(each, cohort.items)}
    catalogue = catalogue_for(cohort)
    if models is None and cohort.as_in_weka:
        models = WEKA_IDS
    if models is None:
        return (*rules.values(), *(CATALOGUE[name] for name in DEFAULT_IDS))
    chosen = {rule.id: rule for rule in rules.values() if not rule.is_reference}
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


def _look_up(name: str, known: Mapping[str, Learner], cohort: Cohort) -> Learner:
    name = name.strip().lower()
    if name in known:
        return known[name]
    if name == "sum" or (name == "cutoff" and not cohort.sums):
        problem = f"'{name}' adds up items, and none were found. Name them with --items."
    elif name == "cutoff":
        problem = "'cutoff' needs a published cut-off. Name the questionnaire with --instrument."
    else:
        raise InputError(f"There is no model '{name}'. {suggestion(name, known)}", "models")
    raise InputError(f"{cohort.source.name}: {problem}", "models")


def _sum_learners(item_sum: ItemSum, items: tuple[str, ...]) -> Iterator[Learner]:
    columns = [items.index(item) for item in item_sum.items]
    suffix = f"-{item_sum.short_form}" if item_sum.short_form else ""
    rule = partial(Learner, view=View.POINTS, complexity=Complexity.SUM, item_sum=item_sum)
    if item_sum.cutoff is not None:
        yield rule(
            f"cutoff{suffix}",
            f"{item_sum.name} cut-off ({item_sum.cutoff} or more)",
            lambda _: SumRule(columns, item_sum.point_from, item_sum.cutoff),
            has_own_rule=True,
            is_reference=True,
        )
    yield rule(
        f"sum{suffix}", f"{item_sum.name} sum", lambda _: SumRule(columns, item_sum.point_from)
    )
