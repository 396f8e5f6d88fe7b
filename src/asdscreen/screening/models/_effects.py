"""How each input moves the score, by partial dependence (Friedman 2001), and a person's reasons.

Effects are worked out once, over made-up profiles, so a million rows cost only look-ups. For a sum,
a scorecard, a linear model or naive Bayes, an effect is the input's own term.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints
from asdscreen.screening._notes import worded_once
from asdscreen.screening.models._model import Model
from asdscreen.screening.models._schema import Input

_N_STEPS = 13
_MOST_PROFILES = 32
_MOST_CELLS = 5_000_000
N_REASONS = 3
_NO_EFFECT = 1e-9


@dataclass(frozen=True, eq=False)
class Effect:
    """An input's answers, or steps over a number's range, and the mean margin at each."""

    values: Floats
    margins: Floats

    def at(self, values: Floats) -> Floats:
        return np.interp(values, self.values, self.margins)


def effects_of(model: Model) -> list[Effect]:
    """Average each input's values over profiles that mix the usual case and the usual other."""
    grids = [_grid(each) for each in model.schema.inputs]
    column = np.repeat(np.arange(len(grids)), [len(grid) for grid in grids])
    value, profiles, means = np.concatenate(grids), _profiles(model, len(column)), []
    step = max(_MOST_CELLS // profiles.size, 1)
    for part in np.split(np.arange(len(value)), range(step, len(value), step)):
        rows = np.tile(profiles, (len(part), 1, 1))
        rows[np.arange(len(part)), :, column[part]] = value[part, None]
        margins = np.nan_to_num(model.margins(rows.reshape(-1, len(grids))), posinf=0, neginf=0)
        means.append((margins / len(profiles)).reshape(len(part), -1).sum(axis=1))
    by_input = np.split(np.concatenate(means), np.flatnonzero(np.diff(column)) + 1)
    return list(map(Effect, grids, by_input))


def _grid(each: Input) -> Floats:
    if each.kind == "category":
        return np.arange(len(each.answers), dtype=float)
    steps = np.linspace(each.low, each.high, _N_STEPS)
    if each.kind == "item":
        return np.unique(np.r_[each.low, steps.round().clip(each.low, each.high), each.high])
    return np.unique(np.r_[steps, each.usual])


def _profiles(model: Model, n_values: int) -> Floats:
    usual = np.array([each.usual for each in model.schema.inputs])
    most = 1 if model.predictor.is_additive else _MOST_PROFILES
    n_profiles = np.clip(_MOST_CELLS // (len(usual) * n_values), 1, most)
    share_of_case = (np.arange(n_profiles)[:, None] + 0.5) / n_profiles
    draws = np.random.default_rng(0).random((n_profiles, len(usual)))
    return np.where(draws < share_of_case, usual[:, 1], usual[:, 0])


def main_reasons(
    inputs: Sequence[Input], effects: Sequence[Effect], values: Floats, is_raised: Bools
) -> Ints:
    """Find what raised a score above the usual other person's, or lowered it from a case's.

    Each row has the places of those inputs from 1, the strongest first, and 0 for no more.
    """
    usual = np.array([each.usual for each in inputs])
    other, case = np.array(list(map(Effect.at, effects, usual))).T
    own = np.column_stack(list(map(Effect.at, effects, values.T)))
    with np.errstate(all="ignore"):
        shift = np.fmax(np.where(is_raised[:, None], own - other, case - own), 0)
    rows, places = np.arange(len(shift)), []
    for _ in range(N_REASONS):
        place = shift.argmax(axis=1)
        places.append(np.where(shift[rows, place] > _NO_EFFECT, place + 1, 0))
        shift[rows, place] = 0
    return np.column_stack(places)


def in_words(inputs: Sequence[Input], reasons: Ints, is_raised: Bools) -> pd.Categorical:
    labels = [each.label for each in inputs]

    def words(rows: Ints) -> Iterator[str]:
        for raised, places in zip(is_raised[rows].tolist(), reasons[rows].tolist(), strict=True):
            named = "; ".join(labels[place - 1] for place in places if place)
            yield named and f"{'Raised' if raised else 'Lowered'} by {named}"

    return worded_once([is_raised, *reasons.T], words)
