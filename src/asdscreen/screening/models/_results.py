"""Results in words. A screen is not a diagnosis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, counted, listed
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models._model import Model, Scored
from asdscreen.screening.models._reading import Readings
from asdscreen.screening.models._reasons import as_texts, main_reasons
from asdscreen.screening.scoring import Result

INDETERMINATE = "indeterminate"
# In the order of `Zone`, and then for those with no score.
_ADVICE = {
    Result.BELOW.value: "This score is below the model's cut-off. It does not rule out autism; if "
    "you have concerns, speak to a health professional.",
    INDETERMINATE: "This score lies between the model's two cut-offs, so it points neither way. "
    "Consider screening again, or speak to a health professional.",
    Result.REFER.value: "This score suggests considering a full assessment. It is not a diagnosis.",
    Result.INCOMPLETE.value: "Too many answers are missing for a result.",
}
_NOTES = {
    "blank": "Blank",
    "invalid": "Invalid, so counted as blank",
    "unseen": "A category that the model does not know",
    "outside": "Far outside what the model learnt from",
}
_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class Results:
    """`frame` has `score`, `result`, `reasons`, `result_text` and `result_note`."""

    frame: pd.DataFrame
    messages: tuple[str, ...]


def screen_rows(model: Model, readings: Readings) -> Results:
    """Give each row its own result."""
    scored = model.score(readings.values)
    reasons = main_reasons(model, readings.values, scored.zone != Zone.BELOW, readings.columns)
    frame = results_frame(model, scored, reasons).assign(result_note=_notes(readings))
    return Results(frame, (*readings.messages, *tally(model, frame, counted(len(frame), "row"))))


def results_frame(
    model: Model, scored: Scored, reasons: pd.Categorical, if_incomplete: str | None = None
) -> pd.DataFrame:
    advice = _ADVICE | ({Result.INCOMPLETE.value: if_incomplete} if if_incomplete else {})
    which = np.where(scored.is_complete, scored.zone, len(Zone))
    texts = [" ".join((words, *model.card.caveats)) for words in advice.values()]
    return pd.DataFrame(
        {
            "score": np.where(scored.is_complete, scored.score, np.nan),
            "result": pd.Categorical.from_codes(which, list(advice)),
            "reasons": pd.Series(reasons.set_categories(reasons.categories.union([""]))).where(
                scored.is_complete, ""
            ),
            "result_text": pd.Categorical.from_codes(which, texts),
        }
    )


def tally(model: Model, frame: pd.DataFrame, who: str) -> tuple[str, ...]:
    card, counts = model.card, frame["result"].value_counts(sort=False)
    shown = [f"{n:,} {result}" for result, n in counts.items() if n or result != INDETERMINATE]
    return (
        f"The model is {card.name}, from {counted(card.n_people, 'person', 'people')} in "
        f"{card.source}.",
        *card.caveats,
        f"Screened {who}: {listed(shown)}. A screen is not a diagnosis.",
    )


def _notes(readings: Readings) -> pd.Categorical:
    invalid = readings.doubts["invalid"]
    blank = {at: np.isnan(cells) for at, cells in enumerate(readings.values.T)}
    blank |= {at: blank[at] & ~rows for at, rows in invalid.items()}
    notes = [
        _naming(_NOTES[kind], by_input, readings.columns)
        for kind, by_input in {"blank": blank, **readings.doubts}.items()
        if by_input
    ]
    texts = [note.categories.tolist() for note in notes]
    return as_texts(
        [note.codes for note in notes],
        lambda *codes: " ".join(filter(None, map(list.__getitem__, texts, codes))),
    )


def _naming(label: str, by_input: Mapping[int, Bools], names: Sequence[str]) -> pd.Categorical:
    """Name, in each row, the first few inputs that something applies to."""
    count = np.zeros(len(next(iter(by_input.values()))), np.int64)
    first = np.zeros((_MOST_NAMED + 1, len(count)), np.int32)
    for at, applies in by_input.items():
        rows = np.flatnonzero(applies)
        first[count[rows].clip(max=_MOST_NAMED), rows] = at
        count[rows] += 1

    def words(n: int, *places: int) -> str:
        more = [f"{n - _MOST_NAMED:,} more"] * (n > _MOST_NAMED)
        return f"{label}: {listed([*(names[at] for at in places[:n]), *more])}." if n else ""

    return as_texts([count, *first[:_MOST_NAMED]], words)
