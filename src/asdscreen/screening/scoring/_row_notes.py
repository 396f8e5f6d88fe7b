"""What needs saying about each row. Rows that need the same note have it written once."""

from itertools import compress

import numpy as np
import pandas as pd

from asdscreen.cohorts import Forms
from asdscreen.core import Bools
from asdscreen.screening.scoring._wording import Cutoff, meant_for


def row_notes(forms: Forms, rule: Cutoff, is_decided: Bools, is_at_cutoff: Bools) -> pd.Categorical:
    """Name each row's blank and invalid answers, and flag its age and a score at the cut-off."""
    points = forms.points
    is_unscored = points.isna().to_numpy()
    is_invalid = np.zeros_like(is_unscored)
    for cells in forms.invalid:
        rows = points.index.get_indexer(cells.rows)
        is_invalid[rows, points.columns.get_loc(cells.column)] = True
    is_partial, is_empty = is_unscored.any(axis=1), (is_unscored & ~is_invalid).all(axis=1)
    flags = {
        "No item was answered.": is_empty,
        "The form is partial, but no answer could change the result.": is_partial & is_decided,
        rule.when_met_exactly: is_at_cutoff & ~is_partial,
        f"The age is outside the form's range, {meant_for(forms.instrument)}.": (
            forms.is_outside_ages
        ),
        rule.caveat: np.full(len(points), bool(rule.caveat)),
    }
    names = points.columns.tolist()
    parts = [
        _joined(is_invalid, names, ", ", "Not a possible answer, so counted as blank: {}."),
        _joined(is_unscored & ~is_invalid & ~is_empty[:, None], names, ", ", "Blank: {}."),
        _joined(np.column_stack([*flags.values()]), [*flags], " ", "{}"),
    ]
    kinds = np.ravel_multi_index([codes for codes, _ in parts], [len(each) for _, each in parts])
    _, first, which = np.unique(kinds, return_index=True, return_inverse=True)
    pieces = ([texts[code] for code in codes[first].tolist()] for codes, texts in parts)
    notes = [" ".join(filter(None, piece)) for piece in zip(*pieces, strict=True)]
    return pd.Categorical(notes).take(which)


def _joined(
    holds: Bools, texts: list[str], between: str, sentence: str
) -> tuple[np.ndarray, list[str]]:
    """Join the texts that hold in each row, as codes into the distinct sentences."""
    bits = np.zeros(len(holds), np.int64)
    for place, column in enumerate(holds.T):
        bits[column] |= 1 << place
    codes, distinct = pd.factorize(bits)
    patterns = (distinct[:, None] >> np.arange(len(texts)) & 1).astype(bool).tolist()
    joined = (between.join(compress(texts, pattern)) for pattern in patterns)
    return codes, [text and sentence.format(text) for text in joined]
