"""`predictions.csv`, which has a row for every model and trial and so can be very long."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from asdscreen.tables import to_csv

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison

_LINES_AT_ONCE = 100_000


def predictions_csv(comparison: Comparison) -> Iterator[str]:
    """Give the file a model at a time. What models share, and each score, is formatted once."""
    first = comparison.models[0].predictions.to_frame()
    yield to_csv(first.head(0))
    shared = first.loc[:, "repeat":"outcome"]
    lines = np.empty((len(first), 3), dtype=object)
    lines[:, 1] = shared.to_csv(header=False, index=False).splitlines()
    del first, shared
    for model in comparison.models:
        learner, predictions = model.learner, model.predictions
        names = pd.DataFrame({"model": [learner.id], "prepare": learner.preparation.id})
        which, scores = pd.factorize(predictions.score)
        ends = [f",{score!r},{flag}\n" for score in scores.tolist() for flag in (0, 1)]
        lines[:, 0] = to_csv(names, header=False).removesuffix("\n") + ","
        lines[:, 2] = np.array(ends, dtype=object)[2 * which + predictions.flagged]
        for start in range(0, len(lines), _LINES_AT_ONCE):
            yield "".join(lines[start : start + _LINES_AT_ONCE].ravel().tolist())
