"""A score's accuracy at each cut-off, with Wilson's intervals and the log method for ratios."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints, Sampling
from asdscreen.stats._intervals import UNDEFINED, Estimate, Z, design_size, interval_at

# Past this many clusters, blocks of them stand in. Totals then have the same variance.
_MOST_UNITS = 4_000


@dataclass(frozen=True)
class Cutoff:
    """What comes of referring at a score of `at_least` or more. Counts are sums of any weights."""

    at_least: float
    tp: float
    fp: float
    fn: float
    tn: float
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    lr_positive: Estimate
    lr_negative: Estimate

    @property
    def youden(self) -> float:
        return self.sensitivity.value + self.specificity.value - 1


def at_cutoffs(score: Floats, is_case: Bools, sampling: Sampling, cuts: Floats) -> list[Cutoff]:
    """Give the figures at each of the rising `cuts`."""
    cell = np.searchsorted(cuts, score, side="right") + (len(cuts) + 1) * is_case
    weight, n_cells = sampling.weights, 2 * (len(cuts) + 1)

    def confusion(by_cell: Floats | Ints) -> Floats:
        """Give tp, fp, fn and tn along the first axis, and the cuts along the last."""
        sides = np.moveaxis(by_cell.reshape(*by_cell.shape[:-1], 2, -1), -2, 0)[::-1]
        above = sides[..., :0:-1].cumsum(axis=-1)[..., ::-1]
        return np.concatenate([above, sides[..., :-1].cumsum(axis=-1)])

    counts = confusion(np.bincount(cell, weight, n_cells))
    rows = confusion(np.bincount(cell, minlength=n_cells))
    squares = confusion(np.bincount(cell, np.bincount(sampling.group)[sampling.group], n_cells))
    if not sampling.is_simple:
        unit = pd.factorize(sampling.cluster)[0] % _MOST_UNITS
        by_cell = np.bincount(unit * n_cells + cell, weight, (unit.max() + 1) * n_cells)
        by_unit = confusion(by_cell.reshape(-1, n_cells))

    def shares(counted: int, rest: int) -> tuple[Floats, Floats]:
        with np.errstate(invalid="ignore"):
            share = counts[counted] / (counts[counted] + counts[rest])
            size = (rows[counted] + rows[rest]) ** 2 / (squares[counted] + squares[rest])
        if not sampling.is_simple:
            size = np.fmin(
                size, design_size(by_unit[counted], by_unit[rest], sampling.unseen_weight)
            )
        return share, size

    figures = np.array([shares(0, 2), shares(3, 1), shares(0, 1), shares(3, 2)])
    tallies = counts.round().astype(int) if sampling.weight is None else counts
    return [
        _cutoff(cut, cells, each)
        for cut, cells, each in zip(
            cuts.tolist(), tallies.T.tolist(), figures.transpose(2, 0, 1).tolist(), strict=True
        )
    ]


def _cutoff(cut: float, counts: list[float], figures: list[list[float]]) -> Cutoff:
    (found, n_cases), (cleared, n_others), *_ = figures
    tp, fp, fn, tn = counts
    sensitivity, specificity, ppv, npv = (
        UNDEFINED if math.isnan(share) else interval_at(share, size) for share, size in figures
    )
    lr_positive = _ratio(found, n_cases, 1 - cleared, n_others)
    lr_negative = _ratio(1 - found, n_cases, cleared, n_others)
    return Cutoff(cut, tp, fp, fn, tn, sensitivity, specificity, ppv, npv, lr_positive, lr_negative)


def _ratio(above: float, n_above: float, below: float, n_below: float) -> Estimate:
    """Give a ratio of two shares (Simel, Samsa and Matchar 1991). An infinite one is undefined."""
    if not below > 0:
        return UNDEFINED
    if not above > 0:
        return Estimate(0.0, math.nan, math.nan)
    variance = (1 - above) / (above * n_above) + (1 - below) / (below * n_below)
    ratio, factor = above / below, math.exp(min(Z * math.sqrt(variance), 700))
    return Estimate(ratio, ratio / factor, ratio * factor)


def shares_by_class(score: Floats, is_case: Bools, sampling: Sampling, edges: Floats) -> Floats:
    """Give a histogram of the others' scores and one of the cases', each adding up to 1."""
    sides = (~is_case, is_case)
    counts = np.array(
        [np.histogram(score[s], edges, weights=sampling.weights[s])[0] for s in sides]
    )
    return counts / counts.sum(axis=1, keepdims=True)
