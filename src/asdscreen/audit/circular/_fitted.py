"""Scores whose weights are fitted to the outcome, and so are judged on held-out people."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from asdscreen.audit._rows import best_cuts, dichotomised, rare_categories, sampled
from asdscreen.audit.circular._rule import Rule
from asdscreen.audit.circular._scores import Score, answer_scale
from asdscreen.audit.circular._step import Step, weigh_step
from asdscreen.audit.circular._weights import fit_weights, held_out_votes, training_error
from asdscreen.cohorts import could_be_score
from asdscreen.core import Bools, Cohort, Floats, Ints, listed, policy

_MOST_PEOPLE = 3_000
_MOST_COLUMNS = 100
_LEAST_A_SIDE = 8
_ENOUGH_PEOPLE = 200
_MOST_PARTS_FITTED = 3
_WORTH_PURSUING = 3.0
_LEAST_ANSWERS = 5
_MOST_ERROR_OF_A_CODE = 0.15
_TOO_LARGE = 1e100
"""Nobody adds up such numbers, and their squares would overflow."""

_Recode = Callable[[Floats], Floats]


def fitted_rules(cohort: Cohort, judged: Ints, doubt: float = 0.0) -> Iterator[Rule]:
    """Give each fitted score with its cut from everyone and its evidence from held-out people.

    `judged` has one row a group, so no person or copy is on both sides of a split.
    """
    columns, answers = _weighable(cohort)
    if not columns:
        return
    people = sampled(judged, _MOST_PEOPLE)
    trials = []
    for recode, coding in _codings(answers[people], has_scale=bool(cohort.items)):
        known, is_case = _complete(recode(answers[people]), cohort.is_case[people])
        trials.append((_error(known, is_case), known, is_case, recode, coding))
    least = min(error for error, *_ in trials)
    doubt += float(np.log(len(trials))) / 4
    for error, known, is_case, recode, coding in trials:
        if error > min(least + 1 / len(people), policy.CIRCULAR_MOST_LABEL_NOISE):
            continue
        if judgement := _judged(known, is_case, doubt):
            weights, step = judgement
            used = np.flatnonzero(weights)
            names = tuple(columns[i] for i in used)
            values = recode(answers[:, used]) @ weights[used]
            words = _words(cohort, names, weights[used]) + coding
            yield Rule(Score(values, names, words, doubt=1.0), step)


def _likeliest(answers: Floats, is_case: Bools, doubt: float) -> tuple[Floats, Step] | None:
    """Give the likeliest weights, unless they are no rule even for these very people."""
    weights = fit_weights(answers, is_case).weights[0]
    step = weigh_step(answers @ weights, is_case, doubt=doubt)
    return (weights, step) if step and step.evidence >= _WORTH_PURSUING else None


def _judged(answers: Floats, is_case: Bools, doubt: float) -> tuple[Floats, Step] | None:
    """Give the likeliest weights and their cut, with the evidence from held-out people."""
    if not (likeliest := _likeliest(answers, is_case, doubt)):
        return None
    weights, as_fitted = likeliest
    margins, votes = held_out_votes(answers, is_case)
    doubt += _charge_for_luck(weights, as_fitted)
    held_out = weigh_step(margins, is_case, doubt=doubt, votes=votes)
    return (weights, replace(held_out, cut=as_fitted.cut, dip=as_fitted.dip)) if held_out else None


def _charge_for_luck(weights: Floats, as_fitted: Step) -> float:
    """Few people are often separable by luck, and then the folds all find the same rule.

    That is seldom a rule with no exception, and hardly ever one that only adds some of the items.
    """
    charge = max(_ENOUGH_PEOPLE - as_fitted.n_people, 0) / 35
    if as_fitted.n_errors:
        return charge
    return 0.0 if np.isin(weights, (0, 1)).all() else charge / 2


def fitted_to_parts(cohort: Cohort, parts: Iterable[Ints]) -> Iterator[Floats]:
    """Give every row's score by the rules that best fit some part of the file."""
    columns, answers = _weighable(cohort)
    if not columns:
        return
    samples = [_complete(answers[part], cohort.is_case[part]) for part in parts]
    errors = np.array([_error(*sample) for sample in samples])
    for best in np.argsort(errors, kind="stable")[:_MOST_PARTS_FITTED]:
        known, is_case = samples[best]
        if errors[best] <= policy.CIRCULAR_MOST_LABEL_NOISE and (
            likeliest := _likeliest(known, is_case, 0.0)
        ):
            yield answers @ likeliest[0]


def _weighable(cohort: Cohort) -> tuple[tuple[str, ...], Floats]:
    """Give the items or, without any, the features that are numbers or have two values."""
    columns = {}
    for name in cohort.items or cohort.features:
        column = cohort.frame[name]
        if column.dtype == float:
            if not np.any(np.abs(column.to_numpy()) > _TOO_LARGE):
                columns[name] = column.to_numpy()
        elif len(column.cat.categories) == 2:
            columns[name] = np.where(column.isna(), np.nan, column.cat.codes)
        if len(columns) > _MOST_COLUMNS:
            return (), np.empty(0)
    names = list(columns) if cohort.items else list(_without_codes(cohort, columns))
    if len(names) < 2:
        return (), np.empty(0)
    return tuple(names), np.column_stack([columns[name] for name in names])


def _without_codes(cohort: Cohort, columns: dict[str, Floats]) -> Iterator[str]:
    """Leave out a subtype or service that nearly gives the outcome, as it makes a step of any sum.

    A strong answer differs in having others on its scale.
    """
    rows = sampled(np.arange(cohort.n_rows), _MOST_PEOPLE)
    known = {name: rows[np.isfinite(values[rows])] for name, values in columns.items()}
    scales = {name: np.unique(columns[name][some]).tobytes() for name, some in known.items()}
    n_on_scale = Counter(scales.values())
    for name, some in known.items():
        values, is_case = columns[name][some], cohort.is_case[some]
        if (
            n_on_scale[scales[name]] >= _LEAST_ANSWERS
            or not 0 < is_case.sum() < len(is_case)
            or best_cuts(np.stack([values, -values]), is_case)[1].min()
            > _MOST_ERROR_OF_A_CODE * 4 * len(is_case) * is_case.var()
            or could_be_score(name, values, is_case)
        ):
            yield name


def _complete(answers: Floats, is_case: Bools) -> tuple[Floats, Bools]:
    is_complete = np.isfinite(answers.sum(axis=1))
    return answers[is_complete], is_case[is_complete]


def _error(answers: Floats, is_case: Bools) -> float:
    has_both = min(is_case.sum(), (~is_case).sum()) >= _LEAST_A_SIDE
    return training_error(answers, is_case) if has_both else 1.0


def _codings(answers: Floats, *, has_scale: bool) -> Iterator[tuple[_Recode, str]]:
    yield np.asarray, ""
    if not has_scale:
        return
    if np.isnan(answers).any(axis=1).mean() > 0.1:
        yield np.nan_to_num, " (a blank counting 0)"
    scale = answer_scale(answers)
    for least in scale[1:] if len(scale) > 2 else ():
        yield partial(dichotomised, point_from=least), f" (an item counting 1 at {least:g} or more)"


def _words(cohort: Cohort, columns: tuple[str, ...], weights: Floats) -> str:
    terms = []
    for i in np.argsort(-np.abs(weights), stable=True):
        column = cohort.frame[columns[i]]
        term = f"'{column.name}'"
        if column.dtype != float:
            zero, one = column.cat.categories
            is_rare = one in rare_categories(cohort, columns[i])
            term += f" (0 for '{zero}')" if is_rare else f" (1 for '{one}')"
        terms.append(term if np.all(weights == 1) else f"{weights[i]:g} × {term}")
    return f"the sum of {listed(terms, most=25)}"
