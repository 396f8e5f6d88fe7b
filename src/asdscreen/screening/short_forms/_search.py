"""Finding the items of each number whose plain sum has the highest AUC."""

from dataclasses import dataclass
from math import comb

import numpy as np

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners import Features, PreparationStep, filled, medians

MOST_ITEMS_EXHAUSTED = 10
BEAM_WIDTH = 20
_MOST_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class FormSums(PreparationStep):
    """A preparation step that gives the sum of each form. `forms` is lengths by items."""

    forms: Bools
    fill: Floats

    def transform(self, features: Features) -> Features:
        sums = filled(features.values, self.fill) @ self.forms.T
        names = tuple(str(length) for length in range(1, len(self.forms) + 1))
        return Features(sums, names, (None,) * len(names))


def search_forms(train: Features, is_case: Bools, seed: int) -> FormSums:
    """Grow the best forms an item at a time. With few items, every subset is tried."""
    fill = medians(train.values)
    rows = _some_of_each(is_case, seed)
    points = filled(train.values[rows], fill)
    # In halves, since a median may be one.
    halves = np.rint(2 * (points - points.min(axis=0))).astype(np.int64)
    n_items = halves.shape[1]
    width = comb(n_items, n_items // 2) if n_items <= MOST_ITEMS_EXHAUSTED else BEAM_WIDTH
    beam = np.zeros((1, n_items), dtype=bool)
    best = []
    for _ in range(n_items):
        grown = _with_one_more(beam)
        auc = _aucs(halves, is_case[rows], grown)
        beam = grown[np.argsort(-auc.round(12), kind="stable")[:width]]
        best.append(beam[0])
    return FormSums(np.array(best), fill)


def _some_of_each(is_case: Bools, seed: int) -> Ints:
    random = np.random.default_rng(seed)
    sides = (np.flatnonzero(is_case), np.flatnonzero(~is_case))
    return np.concatenate([random.permutation(side)[: _MOST_ROWS // 2] for side in sides])


def _with_one_more(forms: Bools) -> Bools:
    form, item = np.nonzero(~forms)
    grown = forms[form]
    grown[np.arange(len(item)), item] = True
    packed = np.packbits(grown, axis=1)
    _, first = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
    return grown[np.sort(first)]


def _aucs(points: Ints, is_case: Bools, forms: Bools) -> Floats:
    """Give many whole-number sums their AUCs at once, from each one's counts by class."""
    sums = (forms.astype(np.float32) @ points.T.astype(np.float32)).astype(np.int64)
    n_levels = int(sums.max()) + 1
    cells = (np.arange(len(forms))[:, None] * 2 + is_case) * n_levels + sums
    counts = np.bincount(cells.ravel(), minlength=2 * len(forms) * n_levels)
    others, cases = counts.reshape(len(forms), 2, n_levels).transpose(1, 0, 2)
    below = others.cumsum(axis=1) - others / 2
    return (cases * below).sum(axis=1) / (is_case.sum() * (~is_case).sum())
