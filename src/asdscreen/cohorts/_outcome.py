"""The outcome column, and which of its values mark a case."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_missing_code, says_none, shown, vocabulary
from asdscreen.cohorts._gathering import first_filled
from asdscreen.cohorts._people import is_of_kin, named_person, number_people
from asdscreen.cohorts._sites import named_as_places
from asdscreen.core import (
    NO_OUTCOME,
    OPTION,
    Floats,
    Outcome,
    Question,
    Reading,
    listed,
    policy,
    quoted,
    suggestion,
)
from asdscreen.instruments import NO, YES, fold, fold_joined
from asdscreen.tables import REDCAP_NON_ANSWERS

_AUTISM = r"(asd|asc|autism|autistic)(spectrum)?(disorder|condition)?(traits|group|diagnosis)?"
_CASE = re.compile(rf"(has|with)?{_AUTISM}(positive|yes)?")
_CONTROL = re.compile(
    rf"(no|non|not|without){_AUTISM}|{_AUTISM}(negative|no)|nonspectrum|td|nt|hc|ctrl|"
    r"(healthy|typical)?controls?|comparison|(neuro)?typical(lydeveloping|development)?|"
    r"healthy|normal|(no|not|un)diagnos(is|ed)"
)
_OTHER_CONDITION = re.compile(
    r"(other|developmental|global|language|speech)+(delay|disorder|impairment)s?|adhd|dld|sli|dd|gdd"
)
"""The usual comparison groups beside typical development."""
_SPELLINGS = {
    **dict.fromkeys(vocabulary(fold(f"{YES} t 1 positive pos testedpositive positivo")), "yes"),
    **dict.fromkeys(vocabulary(fold(f"{NO} f 0 negative neg testednegative negativo")), "no"),
}
_NOT_KNOWN = re.compile(
    "unknown|unk|missing|na|nan|null|dontknow|refused|declined|withdr(awn|ew)|dna|didnotattend|"
    "ltfu|lost(to)?(followup|fu)?|dropp?(ed)?out|(pending|awaiting).*|.*pending|prefernottosay|"
    "(not?|un)(yet)?(known|assessed|evaluated|examined|tested|verified|seen|done|referred|invited|"
    "followedup|recorded|available|stated|asked|answer(ed)?|response|information|assessment|"
    "evaluation)|(no|nao|non)(evaluad[oa]|avaliad[oa]|valutat[oa]|evaluee?)|sin(evaluar|datos)|"
    "desconocido|inconnu|unbekannt|nicht(untersucht|bekannt|erhoben)"
)
_CODE_THEN_LABEL = re.compile(r"^\d+\s*[-=:.,)]\s*(?=[^\W\d])")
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
    "A file that has none can be given to 'asdscreen score', or with --outcome none to 'audit', "
    "'items' and 'factors'."
)
_AS_GIVEN = "as --outcome says"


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
    basis: str = ""
    """Why this column was taken, as a phrase such as "by its name"."""
    question: Question | None = None
    """Why none was taken, when that was not the user's word."""
    aside: str = ""

    @property
    def note(self) -> str:
        outcome, basis = self.outcome, self.basis and f", {self.basis}"
        if self.question:
            return "The file does not settle an outcome, so none is used; --outcome names one."
        if outcome == NO_OUTCOME:
            return f"There is no outcome{basis}."
        return (
            f"The outcome is '{outcome.column}'{basis}; {outcome.positive} marks a case and "
            f"{outcome.negative} does not.{self.aside}"
        )


def find_outcome(
    index: ColumnIndex, declared: str | None, reading: Reading, need: OutcomeNeed
) -> FoundOutcome | Question:
    no_cases = np.zeros(len(index.frame))
    if says_none(reading.outcome):
        if need is OutcomeNeed.NEEDED:
            return index.ask("outcome", "this needs an outcome.", _WITHOUT_OUTCOME)
        if reading.positive:
            return index.ask(
                "positive",
                "without an outcome, no value can mark a case.",
                restated=f"with --outcome none, leave out {OPTION}.",
            )
        return FoundOutcome(NO_OUTCOME, no_cases, _AS_GIVEN)
    is_optional = need is OutcomeNeed.OPTIONAL and not (reading.outcome or reading.positive)
    if is_optional and declared and _ends_a_numbered_run(index, declared):
        declared = None
    column = _find_column(index, declared, reading.outcome)
    found = column if isinstance(column, Question) else _read_outcome(index, *column, reading)
    if is_optional and isinstance(found, Question):
        return FoundOutcome(NO_OUTCOME, no_cases, question=found)
    return found


def with_outcomes_filled(index: ColumnIndex, declared: str | None, reading: Reading) -> ColumnIndex:
    """Give a person's outcome to their rows that lack one, such as an earlier visit's."""
    if reading.weka or says_none(reading.outcome) or says_none(reading.person):
        return index
    found = _find_column(index, declared, reading.outcome)
    if isinstance(found, Question) or len(levels := index.levels(name := found[0])) > _MOST_VALUES:
        return index
    labels = [shown(label) for label in index.labelled(name)]
    asked = {outcome_key(each) for each in reading.positive}
    is_told = np.array(tell_an_outcome(labels), bool) | [outcome_key(x) in asked for x in labels]
    has_one = np.append(is_told, False)[levels.codes]
    if has_one.all():
        return index
    given = reading.person
    ids = index.find(given, "person") if given else named_person(index, index.names)
    if not isinstance(ids, str):
        return index
    cells, person = index.frame[name], number_people(index.levels(ids))
    for site in named_as_places(index, index.names)[:1]:  # Sites may each number people from 1.
        person = pd.factorize(person * len(person) + number_people(index.levels(site)))[0]
    source = first_filled(cells.where(has_one), person)[person]
    rows = np.where(has_one | (source < 0), np.arange(len(cells)), source)
    return replace(index, frame=index.frame.assign(**{name: cells.array.take(rows)}))


def _ends_a_numbered_run(index: ColumnIndex, name: str) -> bool:
    stems = [re.sub(r"\d+", "", each) for each in index.names]
    return stems.count(re.sub(r"\d+", "", name)) > 2


def _find_column(
    index: ColumnIndex, declared: str | None, given: str | None
) -> tuple[str, str] | Question:
    """Give the column, and why it was taken."""
    if given:
        column = index.find(given, "outcome")
        return column if isinstance(column, Question) else (column, _AS_GIVEN)
    if declared:
        return declared, "the file's last attribute"
    own = [name for name in index.names if not is_of_kin(name)]
    found = {name: "by its values" for name in own if _has_autism_and_control(index, name)}
    found |= {name: "by its name" for name in own if _is_named_as_outcome(name)}
    if len(found) == 1:
        return next(iter(found.items()))
    if found:
        problem = f"the outcome could be {quoted(found, last='or')}."
        return index.ask("outcome", problem, f"Name it with {OPTION} COLUMN.", choices=found)
    return _none_found(index, own)


def _none_found(index: ColumnIndex, own: list[str]) -> Question:
    first_column = index.frame.iloc[:1000, 0]
    for cells, layout in (
        (
            index.frame.iloc[0],
            "the columns' names seem to be in the first row of data. Remove the row above them",
        ),
        (
            first_column if first_column.is_unique else (),
            "the table seems to have a column for each person. Transpose it",
        ),
    ):
        if any(isinstance(cell, str) and cell.lower() in _PLAIN_NAMES for cell in cells):
            return index.ask(
                "outcome",
                f"{layout}.",
                restated=f"{layout}, or name the outcome with {OPTION} COLUMN.",
            )
    problem = "no column is plainly the outcome."
    binary = [name for name in own if index.n_distinct(name, 1000) == 2]
    if binary := [name for name in binary if _is_worth_offering(name)]:
        problem += f" Columns with two values: {quoted(binary, most=8)}."
    return index.ask("outcome", problem, f"Name it with {OPTION} COLUMN. {_WITHOUT_OUTCOME}")


def _is_worth_offering(name: str) -> bool:
    """Leave out what is numbered or worded like an item."""
    return bool(re.search("autis|diagnos|asd", fold(name)) or not re.search(r"\d|( .*){4}", name))


def _is_named_as_outcome(name: str) -> bool:
    return bool(_OUTCOME_NAME.fullmatch(fold_joined(_ASIDE.sub("", name))))


def _has_autism_and_control(index: ColumnIndex, name: str) -> bool:
    if index.is_numeric(name) and name not in index.value_labels:
        return False
    if len(index.levels(name)) > _MOST_VALUES:
        return False
    return _name_autism_and_control(map(shown, index.labelled(name)))


def _read_outcome(
    index: ColumnIndex, name: str, basis: str, reading: Reading
) -> FoundOutcome | Question:
    levels = index.levels(name)
    if len(levels) > _MOST_VALUES:
        return index.ask(
            "outcome",
            f"the outcome '{name}' has {len(levels):,} different values.",
            f"Name a column that sorts people into groups with {OPTION}.",
        )
    labels = [shown(label) for label in index.labelled(name)]
    keys = [outcome_key(label) for label in labels]
    asked = _asked_for(index, name, reading.positive)
    if isinstance(asked, Question):
        return asked
    # Beside ASD and TD, the table's reader could not tell NI from one more abbreviation.
    vendors_codes = REDCAP_NON_ANSWERS if index.vendor == "REDCap" else frozenset()
    is_known = [
        key in asked or (is_told and label not in vendors_codes)
        for key, label, is_told in zip(keys, labels, tell_an_outcome(labels), strict=True)
    ]
    spelt: dict[str, str] = {}
    for place in np.argsort(-levels.counts, kind="stable"):
        if is_known[place]:
            spelt.setdefault(keys[place], labels[place])
    sides = {key: _side_of(label) for key, label in spelt.items()}
    if not asked and len(spelt) > 1 and None in sides.values():
        return index.ask(
            "positive",
            f"the outcome '{name}' has the values {quoted(spelt.values(), most=10)}.",
            f"Say which mark a case with {OPTION} VALUE."
            + " Give --missing any that means 'not assessed'." * (len(spelt) > 2),
            choices=spelt.values(),
        )
    cases = asked or {key for key in spelt if sides[key]}
    if question := _lacking_a_class(index, name, spelt, cases):
        return question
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
        Outcome(name, positive, negative, reading.outcome_source),
        levels.by_row(np.where(is_known, [key in cases for key in keys], np.nan)),
        basis,
    )


def _asked_for(index: ColumnIndex, name: str, positive: Sequence[str]) -> set[str] | Question:
    labels = [shown(label) for label in index.labelled(name)]
    pairs = zip(index.levels(name).values, labels, strict=True)
    by_label = {outcome_key(label): outcome_key(label) for label in labels}
    by_code = {outcome_key(shown(value)): outcome_key(label) for value, label in pairs}
    asked = set()
    for given in positive:
        # "1" and "yes" share a key, yet code 1 may be labelled "no".
        known = by_label | by_code if given.strip()[-1:].isdigit() else by_code | by_label
        if outcome_key(given) not in known:
            lacking = f"the outcome '{name}' has no value '{given}'"
            hint = suggestion(given, labels, most=10)
            return index.ask(
                "positive",
                f"{lacking}. {hint}",
                restated=f"{lacking} for {OPTION}. {hint}",
                choices=labels,
            )
        asked.add(known[outcome_key(given)])
    return asked


def _lacking_a_class(
    index: ColumnIndex, name: str, spelt: dict[str, str], cases: set[str]
) -> Question | None:
    if not spelt:
        problem = f"the outcome '{name}' is empty."
        return index.ask("outcome", problem, f"Name another with {OPTION}.")
    if len(spelt) > 1 and cases and not cases >= set(spelt):
        return None
    return index.ask(
        "positive" if len(spelt) > 1 else "outcome",
        f"the outcome '{name}' has only one class ({quoted(spelt.values(), most=10)}), and a study "
        "needs both cases and others.",
        f"Add the other group's rows, or check {OPTION}.",
        choices=spelt.values() if len(spelt) > 1 else (),
    )


def outcome_key(value: str) -> str:
    """Reduce a value to what its variants in case, punctuation and spelling share."""
    if re.fullmatch(r"-?\d+(\.\d+)?", value.strip()):
        key = shown(float(value))
    else:
        signed = re.sub(r"[-−]$", " negative", re.sub(r"\+$", " positive", value.strip()))
        # A clinician's '?ASD' is only suspected.
        key = fold_joined(signed) and fold_joined(signed) + "?" * ("?" in value)
    return _SPELLINGS.get(key, key)


def tell_an_outcome(labels: Sequence[str]) -> list[bool]:
    """Mark the values that are no word or code for 'not known'."""
    digits = {label for label in labels if label.isdecimal() and len(label) == 1}
    # Beside 0 and 1, a 9 is a code. Among 1 to 9, it is one more group.
    nine_is_a_group = "8" in digits or len(digits) < 3
    # Beside 'referred', 'not referred' is the other group.
    opposites = {f"not{_gist(label)}" for label in labels}
    return [
        bool(outcome_key(label))
        and (_gist(label) in opposites or not _NOT_KNOWN.fullmatch(_gist(label)))
        and not (is_missing_code(label) and not (label == "9" and nine_is_a_group))
        for label in labels
    ]


def _gist(label: str) -> str:
    """Give the key of '1 - Yes' or 'Typically developing (TD)' without the code or abbreviation."""
    return outcome_key(re.sub(r"\([A-Z]+\)$", "", _CODE_THEN_LABEL.sub("", label)))


def _side_of(label: str) -> bool | None:
    key = _gist(label)
    if key == "no" or _CONTROL.fullmatch(key) or _OTHER_CONDITION.fullmatch(key):
        return False
    return True if key in ("yes", "case", "diagnosed") or _CASE.fullmatch(key) else None


def _name_autism_and_control(labels: Iterable[str]) -> bool:
    keys = [_gist(label) for label in labels]
    return any(map(_CASE.fullmatch, keys)) and any(map(_CONTROL.fullmatch, keys))
