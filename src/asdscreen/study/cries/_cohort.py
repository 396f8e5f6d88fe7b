"""From a table of cry units to a cohort with acoustic features, and its youngest children apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from asdscreen.audio import CRY_SHARE, FACT_NAMES, PAUSE_NAMES
from asdscreen.cohorts import draft_cohort, is_named_as_age
from asdscreen.core import (
    CRIES,
    Cohort,
    Column,
    Copies,
    Exclusion,
    InputError,
    LeftOut,
    Reading,
    Role,
    Table,
    counted,
    settled,
    shell_words,
    suggestion,
)
from asdscreen.evaluation import GivenSplit

_EQUIPMENT = re.compile(
    r"device|recorder|microphone|(?<![a-z])(mic|(i|smart)?phone|format|container|codec|"
    r"site|place|location|setting|room)(?![a-z])"
)
_PLACEHOLDER = "(the sound)"
_TOO_MANY_TO_COINCIDE = 10
_NOTE = "Models see acoustic features only, never a file's name, a time or a recording's facts."


def holds_features(table: Table) -> bool:
    """Tell a table of units from a list of recordings, which may have a measurement of its own."""
    return sum(map(CRIES.measures, table.frame.columns)) > 1


def cry_cohort(table: Table, reading: Reading) -> Cohort:
    """Give the user's columns their roles as in any study, and add those that we measured.

    Ours skip that search: a feature that sorts the children well is no stand-in for the outcome.
    """
    dropped = [_named(table, name) for name in reading.drop]
    names = [name for name in table.frame if name not in dropped]
    features = [name for name in names if CRIES.measures(name)]
    _check_features(table, features)
    added = [
        *(
            Column(name, Role.COVARIATE, meaning="recording")
            for name in (*FACT_NAMES, CRY_SHARE, *PAUSE_NAMES)
            if name in names
        ),
        *(Column(name, Role.EXCLUDED, Exclusion.DROPPED, "--drop names it") for name in dropped),
        *(Column(name, Role.COVARIATE) for name in features),
    ]
    cohort = children_of(table, reading)
    frame = cohort.frame.join(table.frame[[column.name for column in added]])
    cohort = replace(
        cohort,
        frame=frame,
        columns=(*(_with_meaning(column, frame[column.name]) for column in cohort.columns), *added),
        features=tuple(features),
        modality=CRIES,
        notes=(*cohort.notes, _NOTE),
    )
    return _with_copies_together(cohort)


def children_of(table: Table, reading: Reading) -> Cohort:
    """Settle whose each row is and their outcome, from units or recordings. It has no features."""
    dropped = {_named(table, name) for name in reading.drop}
    own = [
        name
        for name in table.frame
        if not (name in dropped or CRIES.measures(name) or CRIES.describes(name))
    ]
    reading = replace(
        reading,
        person=reading.person or ("child" if "child" in own else None),
        outcome=reading.outcome or ("outcome" if "outcome" in own else None),
        drop=(),
        keep=(_PLACEHOLDER,),
    )
    table = replace(table, frame=table.frame[own].assign(**{_PLACEHOLDER: 0.0}))
    draft = settled(draft_cohort(table, reading))
    # The outcome may have been named above and not by the user, and nobody expects items here.
    cohort = draft.finish(
        outcome_basis="" if reading.outcome else None,
        without=[] if draft.answers.sums else ["items"],
    )
    if not cohort.person_column:
        raise InputError(
            f"{table.source.name}: no column says which child each cry is from. Name it with "
            "--person.",
            "person",
        )
    for row in cohort.frame.index[cohort.frame[cohort.person_column].isna()]:
        raise InputError(
            f"{table.source.name}: data row {row} has no child. Fill it in or delete it."
        )
    columns = tuple(
        Column(column.name, Role.COVARIATE) if column.role is Role.ITEM else column
        for column in cohort.columns
        if column.name != _PLACEHOLDER
    )
    return replace(
        cohort,
        frame=cohort.frame.drop(columns=_PLACEHOLDER),
        columns=columns,
        features=(),
        group=cohort.person,
        copies=None,
        instrument=None,
        sums=(),
    )


def most_folds(children: Cohort) -> int | None:
    """Give the size of the smaller group in `children_of`, unless a column gives the one split."""
    columns = (_with_meaning(column, children.frame[column.name]) for column in children.columns)
    if any(column.meaning == "split" for column in columns):
        return None
    return min(children.n_cases, children.n_people - children.n_cases)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Give the cells that are numbers, with gaps for the rest."""
    return pd.to_numeric(cells.astype(object), errors="coerce").astype(float)


def _named(table: Table, given: str) -> str:
    for name in table.frame.columns[table.frame.columns.str.casefold() == given.casefold()]:
        return name
    raise InputError(
        f"{table.source.name}: there is no column '{given}' for --drop. "
        f"{suggestion(given, table.frame.columns, most=12)}",
        "drop",
    )


def _check_features(table: Table, features: Sequence[str]) -> None:
    if not features:
        raise InputError(f"{table.source.name}: --drop leaves no acoustic feature.", "drop")
    for name, cells in table.frame[features].select_dtypes("category").items():
        row = (cells.notna() & as_numbers(cells).isna()).idxmax()
        raise InputError(
            f"{table.source.name}: column '{name}' should hold numbers, but data row {row} has "
            f"'{cells[row]}'. Correct it, or give --drop {shell_words([name])}.",
            "drop",
        )


def _with_meaning(column: Column, cells: pd.Series) -> Column:
    if column.role in (Role.OUTCOME, Role.PERSON):
        return column
    name = column.name.casefold()
    if name == "split" or GivenSplit.sides(cells.drop_duplicates()).nunique() == 2:
        return Column(column.name, Role.COVARIATE, meaning="split")
    if _EQUIPMENT.search(name):
        return replace(column, meaning="recording")
    # No child in a study of cries is over ten years old.
    if is_named_as_age(column.name) and as_numbers(cells).quantile(0.95) > 10:
        return replace(column, meaning="age-months")
    return column


def _with_copies_together(cohort: Cohort) -> Cohort:
    """Keep children who share a cry, as when a file was filed twice, on one side of a split."""
    values = cohort.frame[list(cohort.features)].dropna()
    if len(cohort.features) < _TOO_MANY_TO_COINCIDE:
        return cohort
    person = pd.Series(cohort.person, cohort.frame.index)[values.index]
    first = person.groupby(pd.util.hash_pandas_object(values, index=False)).transform("first")
    if not (n_copies := int((first != person).sum())):
        return cohort
    links = coo_array((np.ones(len(person)), (person, first)), shape=(cohort.n_people,) * 2)
    group = connected_components(links, directed=False)[1].astype(np.int64)
    return replace(cohort, group=group[cohort.person], copies=Copies(n_copies, 0, grouped=True))


YOUNGER_THAN = 18
_FEWEST_LEFT = 10


@dataclass(frozen=True, eq=False)
class HeldApart:
    """Units that no model learns from. `child` and `outcome` (1, 0 or NaN) have a value a unit."""

    months: int
    features: pd.DataFrame
    child: pd.Series
    outcome: pd.Series


def hold_apart(
    table: Table, reading: Reading, months: int | None
) -> tuple[Cohort, HeldApart | None]:
    """Give the cohort of older children, and the rest, who need have no outcome.

    Unless `months` is given, that is done only where enough older children remain for a study.
    """
    cohort = cry_cohort(table, reading)
    ages = [column for column in cohort.columns if column.meaning == "age-months"]
    if months and not ages:
        raise InputError(
            f"{table.source.name}: --younger-than needs ages. Give them as numbers, in a column "
            "called age_months.",
            "younger_than",
        )
    if not ages or months == 0:
        return cohort, None
    limit, age = months or YOUNGER_THAN, ages[0]
    child = table.frame[cohort.person_column]
    # The cohort's ages are rid of impossible values, but it lacks the children with no outcome.
    by_unit = as_numbers(table.frame[age.name])
    by_unit[cohort.frame.index] = as_numbers(cohort.frame[age.name])
    in_months = by_unit.groupby(child, observed=True).transform("max")
    is_younger = in_months.between(0, limit, inclusive="left")
    if not is_younger.any():
        return cohort, None
    who = f"{counted(child[is_younger].nunique(), 'child', 'children')} under {limit} months"
    is_left = ~is_younger[cohort.people.frame.index].to_numpy()
    fewest_left = np.bincount(cohort.people.is_case[is_left], minlength=2).min()
    if fewest_left < (2 if months else _FEWEST_LEFT) and not is_left.all():
        if months:
            raise InputError(
                f"{table.source.name}: without the {who}, too few are left for a study. Lower "
                "--younger-than, or give 0 to keep everyone.",
                "younger_than",
            )
        return _noted(cohort, f"The {who} stay in the study, since too few are older."), None
    older = cry_cohort(replace(table, frame=table.frame[~is_younger]), reading)
    units = table.frame[is_younger]
    outcome = pd.Series(cohort.is_case.astype(float), cohort.frame.index).reindex(units.index)
    n_cases = child[outcome.index[outcome == 1]].nunique()
    held = LeftOut(f"being under {limit} months", len(units), child[is_younger].nunique(), n_cases)
    older = replace(older, left_out=(*older.left_out, held))
    return (
        _noted(older, f"Held apart by '{age.name}': {who}. --younger-than 0 keeps them in."),
        HeldApart(limit, units[list(older.features)], child[is_younger], outcome),
    )


def _noted(cohort: Cohort, note: str) -> Cohort:
    return replace(cohort, notes=(*cohort.notes, note))
