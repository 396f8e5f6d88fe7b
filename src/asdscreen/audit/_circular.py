"""An outcome that is only a rule on the answers."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from asdscreen.audit._blocks import Block, find_blocks, find_fitted_blocks
from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._fitted import fitted_steps
from asdscreen.audit._rows import first_rows, sampled, share
from asdscreen.audit._scores import Rule, Score, recoded_sums, single_columns, sums_and_totals
from asdscreen.audit._step import SUSPICIOUS, Step, weigh_step
from asdscreen.core import Bools, Cohort, Ints, counted, is_cry_feature

_MOST_PEOPLE = 20_000
_CONSEQUENCE = (
    "A model trained on this outcome only relearns the rule, so its accuracy says nothing about "
    "recognising autism. That needs an outcome from an independent assessment."
)


def check_circular(cohort: Cohort) -> Iterator[Finding]:
    """Try the simplest explanations first, and report the one that fits best."""
    if all(map(is_cry_feature, cohort.features)):
        return  # Nobody decided an outcome from features that we measured afterwards.
    judged = first_rows(cohort.group)
    some = sampled(judged, _MOST_PEOPLE)
    plain = list(sums_and_totals(cohort))
    rules = list(_steps(cohort, plain, some))
    if not _is_settled(rules):
        rules += _steps(cohort, chain(recoded_sums(cohort), single_columns(cohort, judged)), some)
    if not _is_settled(rules):
        rules += fitted_steps(cohort, judged)
    convincing = [rule for rule in rules if rule[1].is_convincing]
    blocks = [] if _is_settled(rules) else find_blocks(cohort, plain)
    if not convincing and not blocks:
        blocks = find_fitted_blocks(cohort)
    if blocks:
        yield _in_blocks(cohort, blocks)
    elif convincing:
        score, step = min(convincing, key=_misfit)
        message = f"The outcome is circular: {_describe(cohort, score, step)} {_CONSEQUENCE}"
        yield _circular(cohort, score, message)
    elif close := [rule for rule in rules if _is_close(rule)]:
        score, step = min(close, key=_misfit)
        yield Finding(
            "near-rule",
            Severity.WARNING,
            (cohort.outcome.column, *score.columns),
            f"The outcome is suspiciously close to a rule: {_describe(cohort, score, step)} Too "
            "few people are near that boundary to tell a rule from a very strong true signal. "
            "Ask how the outcome was decided before trusting any figure.",
        )


def _steps(cohort: Cohort, scores: Iterable[Score], people: Ints) -> Iterator[Rule]:
    for score in scores:
        if step := weigh_step(score.values[people], cohort.is_case[people], doubt=score.doubt):
            yield score, step


def _misfit(rule: Rule) -> float:
    """Rank by the share of errors, preferring a simple rule that covers more people."""
    score, step = rule
    return (step.n_errors + 1 + score.doubt) / step.n_people


def _is_settled(rules: list[Rule]) -> bool:
    return any(step.is_convincing and not step.n_errors for _, step in rules)


def _is_close(rule: Rule) -> bool:
    score, step = rule
    return step.evidence >= SUSPICIOUS or (not step.n_errors and not score.doubt)


def _in_blocks(cohort: Cohort, blocks: list[Block]) -> Finding:
    sentences = [
        f"{block.where[0].upper()}{block.where[1:]}, "
        + _describe(cohort, block.score, block.step, block.rows)
        for block in blocks[:5]
    ]
    n_rows = sum(int(block.rows.sum()) for block in blocks)
    opening = (
        f"The outcome is circular in {counted(len(blocks), 'block')} of the file, covering "
        f"{share(n_rows, cohort.n_rows)}."
    )
    return _circular(cohort, blocks[0].score, " ".join([opening, *sentences, _CONSEQUENCE]))


def _circular(cohort: Cohort, score: Score, message: str) -> Finding:
    columns = (cohort.outcome.column, *score.columns)
    return Finding("circular-outcome", Severity.CRITICAL, columns, message)


def _describe(cohort: Cohort, score: Score, step: Step, rows: Bools | bool = True) -> str:
    known = np.isfinite(score.values) & rows
    n_known = int(known.sum())
    n_agree = int(np.sum(((score.values > step.cut) == cohort.is_case)[known]))
    extent = f"all {n_known:,} rows" if n_agree == n_known else share(n_agree, n_known)
    if np.any(np.isnan(score.values) & rows):
        extent += " with no blank there"
    words = (
        f"'{cohort.outcome.column}' is '{cohort.outcome.positive}' when "
        f"{score.condition(step.cut)}, and otherwise not. This holds in {extent}."
    )
    if score.published_cutoff is None:
        return words
    published = score.values[known] >= score.published_cutoff
    if np.array_equal(published, score.values[known] > step.cut):
        return f"{words} That is the published cut-off."
    return f"{words} That is not the published cut-off, which is {score.published_cutoff} or more."
