"""The other people: read, audited, and rid of those whom the model has seen.

Which values mark a case is checked too, since one site's 1 is another's 2. Whatever the user did
not state must not make the cases score lower than the others, and a bare code from the training
file counts only if it makes them score higher.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Self

import numpy as np
import pandas as pd

from asdscreen.audit import Audit, Overlap, check_verification, find_overlap, run_audit
from asdscreen.cohorts import Draft, draft_cohort, one_row_a_form, without_oversampling
from asdscreen.cohorts.items import AnotherQuestionnaire, Answers, Evidence, Topic
from asdscreen.core import (
    OPTION,
    Cohort,
    Floats,
    InputError,
    Ints,
    Outcome,
    Question,
    Reading,
    Table,
    counted,
    settled,
)
from asdscreen.screening.models import InputSchema, Readings, find_inputs, read_inputs

_CONFIRMED_Z = 1.96
_REVERSED_Z = -3.0
_FEWEST_OF_A_VALUE = 5
_CODE = re.compile(r"\d|(^|, | or )\w{1,2}($|, | or )")
_EVERYONE = slice(None)
_FEWEST_OF_A_CLASS = 2


class Basis(Enum):
    """Why these values are taken to mark a case."""

    STATED = auto()
    READ = auto()
    """From the values themselves, such as yes and no, or 1 and 0."""
    CARRIED = auto()
    """They did in the training file."""
    CHECKED = auto()
    """Either of the last two, once `check_coding` has passed it."""


@dataclass(frozen=True, eq=False)
class External:
    """`people` are the positions of those who may be tested."""

    table: Table
    reading: Reading
    audit: Audit
    people: Ints
    basis: Basis
    overlap: Overlap | None = None
    """None where the training people were not at hand, to be looked for."""

    @classmethod
    def of(cls, table: Table, cohort: Cohort, reading: Reading, basis: Basis) -> Self:
        return cls(table, reading, run_audit(cohort), np.arange(cohort.n_people), basis)

    def checked_against(self, training: Cohort, schema: InputSchema) -> Self:
        """Check which values mark a case before there is a model, by a simple weighted sum."""
        cohort = self.audit.cohort
        rows = self.table.frame.index.get_indexer(cohort.frame.index)
        columns = read_inputs(self.table, schema, self.reading).columns
        here = {each.name: cells[rows] for each, cells in zip(schema.inputs, columns, strict=True)}
        score = _weighted_sum(training, here)
        if score is None:
            return self
        score = np.bincount(cohort.person, score) / np.bincount(cohort.person)
        if question := check_coding(cohort, self.basis, training.outcome, score):
            raise InputError.asking(question)
        return self if self.basis is Basis.STATED else replace(self, basis=Basis.CHECKED)

    def without(self, training: Cohort) -> Self:
        """Leave out the people who also occur in the training cohort."""
        found = find_overlap(training, self.audit.cohort)
        people = np.flatnonzero(~found.is_shared)
        because = f"after leaving out the overlap with {training.source.name}, "
        self.check_enough(people, because if found.finding else "")
        audit = self.audit.adding(found.unresolved)
        return replace(self, audit=audit, people=people, overlap=found)

    def check_enough(self, people: Ints, because: str) -> None:
        n_others, n_cases = np.bincount(self.audit.cohort.people.is_case[people], minlength=2)
        if min(n_others, n_cases) < _FEWEST_OF_A_CLASS:
            raise InputError(
                f"{self.table.source.name}: {because}it has {counted(n_cases, 'case')} and "
                f"{counted(n_others, 'other person', 'other people')}, which is too few to test a "
                "model on. Give a file of other people, with both outcomes."
            )


def read_external(
    table: Table, schema: InputSchema, reading: Reading, as_trained: Mapping[str, Any]
) -> External:
    """Settle the table's outcome and people, and check that it has every input.

    `as_trained` holds the training file's choices. Its outcome and person columns are taken if
    this table has them, and any other choice only where the table leaves the matter open.
    """
    is_outcome_given = bool(reading.outcome)
    basis = Basis.STATED if reading.positive else Basis.READ
    for name in ("outcome", "person"):
        if not getattr(reading, name) and as_trained.get(name) in table.frame:
            reading = replace(reading, **{name: as_trained[name]})
    table = one_row_a_form(table, reading)
    found = _read(table, schema, reading)
    if isinstance(found, Question) and _is_answered_by_training(found, reading, as_trained):
        reading = replace(reading, **{found.option: as_trained[found.option]})
        basis = Basis.CARRIED if found.option == "positive" else basis
        found = _read(table, schema, reading)
    draft, readings = settled(found)
    outcome_basis = (
        f"as {Evidence.AS_TRAINED.value}" if reading.outcome and not is_outcome_given else None
    )
    cohort = draft.finish(outcome_basis, without=_settled_by_model(draft.answers, reading))
    if cohort.lacks_negatives:
        found_out = next(check_verification(cohort)).message
        raise InputError(f"{cohort.source.name}: no model can be judged on it. {found_out}")
    notes = list(cohort.notes)
    if basis is Basis.CARRIED:
        notes.append("The values that mark a case are those that did in the model's own file.")
    cohort = replace(cohort, notes=tuple(dict.fromkeys([*notes, *readings.messages])))
    return External.of(table, without_oversampling(cohort), reading, basis)


def _read(table: Table, schema: InputSchema, reading: Reading) -> tuple[Draft, Readings] | Question:
    """Read the model's inputs, and then the cohort with its items taken in the same way."""
    readings = find_inputs(table, schema, reading)
    if isinstance(readings, Question):
        return readings
    items = readings.whole_form
    codes: dict[str, Any] = {
        "answers" if isinstance(readings.coding, tuple) else "coding": readings.coding
    }
    own = replace(reading, instrument=None, items=items or reading.items, **codes)
    draft = draft_cohort(table, own, form=readings.form if items else None)
    return draft if isinstance(draft, Question) else (draft, readings)


def _is_answered_by_training(
    question: Question, reading: Reading, as_trained: Mapping[str, Any]
) -> bool:
    if isinstance(question, AnotherQuestionnaire):
        return False  # The training file's --items says nothing of what this file holds.
    option, is_same_outcome = question.option, reading.outcome == as_trained.get("outcome")
    carries_over = option == "items" or (option == "positive" and is_same_outcome)
    return carries_over and not getattr(reading, option) and bool(as_trained.get(option))


def _settled_by_model(answers: Answers, reading: Reading) -> list[Topic]:
    """Give the topics on which the cohort's note would not be true of what the model was given."""
    topics: list[Topic] = [] if answers.clues else ["instrument"]
    if answers.evidence is (Evidence.NO_KEY if reading.coding else Evidence.GIVEN):
        topics.append("coding")
    return topics


def check_coding(
    cohort: Cohort, basis: Basis, trained: Outcome, score: Floats, people: Ints | slice = _EVERYONE
) -> Question | None:
    """Ask unless these people's scores, which rose with the outcome in training, bear it out."""
    if basis in (Basis.STATED, Basis.CHECKED):
        return None
    outcome, is_case = cohort.outcome, cohort.people.is_case[people]
    cases, others = score[is_case], score[~is_case]
    if _z(cases, others) < _REVERSED_Z:
        return reversed_coding(cohort)
    is_bare = basis is Basis.CARRIED and _CODE.search(outcome.positive)
    if not is_bare and outcome.negative != trained.positive:
        return None
    # With three codes, a group between the cases and the controls would pass against both together.
    value = pd.factorize(cohort.people.frame[outcome.column])[0][people][~is_case]
    common = np.flatnonzero(np.bincount(value) >= _FEWEST_OF_A_VALUE)
    groups = [others, *(others[value == each] for each in common)]
    if min(_z(cases, group) for group in groups) < _CONFIRMED_Z:
        return _which_positive(
            cohort,
            f"in the model's own file '{trained.positive}' marked a case, but files differ in such "
            f"codes, and the scores here do not confirm that '{outcome.positive}' does",
        )
    return None


def reversed_coding(cohort: Cohort) -> Question:
    return _which_positive(
        cohort,
        f"'{cohort.outcome.positive}' was taken to mark a case, but those people score lower than "
        "the others, so the outcome or the answers may be coded the other way round",
    )


def _weighted_sum(training: Cohort, here: Mapping[str, Floats]) -> Floats | None:
    """Score rows by the diagonal discriminant of the training cohort's numbers, if it has any."""
    frame, is_case = training.people.frame[list(here)], training.people.is_case
    frame = frame.select_dtypes("number")
    weights = ((frame[is_case].mean() - frame[~is_case].mean()) / frame.var()).dropna()
    if weights.empty:
        return None
    means = frame.mean()
    terms = (np.nan_to_num(here[name] - means[name]) * each for name, each in weights.items())
    return np.asarray(sum(terms))


def _z(cases: Floats, others: Floats) -> float:
    """Give the Mann-Whitney statistic in standard deviations."""
    ranks = pd.Series(np.r_[cases, others]).rank().to_numpy()
    error = ranks.std(ddof=1) * np.sqrt(len(others) / len(cases) / len(ranks))
    return float((ranks[: len(cases)].mean() - ranks.mean()) / error) if error else 0.0


def _which_positive(cohort: Cohort, problem: str) -> Question:
    return Question(
        cohort.source.name,
        "positive",
        f"for the outcome '{cohort.outcome.column}', {problem}.",
        f"Say which values mark a case in this file with {OPTION} VALUE.",
    )
