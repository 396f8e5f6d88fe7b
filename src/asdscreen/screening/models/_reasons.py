"""The inputs that moved a person's score most."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints
from asdscreen.screening._notes import worded_once
from asdscreen.screening.models._effects import Effect
from asdscreen.screening.models._intake import Input

N_REASONS = 3
_NO_EFFECT = 1e-9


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
