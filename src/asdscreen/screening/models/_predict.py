"""Results in words: one for each row of answers, or for each child from all their cries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, Ints, Table, counted, listed
from asdscreen.screening._notes import row_notes
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models._blanks import BlankImpact, Blanks
from asdscreen.screening.models._effects import N_REASONS, effects_of, in_words, main_reasons
from asdscreen.screening.models._model import Model, Scored
from asdscreen.screening.models._reading import Readings, read_inputs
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
_NO_CRY = "No usable cry was found, so there is no result."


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
    frame = _results_frame(model, Scored(score, zone), reasons, _TOO_FEW, impact)
    frame["result_note"] = row_notes(readings.cell_flags, readings.row_remarks)
    return Results(frame, (*readings.messages, *_tally(model, frame, counted(len(frame), "row"))))


def _results_frame(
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


def _tally(model: Model, frame: pd.DataFrame, who: str) -> tuple[str, ...]:
    card, counts = model.card, frame["result"].value_counts(sort=False)
    shown = [f"{n:,} {result}" for result, n in counts.items() if n or result != _INDETERMINATE]
    return (
        f"The model is {card.summary}",
        *model.caveats,
        f"Screened {who}: {listed(shown)}. A screen is not a diagnosis.",
    )


@dataclass(frozen=True, eq=False)
class ChildResults(Results):
    """`frame` starts with `child` and `units`, and has no `result_note`.

    `is_flagged` has a value a unit. It is None for a model that sees only a child's mean.
    `file_faults` has a sentence on each recording that was left out, or used despite a fault.
    """

    is_flagged: Bools | None
    file_faults: tuple[str, ...] = ()


def screen_children(
    model: Model, units: Table | None, child: Sequence[str], without_cry: Sequence[str] = ()
) -> ChildResults:
    """`child` says whose each unit is. `units` is None if no recording held a cry."""
    person, children = pd.factorize(np.array([*child, *without_cry], dtype=object))
    person = person[: len(child)]
    score, zone = np.full(len(children), np.nan), np.zeros(len(children), np.int64)
    reasons, is_flagged, messages = [""] * len(children), None, []
    if units is not None:
        readings = read_inputs(units, model.schema)
        values = readings.values()
        scored = model.score(values, person)
        n_scored, messages = len(scored.score), list(readings.messages)
        score[:n_scored], zone[:n_scored] = scored.score, scored.zone
        reasons[:n_scored], is_flagged = _reasons(model, values, person, scored)
    impact = np.where(np.isfinite(score), BlankImpact.NONE, BlankImpact.UNKNOWN)
    frame = _results_frame(model, Scored(score, zone), pd.Categorical(reasons), _NO_CRY, impact)
    frame.insert(0, "units", np.bincount(person, minlength=len(children)))
    frame.insert(0, "child", children)
    messages += _tally(model, frame, counted(len(frame), "child", "children"))
    return ChildResults(frame, tuple(messages), is_flagged)


def _reasons(
    model: Model, values: Floats, person: Ints, scored: Scored
) -> tuple[list[str], Bools | None]:
    names = [each.name for each in model.schema.inputs]
    with np.errstate(all="ignore"):
        found = model.predictor.flagged_rows(model.coded(values), person)
    if found is None:
        means = model.summarise(values, person)
        inputs, is_raised = model.schema.inputs, scored.zone != Zone.BELOW
        places = main_reasons(inputs, effects_of(model), means, is_raised)
        return list(in_words(inputs, places, is_raised)), None
    reasons = []
    for _, units in pd.DataFrame({"is_flagged": found[0], "by": found[1]}).groupby(person):
        by = units["by"][units["is_flagged"] & (units["by"] >= 0)].value_counts().index
        features = f", by {listed((names[at] for at in by), most=N_REASONS)}" if len(by) else ""
        n_cries = counted(len(units), "cry", "cries")
        reasons.append(f"{units['is_flagged'].sum():,} of {n_cries} flagged{features}")
    return reasons, found[0]
