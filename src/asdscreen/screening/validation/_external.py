"""The other people: read, audited, and rid of those whom the model has seen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from asdscreen.audit import Audit, Overlap, find_overlap, run_audit
from asdscreen.cohorts import Choices, build_cohort, with_records_gathered
from asdscreen.core import Cohort, InputError, Ints, Table, counted
from asdscreen.screening.models import (
    AnotherQuestionnaireError,
    Intake,
    ItemOptions,
    Readings,
    read_inputs,
)
from asdscreen.screening.validation._coding import Basis, check_coding, weighted_sum

FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True, eq=False)
class External:
    """`people` are the positions of those who may be tested."""

    table: Table
    options: ItemOptions
    audit: Audit
    people: Ints
    basis: Basis
    overlap: Overlap | None = None
    """None where the training people were not at hand, to be looked for."""

    @classmethod
    def of(cls, table: Table, cohort: Cohort, options: ItemOptions, basis: Basis) -> Self:
        return cls(table, options, run_audit(cohort), np.arange(cohort.n_people), basis)

    def checked_against(self, training: Cohort, intake: Intake) -> Self:
        """Check which values mark a case before there is a model, by a simple weighted sum."""
        cohort = self.audit.cohort
        rows = self.table.frame.index.get_indexer(cohort.frame.index)
        columns = read_inputs(self.table, intake, self.options).columns
        here = {each.name: cells[rows] for each, cells in zip(intake.inputs, columns, strict=True)}
        score = weighted_sum(training, here)
        if score is None:
            return self
        score = np.bincount(cohort.person, score) / np.bincount(cohort.person)
        check_coding(cohort, self.basis, training.outcome, score)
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
        if min(n_others, n_cases) < FEWEST_OF_A_CLASS:
            raise InputError(
                f"{self.table.source.name}: {because}it has {counted(n_cases, 'case')} and "
                f"{counted(n_others, 'other person', 'other people')}, which is too few to test a "
                "model on. Give a file of other people, with both outcomes."
            )


def read_external(
    table: Table, intake: Intake, choices: Choices, as_trained: Mapping[str, Any]
) -> External:
    """Settle the table's outcome and people, and check that it has every input.

    `as_trained` holds the training file's choices. Its outcome and person columns are taken if
    this table has them, and any other choice only where the table leaves the matter open.
    """
    is_outcome_given = bool(choices.outcome)
    basis = Basis.STATED if choices.positive else Basis.READ
    for name in ("outcome", "person"):
        if not getattr(choices, name) and as_trained.get(name) in table.frame:
            choices = replace(choices, **{name: as_trained[name]})
    table = with_records_gathered(table, choices)
    try:
        cohort, readings = _read(table, intake, choices)
    except AnotherQuestionnaireError:
        raise  # The training file's --items says nothing of what this file holds.
    except InputError as error:
        is_same_outcome = choices.outcome == as_trained.get("outcome")
        option = error.option or ""
        is_open = option == "items" or (option == "positive" and is_same_outcome)
        if not is_open or getattr(choices, option) or not as_trained.get(option):
            raise
        choices = replace(choices, **{option: as_trained[option]})
        basis = Basis.CARRIED if option == "positive" else basis
        cohort, readings = _read(table, intake, choices)
    notes = [note for note in cohort.notes if _is_given(note, choices)]
    if not is_outcome_given:
        notes = [note.replace("as --outcome says", "as in the model's own file") for note in notes]
    if basis is Basis.CARRIED:
        notes.append("The values that mark a case are those that did in the model's own file.")
    cohort = replace(cohort, notes=tuple(dict.fromkeys([*notes, *readings.messages])))
    return External.of(table, cohort, ItemOptions(choices.items, choices.coding), basis)


def _read(table: Table, intake: Intake, choices: Choices) -> tuple[Cohort, Readings]:
    readings = read_inputs(table, intake, ItemOptions(choices.items, choices.coding))
    form = readings.whole_form
    own = replace(
        choices,
        instrument=readings.instrument if form else None,
        items=form or choices.items,
        coding=readings.coding,
    )
    return build_cohort(table, own), readings


def _is_given(note: str, choices: Choices) -> bool:
    """Tell the user's own options from those that were passed on the model's behalf."""
    if choices.coding and "as they stand" in note:
        return False
    return "--instrument" not in note and ("--coding" not in note or choices.coding is not None)
