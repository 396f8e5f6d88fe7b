"""Scores whose weights are fitted to the outcome, and so are judged on held-out people."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from asdscreen.audit._rows import dichotomised, numbers, sampled
from asdscreen.audit._scores import Score, answer_scale
from asdscreen.audit._step import MOST_CHANGED, Step, weigh_step
from asdscreen.audit._weights import fit_rule, held_out_margins, training_error
from asdscreen.core import Cohort, Floats, Ints, listed, quoted

_MOST_PEOPLE = 3_000
_MOST_COLUMNS = 100
_LEAST_A_SIDE = 8

_Recode = Callable[[Floats], Floats]


def fitted_steps(cohort: Cohort, judged: Ints) -> Iterator[tuple[Score, Step]]:
    """Give each fitted score with its cut from everyone and its evidence from held-out people.

    `judged` has one row a group, so no person or copy is on both sides of a split.
    """
    columns = cohort.items or tuple(n for n in cohort.features if cohort.frame[n].dtype == float)
    if not 2 <= len(columns) <= _MOST_COLUMNS:
        return
    answers = numbers(cohort, columns)
    people = sampled(judged, _MOST_PEOPLE)
    trials = []
    for recode, coding in _codings(answers[people], has_scale=bool(cohort.items)):
        coded = recode(answers[people])
        complete = np.isfinite(coded.sum(axis=1))
        known, is_case = coded[complete], cohort.is_case[people[complete]]
        if min(is_case.sum(), (~is_case).sum()) >= _LEAST_A_SIDE:
            trials.append((training_error(known, is_case), known, is_case, recode, coding))
    least = min((error for error, *_ in trials), default=1.0)
    doubt = 0.5 + float(np.log(max(len(trials), 1))) / 2
    for error, known, is_case, recode, coding in trials:
        if error > min(least + 1 / len(known), MOST_CHANGED):
            continue
        weights, cut = fit_rule(known, is_case)
        is_whole = bool(np.all(weights == np.round(weights)))
        margins = held_out_margins(known, is_case)
        if step := weigh_step(margins, is_case, 0.0, doubt=doubt, blurred=not is_whole):
            used = np.flatnonzero(weights)
            names = tuple(columns[i] for i in used)
            values = recode(answers[:, used]) @ weights[used]
            if np.any(values > cut):
                score = Score(values, names, _words(names, weights[used]) + coding, doubt=doubt)
                yield score, replace(step, cut=cut)


def _codings(answers: Floats, *, has_scale: bool) -> Iterator[tuple[_Recode, str]]:
    yield np.asarray, ""
    if not has_scale:
        return
    if np.isnan(answers).any(axis=1).mean() > 0.1:
        yield np.nan_to_num, " (a blank counting 0)"
    scale = answer_scale(answers)
    for least in scale[1:] if len(scale) > 2 else ():
        yield partial(dichotomised, point_from=least), f" (an item counting 1 at {least:g} or more)"


def _words(columns: tuple[str, ...], weights: Floats) -> str:
    if np.all(weights == 1):
        return f"the sum of {quoted(columns, most=25)}"
    terms = [
        f"{weights[i]:.2g} × '{columns[i]}'" for i in np.argsort(-np.abs(weights), stable=True)
    ]
    return f"the sum of {listed(terms, most=25)}"
