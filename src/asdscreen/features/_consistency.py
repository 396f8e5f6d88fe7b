"""How items go together. Every section that gives such a figure takes it from here."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints

MOST_DELETED_LISTWISE = 0.05
"""Up to this share of people with missing values, deletion is listwise. Past it, pairwise."""
_FEWEST_PAIRED = 4
_ENOUGH_PAIRED, _LEAST_PAIRED_SHARE = 30, 0.2
_BLOCK_CELLS = 1_000_000


def first_answers(cohort: Cohort) -> tuple[Ints, Floats]:
    """Give the position of each person's first scorable row, and its items' points.

    Copies count once. A mean of a person's rows would be more reliable than the form is.
    """
    rows = cohort.first_forms(cohort.group)
    points = cohort.frame[list(cohort.items)].to_numpy(float)
    return rows, points if len(rows) == len(points) else points[rows]


def fewest_to_correlate(n_people: int) -> float:
    """A correlation from fewer of the people would swamp the others with its noise."""
    return min(_ENOUGH_PAIRED, _LEAST_PAIRED_SHARE * n_people)


def row_blocks(values: Floats) -> list[Floats]:
    return np.array_split(values, values.size // _BLOCK_CELLS + 1)


def paired_moments(values: Floats) -> tuple[Floats, Floats, Floats]:
    """Give Pearson's correlations, the people behind each, and each column's standard deviation.

    A pair is undefined if few people have both values, or if either is constant among them.
    """
    centre = np.array([np.nanmean(column) for column in values.T])
    n, totals, squares, products = np.zeros((4, len(centre), len(centre)))
    for block in row_blocks(values):
        known, x = ~np.isnan(block), block - centre
        if known.all():
            n += len(x)
            totals += x.sum(axis=0)[:, None]
            squares += np.einsum("ij,ij->j", x, x)[:, None]
        else:
            has, x = known.astype(float), np.where(known, x, 0)
            n += has.T @ has
            totals += x.T @ has
            squares += (x**2).T @ has
        products += x.T @ x
    spread = n * squares - totals**2
    spread[(spread <= 1e-10 * n * squares) | (n < _FEWEST_PAIRED)] = np.nan
    r = np.clip((n * products - totals * totals.T) / np.sqrt(spread * spread.T), -1, 1)
    np.fill_diagonal(r, 1)
    return r, n, np.sqrt((spread / (n * (n - 1) + (n < 2))).diagonal())


@dataclass(frozen=True, eq=False)
class Consistency:
    """The correlations among the items that vary, in the people whose `values` are used.

    An item that few answered is not among them. A pair that few answered together is given the
    mean correlation of the others, and counts nobody in `n_paired`.
    """

    varies: Bools
    values: Floats
    correlations: Floats
    n_paired: Floats
    spread: Floats

    @classmethod
    def of(cls, answers: Floats, *, keep_gaps: bool = False) -> Self:
        """People with a gap are left out if they are few, unless `keep_gaps` is set."""
        is_blank = np.isnan(answers)
        is_answered = len(answers) - is_blank.sum(axis=0) >= fewest_to_correlate(len(answers))
        has_gap = is_blank[:, is_answered].any(axis=1)
        if not keep_gaps and 0 < has_gap.sum() <= MOST_DELETED_LISTWISE * len(answers):
            answers = answers[~has_gap]
        lowest, highest = (f.reduce(answers, axis=0, initial=np.nan) for f in (np.fmin, np.fmax))
        varies = is_answered & (lowest < highest)
        values = answers if varies.all() else answers[:, varies]
        r, n_paired, spread = paired_moments(values)
        is_known = ~np.isnan(r) & (n_paired >= fewest_to_correlate(len(values)))
        known = r[np.triu(is_known, 1)]
        r = np.where(is_known, r, known.mean() if len(known) else 0)
        np.fill_diagonal(r, 1)
        return cls(varies, values, r, n_paired * is_known, np.nan_to_num(spread))

    @property
    def n_people(self) -> int:
        """With gaps, the harmonic mean over the pairs."""
        pairs = self.n_paired[np.triu(self.n_paired > 0, 1)]
        return round(1 / np.mean(1 / pairs)) if len(pairs) else len(self.values)

    @property
    def covariances(self) -> Floats:
        return self.correlations * np.outer(self.spread, self.spread)

    def without_each_item(self) -> pd.DataFrame:
        """Give `alpha_if_dropped` and `item_rest`, the correlation with the sum of the others."""
        covariances = self.covariances
        n_left, own = len(covariances) - 1, covariances.diagonal()
        with_rest = covariances.sum(axis=0) - own
        rest = covariances.sum() - 2 * with_rest - own
        rest[(rest <= 1e-12) | (own == 0)] = np.nan
        factor = n_left / (n_left - 1) if n_left > 1 else np.nan
        figures = {
            "alpha_if_dropped": factor * (1 - (own.sum() - own) / rest),
            "item_rest": with_rest / np.sqrt(own * rest),
        }
        return pd.DataFrame(figures, np.flatnonzero(self.varies)).reindex(range(len(self.varies)))
