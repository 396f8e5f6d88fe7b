"""The inputs that moved a person's score most, by partial dependence (Friedman 2001).

Each input's effect is worked out once, over made-up profiles, so a million rows cost only look-ups.
For a sum, a scorecard, a linear model or naive Bayes, it is the person's own term.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.special import logit

from asdscreen.core import Bools, Floats, Ints
from asdscreen.screening.models._intake import Input
from asdscreen.screening.models._model import Model

N_REASONS = 3
_N_STEPS = 13
_MOST_PROFILES = 32
_MOST_CELLS = 5_000_000
_CELLS_AT_ONCE = 500_000
_NEAREST_TO_CERTAIN = 1e-15
_NO_EFFECT = 1e-9


def main_reasons(
    model: Model, values: Floats, is_raised: Bools, names: Sequence[str]
) -> pd.Categorical:
    """Name what raised a score above the usual other person's, or lowered it from a case's."""
    inputs = model.intake.inputs
    grids = [_grid(each) for each in inputs]
    effects = _effects(model, grids)
    curves = list(zip(inputs, grids, effects, strict=True))
    usual = np.array([np.interp(each.usual, grid, effect) for each, grid, effect in curves]).T
    top = np.empty((len(values), N_REASONS), np.int64)
    step = max(_CELLS_AT_ONCE // len(inputs), 256)
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        own = np.column_stack(list(map(np.interp, values[rows].T, grids, effects)))
        push = np.where(is_raised[rows, None], own - usual[0], usual[1] - own)
        top[rows] = _largest(np.fmax(push, 0, out=push))
    labels = [
        f"{n} ({each.topic})" if each.topic else n for n, each in zip(names, inputs, strict=True)
    ]

    def words(raised: int, *places: int) -> str:
        named = "; ".join(labels[place - 1] for place in places if place)
        return named and f"{'Raised' if raised else 'Lowered'} by {named}"

    return as_texts([is_raised, *top.T], words)


def as_texts(keys: Sequence[Ints | Bools], words: Callable[..., str]) -> pd.Categorical:
    """Word each distinct combination of some small whole numbers once."""
    which = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        which = pd.factorize(which * (int(key.max()) + 1) + key)[0]
    example = np.empty(which.max() + 1, np.int64)
    example[which] = np.arange(len(which))
    texts = list(map(words, *(key[example].tolist() for key in keys)))
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes[which], distinct)


def _grid(each: Input) -> Floats:
    if each.kind == "category":
        return np.arange(len(each.answers), dtype=float)
    steps = np.linspace(each.low, each.high, _N_STEPS)
    return np.unique(np.r_[steps.round() if each.kind == "item" else steps, each.usual])


def _effects(model: Model, grids: list[Floats]) -> list[Floats]:
    """Average each input's values over profiles that mix the usual case and the usual other."""
    n_inputs = len(grids)
    n_profiles = np.clip(_MOST_CELLS // (n_inputs * sum(map(len, grids))), 1, _MOST_PROFILES)
    usual = np.array([each.usual for each in model.intake.inputs])
    share_of_case = (np.arange(n_profiles)[:, None] + 0.5) / n_profiles
    is_as_case = np.random.default_rng(0).random((n_profiles, n_inputs)) < share_of_case
    profiles: Floats = np.where(is_as_case, usual[:, 1], usual[:, 0])
    column = np.repeat(np.arange(n_inputs), [len(grid) for grid in grids])
    value, means = np.concatenate(grids), []
    step = max(_MOST_CELLS // profiles.size, 1)
    for part in np.split(np.arange(len(value)), range(step, len(value), step)):
        rows = np.tile(profiles, (len(part), 1, 1))
        rows[np.arange(len(part)), :, column[part]] = value[part, None]
        score, _ = model.predict(rows.reshape(-1, n_inputs))
        if model.predictor.gives_probability:
            score = logit(score.clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
        means.append(np.nan_to_num(score, posinf=0, neginf=0).reshape(len(part), -1).mean(axis=1))
    return np.split(np.concatenate(means), np.flatnonzero(np.diff(column)) + 1)


def _largest(push: Floats) -> Ints:
    """Give the places, from 1, of each row's largest pushes, and 0 where there are no more."""
    rows, places = np.arange(len(push)), []
    for _ in range(N_REASONS):
        place = push.argmax(axis=1)
        places.append(np.where(push[rows, place] > _NO_EFFECT, place + 1, 0))
        push[rows, place] = 0
    return np.column_stack(places)
