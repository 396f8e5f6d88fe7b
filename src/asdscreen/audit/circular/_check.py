"""The search for a rule, from the simplest explanation to the most elaborate."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import numpy as np

from asdscreen.audit._finding import Finding
from asdscreen.audit._keying import item_directions, standardised
from asdscreen.audit._rows import first_rows, numbers, sampled
from asdscreen.audit.circular._blocks import find_blocks, find_fitted_blocks
from asdscreen.audit.circular._fitted import fitted_rules
from asdscreen.audit.circular._rule import Rule
from asdscreen.audit.circular._scores import Score, recoded_sums, single_columns, sums_and_totals
from asdscreen.audit.circular._step import weigh_step
from asdscreen.audit.circular._verdicts import circular, circular_in_blocks, near_rule
from asdscreen.audit.circular._views import View, other_views
from asdscreen.core import Cohort, Ints, policy

_MOST_PEOPLE = 20_000
_MOST_SEARCHED = 4
"""The sets of answers in which weights and blocks are sought too."""


def check_circular(cohort: Cohort) -> Iterator[Finding]:
    if cohort.is_acoustic:
        return  # Nobody decided an outcome from features that we measured afterwards.
    judged = first_rows(cohort.group)
    some = sampled(judged, _MOST_PEOPLE)
    views = [View(cohort)]
    plain = list(sums_and_totals(cohort))
    rules = list(_weighed(cohort, plain, some))
    if not _is_settled(rules):
        views += other_views(cohort)
        others = [view.placed(each) for view in views[1:] for each in sums_and_totals(view.cohort)]
        recoded = (view.placed(each) for view in views for each in recoded_sums(view.cohort))
        rules += _weighed(cohort, chain(others, recoded, single_columns(cohort, judged)), some)
        rules = [rule for rule in rules if not _is_only_a_strong_item(rule, views, some)]
        plain += others[:_MOST_SEARCHED]
    for view in views[:_MOST_SEARCHED]:
        if not _is_settled(rules):
            fitted = fitted_rules(view.cohort, judged, view.doubt)
            placed = (Rule(view.placed(rule.score), rule.step) for rule in fitted)
            rules += (rule for rule in placed if not _is_only_a_strong_item(rule, views, some))
    convincing = [rule for rule in rules if rule.is_convincing]
    blocks = [] if _is_settled(rules) else find_blocks(cohort, plain)
    if not convincing and not blocks:
        blocks = find_fitted_blocks(cohort)
    if blocks:
        yield circular_in_blocks(cohort, blocks)
    elif convincing:
        yield circular(cohort, min(convincing, key=attrgetter("misfit")))
    elif suspicious := [rule for rule in rules if rule.is_suspicious]:
        yield near_rule(cohort, min(suspicious, key=attrgetter("misfit")))


def _weighed(cohort: Cohort, scores: Iterable[Score], people: Ints) -> Iterator[Rule]:
    for score in scores:
        if step := weigh_step(score.values[people], cohort.is_case[people], doubt=score.doubt):
            yield Rule(score, step)


def _is_only_a_strong_item(rule: Rule, views: list[View], people: Ints) -> bool:
    """Tell whether the other items explain one item's exceptions. Changed labels fall anywhere.

    The test is for a trend in the rest of the sum, within each side of the cut (Mantel 1963).
    """
    name, *more = rule.score.columns
    cohort = next((view.cohort for view in views if name in view.cohort.items), None)
    if more or cohort is None or not rule.step.n_errors:
        return False
    people = people[np.isfinite(rule.score.values[people])]
    answers = numbers(cohort, tuple(item for item in cohort.items if item != name))[people]
    rest = standardised(answers) @ item_directions(answers)[0]
    above = rule.score.values[people] > rule.step.cut
    trend = variance = 0.0
    for side in (above, ~above):
        if side.any():
            is_case = cohort.is_case[people[side]]
            trend += (rest[side] - rest[side].mean()) @ is_case
            variance += side.sum() * rest[side].var() * is_case.var()
    return bool(trend**2 > policy.CIRCULAR_STRONG_ITEM_Z**2 * variance + 1e-12)


def _is_settled(rules: list[Rule]) -> bool:
    return any(rule.is_convincing and not rule.step.n_errors for rule in rules)
