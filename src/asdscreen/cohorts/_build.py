"""From a table to a cohort, and to the columns that its learners see."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, says_none
from asdscreen.cohorts._copies import find_copies
from asdscreen.cohorts._forms import one_row_a_form
from asdscreen.cohorts._key_check import key_mismatch
from asdscreen.cohorts._other_answers import answers_and_totals, numbered_sets
from asdscreen.cohorts._outcome import FoundOutcome, OutcomeNeed, find_outcome
from asdscreen.cohorts._people import (
    conflicting_outcomes,
    find_person,
    number_people,
)
from asdscreen.cohorts._proxies import ProxyTest
from asdscreen.cohorts._roles import excluded, find_roles, why_constant
from asdscreen.cohorts.items import STUDY, Answers, Topic, read_items
from asdscreen.cohorts.items._locate import answers_without_outcomes
from asdscreen.core import (
    CATEGORY_LIMIT,
    LEVEL_LIMIT,
    OPTION,
    WITHOUT_OUTCOME,
    Cohort,
    Column,
    Exclusion,
    InputError,
    Instrument,
    Ints,
    ItemSum,
    LeftOut,
    Question,
    Reading,
    Role,
    Table,
    counted,
    listed,
    modality_of_features,
    quoted,
    settled,
)
from asdscreen.instruments import Form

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
    whole = ColumnIndex.of(table)
    found = find_outcome(whole, table.declared_outcome, reading, need)
    if isinstance(found, Question):
        return found
    outcome = found.outcome.column
    has_outcome = ~np.isnan(found.by_row)
    is_case = found.by_row[has_outcome] == 1
    index = whole if has_outcome.all() else replace(whole, frame=table.frame[has_outcome])

    given = _given_person(index, reading.person, outcome)
    if isinstance(given, Question):
        return given
    candidates = _could_be_items(index, {outcome, given})
    answers = read_items(index, reading, STUDY, candidates=candidates, asked=form)
    if isinstance(answers, Question):
        return answers
    if question := _left_open(whole, found, answers, reading):
        return question
    mismatch = key_mismatch(index, answers)
    index = _with_points(index, answers)

    others = [name for name in index.names if name != outcome and name not in answers.points]
    person_column = given if reading.person else find_person(index, others, is_case)
    if isinstance(person_column, Question):
        return person_column
    person, person_note = _people(index, person_column)
    if person_column and (question := conflicting_outcomes(index, person_column, person, is_case)):
        return question
    others = [name for name in others if name != person_column]

    proxies = ProxyTest.of(
        index, is_case, person, max(len(others), 1), reading.convention.stand_in_error
    )
    roles = find_roles(others, answers, proxies)
    covariates = [name for name in others if roles.columns[name].role is Role.COVARIATE]
    other_sets = list(
        numbered_sets(index, _could_be_items(index, {outcome, person_column, *answers.points}))
    )
    scores = [total.column for total in roles.totals if index.is_numeric(total.column)]
    scores += answers_and_totals(index, other_sets, covariates)
    background = pd.Index(covariates).difference(scores, sort=False).tolist()
    copies, group = find_copies(index, list(answers.points), scores, background, is_case, person)
    columns = _item_columns(index, answers) | {name: roles.columns[name] for name in others}
    if outcome:
        columns[outcome] = Column(outcome, Role.OUTCOME)
    if person_column:
        columns[person_column] = Column(person_column, Role.PERSON)
    features = _choose_features(index, columns, answers.renamed, reading)
    instrument, sums, sum_notes = _sums_left(answers, features.columns)
    if sums and other_sets:
        sum_notes += (
            f"Other numbered answers were not taken as items: {listed(other_sets)}. --items "
            "chooses among them.",
        )
    n_left_out = len(has_outcome) - len(is_case)
    cohort = Cohort(
        frame=index.frame,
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
        invalid=(*answers.invalid, *roles.invalid),
        totals=roles.totals,
        key_mismatch=mismatch,
        copies=copies,
        modality=modality_of_features(features.names),
        convention=reading.convention,
        coding=answers.coding if isinstance(answers.coding, str) else None,
        answers=answers.coding if isinstance(answers.coding, tuple) else (),
        item_words=answers.words,
        left_out=(LeftOut(WITHOUT_OUTCOME, n_left_out, n_left_out),) if n_left_out else (),
        notes=table.notes,
    )
    return Draft(cohort, found, answers, (*sum_notes, person_note))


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


def _people(index: ColumnIndex, column: str | None) -> tuple[Ints, str]:
    if column is None:
        return np.arange(len(index.frame)), "Each row is taken as a different person."
    person = number_people(index.levels(column))
    n_people = counted(int(person.max()) + 1, "person", "people")
    return person, f"Column '{column}' gives the {len(person):,} rows to {n_people}."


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


@dataclass(frozen=True)
class _ChosenFeatures:
    columns: tuple[Column, ...]
    names: tuple[str, ...]


def _choose_features(
    index: ColumnIndex, columns: Mapping[str, Column], renamed: Mapping[str, str], reading: Reading
) -> _ChosenFeatures:
    drop = {settled(index.find(name, "drop", renamed)) for name in reading.drop}
    keep = {settled(index.find(name, "keep", renamed)) for name in reading.keep}
    if both := sorted(drop & keep):
        raise index.error(f"{quoted(both)} is in both --drop and --keep. Choose one.", "keep")
    for option, names, roles in (
        ("drop", drop, (Role.OUTCOME,)),
        ("keep", keep, (Role.OUTCOME, Role.PERSON)),
    ):
        for column in (columns[name] for name in sorted(names) if columns[name].role in roles):
            raise index.error(
                f"column '{column.name}' is the {column.role}, so leave it out of --{option} or "
                f"change --{column.role}.",
                option,
            )
    has_items = any(column.role is Role.ITEM for column in columns.values())
    if reading.features == "items" and not has_items:
        raise InputError.asking(
            index.ask(
                "items",
                "the features are to be the items, and none were found.",
                f"Name them with {OPTION}.",
                restated="--features items needs items, and none were found.",
            )
        )
    wanted = {Role.ITEM} if has_items and reading.features != "all" else {Role.ITEM, Role.COVARIATE}
    final = tuple(_overrule(columns[name], drop, keep) for name in index.names)
    by_name = {column.name: column for column in final}
    features = tuple(
        name
        for name in columns
        if name in keep or (by_name[name].role in wanted and not by_name[name].exclusion)
    )
    if not index.modality.is_questionnaire and reading.features != "all":
        features = tuple(name for name in features if name in keep or index.modality.measures(name))
    if not features:
        raise index.error(_why_none(final), "keep")
    _check_categories(index, features)
    return _ChosenFeatures(final, features)


def _check_categories(index: ColumnIndex, features: Sequence[str]) -> None:
    sizes = {name: len(index.levels(name)) for name in features if not index.is_numeric(name)}
    if not sizes:
        return
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > LEVEL_LIMIT.most:  # Only --keep brings such a column back.
        raise index.error(
            f"{LEVEL_LIMIT.excess(sizes[largest])} Leave '{largest}' out of --keep.", "keep"
        )
    if (n_categories := sum(sizes.values())) > CATEGORY_LIMIT.most:
        raise index.error(
            f"{CATEGORY_LIMIT.excess(n_categories)} Leave some columns out with --drop; "
            f"'{largest}' has the most.",
            "drop",
        )


def _overrule(column: Column, drop: set[str], keep: set[str]) -> Column:
    if column.name in keep:
        return replace(column, kept=column.exclusion is not None)
    if column.name in drop and column.role in (Role.ITEM, Role.COVARIATE):
        return Column(column.name, Role.EXCLUDED, Exclusion.DROPPED, "--drop names it")
    return column


def _why_none(columns: tuple[Column, ...]) -> str:
    reasons = [f"'{column.name}': {column.reason}" for column in columns if column.exclusion]
    if not reasons:
        return "no feature is left, as the file has no column to predict the outcome from."
    more = f"; and {len(reasons) - 3:,} more" if len(reasons) > 3 else ""
    return (
        f"no feature is left to learn from ({'; '.join(reasons[:3])}{more}). "
        "--keep COLUMN brings one back."
    )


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
