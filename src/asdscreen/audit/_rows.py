"""Arrays from a cohort's rows, and the small computations on them that several checks share."""

import numpy as np
import pandas as pd

from asdscreen.cohorts import some_rows
from asdscreen.core import Bools, Cohort, Floats, Ints, ItemSum, policy

MOST_ROWS_CORRELATED = 20_000


def numbers(cohort: Cohort, columns: tuple[str, ...]) -> Floats:
    return cohort.frame[list(columns)].to_numpy(float)


def points(cohort: Cohort, item_sum: ItemSum) -> Floats:
    """Give what each item adds to this sum, with blanks left blank."""
    return item_sum.points(cohort.frame).to_numpy(float)


def dichotomised(answers: Floats, point_from: float) -> Floats:
    return np.where(np.isnan(answers), np.nan, answers >= point_from)


def rare_categories(cohort: Cohort, name: str) -> pd.Index:
    """Give the categories that so few people have that naming one could point to them."""
    column = cohort.frame[name].cat
    held = pd.unique(cohort.group * (len(column.categories) + 1) + column.codes.to_numpy() + 1)
    n_people = np.bincount(held % (len(column.categories) + 1))[1:]
    return column.categories[np.flatnonzero((n_people > 0) & (n_people < policy.FEWEST_SHOWN))]


def sampled(positions: Ints, most: int) -> Ints:
    """Give at most `most` of the positions, in order, and the same ones every time."""
    return positions[some_rows(len(positions), most)]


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
