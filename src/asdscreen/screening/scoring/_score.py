"""From points to bounds and results. A blank is never scored as 0, and nothing is prorated."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.cohorts import Forms
from asdscreen.core import Instrument, InvalidCells, counted, listed, quoted
from asdscreen.screening.scoring._row_notes import row_notes
from asdscreen.screening.scoring._wording import Cutoff, Result, meant_for

_MOST_COLUMNS_NAMED = 10
_LONGEST_VALUE = 30


@dataclass(frozen=True, eq=False)
class Scores:
    """Every form's result.

    Attributes
    ----------
    frame
        `score_min`, `score_max`, `result`, `items_answered`, `result_text` and `result_note`.
    messages
        Sentences on what was taken, what could not be scored and how the results fell.
    """

    instrument: Instrument
    cutoff: int
    frame: pd.DataFrame
    messages: tuple[str, ...]


def score_forms(forms: Forms, cutoff: float | None = None) -> Scores:
    """Give each form its lowest and highest possible score, and a result if they agree on one."""
    rule = Cutoff.of(forms.instrument, cutoff)
    lowest, n_blank = np.zeros((2, len(forms.points)), np.int64)
    for _, column in forms.points.items():
        lowest += column.fillna(0).to_numpy(np.int64)
        n_blank += column.isna().to_numpy()
    highest = lowest + n_blank * forms.instrument.max_points
    results = [Result.REFER, Result.BELOW, Result.INCOMPLETE]
    which = np.select([lowest >= rule.value, highest < rule.value], [0, 1], 2)
    is_decided = which < results.index(Result.INCOMPLETE)
    frame = pd.DataFrame(
        {
            "score_min": lowest,
            "score_max": highest,
            "result": pd.Categorical.from_codes(which, [result.value for result in results]),
            "items_answered": forms.instrument.n_items - n_blank,
            "result_text": pd.Categorical.from_codes(which, [*map(rule.advice, results)]),
            "result_note": row_notes(forms, rule, is_decided, lowest == rule.value),
        },
        index=forms.points.index,
    )
    messages = (*forms.notes, *_invalid(forms.invalid), *_summary(forms, rule, frame))
    return Scores(forms.instrument, rule.value, frame, tuple(filter(None, messages)))


def _invalid(invalid: tuple[InvalidCells, ...]) -> list[str]:
    messages = []
    for cells in invalid[:_MOST_COLUMNS_NAMED]:
        rows = f"{'row' if len(cells.rows) == 1 else 'rows'} {listed(cells.rows)}"
        values = quoted((value[:_LONGEST_VALUE] for value in cells.values), most=3)
        messages.append(
            f"Column '{cells.column}' holds {values} in data {rows}, where it needs "
            f"{cells.expected}. Counted as blank."
        )
    if rest := invalid[_MOST_COLUMNS_NAMED:]:
        messages.append(
            f"result_note names invalid answers in {counted(len(rest), 'more column')}."
        )
    return messages


def _summary(forms: Forms, rule: Cutoff, frame: pd.DataFrame) -> list[str]:
    counts = frame["result"].value_counts()
    n_outside = int(forms.is_outside_ages.sum())
    ages = (
        f"The {forms.instrument.name} is meant for ages {meant_for(forms.instrument)}; "
        f"result_note marks {counted(n_outside, 'row')} outside them."
    )
    return [
        ages if n_outside else "",
        rule.caveat,
        f"Scored {counted(len(frame), 'form')}: {counts[Result.REFER]:,} at or above the "
        f"{rule.kind} cut-off of {rule.value}, {counts[Result.BELOW]:,} below it and "
        f"{counts[Result.INCOMPLETE]:,} incomplete. A screen is not a diagnosis.",
    ]
