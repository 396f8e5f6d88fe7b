"""Recovering a rule that weights the items or uses only some of them."""

import numpy as np

from asdscreen.audit._step import best_cuts, expit
from asdscreen.core import Bools, Floats

_N_FOLDS = 10
_N_FOLDS_WHEN_LARGE = 4
_LARGE = 400
_SLIPS = 0.03
_MOST_MOVES = 8


def training_error(answers: Floats, is_case: Bools) -> float:
    """Give, cheaply, the share of rows that a weighted sum fitted to them gets wrong."""
    score = answers @ _logistic_weights(answers, is_case)
    return float(best_cuts(score[None], is_case)[1][0] / len(is_case))


def held_out_margins(answers: Floats, is_case: Bools) -> Floats:
    """Give each row's distance, in standard deviations, from a rule fitted without it."""
    n_folds = _N_FOLDS if len(is_case) < _LARGE else _N_FOLDS_WHEN_LARGE
    shuffled = np.random.default_rng(0).permutation(len(is_case))
    fold = np.empty(len(is_case), int)
    fold[shuffled[np.argsort(is_case[shuffled], kind="stable")]] = np.arange(len(fold)) % n_folds
    margins = np.empty(len(is_case))
    for held in (fold == number for number in range(n_folds)):
        weights, cut = fit_rule(answers[~held], is_case[~held])
        score = answers @ weights
        margins[held] = (score[held] - cut) / max(score[~held].std(), 1e-12)
    return margins


def fit_rule(answers: Floats, is_case: Bools) -> tuple[Floats, float]:
    """Give the weights and the cut of the best rule, with small whole weights where they do."""
    fitted = _logistic_weights(answers, is_case)
    fitted /= max(np.abs(fitted).max(), 1e-12)
    weights, cost = _cheapest(_simple_weights(fitted), answers, is_case)
    moves = np.vstack([np.eye(len(fitted)), -np.eye(len(fitted))])
    for _ in range(_MOST_MOVES):
        moved, moved_cost = _cheapest(weights + moves, answers, is_case)
        if moved_cost >= cost:
            break
        weights, cost = moved, moved_cost
    if _cheapest(fitted[None], answers, is_case)[1] + len(fitted) / 2 < cost:
        weights = fitted
    return weights, float(best_cuts((answers @ weights)[None], is_case)[0][0])


def _simple_weights(fitted: Floats) -> Floats:
    """Give the fitted weights rounded at several scales, the strongest k, and the best stretch."""
    rounded = np.round(np.arange(1, 10.1, 0.25)[:, None] * fitted)
    rank = np.argsort(np.argsort(-np.abs(fitted)))
    strongest = np.sign(fitted) * (rank <= np.arange(len(fitted))[:, None])
    # Subscales are often neighbouring items, which few people are enough to find.
    starts, stops = np.triu_indices(len(fitted) + 1, 1)
    running = np.r_[0, np.cumsum(fitted)]
    best = np.argsort((running[starts] - running[stops]) / np.sqrt(stops - starts))[:10]
    position = np.arange(len(fitted))
    stretches = (starts[best, None] <= position) & (position < stops[best, None])
    return np.vstack([stretches, strongest, rounded])


def _cheapest(candidates: Floats, answers: Floats, is_case: Bools) -> tuple[Floats, float]:
    """Pick by errors, with a small charge for weights that are large or keep changing."""
    errors = best_cuts(candidates @ answers.T, is_case)[1]
    size = np.abs(candidates)
    cost = (
        errors
        + 0.4 * np.log2(np.maximum(size, 1)).sum(axis=1)
        + 0.05 * (size > 0).sum(axis=1)
        + 0.2 * (np.diff(candidates, axis=1) != 0).sum(axis=1)
    )
    return candidates[cost.argmin()], float(cost.min())


def _logistic_weights(answers: Floats, is_case: Bools) -> Floats:
    """Fit a ridge logistic model in which a few labels may be wrong (Copas 1988), by EM."""
    spread = np.maximum(answers.std(axis=0), 1e-9)
    design = np.column_stack([(answers - answers.mean(axis=0)) / spread, np.ones(len(answers))])
    beta = np.zeros(design.shape[1])
    for ridge in np.geomspace(3, 0.05, 20):
        chance = expit(design @ beta)
        fit = np.where(is_case, chance, 1 - chance)
        trust = fit * (1 - _SLIPS) / (fit * (1 - _SLIPS) + (1 - fit) * _SLIPS)
        gradient = design.T @ (trust * (is_case - chance)) - ridge * beta
        curvature = (design.T * (trust * chance * (1 - chance))) @ design
        beta += np.linalg.solve(curvature + ridge * np.eye(len(beta)), gradient)
    return beta[:-1] / spread
