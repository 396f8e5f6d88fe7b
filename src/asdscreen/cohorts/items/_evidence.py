"""What a file says for or against one reading of its answers: totals, correlations and strays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, shown, some_rows
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._own_values import by_sides, orders_that_add_up, own_values
from asdscreen.cohorts.items._scale import LEAST_SHARE
from asdscreen.core import CODINGS, Floats, Ints, policy, quoted
from asdscreen.instruments import Codes, Form, ItemKey, to_points
from asdscreen.stats import fishers_z

MOST_TYPOS = 9
"""So few unscored cells may be typing errors even in a file of one or two rows."""
_SAMPLE_ROWS = 2000
_LEAST_ROWS_TO_CONFIRM = 3
_LEAST_ROWS_TO_CORRELATE = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """One reading, tried on a sample of the rows.

    Attributes
    ----------
    total
        A column that holds the sum of these points, if any does.
    agreement
        Fisher's z for the correlation of the backward items with the rest.
    """

    points: Floats
    total: str | None
    agreement: float

    @classmethod
    def of(
        cls,
        index: ColumnIndex,
        items: Sequence[str],
        form: Form,
        of_values: Sequence[Floats],
        codes: Codes | None = None,
    ) -> Self:
        points = graded = sampled(index, items, of_values)
        if codes not in (None, "points") and any(_has_ties(key.points) for key in form.keys):
            # Ranks keep what a score of 0 or 1 throws away, so a single backward item can tell.
            ranked = replace(form, keys=tuple(map(_ranked, form.keys)))
            graded = sampled(index, items, points_under(index, items, ranked, codes or ""))
        is_backward = np.array([key.points[0] > key.points[-1] for key in form.keys])
        total = confirming_total(index, items, points.sum(axis=1), form)
        return cls(points, total, _agreement(graded[:, is_backward], graded[:, ~is_backward]))

    @property
    def is_split(self) -> bool:
        """Whether the backward items run against the rest."""
        return self.agreement < -policy.KEY_SPLIT_Z

    @property
    def is_flat(self) -> bool:
        """Whether many people would all score alike on every item."""
        return len(self.points) >= _LEAST_ROWS_TO_CORRELATE and not _centred(self.points).any()

    @property
    def n_unscored(self) -> int:
        return int(np.isnan(self.points).sum())

    def has_points_of(self, other: "Trial") -> bool:
        return np.array_equal(self.points, other.points, equal_nan=True)


def _has_ties(points: tuple[int, ...]) -> bool:
    return 1 < len(set(points)) < len(points)


def _ranked(key: ItemKey) -> ItemKey:
    ranks = tuple(range(len(key.points))) if any(key.points) else key.points
    return ItemKey(ranks[:: -1 if key.points[0] > key.points[-1] else 1], {})


def item_agreement(points: Floats) -> Floats:
    """Give Fisher's z for each item's correlation with the sum of the others."""
    centred = _centred(points)
    rest = centred.sum(axis=1, keepdims=True) - centred
    spread = np.linalg.norm(centred, axis=0) * np.linalg.norm(rest, axis=0)
    n_rows = np.isfinite(points).sum(axis=0)
    z = fishers_z((centred * rest).sum(axis=0) / spread.clip(1e-9), n_rows)
    return np.where(n_rows >= _LEAST_ROWS_TO_CORRELATE, z, 0)


def _centred(points: Floats) -> Floats:
    """A blank counts as its item's mean."""
    means = np.nansum(points, axis=0) / np.isfinite(points).sum(axis=0).clip(1)
    return np.nan_to_num(points - means)


def _agreement(*halves: Floats) -> float:
    sums = [_centred(half).sum(axis=1) for half in halves]
    n_rows = np.count_nonzero(sums[0] * sums[1])
    if n_rows < _LEAST_ROWS_TO_CORRELATE or not all(map(np.ptp, sums)):
        return 0.0
    return float(fishers_z(np.corrcoef(sums)[0, 1], n_rows))


def sample_rows(index: ColumnIndex) -> Ints:
    return some_rows(len(index.frame), _SAMPLE_ROWS)


def sampled(index: ColumnIndex, items: Sequence[str], of_values: Sequence[Floats]) -> Floats:
    """Give the sample's points, from those of each item's distinct answers."""
    rows, pairs = sample_rows(index), zip(map(index.levels, items), of_values, strict=True)
    return np.column_stack([levels.by_row(of_value, rows) for levels, of_value in pairs])


def confirming_total(
    index: ColumnIndex, items: Sequence[str], sums: Floats, form: Form | None = None
) -> str | None:
    rows = sample_rows(index)
    for name in index.names:
        if name in items:
            continue
        given = index.totals(name, form, rows)
        n_compared, agreed = np.count_nonzero(~np.isnan(given + sums)), sums[given == sums]
        # A constant column would agree with equal sums for nothing.
        if len(agreed) >= max(_LEAST_ROWS_TO_CONFIRM, LEAST_SHARE * n_compared) and np.ptp(agreed):
            return name
    return None


def try_readings(
    index: ColumnIndex, columns: ItemColumns, form: Form, stated: Codes | None = None
) -> dict[Codes, Trial]:
    """Try each reading that can score the answers, and gives other points than an earlier one."""
    n_answers = min(len(key.points) for key in form.keys)
    backwards = [tuple(map(str, range(first, first + n_answers)))[::-1] for first in (1, 0)]
    trials: dict[Codes, Trial] = {}
    values = own_values(index, columns.names, form)
    if isinstance(stated, tuple) and all(len(key.points) == len({*stated}) for key in form.keys):
        values = stated
    readings: list[Codes] = [*CODINGS, *backwards, *by_sides(index, columns.names, form)]
    readings += orders_that_add_up(index, columns.names, form, values)
    for codes in readings:
        points = points_under(index, columns.names, form, codes)
        if not strays(index, columns, points):
            trial = Trial.of(index, columns.names, form, points, codes)
            if not any(map(trial.has_points_of, trials.values())):
                trials[codes] = trial
    return trials


def fullest(trials: dict[Codes, Trial]) -> list[Codes]:
    """Give the readings that leave the fewest answers unscored."""
    fewest = min((trial.n_unscored for trial in trials.values()), default=0)
    return [codes for codes, trial in trials.items() if trial.n_unscored == fewest]


def points_under(
    index: ColumnIndex, items: Sequence[str], form: Form, coding: Codes
) -> list[Floats]:
    """Give the points of each item's distinct answers."""
    pairs = zip(items, form.keys, strict=True)
    points = [to_points(index.levels(item).values, key, coding) for item, key in pairs]
    if isinstance(coding, str):
        return points
    by_label = (
        to_points(index.labelled(i), k, coding) for i, k in zip(items, form.keys, strict=True)
    )
    return [np.where(np.isnan(a), b, a) for a, b in zip(points, by_label, strict=True)]


def labels_dispute(
    index: ColumnIndex, items: Sequence[str], form: Form, points: Sequence[Floats]
) -> bool:
    """Tell whether the numbers' value labels give other points, even if only some have one."""
    for item, key, of_value in zip(items, form.keys, points, strict=True):
        labels = index.value_labels.get(item, {})
        for value, scored in zip(index.levels(item).values, of_value, strict=True):
            said = key.of_word(labels.get(value, ""))
            if said is not None and np.isfinite(scored) and said != scored:
                return True
    return False


def strays(
    index: ColumnIndex, columns: ItemColumns, points: Sequence[Floats], *, is_lenient: bool = False
) -> str:
    """Describe the worst column, if too much is unscored to be a few typing errors."""
    levels = [index.levels(item) for item in columns.names]
    is_wrong = [
        np.isnan(of_value) & ~np.array([*map(is_missing_code, each.values)], bool)
        for each, of_value in zip(levels, points, strict=True)
    ]
    n_wrong = np.array([each.counts[i].sum() for each, i in zip(levels, is_wrong, strict=True)])
    n_filled = np.array([each.n_filled for each in levels])
    most_share = 0.5 if is_lenient or n_wrong.sum() <= MOST_TYPOS else 0.1
    is_lost = (n_wrong > 0.5 * n_filled) & (n_wrong > MOST_TYPOS)
    if n_wrong.sum() <= most_share * n_filled.sum() and not is_lost.any():
        return ""
    worst = int(np.argmax(n_wrong / np.maximum(n_filled, 1)))
    values = quoted(map(shown, levels[worst].distinct[is_wrong[worst]]), most=3)
    return f"column '{columns.short_names[worst]}' holds {values}"
