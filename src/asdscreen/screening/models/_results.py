"""Results in words. A screen is not a diagnosis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Ints, counted, listed
from asdscreen.screening._notes import row_notes
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models._blanks import BlankImpact, Blanks
from asdscreen.screening.models._effects import effects_of
from asdscreen.screening.models._model import Model, Scored
from asdscreen.screening.models._reading import Readings
from asdscreen.screening.models._reasons import in_words, main_reasons
from asdscreen.screening.scoring import Result, advice

_CELLS_AT_ONCE = 1_000_000
_INDETERMINATE = "indeterminate"
_BETWEEN = (
    "This score lies between the model's two cut-offs, so it points neither way. Consider "
    "screening again, or speak to a health professional."
)
_UNDECIDED = "Some answers are missing or in doubt, and they could change the result."
_UNKNOWN = (
    "Some answers are missing or in doubt, with too many ways to fill them in to tell whether they "
    "matter."
)
_TOO_FEW = "Too many answers are missing for a result."


@dataclass(frozen=True, eq=False)
class Results:
    """`frame` has `score`, `result`, `reasons`, `result_text` and `result_note`."""

    frame: pd.DataFrame
    messages: tuple[str, ...]


def screen_rows(model: Model, readings: Readings) -> Results:
    """Give each row its own result, unless its blanks could change it."""
    effects, blocks = effects_of(model), []
    blanks = Blanks(model, effects)
    step = max(_CELLS_AT_ONCE // len(effects), 256)
    for start in range(0, len(readings.columns[0]), step):
        rows = slice(start, start + step)
        values = readings.values(rows)
        scored = model.score(values)
        places = main_reasons(readings.inputs, effects, values, scored.zone != Zone.BELOW)
        impact = blanks.impacts(readings.trusted_values(rows), scored)
        blocks.append((scored.score, scored.zone, places, impact))
    score, zone, places, impact = map(np.concatenate, zip(*blocks, strict=True))
    reasons = in_words(readings.inputs, places, zone != Zone.BELOW)
    frame = results_frame(model, Scored(score, zone), reasons, _TOO_FEW, impact)
    frame["result_note"] = row_notes(readings.doubts, readings.row_remarks)
    return Results(frame, (*readings.messages, *tally(model, frame, counted(len(frame), "row"))))


def results_frame(
    model: Model,
    scored: Scored,
    reasons: pd.Categorical,
    without_score: str,
    impact: Ints,
) -> pd.DataFrame:
    # In the order of `Zone`, then for those with no score, and then in the order of `BlankImpact`.
    said = [
        (Result.BELOW.value, advice(Result.BELOW, "model's")),
        (_INDETERMINATE, _BETWEEN),
        (Result.REFER.value, advice(Result.REFER, "model's")),
        (Result.INCOMPLETE.value, "" if model.predictor.has_no_rule else without_score),
        (Result.INCOMPLETE.value, _UNDECIDED),
        (Result.INCOMPLETE.value, _UNKNOWN),
    ]
    which = np.where(
        impact == BlankImpact.NONE, scored.zone, len(Zone) + impact * scored.is_complete
    )
    results = [result for result, _ in said]
    texts = [" ".join((words, *model.caveats)).strip() for _, words in said]
    reasons = reasons.set_categories(reasons.categories.union([""]))
    return pd.DataFrame(
        {
            "score": np.where(scored.is_complete, scored.score, np.nan),
            "result": pd.Categorical(results, list(dict.fromkeys(results))).take(which),
            "reasons": pd.Series(reasons).where(which < len(Zone), ""),
            "result_text": pd.Categorical.from_codes(which, texts),
        }
    )


def tally(model: Model, frame: pd.DataFrame, who: str) -> tuple[str, ...]:
    card, counts = model.card, frame["result"].value_counts(sort=False)
    shown = [f"{n:,} {result}" for result, n in counts.items() if n or result != _INDETERMINATE]
    return (
        f"The model is {card.summary}",
        *model.caveats,
        f"Screened {who}: {listed(shown)}. A screen is not a diagnosis.",
    )
