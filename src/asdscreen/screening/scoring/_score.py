"""From answers to bounds, results and what is said with them. A screen is not a diagnosis.

A blank is never scored as 0, and nothing is prorated, unless the instrument's own rule says so.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from asdscreen.cohorts import (
    AgesInMonths,
    ColumnIndex,
    informants_of,
    key_doubts,
    key_mismatch,
)
from asdscreen.cohorts.items import MOST_COLUMNS_NAMED, SCORE, read_follow_up, read_items
from asdscreen.core import (
    Bools,
    Floats,
    Instrument,
    Ints,
    InvalidCells,
    Reading,
    Table,
    counted,
    settled,
)
from asdscreen.instruments import Form, form_of
from asdscreen.screening._notes import BLANK, INVALID, cells_in_words, row_notes
from asdscreen.screening.scoring._bands import (
    Placing,
    SecondStage,
    bands_with_cutoff,
    chosen,
    sum_bounds,
    too_blank,
)

_MEAN_DECIMALS = 4
_IF_CONCERNED = "It does not rule out autism; if you have concerns, speak to a health professional."


class Result(StrEnum):
    REFER = "refer"
    BELOW = "below-cutoff"
    INCOMPLETE = "incomplete"
    NO_CUTOFF = "no-cutoff"


@dataclass(frozen=True, eq=False)
class Forms:
    """One completed form a row.

    Attributes
    ----------
    columns
        The table's names for the items.
    points
        The instrument's items in its order, under names that hold no wording. A blank or invalid
        answer is NaN.
    informant
        Each row's place among the form's `informants`.
    follow_up
        The same items' points at the second stage, if the file has it.
    differs
        The rows whose own total is another.
    """

    form: Form
    columns: tuple[str, ...]
    points: pd.DataFrame
    invalid: tuple[InvalidCells, ...]
    ages: AgesInMonths
    informant: Ints
    follow_up: Floats | None
    differs: Bools
    notes: tuple[str, ...]

    @property
    def is_outside_ages(self) -> Bools:
        return self.ages.are_outside(*self.form.instrument.age_months)


@dataclass(frozen=True, eq=False)
class ScoredForms:
    """Every form's result.

    Attributes
    ----------
    frame
        The columns that the scored file gains.
    messages
        Sentences on what was taken, what could not be scored and how the results fell.
    """

    instrument: Instrument
    cutoff: float | None
    frame: pd.DataFrame
    messages: tuple[str, ...]


@dataclass(frozen=True)
class _Cutoff:
    """The score from which a form's result is `refer`. None where no one score decides."""

    form: Form
    chosen: float | None
    varies: bool = False
    """The forms are from informants with different cut-offs."""

    @property
    def usual(self) -> float | None:
        cutoff = None if self.varies else self.form.instrument.cutoff
        return cutoff and _as_score(self.form, cutoff, len(self.form.scored))

    @property
    def value(self) -> float | None:
        if self.chosen is None:
            return self.usual
        return self.chosen if self.chosen % 1 else int(self.chosen)

    @property
    def kind(self) -> str:
        if self.value != self.usual:
            return "chosen"
        return "referral" if self.form.instrument.cutoff_is_official else "studied"

    @property
    def caveat(self) -> str:
        """Say so where the cut-off is not an official one."""
        name = self.form.instrument.name
        studied = f"{self.usual} or more" if self.usual else "this one"
        in_place = f" in place of {self.usual}" if self.usual else ""
        return {
            "referral": "",
            "studied": f"The {name} has no official cut-off; {studied} has been studied.",
            "chosen": f"The cut-off of {self.value} or more was chosen{in_place}.",
        }[self.kind]

    @property
    def when_met_exactly(self) -> str:
        own = self.form.definition.at_cutoff
        return own if self.kind == "referral" else "The score is at the cut-off."


def read_forms(table: Table, reading: Reading) -> Forms:
    """Find a table's instrument and turn its answers into points."""
    index = ColumnIndex.of(table)
    answers = settled(read_items(index, reading, SCORE))
    assert answers.instrument
    points = (answers.short_form or answers.sums[0]).points(answers.points)
    # The notes repeat no question's wording.
    repairs = tuple(
        replace(repair, columns=tuple(answers.renamed.get(name, name) for name in repair.columns))
        for repair in table.repairs
    )
    form, notes = form_of(answers.instrument), [*answers.notes.values()]
    if form.subscales and not answers.is_ordered:
        form = replace(form, subscales={})
        notes.append("The file does not show which item is which, so subscales need --items.")
    has_codes = answers.coding not in (None, "points")
    second = read_follow_up(index, form, answers.columns, points, has_codes=has_codes)
    mismatch = key_mismatch(index, answers)
    notes += [second.note if second else "", *key_doubts(mismatch, answers)]
    return Forms(
        form,
        answers.columns,
        points,
        tuple(cells for cells in answers.invalid if cells.column in points),
        AgesInMonths.of(table, answers.instrument),
        informants_of(index, form.informants, answers.stem),
        second.points if second else None,
        points.index.isin(mismatch.total.mismatched_rows if mismatch else ()),
        (*replace(table, repairs=repairs).notes, *notes),
    )


def score_forms(forms: Forms, cutoff: float | None = None) -> ScoredForms:
    """Give each form its lowest and highest possible score, and a result if they agree on one."""
    form, points = forms.form, forms.points
    rule = _Cutoff(form, cutoff, varies=cutoff is None and bool(forms.informant.any()))
    placing = Placing.of(form, bands_with_cutoff(form, cutoff), points, forms.ages, forms.informant)
    lowest, highest = (_as_score(form, each, len(form.scored)) for each in placing.total)
    results, texts = _results(placing, rule)
    second = SecondStage.of(form, placing, points, forms.follow_up) if cutoff is None else None
    if second:
        results, texts = _after_follow_up(second, results, texts)
    is_at_cutoff = lowest == (np.nan if rule.value is None else rule.value)
    frame = pd.DataFrame(
        {
            "score_min": lowest,
            "score_max": highest,
            "result": results,
            **({"band": placing.band_names} if any(band.name for band in placing.bands) else {}),
            **{f"score_{name}": _subscale(forms, items) for name, items in form.subscales.items()},
            **({"score_follow_up": second.score} if second else {}),
            "items_answered": sum(column.notna().to_numpy() for _, column in points.items()),
            "result_text": texts,
            "result_note": _notes(forms, rule, results, is_at_cutoff),
        },
        index=points.index,
        copy=False,
    )
    messages = (*forms.notes, *_invalid(forms.invalid), *_summary(forms, rule, frame))
    return ScoredForms(form.instrument, rule.value, frame, tuple(filter(None, messages)))


def _as_score(form: Form, points: Any, n_items: int) -> Any:
    return np.round(points / n_items, _MEAN_DECIMALS) if form.is_mean else points


def _subscale(forms: Forms, items: tuple[int, ...]) -> pd.api.extensions.ExtensionArray:
    lowest, highest = sum_bounds(forms.form, forms.points, items)
    scores = pd.array(_as_score(forms.form, lowest, len(items)))
    scores[lowest < highest] = pd.NA
    return scores


def _results(placing: Placing, rule: _Cutoff) -> tuple[pd.Categorical, pd.Categorical]:
    """Give each row's result, and that in plain words."""
    referring = [n for n, band in enumerate(placing.bands) if band.refers]
    results = [Result.REFER, Result.BELOW, Result.INCOMPLETE] if referring else [Result.NO_CUTOFF]
    surely, possibly = placing.refers
    which = np.select([surely | (not referring), ~possibly], [0, 1], 2)
    texts = [advice(result, rule.kind) for result in results]
    if rule.chosen is None and rule.form.refers_low_scores:
        texts[1] = f"This score does not suggest referral. {_IF_CONCERNED}"
    if any(band.depends_on_age for band in placing.bands) and referring:
        texts[2] = "A missing answer, or the exact age in months, could change the result."
    own = [band.advice and f"{band.advice} A screen is not a diagnosis." for band in placing.bands]
    band = placing.band_of(list(range(len(own))))
    # A band's advice is given only where it agrees with the result.
    agrees = np.array([each.refers for each in placing.bands] + [False])[band] == surely
    has_own = np.array([*map(bool, own), False])[band] & agrees & (surely == possibly)
    return (
        chosen([result.value for result in results], which),
        chosen(
            [*texts, *(text or None for text in own)], np.where(has_own, len(texts) + band, which)
        ),
    )


def _after_follow_up(
    second: SecondStage, results: pd.Categorical, texts: pd.Categorical
) -> tuple[pd.Categorical, pd.Categorical]:
    below = f"After the Follow-Up, this screen does not suggest referral. {_IF_CONCERNED}"
    refer = "The Follow-Up suggests considering a full assessment. It is not a diagnosis."
    results, texts = results.copy(), texts.add_categories([below, refer])
    results[second.clears], texts[second.clears] = Result.BELOW.value, below
    texts[second.confirms] = refer
    return results, texts


def _notes(
    forms: Forms, rule: _Cutoff, results: pd.Categorical, is_at_cutoff: Bools
) -> pd.Categorical:
    """Name each row's blank and invalid answers, and flag its age and a score at the cut-off."""
    invalid = {cells.column: forms.points.index.isin(cells.rows) for cells in forms.invalid}
    blank = {name: column.isna().to_numpy() for name, column in forms.points.items()}
    is_partial = reduce(np.logical_or, blank.values())
    blank |= {name: blank[name] & ~rows for name, rows in invalid.items()}
    is_empty = reduce(np.logical_and, blank.values())
    blank = {name: rows & ~is_empty for name, rows in blank.items()}
    is_decided = results.isin([Result.REFER, Result.BELOW])
    own = forms.form.definition.blanks
    is_filled = is_partial & is_decided & bool(own and own.fill != "nothing")
    is_too_blank = too_blank(forms.form, forms.points)
    sentences = {
        "The result depends on the age in months.": (results == Result.INCOMPLETE) & ~is_partial,
        "No item was answered.": is_empty,
        "The instrument allows fewer blanks.": is_too_blank & ~is_empty,
        "Blanks were filled by the instrument's rule.": is_filled,
        "The form is partial, but no answer could change the result.": is_partial
        & is_decided
        & ~is_filled,
        "The file's own total differs.": forms.differs,
        **{
            f"The cut-off is the {who}'s.": (forms.informant == n) & rule.varies
            for n, who in enumerate(forms.form.informants)
        },
        rule.when_met_exactly: is_at_cutoff & ~is_partial,
        age_note(forms.form.instrument): forms.is_outside_ages,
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
    n_refer, n_below, n_open = (
        f"{counts.get(result, 0):,}" for result in (Result.REFER, Result.BELOW, Result.INCOMPLETE)
    )
    tally = f"{n_refer} suggest referral, {n_below} do not and {n_open} are incomplete"
    if rule.value is not None and "score_follow_up" not in frame:
        tally = (
            f"{n_refer} at or above the {rule.kind} cut-off of {rule.value}, {n_below} below it "
            f"and {n_open} incomplete"
        )
    elif Result.NO_CUTOFF in counts:
        tally = f"the {forms.form.instrument.name} refers nobody"
    bands = frame["band"].value_counts(sort=False).items() if "band" in frame else ()
    in_bands = ", ".join(f"{count:,} {name}" for name, count in bands)
    return [
        *age_message(forms.form.instrument, forms.is_outside_ages),
        rule.caveat,
        _whose_cutoff(forms) if rule.chosen is None else "",
        in_bands and f"By band: {in_bands}.",
        f"Scored {counted(len(frame), 'form')}: {tally}. A screen is not a diagnosis.",
    ]


def _whose_cutoff(forms: Forms) -> str:
    if len(forms.form.informants) < 2 or np.ptp(forms.informant):
        return ""
    who = forms.form.informants[forms.informant[0]]
    return f"Every form has the {who}'s cut-off. A column called 'informant' can give each row's."


def advice(result: Result, kind_of_cutoff: str) -> str:
    return {
        Result.REFER: "This score suggests considering a full assessment. It is not a diagnosis.",
        Result.BELOW: f"This score is below the {kind_of_cutoff} cut-off. {_IF_CONCERNED}",
        Result.NO_CUTOFF: "This questionnaire refers nobody. Its score is not a diagnosis.",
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
    months = 1 if instrument.age_unit == "months" else 12
    if oldest is None:
        return f"{youngest // months} {instrument.age_unit} and over"
    return f"{youngest // months} to {oldest // months} {instrument.age_unit}"
