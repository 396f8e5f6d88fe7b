"""Arrays from a cohort's rows, and the small computations on them that several checks share."""

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints, ItemSum, policy

MOST_ROWS_CORRELATED = 20_000


def numbers(cohort: Cohort, columns: tuple[str, ...]) -> Floats:
    return cohort.frame[list(columns)].to_numpy(float)


def points(cohort: Cohort, item_sum: ItemSum) -> Floats:
    """Give what each item adds to this sum, with blanks left blank."""
    return item_sum.points(cohort.frame).to_numpy(float)


def dichotomised(answers: Floats, point_from: float) -> Floats:
    return np.where(np.isnan(answers), np.nan, answers >= point_from)


def first_rows(unit: Ints) -> Ints:
    """Give the position of the first row of each person or group."""
    return np.flatnonzero(~pd.Index(unit).duplicated())


def rare_categories(cohort: Cohort, name: str) -> pd.Index:
    """Give the categories that so few people have that naming one could point to them."""
    column = cohort.frame[name].cat
    held = pd.unique(cohort.group * (len(column.categories) + 1) + column.codes.to_numpy() + 1)
    n_people = np.bincount(held % (len(column.categories) + 1))[1:]
    return column.categories[np.flatnonzero((n_people > 0) & (n_people < policy.FEWEST_SHOWN))]


def sampled(positions: Ints, most: int) -> Ints:
    """Give at most `most` of the positions, in order, and the same ones every time."""
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))


def runs(values: Bools) -> tuple[Ints, Ints]:
    """Give the starts and stops of the stretches of equal values, longest first."""
    edges = np.r_[0, np.flatnonzero(values[1:] != values[:-1]) + 1, len(values)]
    order = np.argsort(-np.diff(edges), kind="stable")
    return edges[:-1][order], edges[1:][order]


def row_keys(cells: Floats | Ints) -> Ints:
    """Give equal rows equal numbers, counted from 0."""
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(cells), index=False))[0]


def is_sorted(values: Floats) -> bool:
    """Say whether the values run one way, with at most a few turns."""
    steps = np.diff(values)
    return bool(min(np.sum(steps > 0), np.sum(steps < 0)) < 5)


def best_cuts(scores: Floats, is_case: Bools) -> tuple[Floats, Ints]:
    """Give each row of `scores` the midpoint with the fewest errors, and that number."""
    order = np.argsort(scores, axis=1)
    ranked = np.take_along_axis(scores, order, axis=1)
    errors = np.cumsum(np.where(is_case, 1, -1)[order], axis=1)[:, :-1] + np.sum(~is_case)
    errors[~(np.diff(ranked, axis=1) > 1e-9 * np.abs(ranked[:, 1:]))] = len(is_case)
    each, best = np.arange(len(scores)), errors.argmin(axis=1)
    return (ranked[each, best] + ranked[each, best + 1]) / 2, errors[each, best]


def item_directions(answers: Floats) -> tuple[Floats, Floats]:
    """Give each item's direction, 1 or -1, and its correlation with the rest so directed.

    The first principal component sets the directions, because a plain sum of the rest cancels
    out when many items are backwards.
    """
    answers = answers[sampled(np.arange(len(answers)), MOST_ROWS_CORRELATED)]
    n_rows, n_items = answers.shape
    unit = standardised(answers)
    component = np.linspace(1, 2, n_items)
    for _ in range(30):
        component = unit.T @ (unit @ component)
        eigenvalue = np.linalg.norm(component)
        component /= max(float(eigenvalue), 1e-12)
    direction = np.ones(n_items)
    # Noise alone gives an eigenvalue up to this edge (Marchenko and Pastur 1967).
    if eigenvalue > 1.15 * (1 + np.sqrt(n_items / n_rows)) ** 2:
        direction = np.where(component * (np.sign(component).sum() + 0.5) < 0, -1.0, 1.0)
    rest = (unit @ direction)[:, None] - unit * direction
    return direction, (unit * rest).sum(axis=0) / np.maximum(np.linalg.norm(rest, axis=0), 1e-12)


def standardised(columns: Floats) -> Floats:
    """Centre and scale each column, so that products are correlations. Blanks count as the mean."""
    means = np.nansum(columns, axis=0) / np.maximum(np.isfinite(columns).sum(axis=0), 1)
    centred = np.nan_to_num(columns - means)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
