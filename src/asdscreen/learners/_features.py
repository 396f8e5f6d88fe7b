"""Features as one array, and their encoding as complete numbers, learnt from training rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._checks import require, require_arrays

# Rarer categories get no indicator, as if unseen: they are too small to learn from.
_MOST_INDICATORS = 50
# What never varied in training can teach nothing, so any later value of it is scaled to nothing.
_SPREAD_OF_A_CONSTANT = np.finfo(float).max


@dataclass(frozen=True, eq=False)
class Features:
    """Columns in which a category is its position in `categories` and a gap is NaN.

    `categories` is None for a column of numbers.
    """

    values: Floats
    names: tuple[str, ...]
    categories: tuple[tuple[str, ...] | None, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        values = np.empty(frame.shape)
        categories: list[tuple[str, ...] | None] = []
        for position, (_, column) in enumerate(frame.items()):
            is_category = column.dtype == "category"
            values[:, position] = column.cat.codes.where(column.notna()) if is_category else column
            categories.append(tuple(column.cat.categories) if is_category else None)
        return cls(values, tuple(frame.columns), tuple(categories))

    @property
    def is_category(self) -> Bools:
        return np.array([levels is not None for levels in self.categories], dtype=bool)

    def copy(self) -> Self:
        return replace(self, values=self.values.copy())

    def rows(self, positions: Ints) -> Self:
        return replace(self, values=self.values.take(positions, axis=0))

    def columns(self, positions: Ints) -> Self:
        if np.array_equal(positions, np.arange(len(self.names))):
            return self
        return type(self)(
            self.values.take(positions, axis=1),
            tuple(self.names[position] for position in positions),
            tuple(self.categories[position] for position in positions),
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: cells
                if levels is None
                else pd.Categorical.from_codes(np.nan_to_num(cells, nan=-1).astype(int), levels)
                for name, cells, levels in zip(
                    self.names, self.values.T, self.categories, strict=True
                )
            }
        )


@dataclass(frozen=True, eq=False)
class Encoding:
    """Fills gaps, standardises numbers and gives each common category an indicator.

    A gap takes the median, or the commonest category. A category unseen in training has no
    indicator set.
    """

    fill: Floats
    is_category: Bools
    centre: Floats
    spread: Floats
    levels: tuple[Floats, ...]

    @classmethod
    def fit(cls, values: Floats, is_category: Bools, *, scale: bool = True) -> Self:
        by_frequency = [commonest_first(column) for column in values[:, is_category].T]
        fill = np.empty(len(is_category))
        fill[is_category] = [levels[0] for levels in by_frequency]
        # A row a column, since sorting and adding along a row are several times as quick.
        numbers = np.ascontiguousarray(values.T[~is_category])
        fill[~is_category] = medians(numbers.T)
        centre, spread = np.zeros(len(numbers)), np.ones(len(numbers))
        if scale:
            np.copyto(numbers, fill[~is_category, None], where=np.isnan(numbers))
            centre, spread = _centre_and_spread(numbers)
        return cls(
            fill=fill,
            is_category=is_category,
            centre=centre,
            spread=spread,
            # Of two categories, one indicator says everything.
            levels=tuple(
                levels[1:] if len(levels) == 2 else levels[:_MOST_INDICATORS]
                for levels in by_frequency
            ),
        )

    def transform(self, values: Floats) -> Floats:
        complete = filled(values, self.fill)
        numbers = complete[:, ~self.is_category] if self.levels else complete
        numbers = numbers - self.centre
        numbers /= self.spread
        indicators = [
            codes[:, None] == levels
            for codes, levels in zip(complete[:, self.is_category].T, self.levels, strict=True)
        ]
        return np.ascontiguousarray(np.hstack([numbers, *indicators]) if indicators else numbers)

    def check(self, n_levels: Ints) -> Ints:
        """Check it as `FittedForm.check` would, and give the `n_levels` that come out of it."""
        each, numbers = n_levels.shape, (int(np.count_nonzero(n_levels == 0)),)
        require_arrays(self, fill=each, is_category=each, centre=numbers, spread=numbers)
        require(self.is_category == (n_levels > 0), "the kinds of column")
        require(len(self.levels) == self.is_category.sum(), "the categories")
        require([one.ndim == 1 and len(one) <= _MOST_INDICATORS for one in self.levels], "levels")
        return np.zeros(numbers[0] + sum(map(len, self.levels)), np.int64)

    def names(self, features: Features) -> list[str]:
        """Name the columns that `transform` gives."""
        columns = list(zip(features.names, features.categories, strict=True))
        categories = [(name, values) for name, values in columns if values is not None]
        return [name for name, values in columns if values is None] + [
            f"{name}_{values[int(code)]}"
            for (name, values), codes in zip(categories, self.levels, strict=True)
            for code in codes
        ]


def _centre_and_spread(columns: Floats) -> tuple[Floats, Floats]:
    """Overwrites `columns`, which may be large."""
    lowest, highest = columns.min(axis=1), columns.max(axis=1)
    # Squares neither overflow nor vanish in these units, and a power of two costs no digits.
    unit = np.ldexp(1.0, np.frexp(np.maximum(-lowest, highest))[1] - 1)
    columns /= unit[:, None]
    mean, varies = columns.mean(axis=1), lowest < highest
    columns -= mean[:, None]
    columns *= columns
    return (
        np.where(varies, mean * unit, lowest),
        np.where(varies, np.sqrt(columns.mean(axis=1)) * unit, _SPREAD_OF_A_CONSTANT),
    )


def medians(values: Floats) -> Floats:
    """Give each column's median, or zero where it holds only gaps."""
    ordered = values.T.copy()  # Sorting along a row is several times as quick.
    ordered.sort()
    n_known = len(values) - np.isnan(ordered).sum(axis=1)
    middle = ordered[np.arange(len(ordered)), [(n_known - 1) // 2, n_known // 2]]
    return np.nan_to_num(middle.mean(axis=0))


def filled(values: Floats, fill: Floats) -> Floats:
    """Where there is no gap, this is the same array."""
    is_gap = np.isnan(values)
    return np.where(is_gap, fill, values) if is_gap.any() else values


def commonest_first(codes: Floats) -> Floats:
    """Give the category codes that occur, the earlier of equals first."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=1)
    return np.argsort(-counts, kind="stable")[: max(np.count_nonzero(counts), 1)].astype(float)


def means_and_modes(values: Floats, is_category: Bools) -> Floats:
    """Give each numeric column's mean and each other's commonest category."""
    known = np.count_nonzero(~np.isnan(values), axis=0)
    fill = np.nansum(values, axis=0) / np.maximum(known, 1)
    fill[is_category] = [commonest_first(codes)[0] for codes in values.T[is_category]]
    return fill
