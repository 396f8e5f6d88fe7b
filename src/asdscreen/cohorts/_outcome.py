"""The outcome column, and which of its values mark a case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from asdscreen.cohorts._choices import Choices, says_none
from asdscreen.cohorts._demographics import is_of_kin
from asdscreen.cohorts._outcome_words import key_of, means_unknown, name_autism_and_control, side_of
from asdscreen.cohorts._sheet import Sheet, shown, vocabulary
from asdscreen.core import (
    NO_OUTCOME,
    Floats,
    InputError,
    Outcome,
    listed,
    policy,
    quoted,
    suggestion,
)
from asdscreen.instruments import fold

_OUTCOME_NAME = re.compile(
    r"(asd|autism|autistic|final|clinical|clinician|confirmed|potential|true|is|has|of|with|"
    r"bestestimate|consensus|reference)*"
    r"(class|diagnos(is|ed|tico)|dx|label|outcome|(asd|autism|autistic)traits?)"
    r"(asd|autism|autismo|traits?|final|clinical|status|group|label|code|of|with)*"
)
_ASIDE = re.compile(r"\((dsm|icd|yes\W|y/n)[^)]*\)", re.IGNORECASE)
_PLAIN_NAMES = vocabulary("class diagnosis label outcome dx")
_MOST_VALUES = 50
_WITHOUT_OUTCOME = (
    "A file that has none can be given to 'asdscreen score', or with --outcome none to 'audit' "
    "and 'factors'."
)


class OutcomeNeed(Enum):
    """How far an analysis depends on an outcome."""

    NEEDED = auto()
    EXPECTED = auto()
    """`--outcome none` does without."""
    OPTIONAL = auto()
    """It is also done without where the file does not settle it."""


@dataclass(frozen=True, eq=False)
class FoundOutcome:
    """The outcome, with 1 for each case's row, 0 for each other and NaN where it is missing."""

    outcome: Outcome
    by_row: Floats
    note: str
    doubt: InputError | None = None
    """Why none was taken, when that was not the user's word."""


def find_outcome(
    sheet: Sheet, declared: str | None, choices: Choices, need: OutcomeNeed
) -> FoundOutcome:
    no_cases = np.zeros(len(sheet.frame))
    if says_none(choices.outcome):
        if need is OutcomeNeed.NEEDED:
            raise sheet.error(f"this needs an outcome. {_WITHOUT_OUTCOME}", "outcome")
        if choices.positive:
            raise sheet.error("with --outcome none, leave out --positive.", "positive")
        return FoundOutcome(NO_OUTCOME, no_cases, "There is no outcome, as --outcome says.")
    is_optional = need is OutcomeNeed.OPTIONAL and not (choices.outcome or choices.positive)
    if is_optional and declared and _ends_a_numbered_run(sheet, declared):
        declared = None
    try:
        return _read_outcome(sheet, *_find_column(sheet, declared, choices.outcome), choices)
    except InputError as doubt:
        if not is_optional:
            raise
        note = "The file does not settle an outcome, so none is used; --outcome names one."
        return FoundOutcome(NO_OUTCOME, no_cases, note, doubt)


def _ends_a_numbered_run(sheet: Sheet, name: str) -> bool:
    stems = [re.sub(r"\d+", "", each) for each in sheet.names]
    return stems.count(re.sub(r"\d+", "", name)) > 2


def _read_outcome(sheet: Sheet, name: str, why: str, choices: Choices) -> FoundOutcome:
    levels = sheet.levels(name)
    if len(levels) > _MOST_VALUES:
        raise sheet.error(
            f"the outcome '{name}' has {len(levels):,} different values. Name a column that "
            "sorts people into groups with --outcome.",
            "outcome",
        )
    labels = [shown(label) for label in sheet.labelled(name)]
    keys = [key_of(label) for label in labels]
    asked = _asked_for(sheet, name, choices.positive)
    is_known = [
        key in asked or not means_unknown(key, label)
        for key, label in zip(keys, labels, strict=True)
    ]
    spelt: dict[str, str] = {}
    for place in np.argsort(-levels.counts, kind="stable"):
        if is_known[place]:
            spelt.setdefault(keys[place], labels[place])
    sides = {key: side_of(label) for key, label in spelt.items()}
    if not asked and len(spelt) > 1 and None in sides.values():
        raise sheet.error(
            f"the outcome '{name}' has the values {quoted(spelt.values(), most=10)}. Say which "
            "mark a case with --positive VALUE.",
            "positive",
            spelt.values(),
        )
    cases = asked or {key for key in spelt if sides[key]}
    _check_both_sides(sheet, name, spelt, cases)
    positive = listed((spelt[key] for key in spelt if key in cases), last="or")
    others = [key for key in spelt if key not in cases]
    # A stray value could be someone's name.
    named = [
        spelt[key]
        if key == others[0] or levels.counts[np.equal(keys, key)].sum() >= policy.FEWEST_SHOWN
        else "a rarer value"
        for key in others
    ]
    negative = listed(dict.fromkeys(named), last="or")
    return FoundOutcome(
        Outcome(name, positive, negative, choices.outcome_source),
        levels.by_row(np.where(is_known, [key in cases for key in keys], np.nan)),
        f"The outcome is '{name}', {why}; {positive} marks a case and {negative} does not.",
    )


def _find_column(sheet: Sheet, declared: str | None, given: str | None) -> tuple[str, str]:
    if given:
        return sheet.find(given, "outcome"), "as --outcome says"
    if declared:
        return declared, "the file's last attribute"
    own = [name for name in sheet.names if not is_of_kin(name)]
    found = {name: "by its values" for name in own if _has_autism_and_control(sheet, name)}
    found |= {name: "by its name" for name in own if _is_named_as_outcome(name)}
    if len(found) == 1:
        return next(iter(found.items()))
    if found:
        problem = f"the outcome could be {quoted(found, last='or')}."
        raise sheet.error(f"{problem} Name it with --outcome COLUMN.", "outcome", found)
    raise _none_found(sheet, own)


def _none_found(sheet: Sheet, own: list[str]) -> InputError:
    first_column = sheet.frame.iloc[:1000, 0]
    for cells, remedy in (
        (
            sheet.frame.iloc[0],
            "the columns' names seem to be in the first row of data. Remove the row above them",
        ),
        (
            first_column if first_column.is_unique else (),
            "the table seems to have a column for each person. Transpose it",
        ),
    ):
        if any(isinstance(cell, str) and cell.lower() in _PLAIN_NAMES for cell in cells):
            return sheet.error(f"{remedy}, or name the outcome with --outcome COLUMN.", "outcome")
    problem = "no column is plainly the outcome."
    binary = [name for name in own if sheet.n_distinct(name, 1000) == 2]
    if binary := [name for name in binary if _is_worth_offering(name)]:
        problem += f" Columns with two values: {quoted(binary, most=8)}."
    return sheet.error(f"{problem} Name it with --outcome COLUMN. {_WITHOUT_OUTCOME}", "outcome")


def _is_worth_offering(name: str) -> bool:
    """Leave out what is numbered or worded like an item."""
    return bool(re.search("autis|diagnos|asd", fold(name)) or not re.search(r"\d|( .*){4}", name))


def _is_named_as_outcome(name: str) -> bool:
    return bool(_OUTCOME_NAME.fullmatch(fold(_ASIDE.sub("", name)).replace(" ", "")))


def _has_autism_and_control(sheet: Sheet, name: str) -> bool:
    if sheet.is_numeric(name) and name not in sheet.value_labels:
        return False
    if len(sheet.levels(name)) > _MOST_VALUES:
        return False
    return name_autism_and_control(map(shown, sheet.labelled(name)))


def _asked_for(sheet: Sheet, name: str, positive: Sequence[str]) -> set[str]:
    labels = [shown(label) for label in sheet.labelled(name)]
    pairs = zip(sheet.levels(name).values, labels, strict=True)
    by_label = {key_of(label): key_of(label) for label in labels}
    by_code = {key_of(shown(value)): key_of(label) for value, label in pairs}
    asked = set()
    for given in positive:
        # "1" and "yes" share a key, yet code 1 may be labelled "no".
        known = by_label | by_code if given.strip()[-1:].isdigit() else by_code | by_label
        if key_of(given) not in known:
            raise sheet.error(
                f"the outcome '{name}' has no value '{given}' for --positive. "
                f"{suggestion(given, labels, most=10)}",
                "positive",
                labels,
            )
        asked.add(known[key_of(given)])
    return asked


def _check_both_sides(sheet: Sheet, name: str, spelt: dict[str, str], cases: set[str]) -> None:
    values = quoted(spelt.values(), most=10)
    if not spelt:
        raise sheet.error(f"the outcome '{name}' is empty. Name another with --outcome.", "outcome")
    if len(spelt) == 1 or not cases or cases >= set(spelt):
        option = "positive" if len(spelt) > 1 else "outcome"
        raise sheet.error(
            f"the outcome '{name}' has only one class ({values}), and a study needs both cases "
            f"and others. Add the other group's rows, or check --{option}.",
            option,
            spelt.values() if option == "positive" else (),
        )
