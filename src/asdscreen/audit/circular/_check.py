"""The search for a rule, from the simplest explanation to the most elaborate, and its finding."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from operator import attrgetter

import numpy as np

from asdscreen.audit._finding import Finding, Severity, share, share_evidence, span_evidence
from asdscreen.audit._rows import numbers, sampled
from asdscreen.audit.circular._blocks import Block, find_blocks, find_fitted_blocks
from asdscreen.audit.circular._fitted import fitted_rules
from asdscreen.audit.circular._scores import (
    ItemSet,
    Score,
    other_item_sets,
    recoded_sums,
    single_columns,
    sums_and_totals,
)
from asdscreen.audit.circular._step import OutcomeRule, weigh_step
from asdscreen.core import Bools, Cohort, Ints, counted, policy
from asdscreen.stats import item_directions, unit_columns

_MOST_BLOCKS_DESCRIBED = 5
_CONSEQUENCE = (
    "A model trained on this outcome only relearns the rule, so its accuracy says nothing about "
    "recognising autism. That needs an outcome from an independent assessment."
)

_MOST_PEOPLE = 20_000
_MOST_SEARCHED = 4
"""The sets of answers in which weights and blocks are sought too."""


def check_circular(cohort: Cohort) -> Iterator[Finding]:
    if not cohort.modality.is_questionnaire:
        return  # Nobody decided an outcome from features that we measured afterwards.
    judged = cohort.first_forms(cohort.group)
    some = sampled(judged, _MOST_PEOPLE)
    item_sets = [ItemSet(cohort)]
    plain = list(sums_and_totals(cohort))
    rules = list(_weighed(cohort, plain, some))
    if not _is_settled(rules):
        item_sets += other_item_sets(cohort)
        others = [
            item_set.placed(each)
            for item_set in item_sets[1:]
            for each in sums_and_totals(item_set.cohort)
        ]
        recoded = (
            item_set.placed(each)
            for item_set in item_sets
            for each in recoded_sums(item_set.cohort)
        )
        rules += _weighed(cohort, chain(others, recoded, single_columns(cohort, judged)), some)
        rules = [rule for rule in rules if not _is_only_a_strong_item(rule, item_sets, some)]
        plain += others[:_MOST_SEARCHED]
    for item_set in item_sets[:_MOST_SEARCHED]:
        if not _is_settled(rules):
            fitted = fitted_rules(item_set.cohort, judged, item_set.search_penalty)
            placed = (OutcomeRule(item_set.placed(rule.score), rule.step) for rule in fitted)
            rules += (rule for rule in placed if not _is_only_a_strong_item(rule, item_sets, some))
    convincing = [rule for rule in rules if rule.is_convincing]
    blocks = [] if _is_settled(rules) else find_blocks(cohort, plain)
    if not convincing and not blocks:
        blocks = find_fitted_blocks(cohort)
    if blocks:
        yield _circular_in_blocks(cohort, blocks)
    elif convincing:
        yield _circular(cohort, min(convincing, key=attrgetter("misfit")))
    elif suspicious := [rule for rule in rules if rule.is_suspicious]:
        yield _near_rule(cohort, min(suspicious, key=attrgetter("misfit")))


def _weighed(cohort: Cohort, scores: Iterable[Score], people: Ints) -> Iterator[OutcomeRule]:
    for score in scores:
        values, is_case = score.values[people], cohort.is_case[people]
        if step := weigh_step(values, is_case, search_penalty=score.search_penalty):
            yield OutcomeRule(score, step)


def _is_only_a_strong_item(rule: OutcomeRule, item_sets: list[ItemSet], people: Ints) -> bool:
    """Tell whether the other items explain one item's exceptions. Changed labels fall anywhere.

    The test is for a trend in the rest of the sum, within each side of the cut (Mantel 1963).
    """
    name, *more = rule.score.columns
    cohort = next((each.cohort for each in item_sets if name in each.cohort.items), None)
    if more or cohort is None or not rule.step.n_errors:
        return False
    people = people[np.isfinite(rule.score.values[people])]
    answers = numbers(cohort, tuple(item for item in cohort.items if item != name))[people]
    rest = unit_columns(answers) @ item_directions(answers)[0]
    above = rule.score.values[people] > rule.step.cut
    trend = variance = 0.0
    for side in (above, ~above):
        if side.any():
            is_case = cohort.is_case[people[side]]
            trend += (rest[side] - rest[side].mean()) @ is_case
            variance += side.sum() * rest[side].var() * is_case.var()
    return bool(trend**2 > policy.CIRCULAR_STRONG_ITEM_Z**2 * variance + 1e-12)


def _is_settled(rules: list[OutcomeRule]) -> bool:
    return any(rule.is_convincing and not rule.step.n_errors for rule in rules)


def _circular(cohort: Cohort, rule: OutcomeRule) -> Finding:
    if rule.is_certain:
        return _critical(cohort, rule, f"The outcome is circular: {_describe(cohort, rule)}")
    return _critical(
        cohort,
        rule,
        f"The outcome is very probably circular: {_describe(cohort, rule)} An independent "
        "assessment seldom agrees with a questionnaire on everyone, though with so few people "
        "near the cut-off it could, so ask how the outcome was decided.",
    )


def _circular_in_blocks(cohort: Cohort, blocks: list[Block]) -> Finding:
    """The finding's columns, and the numbers of its rule, are those of the first block."""
    n_rows = sum(int(block.rows.sum()) for block in blocks)
    sentences = [
        f"The outcome is circular in {counted(len(blocks), 'block')} of the file, covering "
        f"{share(n_rows, cohort.n_rows)}.",
        *(
            f"{block.where}, {_describe(cohort, block.rule, block.rows)}"
            for block in blocks[:_MOST_BLOCKS_DESCRIBED]
        ),
    ]
    first = blocks[0]
    start, last = np.flatnonzero(first.rows)[[0, -1]]
    in_blocks = {"blocks": len(blocks), "rows_in_blocks": n_rows}
    finding = _critical(cohort, first.rule, " ".join(sentences), first.rows)
    evidence = {**finding.evidence, **span_evidence(cohort, start, last + 1), **in_blocks}
    return replace(finding, evidence=evidence)


def _near_rule(cohort: Cohort, rule: OutcomeRule) -> Finding:
    return Finding(
        "near-rule",
        Severity.WARNING,
        (cohort.outcome.column, *rule.score.columns),
        f"The outcome is suspiciously close to a rule: {_describe(cohort, rule)} Too few people "
        "are near that boundary to tell a rule from a very strong true signal. Ask how the outcome "
        "was decided before trusting any figure.",
        _evidence(cohort, rule),
    )


def _critical(cohort: Cohort, rule: OutcomeRule, claim: str, rows: Bools | bool = True) -> Finding:
    columns = (cohort.outcome.column, *rule.score.columns)
    message, evidence = f"{claim} {_CONSEQUENCE}", _evidence(cohort, rule, rows)
    return Finding("circular-outcome", Severity.CRITICAL, columns, message, evidence)


def _agreement(cohort: Cohort, rule: OutcomeRule, rows: Bools | bool) -> tuple[int, int]:
    """Count the rows in which the rule gives the outcome, and those that have a score."""
    known = np.isfinite(rule.score.values) & rows
    agrees = (rule.score.values > rule.step.cut) == cohort.is_case
    return int(agrees[known].sum()), int(known.sum())


def _evidence(cohort: Cohort, rule: OutcomeRule, rows: Bools | bool = True) -> dict[str, float]:
    score = rule.score
    evidence = {
        "at_most" if score.negated else "at_least": score.bound(rule.step.cut),
        **share_evidence(*_agreement(cohort, rule, rows)),
        "log_likelihood_ratio": rule.step.log_lr,
    }
    if score.published_cutoff is not None:
        evidence["published_cutoff"] = score.published_cutoff
    return evidence


def _describe(cohort: Cohort, rule: OutcomeRule, rows: Bools | bool = True) -> str:
    score, cut = rule.score, rule.step.cut
    known = np.isfinite(score.values) & rows
    n_agree, n_known = _agreement(cohort, rule, rows)
    extent = f"all {n_known:,} rows" if n_agree == n_known else share(n_agree, n_known)
    if np.any(np.isnan(score.values) & rows):
        extent += " that have enough answers"
    words = (
        f"'{cohort.outcome.column}' is '{cohort.outcome.positive}' when {score.condition(cut)}, "
        f"and otherwise not. This holds in {extent}."
    )
    if score.published_cutoff is None:
        return words
    published = score.values[known] >= score.published_cutoff
    if np.array_equal(published, score.values[known] > cut):
        return f"{words} That is the published cut-off."
    return f"{words} That is not the published cut-off, which is {score.published_cutoff} or more."
