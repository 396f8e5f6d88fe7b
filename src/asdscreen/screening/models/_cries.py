"""One result a child, from all their cries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Bools, Floats, InputError, Ints, Table, counted, listed
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models._blanks import BlankImpact
from asdscreen.screening.models._effects import effects_of
from asdscreen.screening.models._model import Model, Scored
from asdscreen.screening.models._reading import read_inputs
from asdscreen.screening.models._reasons import N_REASONS, in_words, main_reasons
from asdscreen.screening.models._results import Results, results_frame, tally

_NO_CRY = "No usable cry was found, so there is no result."


@dataclass(frozen=True, eq=False)
class ChildResults(Results):
    """`frame` starts with `child` and `units`, and has no `result_note`.

    `is_flagged` has a value a unit. It is None for a model that sees only a child's mean.
    `file_faults` has a sentence on each recording that was left out, or used despite a fault.
    """

    is_flagged: Bools | None
    file_faults: tuple[str, ...] = ()


def check_analysis(model: Model, found: object, source: str) -> None:
    """Refuse features that were measured otherwise than the model's. `found` is their settings."""
    trained = model.intake.cry_analysis
    if trained and found and str(found) != trained:
        raise InputError(
            f"{source}: its features were measured as '{found}', and the model's as '{trained}'. "
            "Give the recordings instead."
        )


def screen_children(
    model: Model, units: Table | None, child: Sequence[str], without_cry: Sequence[str] = ()
) -> ChildResults:
    """`child` says whose each unit is. `units` is None if no recording held a cry."""
    person, children = pd.factorize(np.array([*child, *without_cry], dtype=object))
    person = person[: len(child)]
    score, zone = np.full(len(children), np.nan), np.zeros(len(children), np.int64)
    reasons, is_flagged, messages = [""] * len(children), None, []
    if units is not None:
        readings = read_inputs(units, model.intake)
        values = readings.values()
        scored = model.score(values, person)
        n_scored, messages = len(scored.score), list(readings.messages)
        score[:n_scored], zone[:n_scored] = scored.score, scored.zone
        reasons[:n_scored], is_flagged = _reasons(model, values, person, scored)
    impact = np.where(np.isfinite(score), BlankImpact.NONE, BlankImpact.UNKNOWN)
    frame = results_frame(model, Scored(score, zone), pd.Categorical(reasons), _NO_CRY, impact)
    frame.insert(0, "units", np.bincount(person, minlength=len(children)))
    frame.insert(0, "child", children)
    messages += tally(model, frame, counted(len(frame), "child", "children"))
    return ChildResults(frame, tuple(messages), is_flagged)


def _reasons(
    model: Model, values: Floats, person: Ints, scored: Scored
) -> tuple[list[str], Bools | None]:
    names = [each.name for each in model.intake.inputs]
    found = model.predictor.flagged_rows(model.coded(values), person)
    if found is None:
        means = model.summarise(values, person)
        inputs, is_raised = model.intake.inputs, scored.zone != Zone.BELOW
        places = main_reasons(inputs, effects_of(model), means, is_raised)
        return list(in_words(inputs, places, is_raised)), None
    reasons = []
    for _, units in pd.DataFrame({"is_flagged": found[0], "by": found[1]}).groupby(person):
        by = units["by"][units["is_flagged"] & (units["by"] >= 0)].value_counts().index
        features = f", by {listed((names[at] for at in by), most=N_REASONS)}" if len(by) else ""
        n_cries = counted(len(units), "cry", "cries")
        reasons.append(f"{units['is_flagged'].sum():,} of {n_cries} flagged{features}")
    return reasons, found[0]
