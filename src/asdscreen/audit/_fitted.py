"""Scores whose weights are fitted to the outcome, and so are judged on held-out people."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from asdscreen.audit._rows import dichotomised, numbers, sampled
from asdscreen.audit._scores import Score, answer_scale
from asdscreen.audit._step import Step, weigh_step
from asdscreen.audit._weights import could_be_linear, fit_rule, held_out_margins
from asdscreen.core import Cohort, Floats, Ints, listed, quoted

_MOST_PEOPLE = 3_000
_MOST_COLUMNS = 100
_LEAST_A_SIDE = 8


def fitted_steps(cohort: Cohort, judged: Ints) -> Iterator[tuple[Score, Step]]:
    """Give each fitted score with its cut from everyone and its evidence from held-out people.

    `judged` has one row a group, so no person or copy is on both sides of a split.
    """
    columns = cohort.items or tuple(n for n in cohort.features if cohort.frame[n].dtype == float)
    if not 2 <= len(columns) <= _MOST_COLUMNS:
        return
    for answers, coding in _codings(numbers(cohort, columns), has_scale=bool(cohort.items)):
        people = sampled(judged[np.isfinite(answers).all(axis=1)[judged]], _MOST_PEOPLE)
        known, is_case = answers[people], cohort.is_case[people]
        if min(is_case.sum(), (~is_case).sum()) < _LEAST_A_SIDE or not could_be_linear(
            known, is_case
        ):
            continue
        weights, cut = fit_rule(known, is_case)
        is_whole = bool(np.all(weights == np.round(weights)))
        step = weigh_step(held_out_margins(known, is_case), is_case, 0.0, blurred=not is_whole)
        if step and weights.any():
            used = tuple(name for name, weight in zip(columns, weights, strict=True) if weight)
            words = _words(used, weights[weights != 0]) + coding
            yield Score(answers @ weights, used, words, doubt=0.5), replace(step, cut=cut)


def _codings(answers: Floats, *, has_scale: bool) -> Iterator[tuple[Floats, str]]:
    yield answers, ""
    if not has_scale:
        return
    if np.isnan(answers).any(axis=1).mean() > 0.1:
        yield np.nan_to_num(answers), " (a blank counting 0)"
    scale = answer_scale(answers)
    for least in scale[1:] if len(scale) > 2 else ():
        yield dichotomised(answers, least), f" (an item counting 1 at {least:g} or more)"


def _words(columns: tuple[str, ...], weights: Floats) -> str:
    if np.all(weights == 1):
        return f"the sum of {quoted(columns, most=25)}"
    terms = [
        f"{weights[i]:.2g} × '{columns[i]}'" for i in np.argsort(-np.abs(weights), stable=True)
    ]
    return f"the sum of {listed(terms, most=25)}"
