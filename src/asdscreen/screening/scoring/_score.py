"""From answers to bounds, results and what is said with them. A screen is not a diagnosis.

A blank is never scored as 0, and nothing is prorated.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from asdscreen.cohorts import ColumnIndex, outside_ages
from asdscreen.cohorts.items import MOST_COLUMNS_NAMED, SCORE, read_items
from asdscreen.core import (
    Bools,
    InputError,
    Instrument,
    InvalidCells,
    Reading,
    Table,
    counted,
    settled,
)
from asdscreen.screening._notes import BLANK, INVALID, cells_in_words, row_notes

_SHORT_FORM_ITEMS = 10


class Result(StrEnum):
    REFER = "refer"
    BELOW = "below-cutoff"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True, eq=False)
class Forms:
    """One completed form a row.

    Attributes
    ----------
    points
        The instrument's items in its order, under names that hold no wording. A blank or invalid
        answer is NaN.
    is_outside_ages
        The rows whose age the form is not meant for.
    """

    instrument: Instrument
    points: pd.DataFrame
    invalid: tuple[InvalidCells, ...]
    is_outside_ages: Bools
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ScoredForms:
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


@dataclass(frozen=True)
class _Cutoff:
    """The score from which a form's result is `refer`."""

    instrument: Instrument
    value: int

    @classmethod
    def of(cls, instrument: Instrument, given: float | None) -> "_Cutoff":
        most = instrument.n_items * instrument.max_points
        if given is None:
            return cls(instrument, instrument.cutoff)
        if given not in range(1, most + 1):
            raise InputError(
                f"--cutoff is {given}, but it must be a whole number from 1 to {most} for the "
                f"{instrument.name}. A score of that or more suggests referral.",
                "cutoff",
            )
        return cls(instrument, int(given))

    @property
    def kind(self) -> str:
        if self.value != self.instrument.cutoff:
            return "chosen"
        return "referral" if self.instrument.cutoff_is_official else "studied"

    @property
    def caveat(self) -> str:
        """Say so where the cut-off is not an official one."""
        name, usual = self.instrument.name, self.instrument.cutoff
        return {
            "referral": "",
            "studied": f"The {name} has no official cut-off; {usual} or more has been studied.",
            "chosen": f"The cut-off of {self.value} or more was chosen in place of {usual}.",
        }[self.kind]

    @property
    def when_met_exactly(self) -> str:
        """The short forms' 2012 sheets say 'more than', in error (Waldren et al. 2021)."""
        if self.kind == "referral" and self.instrument.n_items == _SHORT_FORM_ITEMS:
            return "The score is at the cut-off, which older printed sheets treat as below it."
        return "The score is at the cut-off."


def read_forms(table: Table, reading: Reading) -> Forms:
    """Find a table's instrument and turn its answers into points."""
    answers = settled(read_items(ColumnIndex.of(table), reading, SCORE))
    assert answers.instrument
    points = (answers.short_form or answers.sums[0]).points(answers.points)
    # The notes repeat no question's wording.
    repairs = tuple(
        replace(repair, columns=tuple(answers.renamed.get(name, name) for name in repair.columns))
        for repair in table.repairs
    )
    return Forms(
        answers.instrument,
        points,
        tuple(cells for cells in answers.invalid if cells.column in points),
        outside_ages(table, answers.instrument),
        (*replace(table, repairs=repairs).notes, *answers.notes.values()),
    )


def score_forms(forms: Forms, cutoff: float | None = None) -> ScoredForms:
    """Give each form its lowest and highest possible score, and a result if they agree on one."""
    rule = _Cutoff.of(forms.instrument, cutoff)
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
            "result_text": pd.Categorical.from_codes(
                which, [advice(r, rule.kind) for r in results]
            ),
            "result_note": _notes(forms, rule, is_decided, lowest == rule.value),
        },
        index=forms.points.index,
    )
    messages = (*forms.notes, *_invalid(forms.invalid), *_summary(forms, rule, frame))
    return ScoredForms(forms.instrument, rule.value, frame, tuple(filter(None, messages)))


def _notes(forms: Forms, rule: _Cutoff, is_decided: Bools, is_at_cutoff: Bools) -> pd.Categorical:
    """Name each row's blank and invalid answers, and flag its age and a score at the cut-off."""
    invalid = {cells.column: forms.points.index.isin(cells.rows) for cells in forms.invalid}
    is_unscored = forms.points.isna()
    is_blank = is_unscored.assign(**{name: is_unscored[name] & ~invalid[name] for name in invalid})
    is_partial, is_empty = is_unscored.any(axis=1).to_numpy(), is_blank.all(axis=1).to_numpy()
    blank = {name: rows.to_numpy() & ~is_empty for name, rows in is_blank.items()}
    sentences = {
        "No item was answered.": is_empty,
        "The form is partial, but no answer could change the result.": is_partial & is_decided,
        rule.when_met_exactly: is_at_cutoff & ~is_partial,
        age_note(forms.instrument): forms.is_outside_ages,
        rule.caveat: np.full(len(is_empty), bool(rule.caveat)),
    }
    return row_notes({INVALID: invalid, BLANK: blank}, sentences)


def _invalid(invalid: tuple[InvalidCells, ...]) -> list[str]:
    messages = [
        f"{cells_in_words(cells.column, cells.values, cells.rows)}, where it needs "
        f"{cells.expected}. Counted as blank."
        for cells in invalid[:MOST_COLUMNS_NAMED]
    ]
    if rest := invalid[MOST_COLUMNS_NAMED:]:
        messages.append(
            f"result_note names invalid answers in {counted(len(rest), 'more column')}."
        )
    return messages


def _summary(forms: Forms, rule: _Cutoff, frame: pd.DataFrame) -> list[str]:
    counts = frame["result"].value_counts()
    return [
        *age_message(forms.instrument, forms.is_outside_ages),
        rule.caveat,
        f"Scored {counted(len(frame), 'form')}: {counts[Result.REFER]:,} at or above the "
        f"{rule.kind} cut-off of {rule.value}, {counts[Result.BELOW]:,} below it and "
        f"{counts[Result.INCOMPLETE]:,} incomplete. A screen is not a diagnosis.",
    ]


def advice(result: Result, kind_of_cutoff: str) -> str:
    return {
        Result.REFER: "This score suggests considering a full assessment. It is not a diagnosis.",
        Result.BELOW: f"This score is below the {kind_of_cutoff} cut-off. It does not rule out "
        "autism; if you have concerns, speak to a health professional.",
        Result.INCOMPLETE: "Some answers are missing, and they could change the result.",
    }[result]


def age_note(instrument: Instrument) -> str:
    return f"The age is outside the form's range, {meant_for(instrument)}."


def age_message(instrument: Instrument, is_outside: Bools) -> list[str]:
    """Count the rows that have the `age_note`, if any do."""
    message = (
        f"The {instrument.name} is meant for ages {meant_for(instrument)}; result_note marks "
        f"{counted(int(is_outside.sum()), 'row')} outside them."
    )
    return [message] if is_outside.any() else []


def meant_for(instrument: Instrument) -> str:
    """Give a form's ages in words."""
    youngest, oldest = instrument.age_months
    if oldest is None:
        return f"{youngest // 12} years and over"
    if youngest % 12:
        return f"{youngest} to {oldest} months"
    return f"{youngest // 12} to {oldest // 12} years"
