"""A rule, put in words."""

from dataclasses import replace

import numpy as np

from asdscreen.audit._finding import Finding, Severity
from asdscreen.audit._words import share, share_evidence, span_evidence
from asdscreen.audit.circular._blocks import Block
from asdscreen.audit.circular._rule import Rule
from asdscreen.core import Bools, Cohort, counted

_MOST_BLOCKS_DESCRIBED = 5
_CONSEQUENCE = (
    "A model trained on this outcome only relearns the rule, so its accuracy says nothing about "
    "recognising autism. That needs an outcome from an independent assessment."
)


def circular(cohort: Cohort, rule: Rule) -> Finding:
    if rule.is_certain:
        return _critical(cohort, rule, f"The outcome is circular: {_describe(cohort, rule)}")
    return _critical(
        cohort,
        rule,
        f"The outcome is very probably circular: {_describe(cohort, rule)} An independent "
        "assessment seldom agrees with a questionnaire on everyone, though with so few people "
        "near the cut-off it could, so ask how the outcome was decided.",
    )


def circular_in_blocks(cohort: Cohort, blocks: list[Block]) -> Finding:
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


def near_rule(cohort: Cohort, rule: Rule) -> Finding:
    return Finding(
        "near-rule",
        Severity.WARNING,
        (cohort.outcome.column, *rule.score.columns),
        f"The outcome is suspiciously close to a rule: {_describe(cohort, rule)} Too few people "
        "are near that boundary to tell a rule from a very strong true signal. Ask how the outcome "
        "was decided before trusting any figure.",
        _evidence(cohort, rule),
    )


def _critical(cohort: Cohort, rule: Rule, claim: str, rows: Bools | bool = True) -> Finding:
    columns = (cohort.outcome.column, *rule.score.columns)
    message, evidence = f"{claim} {_CONSEQUENCE}", _evidence(cohort, rule, rows)
    return Finding("circular-outcome", Severity.CRITICAL, columns, message, evidence)


def _agreement(cohort: Cohort, rule: Rule, rows: Bools | bool) -> tuple[int, int]:
    """Count the rows in which the rule gives the outcome, and those that have a score."""
    known = np.isfinite(rule.score.values) & rows
    agrees = (rule.score.values > rule.step.cut) == cohort.is_case
    return int(agrees[known].sum()), int(known.sum())


def _evidence(cohort: Cohort, rule: Rule, rows: Bools | bool = True) -> dict[str, float]:
    score = rule.score
    evidence = {
        "at_most" if score.negated else "at_least": score.bound(rule.step.cut),
        **share_evidence(*_agreement(cohort, rule, rows)),
        "log_likelihood_ratio": rule.step.evidence,
    }
    if score.published_cutoff is not None:
        evidence["published_cutoff"] = score.published_cutoff
    return evidence


def _describe(cohort: Cohort, rule: Rule, rows: Bools | bool = True) -> str:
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
