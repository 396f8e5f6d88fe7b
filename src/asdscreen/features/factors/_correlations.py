"""The correlation matrices that factors are drawn from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from asdscreen.core import Bools, Floats
from asdscreen.features.factors._polychoric import normal_scores, polychorics
from asdscreen.stats import holm

Kind = Literal["pearson", "tetrachoric", "polychoric", "mixed"]

MOST_LEVELS = 7
"""A column with more distinct values is taken as continuous."""
_FEWEST_PAIRED = 4
_SMALLEST_SMOOTHED = 0.001


@dataclass(frozen=True, eq=False)
class Correlations:
    """A matrix, in which each pair uses the people who have both values.

    Attributes
    ----------
    kind
        "mixed" is polychoric, polyserial or Pearson's, as each pair of columns needs.
    n_paired
        The people behind each correlation.
    precision
        For each pair, one over the variance of its estimate when the columns are unrelated.
    corrected
        In the upper triangle, the pairs whose tables had empty cells corrected.
    """

    kind: Kind
    values: Floats
    n_paired: Floats
    precision: Floats
    corrected: Bools

    @property
    def n_people(self) -> int:
        """The harmonic mean over the pairs."""
        return round(1 / np.mean(1 / self.n_paired[np.triu_indices(len(self.values), 1)]))


def pearson(values: Floats) -> Correlations:
    """A pair is undefined if few people have both values, or if either is constant among them."""
    known = ~np.isnan(values)
    x = np.where(known, values - np.nanmean(values, axis=0), 0)
    if known.all():
        n = np.full((x.shape[1],) * 2, float(len(x)))
        totals, squares = np.zeros_like(n), np.einsum("ij,ij->j", x, x)[:, None]
    else:
        has = known.astype(float)
        n, totals, squares = has.T @ has, x.T @ has, (x**2).T @ has
    spread = n * squares - totals**2
    spread[(spread <= 1e-10 * n * squares) | (n < _FEWEST_PAIRED)] = np.nan
    r = np.clip((n * (x.T @ x) - totals * totals.T) / np.sqrt(spread * spread.T), -1, 1)
    np.fill_diagonal(r, 1)
    return Correlations("pearson", r, n, n, np.zeros(n.shape, dtype=bool))


def latent(values: Floats, answers: list[Floats]) -> Correlations:
    """Correlate the normal traits behind ordinal columns, whose distinct values are `answers`.

    An ordinal column and a continuous one get the polyserial correlation (Olsson et al. 1982).
    """
    n_answers = np.array([len(each) for each in answers])
    ordinal = np.flatnonzero(n_answers <= MOST_LEVELS)
    levels = np.full((len(values), len(ordinal)), -1, dtype=np.int8, order="F")
    scored, information = values.copy(order="F"), np.ones(len(answers))
    for level, column in zip(levels.T, ordinal, strict=True):
        for position, answer in enumerate(answers[column]):
            level += (values[:, column] == answer) * np.int8(position + 1)
        counts = np.bincount(level + 1)[1:].astype(float)
        scores = normal_scores(counts)
        scored[:, column] = np.append(scores, np.nan)[level]
        information[column] = np.average(scores**2, weights=counts)
    rough, shared = pearson(scored), np.outer(information, information)
    r = np.clip(rough.values / np.sqrt(shared), -1, 1)
    np.fill_diagonal(r, 1)
    block, corrected = np.ix_(ordinal, ordinal), np.zeros(r.shape, dtype=bool)
    r[block], corrected[block] = polychorics(levels, r[block])
    most = n_answers.max()
    kind: Kind = "tetrachoric" if most == 2 else "polychoric" if most <= MOST_LEVELS else "mixed"
    return Correlations(kind, r, rough.n_paired, rough.n_paired * shared, corrected)


def pair_tests(names: list[str], plain: Correlations, factored: Correlations) -> pd.DataFrame:
    """Give a row a pair, with the t-test of Pearson's r and Holm's adjustment over the pairs."""
    pairs = np.triu_indices(len(names), 1)
    r, n = plain.values[pairs], plain.n_paired[pairs]
    p = special.betainc((n - 2) / 2, 0.5, 1 - r**2)
    first, second = np.array(names, dtype=object)[np.array(pairs)]
    table = {"first": first, "second": second, "people": n.astype(int), "pearson": r}
    return pd.DataFrame(
        table | {"p": p, "p_adjusted": holm(p), factored.kind: factored.values[pairs]}
    )


def smoothed(correlations: Floats) -> Floats:
    """Make a matrix positive definite by raising its least eigenvalues (Knol and Berger 1991)."""
    values, vectors = np.linalg.eigh(correlations)
    root = vectors * np.sqrt(np.maximum(values, _SMALLEST_SMOOTHED))
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    return root @ root.T
