"""Where each form falls among its instrument's bands, whatever its blanks might have been."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd

from asdscreen.cohorts import AgesInMonths
from asdscreen.core import Bools, Floats, InputError, Ints
from asdscreen.instruments import Band, Form


def chosen(texts: Sequence[str | None], places: Ints) -> pd.Categorical:
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes[places], distinct)


def bands_with_cutoff(form: Form, cutoff: float | None) -> tuple[Band, ...]:
    """Refer from the user's cut-off, if there is one. The instrument's bands keep their names."""
    if cutoff is None:
        return form.bands
    name, (low, high) = form.instrument.name, form.score_range
    if form.refers_low_scores:
        raise InputError(
            f"Low scores are the concern on the {name}, so leave out --cutoff.", "cutoff"
        )
    if not (low < cutoff <= high and (form.is_mean or cutoff % 1 == 0)):
        span = (
            f"whole number from {low + 1:g}" if not form.is_mean else f"mean above {low:g} and up"
        )
        raise InputError(
            f"--cutoff is {cutoff:g}, but it must be a {span} to {high:g} for the {name}. A score "
            "of that or more suggests referral.",
            "cutoff",
        )
    given = form.referring_from(cutoff)
    if given.least == form.instrument.cutoff and not form.informants:
        return form.bands
    named = (replace(band, refers=False, advice="") for band in form.bands if band.name)
    return (*named, given)


def bands_of(form: Form, points: pd.DataFrame) -> pd.Categorical:
    """Give each row's named band where its points alone settle that, for the usual informant."""
    ages = AgesInMonths(*np.full((2, len(points)), np.nan))
    return Placing.of(form, form.bands, points, ages, np.zeros(len(points), np.int64)).band_names


def sum_bounds(form: Form, points: pd.DataFrame, items: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Give the lowest and highest sum that filling these items' blanks could give."""
    lowest, spread = np.zeros((2, len(points)), np.int64)
    for place in items:
        column, possible = points.iloc[:, place], form.keys[place].points
        lowest += column.fillna(min(possible)).to_numpy(np.int64)
        spread += column.isna().to_numpy() * (max(possible) - min(possible))
    highest = lowest + spread
    if not (rule := form.definition.blanks) or rule.fill == "nothing":
        return lowest, highest
    filled, is_filled = lowest, ~too_blank(form, points)
    if rule.fill == "mean":
        means = points.iloc[:, list(items)].mean(axis=1).to_numpy()
        is_filled &= np.isfinite(means)
        prorated = np.floor(np.nan_to_num(means) * len(items) + 0.5 + 1e-9).astype(np.int64)
        filled = prorated.clip(lowest, highest)
    return np.where(is_filled, filled, lowest), np.where(is_filled, filled, highest)


def too_blank(form: Form, points: pd.DataFrame) -> Bools:
    """Mark the forms with more blanks than the instrument's own rule allows."""
    if not (rule := form.definition.blanks):
        return np.zeros(len(points), bool)
    return points.iloc[:, list(form.scored)].isna().sum(axis=1).to_numpy() > rule.most


@dataclass(frozen=True, eq=False)
class Placing:
    """Each row's total, and for each band whether it holds `surely` and `possibly`."""

    bands: tuple[Band, ...]
    total: tuple[Ints, Ints]
    surely: Bools
    possibly: Bools

    @classmethod
    def of(
        cls,
        form: Form,
        bands: tuple[Band, ...],
        points: pd.DataFrame,
        ages: AgesInMonths,
        informant: Ints,
    ) -> Self:
        bounds = cache(lambda items: sum_bounds(form, points, items))
        surely, possibly = np.ones((2, len(bands), len(points)), bool)
        by_age = [n for n, band in enumerate(bands) if band.depends_on_age]
        for n in by_age:
            surely[n] = ages.are_within(*bands[n].age_months)
            possibly[n] = ~ages.are_outside(*bands[n].age_months)
        # An age that no band covers says as little as a blank one.
        possibly[by_age] |= ~possibly[by_age].any(axis=0)
        is_void = too_blank(form, points)
        for n, band in enumerate(bands):
            lowest, highest = bounds(band.items)
            applies = not band.informant or informant == form.informants.index(band.informant)
            surely[n] &= applies & ~is_void & (lowest >= band.least) & (highest <= band.most)
            possibly[n] &= applies & (is_void | (highest >= band.least) & (lowest <= band.most))
        return cls(bands, bounds(form.scored), surely, possibly)

    @property
    def refers(self) -> tuple[Bools, Bools]:
        """Whether each row is surely referred, and whether it possibly is."""
        is_referring = np.array([band.refers for band in self.bands], bool)
        return is_referring @ self.surely, is_referring @ self.possibly

    @property
    def band_names(self) -> pd.Categorical:
        named = [n for n, band in enumerate(self.bands) if band.name]
        return chosen([*(band.name or None for band in self.bands), None], self.band_of(named))

    def band_of(self, among: list[int]) -> Ints:
        """Give the last of these bands that holds, or -1 if none does or it is not certain."""
        last = np.full(len(self.total[0]), -1)
        for n in among:
            last[self.possibly[n]] = -1
            last[self.surely[n]] = n
        return last


@dataclass(frozen=True, eq=False)
class SecondStage:
    """The rows that a follow-up `confirms` or `clears`, and the items that still score in it."""

    score: pd.api.extensions.ExtensionArray
    confirms: Bools
    clears: Bools

    @classmethod
    def of(
        cls, form: Form, placing: Placing, first: pd.DataFrame, second: Floats | None
    ) -> Self | None:
        if second is None or not (rule := form.definition.follow_up):
            return None
        is_due = np.array(placing.band_names == rule.band)
        is_asked = first.to_numpy() != 0
        is_due &= (is_asked & np.isfinite(second)).any(axis=1)
        least, most = ((is_asked & scores).sum(axis=1) for scores in (second == 1, second != 0))
        score = pd.array(least)
        score[~is_due | (least < most)] = pd.NA
        return cls(score, is_due & (least >= rule.at_least), is_due & (most < rule.at_least))
