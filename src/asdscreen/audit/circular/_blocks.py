"""Parts of a stacked file in which the outcome is a cut-off on a score."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from asdscreen.audit._finding import row_span
from asdscreen.audit._rows import is_sorted, sampled
from asdscreen.audit.circular._fitted import fitted_rules, fitted_to_parts
from asdscreen.audit.circular._scores import Score
from asdscreen.audit.circular._step import OutcomeRule, weigh_step
from asdscreen.core import Bools, Cohort, Floats, Ints, first_rows, policy
from asdscreen.stats import counts_by_outcome

_MOST_LEVELS = 100
_MOST_CHUNKS = 5_000
_MOST_BLOCKS = 6
_MOST_CATEGORIES = 30
_LABEL_NOISES = (0.002, 0.04)
_STANDS_OUT = 8.0
_SEARCH_PENALTY = 1.0
_PART = 200
_MOST_PARTS = 30

_Weigh = Callable[[Ints], Iterator[OutcomeRule]]
"""Gives the rules that may hold among some people."""


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows, the words for where they are, and the rule that holds in them."""

    rows: Bools
    where: str
    rule: OutcomeRule


def find_blocks(cohort: Cohort, scores: list[Score]) -> list[Block]:
    """Give the blocks of the score and the split, by covariate or position, that explain most."""

    def weigh(score: Score, people: Ints) -> Iterator[OutcomeRule]:
        if step := weigh_step(
            score.values[people], cohort.is_case[people], search_penalty=_SEARCH_PENALTY
        ):
            yield OutcomeRule(score, step)

    splits = (_best_split(cohort, score.values, partial(weigh, score)) for score in scores)
    return max(splits, key=_explained, default=[])


def find_fitted_blocks(cohort: Cohort) -> list[Block]:
    """Scan with rules fitted to parts of the file, then fit and judge each block afresh."""

    def weigh(people: Ints) -> Iterator[OutcomeRule]:
        # The smaller the block, the more places and lengths it was picked from.
        place_penalty = 1.5 * np.log(cohort.n_people / len(people))
        return fitted_rules(cohort, people, _SEARCH_PENALTY + place_penalty)

    if not cohort.items:
        return []
    splits = (
        _best_split(cohort, rough, weigh) for rough in fitted_to_parts(cohort, _parts(cohort))
    )
    return max(splits, key=_explained, default=[])


def _parts(cohort: Cohort) -> Iterator[Ints]:
    """Give overlapping stretches of people, and the people at the covariates' large levels."""
    people = cohort.first_forms(cohort.group)
    if len(people) < 1.25 * _PART:
        return
    n_stretches = min(3 * len(people) // _PART, _MOST_PARTS)
    for start in np.linspace(0, len(people) - _PART, n_stretches).astype(int):
        yield people[start : start + _PART]
    people = sampled(people, _PART * _MOST_PARTS)
    for name in cohort.covariates[:_MOST_PARTS]:
        codes = pd.factorize(cohort.frame[name].iloc[people], use_na_sentinel=False)[0]
        for code in np.flatnonzero(np.bincount(codes) >= 0.75 * _PART)[:6]:
            yield sampled(people[codes == code], _PART)


def _best_split(cohort: Cohort, values: Floats, weigh: _Weigh) -> list[Block]:
    judged = cohort.first_forms(cohort.person)
    judged = judged[np.isfinite(values[judged])]
    if len(judged) < 50 or np.ptp(values[judged]) == 0:
        return []
    scan = _Scan(cohort, values, judged, weigh)
    splits = [list(scan.by_category(name)) for name in cohort.covariates]
    stretches = sorted(scan.by_position(), key=lambda block: block.rows.argmax())
    return max([*splits, stretches], key=_explained)


def _explained(blocks: list[Block]) -> float:
    """Count the people in these blocks, less a heavy penalty for each who breaks the rule."""
    steps = (block.rule.step for block in blocks)
    return sum(step.n_people - step.n_errors / policy.CIRCULAR_MOST_LABEL_NOISE for step in steps)


class _Scan:
    """A scan statistic (Kulldorff 1997): a step against the whole file's rate at each score.

    A cell is a level of the score with one outcome. A rule is a cut with a rate of label noise.
    """

    def __init__(self, cohort: Cohort, values: Floats, judged: Ints, weigh: _Weigh) -> None:
        self.cohort, self.values, self.judged, self.weigh = cohort, values, judged, weigh
        values = values[judged]
        levels = np.unique(values)
        cuts = (levels[1:] + levels[:-1]) / 2
        cuts = cuts[:: -(-len(cuts) // _MOST_LEVELS)]
        place, is_case = np.searchsorted(cuts, values), cohort.is_case[judged]
        self.cell = 2 * place + is_case
        counts = counts_by_outcome(place, is_case, len(cuts) + 1)
        usual = ((counts + 0.25) / (counts.sum(axis=1, keepdims=True) + 0.5)).ravel()
        level, outcome = np.divmod(np.arange(counts.size), 2)
        wrong = (level > np.arange(len(cuts))[:, None]) != outcome
        usual_error = np.where(wrong, usual, 1 - usual)
        errors = [np.minimum(usual_error, label_noise) for label_noise in _LABEL_NOISES]
        self.gains = np.vstack([np.log(np.where(wrong, e, 1 - e) / usual) for e in errors])
        self.wrong = np.tile(wrong, (len(_LABEL_NOISES), 1))

    def by_category(self, name: str) -> Iterator[Block]:
        codes, categories = pd.factorize(self.cohort.frame[name])
        if not 2 <= len(categories) <= _MOST_CATEGORIES:
            return
        gains = self.gains @ self._counts(codes[self.judged] + 1, len(categories) + 1)[:, 1:]
        search = 2 * np.log(len(categories)) + np.log(len(self.cohort.covariates))
        for code in np.flatnonzero(gains.max(axis=0) > _STANDS_OUT + search):
            rows, value = codes == code, categories[code]
            shown = f"'{value}'" if isinstance(value, str) else f"{value:g}"
            where = f"Where '{name}' is {shown}"
            first, last = np.flatnonzero(rows)[[0, -1]]
            if rows[first:last].all():
                where = f"In {row_span(self.cohort, first, last + 1)}, where '{name}' is {shown}"
            if block := self._judge(rows, where):
                yield block

    def by_position(self) -> Iterator[Block]:
        n_people = len(self.judged)
        size = -(-n_people // _MOST_CHUNKS)
        counts = self._counts(np.arange(n_people) // size, -(-n_people // size))
        gains = self.gains @ counts
        taken = np.zeros(counts.shape[1], bool)
        search = float(np.log(len(taken)))
        for _ in range(_MOST_BLOCKS):
            rule, start, stop, gain = _best_stretch(np.where(taken, -1e6, gains))
            if gain < _STANDS_OUT + search:
                return
            breaks = np.flatnonzero(taken | (self.wrong[rule] @ counts > 0))
            start = int(breaks[breaks < start].max(initial=-1)) + 1
            stop = int(breaks[breaks >= stop].min(initial=len(taken)))
            taken[start:stop] = True
            first = int(self.judged[start * size]) if start else 0
            end = int(self.judged[stop * size]) if stop < len(taken) else self.cohort.n_rows
            rows = np.zeros(self.cohort.n_rows, bool)
            rows[first:end] = True
            where = f"In about {row_span(self.cohort, first, end)}"
            is_natural = _is_mixed(self.cohort.is_case[rows]) and not is_sorted(self.values[rows])
            if is_natural and (block := self._judge(rows, where)):
                yield block

    def _counts(self, part: Ints, n_parts: int) -> Floats:
        """Count the people in each cell (rows) of each part of the file (columns)."""
        size = self.gains.shape[1] * n_parts
        counts = np.bincount(self.cell * n_parts + part, minlength=size)
        return counts.reshape(-1, n_parts).astype(float)

    def _judge(self, rows: Bools, where: str) -> Block | None:
        people = self.judged[rows[self.judged]]
        people = people[first_rows(self.cohort.group[people])]
        return next(
            (Block(rows, where, rule) for rule in self.weigh(people) if rule.is_certain), None
        )


def _best_stretch(gains: Floats) -> tuple[int, int, int, float]:
    """Give the row, start, stop and sum of the stretch of a row with the largest sum."""
    running = np.cumsum(np.pad(gains, ((0, 0), (1, 0))), axis=1)
    rise = running - np.minimum.accumulate(running, axis=1)
    rule, stop = divmod(int(rise.argmax()), rise.shape[1])
    return rule, int(running[rule, : stop + 1].argmin()), stop, float(rise[rule, stop])


def _is_mixed(is_case: Bools) -> bool:
    """Say whether the outcomes alternate. Sorting makes false steps where they do not."""
    by_chance = 2 * len(is_case) * is_case.mean() * (1 - is_case.mean())
    return bool(np.count_nonzero(np.diff(is_case)) >= max(6, by_chance / 4))
