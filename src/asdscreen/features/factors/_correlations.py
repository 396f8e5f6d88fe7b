"""The correlation matrices that are factored, and the checks of their adequacy."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from asdscreen.core import Bools, Floats
from asdscreen.features._consistency import paired_moments
from asdscreen.stats import ALPHA, Estimate, holm

_BLOCK_CELLS = 4_000_000
_INFINITE_THRESHOLD = 8.0
"""A threshold that no standard normal value passes."""
_LARGEST_Z = np.arctanh(0.9999)
_MOST_STEPS = 100
Kind = Literal["pearson", "tetrachoric", "polychoric", "mixed"]
MOST_LEVELS = 7
"""A column with more distinct values is taken as continuous."""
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
    r, n, _ = paired_moments(values)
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
        scores = _normal_scores(counts)
        scored[:, column] = np.append(scores, np.nan)[level]
        information[column] = np.average(scores**2, weights=counts)
    rough, shared = pearson(scored), np.outer(information, information)
    r = np.clip(rough.values / np.sqrt(shared), -1, 1)
    np.fill_diagonal(r, 1)
    block, corrected = np.ix_(ordinal, ordinal), np.zeros(r.shape, dtype=bool)
    r[block], corrected[block] = _polychorics(levels, r[block])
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


def with_interval(r: float, n_people: int) -> Estimate:
    """Give Pearson's r with its interval by Fisher's z."""
    z = np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15))
    margins = special.ndtri([ALPHA / 2, 1 - ALPHA / 2]) / np.sqrt(max(n_people - 3, 1))
    return Estimate(float(r), *np.tanh(z + margins).tolist())


def smoothed(correlations: Floats) -> Floats:
    """Make a matrix positive definite by raising its least eigenvalues (Knol and Berger 1991)."""
    values, vectors = np.linalg.eigh(correlations)
    root = vectors * np.sqrt(np.maximum(values, _SMALLEST_SMOOTHED))
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    return root @ root.T


# Two-step polychoric correlations (Olsson 1979), for all pairs of columns at once


def _polychorics(levels: NDArray[np.int8], start: Floats) -> tuple[Floats, Bools]:
    """Give the correlations, and the pairs whose empty cells had to be corrected.

    `levels` numbers each column's answers from 0, or is -1 if missing. `start` is a first guess.
    """
    first, second = np.triu_indices(levels.shape[1], 1)
    tables = _cross_tables(levels)[first, :, second, :]
    is_extreme = _is_monotone(tables) | _is_monotone(tables[:, ::-1])
    tables[is_extreme] = _continuity_corrected(tables[is_extreme])
    correlations, corrected = np.eye(len(start)), np.zeros(start.shape, dtype=bool)
    correlations[first, second] = correlations[second, first] = _fit_polychorics(
        tables, start[first, second]
    )
    corrected[first, second] = is_extreme
    return correlations, corrected


def _normal_scores(counts: Floats) -> Floats:
    """Give the mean of a standard normal trait among those who gave each answer."""
    density = np.exp(-(_thresholds(counts) ** 2) / 2) / np.sqrt(2 * np.pi)
    return -np.diff(density) * counts.sum() / counts


def _cross_tables(levels: NDArray[np.int8]) -> Floats:
    """Count people by column, answer, other column and other answer."""
    n_columns, n_levels = levels.shape[1], int(levels.max()) + 1
    width = n_columns * n_levels
    counts = np.zeros((width, width))
    for block in np.array_split(levels, levels.size * n_levels // _BLOCK_CELLS + 1):
        chosen = block[:, :, None] == np.arange(n_levels, dtype=levels.dtype)
        indicators = chosen.reshape(len(block), width).astype(np.float32)
        counts += indicators.T @ indicators
    return counts.reshape(n_columns, n_levels, n_columns, n_levels)


def _is_monotone(tables: Floats) -> Bools:
    """Find the tables in which no two people are in the same order on both columns."""
    lower_on_both = tables.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1]
    return (tables[:, 1:, 1:] * lower_on_both).sum(axis=(1, 2)) == 0


def _continuity_corrected(tables: Floats) -> Floats:
    """Share half a person among the empty cells, without which the estimate would be 1 or -1.

    With rare answers it is half of what chance would put there, so that the sign cannot turn.
    """
    rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = rows * columns / rows.sum(axis=1, keepdims=True) * (tables == 0)
    return tables + expected / 2 / np.maximum(expected.sum(axis=(1, 2), keepdims=True), 1)


def _thresholds(counts: Floats) -> Floats:
    cumulative = np.insert(counts.cumsum(axis=-1), 0, 0, axis=-1)
    thresholds = np.clip(
        special.ndtri(cumulative / cumulative[..., -1:]), -_INFINITE_THRESHOLD, _INFINITE_THRESHOLD
    )
    # Owen's formula divides by a threshold.
    return np.where(thresholds == 0, 1e-12, thresholds)


def _fit_polychorics(tables: Floats, start: Floats) -> Floats:
    """Maximise each likelihood on Fisher's z scale, bisecting where a scoring step overshoots."""
    across = _thresholds(tables.sum(axis=2))[:, :, None]
    down = _thresholds(tables.sum(axis=1))[:, None, :]
    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    z = np.arctanh(np.clip(start, -0.9, 0.9))
    low, high = np.full_like(z, -_LARGEST_Z), np.full_like(z, _LARGEST_Z)
    active = np.arange(len(z))
    for _ in range(_MOST_STEPS):
        here = z[active]
        step = _scoring_step(shares[active], across[active], down[active], np.tanh(here))
        low[active] = np.where(step > 0, here, low[active])
        high[active] = np.where(step < 0, here, high[active])
        is_short = np.abs(step) <= (high[active] - low[active]) / 2
        z[active] = np.where(is_short, here + np.clip(step, -0.5, 0.5), (low + high)[active] / 2)
        active = active[np.abs(z[active] - here) > 1e-7]
        if not len(active):
            break
    return np.tanh(z)


def _scoring_step(shares: Floats, h: Floats, k: Floats, correlations: Floats) -> Floats:
    rho = correlations[:, None, None]
    root = np.sqrt(1 - rho**2)
    # The bivariate normal distribution function (Owen 1956) and its derivative in z.
    cumulative = (
        (special.ndtr(h) + special.ndtr(k) - (h * k < 0)) / 2
        - special.owens_t(h, (k - rho * h) / (h * root))
        - special.owens_t(k, (h - rho * k) / (k * root))
    )
    density = np.exp((2 * rho * h * k - h**2 - k**2) / (2 * root**2)) * root / (2 * np.pi)
    probability, derivative = (
        np.diff(np.diff(each, axis=1), axis=2) for each in (cumulative, density)
    )
    relative = derivative / np.maximum(probability, 1e-15)
    information = (shares * relative**2).sum(axis=(1, 2))
    return (shares * relative).sum(axis=(1, 2)) / np.maximum(information, 1e-300)


# Sampling adequacy


@dataclass(frozen=True)
class Bartlett:
    """Bartlett's test of sphericity: that no two columns are correlated."""

    chi2: float = np.nan
    df: float = np.nan
    p: float = np.nan


def bartlett_test(correlations: Floats, n_people: int) -> Bartlett:
    """Test a positive definite matrix of Pearson correlations (Bartlett 1950)."""
    n_columns = len(correlations)
    chi2 = -(n_people - 1 - (2 * n_columns + 5) / 6) * np.linalg.slogdet(correlations)[1]
    df = n_columns * (n_columns - 1) // 2
    return Bartlett(float(chi2), df, float(special.chdtrc(df, chi2)))


def kaiser_meyer_olkin(correlations: Floats) -> tuple[float, Floats]:
    """Give the Kaiser-Meyer-Olkin measure, overall and for each column (Kaiser and Rice 1974)."""
    inverse = np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    apart = 1 - np.eye(len(correlations))
    shared, paired = (((each * apart) ** 2).sum(axis=0) for each in (correlations, partial))
    with np.errstate(invalid="ignore"):
        return float(shared.sum() / (shared + paired).sum()), shared / (shared + paired)
