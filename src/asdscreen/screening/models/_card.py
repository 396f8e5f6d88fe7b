"""What a model says about itself. It holds figures on groups, and nothing on any one person."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.core import MONTHS_IN, Cohort, Floats, Outcome, counted, policy
from asdscreen.instruments import SEXES
from asdscreen.screening.decisions import Targets
from asdscreen.screening.models._schema import InputSchema
from asdscreen.stats import Estimate


@dataclass(frozen=True)
class Summary:
    """One variable's mean and standard deviation. With `is_share`, the mean is a share."""

    variable: str
    mean: float
    sd: float
    is_share: bool


@dataclass(frozen=True)
class Card:
    """What a model is, what it learnt from, and how it did on people held out.

    Attributes
    ----------
    model
        Its label on the leaderboard, such as 'lr+factors'.
    positive_values, person
        What `--positive` said, and the column of people, for reading another file like it.
    is_circular, is_near_rule
        The outcome was a rule on the answers, or too close to one to tell.
    is_confounded
        The recording conditions gave the outcome away.
    kept
        Inputs that the audit would have excluded.
    has_large_leaves
        It is made of trees that were grown so that no leaf describes one person.
    metrics
        From the splits that `design` describes, not from the saved fit, which is on everyone.
    """

    model: str
    name: str
    source: str
    sha256: str | None
    is_simulated: bool
    n_people: int
    n_cases: int
    outcome: Outcome
    positive_values: tuple[str, ...]
    person: str | None
    is_circular: bool
    is_near_rule: bool
    is_confounded: bool
    kept: tuple[str, ...]
    has_large_leaves: bool
    design: str
    metrics: dict[str, Estimate]
    targets: Targets
    profile: tuple[Summary, ...]
    seed: int
    versions: dict[str, str]

    @property
    def summary(self) -> str:
        return f"{self.name}, from {counted(self.n_people, 'person', 'people')} in {self.source}."

    @property
    def caveats(self) -> tuple[str, ...]:
        """What must be said with every result."""
        caveats = {
            "This model learnt from a circular outcome, so it only repeats the questionnaire's "
            "rule.": self.is_circular,
            "This model learnt from an outcome that is suspiciously close to a rule on the "
            "answers, so it may only repeat that rule.": self.is_near_rule,
            "This model learnt from simulated data and is not for real use.": self.is_simulated,
            "This model was not clearly better than chance, so its results mean little.": not (
                stats.beats_chance(self.metrics["auc"])
            ),
            "This model may reflect how its recordings were made.": self.is_confounded,
            "This model uses columns that its audit would have excluded.": self.kept,
        }
        return tuple(words for words, applies in caveats.items() if applies)


def profile(
    cohort: Cohort, people: np.ndarray, schema: InputSchema, values: Floats
) -> list[Summary]:
    """Summarise some of a cohort's people, whose inputs are `values`, under names that travel."""
    summaries = []
    for variable, cells, is_share in _variables(cohort, people, schema, values):
        known = cells[~np.isnan(cells)]
        if len(known) >= policy.FEWEST_SHARED:
            summaries.append(Summary(variable, float(known.mean()), float(known.std()), is_share))
    return summaries


def _variables(
    cohort: Cohort, people: np.ndarray, schema: InputSchema, values: Floats
) -> Iterator[tuple[str, Floats, bool]]:
    yield "Cases", cohort.people.is_case[people].astype(float), True
    for column in cohort.columns:
        if column.meaning is None:
            continue
        cells = cohort.people.frame[column.name].iloc[people]
        if column.meaning in MONTHS_IN and cells.dtype == float:
            yield "Age in months", cells.to_numpy() * MONTHS_IN[column.meaning], False
        elif column.meaning == "sex":
            labels = cohort.value_labels.get(column.name, {})
            codes, sexes = pd.factorize(cells)
            is_male = [SEXES.of_word(str(labels.get(sex, sex))) for sex in sexes]
            yield "Male", np.array([*is_male, None], dtype=float)[codes], True
    if schema.items:
        is_item = [each.kind == "item" for each in schema.inputs]
        yield "Sum of the items", values[:, is_item].sum(axis=1), False
    for each, cells in zip(schema.inputs, values.T, strict=True):
        if each.kind == "category":
            for code, level in enumerate(each.answers):
                yield f"{each.name}: {level}", np.where(np.isnan(cells), cells, cells == code), True
        else:
            yield each.label, cells, each.kind == "item" and (each.low, each.high) == (0, 1)
