"""From a table to a cohort, and to the columns that its learners see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, says_none
from asdscreen.cohorts._copies import find_copies, join_groups
from asdscreen.cohorts._design import Recruits, find_recruits
from asdscreen.cohorts._features import choose_features
from asdscreen.cohorts._forms import one_row_a_form
from asdscreen.cohorts._key_check import key_mismatch, with_backward_items
from asdscreen.cohorts._only import chosen_rows
from asdscreen.cohorts._other_answers import answers_and_totals, numbered_sets
from asdscreen.cohorts._outcome import FoundOutcome, OutcomeNeed, find_outcome, with_outcomes_filled
from asdscreen.cohorts._proxies import ProxyTest
from asdscreen.cohorts._roles import excluded, find_roles, why_constant
from asdscreen.cohorts._sites import with_places_as_shown
from asdscreen.cohorts._tests import as_tests, blank_impossible, find_tests
from asdscreen.cohorts._verification import with_verification, without_the_unassessed
from asdscreen.cohorts.items import STUDY, Answers, Topic, read_items
from asdscreen.cohorts.items._locate import answers_without_outcomes
from asdscreen.core import (
    NOT_CHOSEN,
    OPTION,
    WITHOUT_OUTCOME,
    Cohort,
    Column,
    Exclusion,
    Instrument,
    ItemSum,
    LeftOut,
    Question,
    Reading,
    Role,
    Table,
    listed,
    modality_of_features,
    quoted,
    settled,
)
from asdscreen.instruments import Form, form_of

_NO_OPTIONS = Reading()


@dataclass(frozen=True, eq=False)
class Draft:
    """A cohort that has only its table's notes so far, and what the rest are made from."""

    cohort: Cohort
    outcome: FoundOutcome
    answers: Answers
    last_notes: tuple[str, ...]

    def finish(self, outcome_basis: str | None = None, without: Collection[Topic] = ()) -> Cohort:
        """Add the notes. A caller who gave options for the user rewords or omits those on them."""
        outcome = (
            self.outcome if outcome_basis is None else replace(self.outcome, basis=outcome_basis)
        )
        on_items = [note for topic, note in self.answers.notes.items() if topic not in without]
        return replace(
            self.cohort, notes=(*self.cohort.notes, outcome.note, *on_items, *self.last_notes)
        )


def build_cohort(
    table: Table, reading: Reading = _NO_OPTIONS, need: OutcomeNeed = OutcomeNeed.NEEDED
) -> Cohort:
    """Give every column of a table its role.

    Raises
    ------
    InputError
        Where neither the file nor `reading` settles something that would change a result.
    """
    return settled(draft_cohort(table, reading, need)).finish()


def draft_cohort(
    table: Table,
    reading: Reading = _NO_OPTIONS,
    need: OutcomeNeed = OutcomeNeed.NEEDED,
    form: Form | None = None,
) -> Draft | Question:
    """Do as `build_cohort` does, for a caller who may answer a question or choose the notes."""
    table = one_row_a_form(table, reading)
    whole = everyone = with_outcomes_filled(ColumnIndex.of(table), table.declared_outcome, reading)
    if reading.only:
        whole = replace(whole, frame=whole.frame[chosen_rows(whole, reading.only)])
    found = find_outcome(whole, table.declared_outcome, reading, need)
    if isinstance(found, Question):
        return found
    found = without_the_unassessed(whole, found, reading)
    has_outcome = ~np.isnan(found.by_row)
    index = whole if has_outcome.all() else replace(whole, frame=whole.frame[has_outcome])
    answers = _answers(whole, index, found, reading, form)
    if isinstance(answers, Question):
        return answers
    mismatch = key_mismatch(index, answers)
    index = _with_points(index, answers)
    others = [n for n in index.names if n != found.outcome.column and n not in answers.points]
    recruits = find_recruits(index, others, found.by_row[has_outcome] == 1, reading)
    if isinstance(recruits, Question):
        return recruits

    cohort, notes = _with_roles(table, index, found, answers, recruits, reading)
    gone = {NOT_CHOSEN: len(table.frame) - len(whole.frame), WITHOUT_OUTCOME: np.sum(~has_outcome)}
    left_out = tuple(LeftOut(reason, int(n), int(n)) for reason, n in gone.items() if n)
    cohort = replace(cohort, key_mismatch=mismatch, left_out=left_out)
    if cohort.has_outcome and not reading.weka:
        # Choosing groups by their outcome does not change who was assessed.
        is_screened = chosen_rows(everyone, reading.only, but_for=found.outcome.column)
        if is_screened.sum() > len(whole.frame):
            whole = replace(everyone, frame=everyone.frame[is_screened])
        cohort = with_verification(cohort, whole, answers, reading)
    if (weights := cohort.design.weights) is not None:
        cohort = cohort.without(
            np.bincount(cohort.person, np.isnan(weights)) > 0, "having no weight"
        )
    return Draft(cohort, found, answers, (*notes, *recruits.notes))


def _answers(
    whole: ColumnIndex, index: ColumnIndex, found: FoundOutcome, reading: Reading, form: Form | None
) -> Answers | Question:
    """Read the items in the rows that have an outcome."""
    person = _given_person(index, reading.person, found.outcome.column)
    if isinstance(person, Question):
        return person
    candidates = _could_be_items(index, {found.outcome.column, person})
    answers = read_items(index, reading, STUDY, candidates=candidates, asked=form)
    if isinstance(answers, Question):
        return answers
    return _left_open(whole, found, answers, reading) or answers


def _with_roles(
    table: Table,
    index: ColumnIndex,
    found: FoundOutcome,
    answers: Answers,
    recruits: Recruits,
    reading: Reading,
) -> tuple[Cohort, tuple[str, ...]]:
    """Give the remaining columns their roles and choose the features, with notes on the scores."""
    outcome, person, design = found.outcome.column, recruits.person, recruits.design
    is_case = found.by_row[~np.isnan(found.by_row)] == 1
    taken = {outcome, *recruits.columns, *answers.points}
    others = [name for name in index.names if name not in taken]
    proxies = ProxyTest.of(
        index, is_case, person, max(len(others), 1), reading.convention.stand_in_error
    )
    roles = find_roles(others, answers, proxies)
    tests = find_tests(index, roles.columns, reading, is_case, has_items=bool(answers.sums))
    impossible = [cells for test in tests for cells in blank_impossible(index, test.name)]
    covariates = [name for name in others if roles.columns[name].role is Role.COVARIATE]
    other_sets = list(numbered_sets(index, _could_be_items(index, {*taken})))
    scores = [total.column for total in roles.totals if index.is_numeric(total.column)]
    scores += answers_and_totals(index, other_sets, covariates)
    background = pd.Index(covariates).difference(scores, sort=False).tolist()
    copies, group = find_copies(
        index, list(answers.points), scores, background, is_case, person, design.families
    )
    if design.families is not None:
        design = replace(design, families=join_groups(group, design.families))

    columns = _item_columns(index, answers) | {name: roles.columns[name] for name in others}
    columns |= recruits.with_roles(columns) | as_tests(index, tests, columns, is_case)
    columns |= {outcome: Column(outcome, Role.OUTCOME)} if outcome else {}
    features = choose_features(index, columns, answers.renamed, reading)
    instrument, sums, notes = _sums_left(answers, features.columns)
    if sums and other_sets:
        notes += (
            f"Other numbered answers were not taken as items: {listed(other_sets)}. --items "
            "chooses among them.",
        )
    if sums and not instrument and not reading.weka:
        sums = (with_backward_items(sums[0], index.frame, is_case), *sums[1:])
    if tests:
        notes += (f"The totals judged as tests are {quoted(t.name for t in tests)}.",)
    elif not (sums or reading.totals or reading.weka) and index.modality.is_questionnaire:
        notes += ("No column is named for a known screen's total; --totals names any score.",)
    # A saved model must know a feature's categories by their own names.
    places = [name for name in recruits.places if name not in features.names]
    frame, on_places = with_places_as_shown(index, places)
    cohort = Cohort(
        frame=frame,
        columns=features.columns,
        outcome=found.outcome,
        is_case=is_case,
        person=person,
        group=group,
        features=features.names,
        source=table.source,
        instrument=instrument,
        sums=sums,
        value_labels=index.value_labels,
        invalid=(*answers.invalid, *roles.invalid, *impossible),
        totals=roles.totals,
        copies=copies,
        modality=modality_of_features(features.names),
        convention=reading.convention,
        coding=answers.coding if isinstance(answers.coding, str) else None,
        answers=answers.coding if isinstance(answers.coding, tuple) else (),
        item_words=answers.words,
        design=design,
        tests=tests,
        subscales=_subscales(instrument, sums) if answers.is_ordered else (),
        notes=table.notes,
    )
    return cohort, (*notes, *on_places)


def _subscales(instrument: Instrument | None, sums: Sequence[ItemSum]) -> tuple[ItemSum, ...]:
    places = form_of(instrument).subscales if instrument else {}
    return tuple(
        ItemSum(name, tuple(sums[0].items[place] for place in each))
        for name, each in places.items()
    )


def _left_open(
    whole: ColumnIndex, found: FoundOutcome, answers: Answers, reading: Reading
) -> Question | None:
    """Ask where doing without an outcome, or without items, would mislead."""
    question = found.question
    if question and (not answers.sums or (reading.features == "all" and question.choices)):
        return question  # The outcome might be among the features.
    if answers.sums or reading.items:
        return None
    return answers_without_outcomes(whole, ~np.isnan(found.by_row), found.outcome.column)


def _given_person(index: ColumnIndex, given: str | None, outcome: str) -> str | Question | None:
    if not given or says_none(given):
        return None
    name = index.find(given, "person")
    if name != outcome:
        return name
    problem = f"column '{name}' is the outcome, so it cannot be"
    return index.ask("person", f"{problem} the person.", restated=f"{problem} {OPTION}.")


def _could_be_items(index: ColumnIndex, taken: set[str | None]) -> list[str]:
    """In a small table of cries, numbered features with few values would look like items."""
    return [name for name in index.names if name not in taken and not index.modality.measures(name)]


def _with_points(index: ColumnIndex, answers: Answers) -> ColumnIndex:
    """Put points in place of the answers, whose value labels then no longer apply."""
    frame = index.frame.rename(columns=answers.renamed)
    for name, points in answers.points.items():
        frame[name] = points
    labels = {
        name: labels
        for name, labels in index.value_labels.items()
        if name in frame and name not in answers.points
    }
    return replace(index, frame=frame, value_labels=labels)


def _item_columns(index: ColumnIndex, answers: Answers) -> dict[str, Column]:
    """Give the items their roles, and rescore those of a short form that was asked for."""
    short_form = answers.short_form
    items = short_form.items if short_form else tuple(answers.points)
    columns = {}
    if short_form:
        for name, points in short_form.points(answers.points).items():
            index.replace(name, points.to_numpy())
    for name in items:
        reason = why_constant(index, name)
        columns[name] = Column(
            name, Role.ITEM, Exclusion.CONSTANT if reason else None, reason or ""
        )
    for name in answers.points:
        if short_form and name not in items:
            reason = f"it is not one of the {short_form.name}'s items"
            columns[name] = excluded(name, Exclusion.DROPPED, reason)
    return columns


def _sums_left(
    answers: Answers, columns: Sequence[Column]
) -> tuple[Instrument | None, tuple[ItemSum, ...], tuple[str, ...]]:
    """Give the instrument, the sums and any note, once dropped items are gone."""
    sums = answers.sums
    if answers.short_form:
        sums = (replace(answers.short_form, short_form=None, point_from=None),)
    items = {column.name for column in columns if column.role is Role.ITEM}
    whole = tuple(item_sum for item_sum in sums if items >= set(item_sum.items))
    if whole == sums:
        return answers.instrument, sums, ()
    left = tuple(name for name in sums[0].items if name in items)
    note = "With items dropped, the sum is no published instrument's and has no cut-off."
    return None, (ItemSum("Item", left), *whole) if left else (), (note,)


_NOTE = (
    "With --weka, models see cells and categories as written, uncorrected, and every row counts as "
    "a different person."
)


def verbatim_cohort(table: Table, reading: Reading) -> Cohort:
    """Make the last column the class and every other that passes the audit a feature.

    Roles are found as usual, so `frame` still serves the audit and the instrument's sum.
    """
    table = replace(table, declared_outcome=table.frame.columns[-1])
    cohort = _with_a_positive_class(
        table, replace(reading, weka=True, features=reading.features or "all")
    )
    each_row, features = np.arange(cohort.n_rows), set(cohort.features)
    return replace(
        cohort,
        person=each_row,
        group=each_row,
        # In the file's order, since WEKA gives a tie to the earlier attribute.
        features=tuple(name for name in cohort.frame if name in features),
        written=table.written.set_axis(cohort.frame.columns, axis=1),
        notes=(*cohort.notes, _NOTE),
    )


def _with_a_positive_class(table: Table, reading: Reading) -> Cohort:
    """Where two classes' names do not say which is the case, take the first, as WEKA does."""
    found = find_outcome(ColumnIndex.of(table), table.declared_outcome, reading, OutcomeNeed.NEEDED)
    classes = table.written[table.declared_outcome].dropna().drop_duplicates().sort_values()
    is_open = isinstance(found, Question) and found.option == "positive"
    if not is_open or reading.positive or reading.outcome or len(classes) != 2:
        return build_cohort(table, reading)
    first = str(table.frame[table.declared_outcome][classes.index[0]])
    cohort = build_cohort(table, replace(reading, positive=(first,)))
    note = "As in WEKA's Experimenter, the first class is the positive one; --positive changes it."
    return replace(cohort, notes=(*cohort.notes, note))
