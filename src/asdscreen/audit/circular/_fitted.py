"""Rules that weight the items or use only some, fitted here and so judged on held-out people.

Many rules fit a few hundred people. Each is weighed by its errors and by the simplicity of its
weights, and the likely ones vote on held-out people (Madigan and Raftery 1994).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from asdscreen.audit._rows import best_cuts, dichotomised, rare_categories, sampled
from asdscreen.audit.circular._scores import Score, answer_scale
from asdscreen.audit.circular._step import OutcomeRule, StepFit, expit, weigh_step
from asdscreen.cohorts import could_be_score
from asdscreen.core import Bools, Cohort, Floats, Ints, listed, policy

_N_FOLDS = 10
_N_FOLDS_WHEN_LARGE = 4
_LARGE = 600
_LABEL_NOISE = 0.03
_MOST_ROUNDS = 8
_WIDEST_SEARCH = 12
_CELLS_A_ROUND = 60_000
_SCALES = np.r_[np.arange(1, 6, 0.25), 6, 7, 8, 10, 14, 20, 40, 100]

_MOST_PEOPLE = 3_000
_MOST_COLUMNS = 100
_LEAST_A_SIDE = 8
_ENOUGH_PEOPLE = 200
_FEW_ITEMS = 12
_MOST_PARTS_FITTED = 3
_WORTH_PURSUING = 3.0
_LEAST_ANSWERS = 5
_MOST_ERROR_OF_A_CODE = 0.15
_TOO_LARGE = 1e100
"""Nobody adds up such numbers, and their squares would overflow."""

_Recode = Callable[[Floats], Floats]


def fitted_rules(
    cohort: Cohort, judged: Ints, search_penalty: float = 0.0
) -> Iterator[OutcomeRule]:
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
    search_penalty += float(np.log(len(trials))) / 4
    for error, known, is_case, recode, coding in trials:
        if error > min(least + 1 / len(people), policy.CIRCULAR_MOST_LABEL_NOISE):
            continue
        if judgement := _judged(known, is_case, search_penalty):
            weights, step = judgement
            used = np.flatnonzero(weights)
            names = tuple(columns[i] for i in used)
            values = recode(answers[:, used]) @ weights[used]
            words = _words(cohort, names, weights[used]) + coding
            yield OutcomeRule(Score(values, names, words, search_penalty=1.0), step)


def _likeliest(
    answers: Floats, is_case: Bools, search_penalty: float
) -> tuple[Floats, StepFit] | None:
    """Give the likeliest weights, unless they are no rule even for these very people."""
    weights = _fit_weights(answers, is_case).weights[0]
    step = weigh_step(answers @ weights, is_case, search_penalty=search_penalty)
    return (weights, step) if step and step.log_lr >= _WORTH_PURSUING else None


def _judged(
    answers: Floats, is_case: Bools, search_penalty: float
) -> tuple[Floats, StepFit] | None:
    """Give the likeliest weights and their cut, with the evidence from held-out people."""
    if not (likeliest := _likeliest(answers, is_case, search_penalty)):
        return None
    weights, as_fitted = likeliest
    margins, votes = _held_out_votes(answers, is_case)
    search_penalty += _small_sample_penalty(weights, as_fitted)
    held_out = weigh_step(margins, is_case, search_penalty=search_penalty, votes=votes)
    return (weights, replace(held_out, cut=as_fitted.cut, dip=as_fitted.dip)) if held_out else None


def _small_sample_penalty(weights: Floats, as_fitted: StepFit) -> float:
    """Few people are often separable by luck, and then the folds all find the same rule.

    That is seldom a rule with no exception, and hardly ever one that only adds some of the items,
    unless there are many to pick from.
    """
    penalty = max(_ENOUGH_PEOPLE - as_fitted.n_people, 0) / 35
    if as_fitted.n_errors:
        return penalty
    return 0.0 if len(weights) <= _FEW_ITEMS and np.isin(weights, (0, 1)).all() else penalty / 2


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
    return _training_error(answers, is_case) if has_both else 1.0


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


@dataclass(frozen=True, eq=False)
class _Weightings:
    """Rules with whole weights, one a row, the likeliest first."""

    weights: Floats
    cuts: Floats
    log_posterior: Floats


def _training_error(answers: Floats, is_case: Bools) -> float:
    """Give, cheaply, the share of rows that a weighted sum fitted to them gets wrong."""
    score = answers @ _logistic_weights(answers, is_case)
    return float(best_cuts(score[None], is_case)[1][0] / len(is_case))


def _held_out_votes(answers: Floats, is_case: Bools) -> tuple[Floats, Floats]:
    """Give each row's distance from the rules fitted without it, and their vote for a case."""
    n_folds = _N_FOLDS if len(is_case) < _LARGE else _N_FOLDS_WHEN_LARGE
    shuffled = np.random.default_rng(0).permutation(len(is_case))
    fold = np.empty(len(is_case), int)
    fold[shuffled[np.argsort(is_case[shuffled], kind="stable")]] = np.arange(len(fold)) % n_folds
    margins, votes = np.empty((2, len(is_case)))
    for held in (fold == number for number in range(n_folds)):
        rules = _fit_weights(answers[~held], is_case[~held])
        posterior = np.exp(rules.log_posterior - np.logaddexp.reduce(rules.log_posterior))
        above = answers @ rules.weights.T - rules.cuts
        margins[held] = above[held] / np.maximum(above[~held].std(axis=0), 1e-12) @ posterior
        votes[held] = (above[held] > 0) @ posterior
    return margins, votes


def _fit_weights(answers: Floats, is_case: Bools) -> _Weightings:
    """Round a logistic fit, then move one weight at a time in each of the likeliest rules."""
    n_columns = answers.shape[1]
    moves = np.vstack([np.eye(n_columns), -np.eye(n_columns)])
    width = int(np.clip(_CELLS_A_ROUND // (2 * answers.size), 1, _WIDEST_SEARCH))
    trials = _simple_weights(_logistic_weights(answers, is_case))
    tried: dict[bytes, tuple[Floats, float, float]] = {}
    moved: set[bytes] = set()
    for _ in range(_MOST_ROUNDS):
        if new := {key: row for row in trials + 0.0 if (key := row.tobytes()) not in tried}:
            weights = np.array([*new.values()])
            cuts, errors = best_cuts(weights @ answers.T, is_case)
            log_posterior = _log_fit(errors, len(is_case)) + _log_prior(weights)
            tried.update(zip(new, zip(weights, cuts, log_posterior, strict=True), strict=True))
        ranked = sorted(tried, key=lambda key: -tried[key][2])
        if not (best := [key for key in ranked[:width] if key not in moved]):
            break
        moved.update(best)
        trials = np.vstack([tried[key][0] + moves for key in best])
    return _Weightings(*map(np.array, zip(*(tried[key] for key in ranked[:100]), strict=True)))


def _simple_weights(fitted: Floats) -> Floats:
    """Give the fitted weights rounded at several scales, the strongest k, and the best stretch."""
    fitted = fitted / max(np.abs(fitted).max(), 1e-12)
    rank = np.argsort(np.argsort(-np.abs(fitted)))
    strongest = np.sign(fitted) * (rank <= np.arange(len(fitted))[:, None])
    # Subscales are often neighbouring items, which few people are enough to find.
    starts, stops = np.triu_indices(len(fitted) + 1, 1)
    running = np.r_[0, np.cumsum(fitted)]
    best = np.argsort((running[starts] - running[stops]) / np.sqrt(stops - starts))[:10]
    position = np.arange(len(fitted))
    stretches = (starts[best, None] <= position) & (position < stops[best, None])
    return np.vstack([stretches, strongest, np.round(_SCALES[:, None] * fitted)])


def _log_fit(n_errors: Ints, n_people: int) -> Floats:
    label_noise = np.clip((n_errors + 0.5) / n_people, 0, 0.5)
    return (n_errors + 0.5) * np.log(label_noise) + (n_people - n_errors) * np.log1p(-label_noise)


def _log_prior(weights: Floats) -> Floats:
    """Take each weight as equally likely to be any whole number in the range that they span."""
    return -weights.shape[1] * np.log(np.ptp(weights, axis=1) + 1) - np.log1p(
        np.abs(weights).max(axis=1)
    )


def _logistic_weights(answers: Floats, is_case: Bools) -> Floats:
    """Fit a ridge logistic model in which a few labels may be wrong (Copas 1988), by EM."""
    spread = np.maximum(answers.std(axis=0), 1e-9)
    design = np.column_stack([(answers - answers.mean(axis=0)) / spread, np.ones(len(answers))])
    beta = np.zeros(design.shape[1])
    for ridge in np.geomspace(3, 0.05, 20):
        probability = expit(design @ beta)
        fit = np.where(is_case, probability, 1 - probability)
        responsibility = (
            fit * (1 - _LABEL_NOISE) / (fit * (1 - _LABEL_NOISE) + (1 - fit) * _LABEL_NOISE)
        )
        gradient = design.T @ (responsibility * (is_case - probability)) - ridge * beta
        hessian = (design.T * (responsibility * probability * (1 - probability))) @ design
        beta += np.linalg.solve(hessian + ridge * np.eye(len(beta)), gradient)
    return beta[:-1] / spread
