"""Checks on answers: patterns far too frequent to be real, and items that run against the rest."""

from collections.abc import Iterator

import numpy as np

from asdscreen.audit._finding import (
    Finding,
    Severity,
    row_list,
    row_span,
    share,
    share_evidence,
    span_evidence,
)
from asdscreen.audit._rows import (
    MOST_ROWS_CORRELATED,
    is_sorted,
    numbers,
    row_keys,
    runs,
    sampled,
)
from asdscreen.core import (
    SUGGESTED_INSTRUMENT,
    Bools,
    Cohort,
    Floats,
    Ints,
    counted,
    first_rows,
    listed,
    policy,
)
from asdscreen.features import Consistency, first_answers
from asdscreen.stats import backward_items, item_directions

_MOST_IN_A_BLOCK = 5
_NARROW = 2
_N_COMMONEST = 10


def check_patterns(cohort: Cohort) -> Iterator[Finding]:
    if not cohort.items:
        return
    people = cohort.first_forms(cohort.person)
    answers = numbers(cohort, cohort.items)[people]
    complete = np.isfinite(answers).all(axis=1)
    people, answers = people[complete], answers[complete]
    if len(people) < policy.PATTERN_LEAST_PEOPLE:
        return
    pattern = row_keys(answers)
    counts = np.bincount(pattern)
    commonest = np.argsort(-counts, kind="stable")[:_N_COMMONEST]
    commonest = commonest[
        counts[commonest]
        >= max(policy.PATTERN_LEAST_PEOPLE, policy.PATTERN_LEAST_SHARE * len(people))
    ]
    if block := _monotonous_block(pattern, commonest, answers.sum(axis=1), cohort.is_case[people]):
        in_block = np.unique(pattern[block])
        commonest = np.setdiff1d(commonest, in_block)
        span = people[block.start], people[block.stop - 1] + 1
        yield Finding(
            "frequent-pattern",
            Severity.CRITICAL,
            cohort.items,
            f"The {block.stop - block.start:,} people in "
            f"{row_span(cohort, *span)} have only "
            f"{counted(len(in_block), 'answer pattern')} between them, while the file as a whole "
            f"has {len(counts):,}. Real answers vary far more, so these look filled in or made "
            "up. They were kept; remove them unless their source can be confirmed.",
            share_evidence(block.stop - block.start, len(people), "people")
            | span_evidence(cohort, *span)
            | {"patterns": len(in_block), "of_patterns": len(counts)},
        )
    if isolated := list(_isolated(answers[first_rows(pattern)], counts, commonest, answers)):
        rows = cohort.frame.index[people[np.isin(pattern, isolated)]]
        yield Finding(
            "frequent-pattern",
            Severity.WARNING,
            cohort.items,
            f"{share(len(rows), len(people), 'person', 'people')} share just "
            f"{counted(len(isolated), 'answer pattern')}, although patterns that differ by one "
            f"answer are rare: {row_list(rows)}. These may be defaults, copies or made-up rows. "
            "They were kept; check their source.",
            share_evidence(len(rows), len(people), "people")
            | {"patterns": len(isolated), "of_patterns": len(counts)},
        )


def _monotonous_block(pattern: Ints, commonest: Ints, sums: Floats, is_case: Bools) -> slice | None:
    """Find a long stretch of very few patterns that neither chance nor sorting explains."""
    found, most_surprisal = None, policy.PATTERN_BLOCK_SURPRISAL
    for n_patterns in range(2, min(len(commonest), _MOST_IN_A_BLOCK) + 1):
        is_common = np.isin(pattern, commonest[:n_patterns])
        starts, stops = runs(is_common)
        longest = int(is_common[starts].argmax())
        block = slice(int(starts[longest]), int(stops[longest]))
        if block.stop - block.start < policy.PATTERN_SHORTEST_BLOCK or is_sorted(sums[block]):
            continue
        usual = np.bincount(is_case, is_common, 2) / np.maximum(np.bincount(is_case, None, 2), 1)
        surprisal = -np.log(usual[is_case[block].astype(int)]).sum()
        if surprisal > most_surprisal and not _is_floor(block, is_common, sums):
            found, most_surprisal = block, surprisal
    return found


def _is_floor(block: slice, is_common: Bools, sums: Floats) -> bool:
    """Tell whether the block has much the same sum, and that alone explains its few patterns.

    A community site, say, can have hardly anyone who endorses more than an item or two.
    """
    level = np.unique(sums, return_inverse=True)[1]
    n_levels, outside = level.max() + 1, np.delete(level, block)
    n_common = np.bincount(outside, np.delete(is_common, block), n_levels)
    usual = (n_common + 0.5) / (np.bincount(outside, None, n_levels) + 1)
    return bool(
        np.ptp(sums[block]) <= _NARROW
        and -np.log(usual[level[block]]).sum() < policy.PATTERN_BLOCK_SURPRISAL
    )


def _isolated(distinct: Floats, counts: Ints, commonest: Ints, answers: Floats) -> Iterator[int]:
    """Give the patterns that tower over those one answer away, as no natural pattern does."""
    if not len(commonest):
        return
    direction = item_directions(answers)[0]
    ends = (answers * direction).min(axis=0), (answers * direction).max(axis=0)
    for pattern in commonest:
        near = counts[np.count_nonzero(distinct != distinct[pattern], axis=1) == 1]
        # People beyond the scale's reach pile up at its ends, so those are allowed far more.
        is_end = any(np.array_equal(distinct[pattern] * direction, end) for end in ends)
        natural = 2 * (near.sum() + 2) if is_end else near.max(initial=0) + 1
        if counts[pattern] >= policy.PATTERN_TIMES_ITS_NEIGHBOURS * natural:
            yield int(pattern)


def check_keying(cohort: Cohort) -> Iterator[Finding]:
    """The figure quoted is the usual item-rest correlation, with the rest as they are."""
    if not cohort.items:
        return
    people = sampled(cohort.first_forms(cohort.group), MOST_ROWS_CORRELATED)
    backward = backward_items(numbers(cohort, cohort.items)[people], cohort.is_case[people])
    done = "The answers were used as they are; check them against the scoring key."
    if cohort.sums[0].backward:
        places = [cohort.items.index(item) + 1 for item in cohort.sums[0].backward]
        done = (
            "With no key to go by, each fold turned the items to run one way before adding them. "
            f"The whole file suggests reversed = {places}, as {SUGGESTED_INSTRUMENT} among the "
            "results has it. Check that against the form's own key."
        )
    if not len(backward):
        return
    plain = Consistency.of(first_answers(cohort)[1]).without_each_item()["item_rest"]
    if len(backward := backward[plain[backward].notna()]):
        named = listed((f"'{cohort.items[i]}' ({plain[i]:.2f})" for i in backward), most=10)
        yield Finding(
            "reversed-item",
            Severity.WARNING,
            tuple(cohort.items[i] for i in backward),
            f"{counted(len(backward), 'item runs', 'items run')} against the others (item-rest "
            f"correlations in brackets): {named}. Such an item may be keyed backwards, which "
            f"weakens a plain sum. {done}",
            {
                "items": len(backward),
                "of_items": len(cohort.items),
                "lowest_correlation": plain[backward].min(),
            },
        )
