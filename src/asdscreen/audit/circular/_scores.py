"""The scores that a rule might cut, chosen without fitting anything to the outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import factorial, log

import numpy as np

from asdscreen.audit._rows import best_cuts, dichotomised, numbers, points, sampled
from asdscreen.cohorts import could_be_score, other_answers
from asdscreen.core import Bools, Cohort, Exclusion, Floats, Ints, ItemSum, policy, quoted
from asdscreen.stats import item_directions

_MOST_CATEGORIES = 12
_SCREENED_ROWS = 2_000
_LEAST_ANSWERED = 0.7


@dataclass(frozen=True, eq=False)
class Score:
    """One number a row, higher for the positive outcome, and how to say it.

    Attributes
    ----------
    words
        The subject of '... is 7 or more'.
    is_sum
        It is a questionnaire's sum or total, and so what a rule would most likely cut.
    negated
        `values` is minus the number that `words` names.
    search_penalty
        The log of the number of like scores tried, which the evidence must also outweigh.
    """

    values: Floats
    columns: tuple[str, ...]
    words: str
    published_cutoff: int | None = None
    is_sum: bool = False
    negated: bool = False
    search_penalty: float = 0.0

    def bound(self, cut: float) -> float:
        """Give the first value past the cut, as the file has it and to six digits."""
        least = float(self.values[self.values > cut].min())
        return float(f"{0 - least if self.negated else least:g}")

    def condition(self, cut: float) -> str:
        return f"{self.words} is {self.bound(cut):g} or {'less' if self.negated else 'more'}"


def sums_and_totals(cohort: Cohort) -> Iterator[Score]:
    """Give the plain sums, then the total columns."""
    for item_sum in cohort.sums:
        words = f"the sum of the {len(item_sum.items)} items"
        if item_sum.short_form:
            words = f"the {item_sum.name} short-form sum ({quoted(item_sum.items, most=10)})"
        score = Score(np.empty(0), item_sum.items, words, item_sum.cutoff, is_sum=True)
        yield from _sums(cohort, points(cohort, item_sum), score)
    for column in cohort.columns:
        if column.exclusion is Exclusion.TOTAL and cohort.frame[column.name].dtype == float:
            values = cohort.frame[column.name].to_numpy()
            if could_be_score(column.name, values, cohort.is_case):
                total = Score(values, (column.name,), f"the total '{column.name}'", is_sum=True)
                yield _towards_cases(total, cohort.is_case)


def recoded_sums(cohort: Cohort) -> Iterator[Score]:
    """Give the sums with backward items turned round, and with answers made into 0 or 1."""
    if not cohort.items:
        return
    answers = numbers(cohort, cohort.items)
    scale = answer_scale(answers)
    backward = item_directions(answers)[0] < 0
    keys = [(answers, "")]
    if backward.any():
        turned = np.where(backward, scale[0] + scale[-1] - answers, answers)
        keys.append((turned, f", with {quoted(np.array(cohort.items)[backward])} reversed,"))
    recoded = Score(np.empty(0), cohort.items, "", is_sum=True, search_penalty=0.5)
    for keyed, key_words in keys:
        if key_words:
            words = f"the sum of the {len(cohort.items)} items{key_words}"
            yield from _sums(cohort, keyed, replace(recoded, words=words))
        for least in scale[1:] if len(scale) > 2 else ():
            words = f"the number of items scoring {least:g} or more{key_words}"
            penalty = recoded.search_penalty + float(np.log(len(scale) - 1))
            counting = replace(recoded, words=words, search_penalty=penalty)
            yield from _sums(cohort, dichotomised(keyed, least), counting)


def answer_scale(answers: Floats) -> Floats:
    """Give the answers in use, in ascending order, or only the ends of a long scale."""
    some = answers[sampled(np.arange(len(answers)), _SCREENED_ROWS)]
    scale = np.unique(some[np.isfinite(some)])
    return scale if len(scale) <= _MOST_CATEGORIES else scale[[0, -1]]


def _sums(cohort: Cohort, added: Floats, score: Score) -> Iterator[Score]:
    """Give the sum of complete rows, then under each usual treatment of blanks."""
    sums = {"": added.sum(axis=1)}
    if np.isnan(sums[""]).any():
        answered = np.isfinite(added).mean(axis=1)
        # The sum of a nearly blank form says nothing, and its errors would pass for changed labels.
        so_far = np.where(answered >= _LEAST_ANSWERED, np.nansum(added, axis=1), np.nan)
        sums[" (a blank counting 0)"] = so_far
        sums[" (prorated for blanks)"] = so_far / answered
    for how, values in sums.items():
        yield _towards_cases(replace(score, values=values, words=score.words + how), cohort.is_case)


def _towards_cases(score: Score, is_case: Bools) -> Score:
    """Turn a score round if cases have less of it, as on a form that counts skills."""
    known = np.isfinite(score.values)
    cases, others = (score.values[known & side] for side in (is_case, ~is_case))
    if cases.sum() * len(others) >= others.sum() * len(cases):
        return score
    return replace(score, values=-score.values, negated=True, published_cutoff=None)


def single_columns(cohort: Cohort, judged: Ints) -> Iterator[Score]:
    """Give each item, and each covariate like a score, that alone comes near to the outcome."""
    items = set(cohort.items)
    names = [*cohort.items, *cohort.covariates]
    search_penalty = float(np.log(max(len(names), 1))) / 2
    screened = sampled(judged, _SCREENED_ROWS)
    for name in names:
        column = cohort.frame[name]
        if column.dtype != float:
            continue
        values = column.to_numpy()
        known = screened[np.isfinite(values[screened])]
        if len(known) < max(len(screened) / 2, 2):
            continue
        seen, is_case = values[known], cohort.is_case[known]
        errors = best_cuts(np.stack([seen, -seen]), is_case)[1]
        if errors.min() > policy.CIRCULAR_MOST_LABEL_NOISE * len(known):
            continue
        if name in items or could_be_score(name, seen, is_case):
            negated, is_total = bool(errors.argmin()), name not in items
            signed = -values if negated else values
            yield Score(
                signed,
                (name,),
                f"'{name}'",
                is_sum=is_total,
                negated=negated,
                search_penalty=search_penalty,
            )


@dataclass(frozen=True, eq=False)
class ItemSet:
    """A cohort with one set of answers as its items, where they are, and the penalty for trying."""

    cohort: Cohort
    where: str = ""
    search_penalty: float = 0.0

    def placed(self, score: Score) -> Score:
        return replace(
            score,
            words=self.where + score.words,
            search_penalty=score.search_penalty + self.search_penalty,
        )


def other_item_sets(cohort: Cohort) -> Iterator[ItemSet]:
    """Give the longest set first."""
    sets = other_answers(cohort)
    for found in sets:
        where, n_tried = f"in {found.name} ", len(sets) + bool(cohort.items)
        if order := found.guessed_order:
            where += f"(scored from 0 in the order {quoted(order, most=len(order))}) "
            n_tried *= factorial(len(order)) // 2
        sums = (ItemSum("Item", tuple(found.points)),)
        alone = replace(cohort, frame=found.points, columns=(), sums=sums)
        yield ItemSet(alone, where, log(n_tried) / 2)
