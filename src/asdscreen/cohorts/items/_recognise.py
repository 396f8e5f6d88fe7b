"""Which questionnaire a set of items is, where the file settles it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts._people import find_age, is_for_toddlers, is_of_kin
from asdscreen.cohorts.items._coding import total_counts_yeses
from asdscreen.cohorts.items._names import ItemColumns
from asdscreen.cohorts.items._purposes import Purpose
from asdscreen.cohorts.items._scale import (
    LEAST_SHARE,
    are_yes_or_no,
    holds_answers,
    numeric_scale,
    share_in_words,
)
from asdscreen.core import OPTION, Question, listed
from asdscreen.instruments import FORMS, RECOGNISABLE, Form, fold, fold_joined, related_form

_SIGNS = {
    name: signs for name, form in RECOGNISABLE.items() if (signs := form.definition.recognition)
}
_PLAIN_STEM = re.compile(r"(a|q|i|p|item|question|answer|puntuacionp|column|q\d+)?")
_ASDTESTS_STEM = "a"


@dataclass(frozen=True)
class Recognition:
    """The form that the columns hold, if any, and what in the file showed that, if anything did."""

    form: Form | None
    note: str
    clues: str = ""


def settle_form(
    index: ColumnIndex,
    columns: ItemColumns,
    asked: Form | None,
    purpose: Purpose,
    *,
    is_given: bool,
) -> Recognition | Question:
    """Give the form that the columns hold, which may be the long form of the one asked for."""
    named = None if is_given else _form_named(columns.stem)
    if asked and named and asked.instrument.id in FORMS and _has_another_key(asked, named, columns):
        return index.ask(
            "instrument",
            f"the columns {columns} are named for the {named.instrument.name}, whose key is not "
            f"the {asked.instrument.name}'s.",
            f"Check {OPTION}. If it is right, name the columns with --items.",
        )
    found = _as_asked(index, columns, asked) if asked else _as_shown(index, columns, purpose)
    if isinstance(found, Question) or not purpose.needs_instrument:
        return found
    if found.form is None:
        sized = [name for name, form in FORMS.items() if len(form.keys) == len(columns.names)]
        worded = (
            n for n in sized if share_in_words(index, columns.names, FORMS[n].keys) >= LEAST_SHARE
        )
        sized = [*worded] or sized
        ids = [name for name, form in FORMS.items() if {name, form.long_form} & {*sized}] or [
            *FORMS
        ]
        return index.ask(
            "instrument",
            f"the file does not settle which questionnaire the {len(columns.names)} columns "
            f"{columns} hold.",
            f"Give {OPTION} {listed([*ids, 'FILE.toml'], most=len(FORMS) + 1, last='or')}.",
            choices=ids,
            meanings=(f"they hold the {FORMS[each].instrument.name}" for each in ids),
        )
    if columns.has_gaps and columns.numbers != found.form.long_items:
        return index.ask(
            "items",
            f"the numbers of the columns {columns} have gaps, so their order on the form is not "
            "certain.",
            f"Name them in that order with {OPTION}.",
        )
    return found


def _has_another_key(asked: Form, named: Form, columns: ItemColumns) -> bool:
    ours, theirs = ([key.points for key in form.keys] for form in (asked, named))
    return len(ours) == len(theirs) == len(columns.names) and ours != theirs


def _as_asked(index: ColumnIndex, columns: ItemColumns, asked: Form) -> Recognition | Question:
    name, n_items = asked.instrument.name, len(columns.names)
    if len(asked.keys) == n_items:
        return Recognition(asked, f"The instrument is the {name}, as --instrument says.")
    if asked.long_form and len((long := related_form(asked, asked.long_form)).keys) == n_items:
        note = f"The {name} was taken from the {long.instrument.name}, as --instrument says."
        return Recognition(long, note)
    return _wrong_length(index, columns, asked)


def _as_shown(index: ColumnIndex, columns: ItemColumns, purpose: Purpose) -> Recognition | Question:
    if found := recognise(index, columns.names, columns.stem):
        form, clues = found
        return Recognition(
            form, f"The instrument is the {form.instrument.name}, by {clues}.", clues
        )
    # Numbers can still be added up with an item lacking, but words need the whole form's key.
    named = _form_named(columns.stem)
    if named and (purpose.needs_instrument or holds_answers(index, columns.names[0])):
        return _wrong_length(index, columns, named)
    return Recognition(
        None,
        "The file does not settle the instrument, so the sum has no published cut-off; "
        "--instrument names one.",
    )


def _wrong_length(index: ColumnIndex, columns: ItemColumns, form: Form) -> Question:
    numbers, found = set(range(1, len(form.keys) + 1)), set(columns.numbers)
    lacking = f", with none for item {listed(sorted(numbers - found), last='or')}"
    return index.ask(
        "instrument",
        f"the {form.instrument.name} has {len(numbers)} items, but {columns} are "
        f"{len(columns.names)} columns{lacking if set() < found < numbers else ''}.",
        f"Check the file and {OPTION}, or name the items with --items.",
    )


def family_named(text: str) -> set[str]:
    """Give the families of instruments, such as 'aq', that a header names."""
    return {s.family for s in _SIGNS.values() if s.header and re.search(s.header, fold(text))}


def has_plain_stem(stem: str) -> bool:
    """Tell whether items are called 'Q1' or the like, and not after some questionnaire."""
    return bool(_PLAIN_STEM.fullmatch(stem))


def _form_named(stem: str) -> Form | None:
    """Give the form whose id starts the items' names, as in the template's 'qchat10_1'."""
    return next((form for name, form in FORMS.items() if name.replace("-", "") == stem), None)


def is_named_for(columns: ItemColumns, form: Form) -> bool:
    """Tell whether these are all of a form's items by their names, if nothing else can tell."""
    return _is_called(form, columns.stem, len(columns.names)) and not form.family


def _is_called(form: Form, stem: str, n_items: int) -> bool:
    names = (form.instrument.id, *form.definition.names)
    stems = (fold_joined(name + who) for name in names for who in ("", *form.informants))
    return n_items == len(form.keys) and stem in stems


def names_another(stem: str, form: Form) -> bool:
    """Tell whether items are named for some other questionnaire than this or its long form."""
    if named := _form_named(stem):
        return named.instrument.id not in (
            form.instrument.id,
            form.definition.extends,
            form.long_form,
        )
    families = family_named(stem)
    own = family_named(f"{form.instrument.id} {form.definition.extends}")
    return bool(families) and families.isdisjoint(own)


def recognise(index: ColumnIndex, items: Sequence[str], stem: str) -> tuple[Form, str] | None:
    """Give the form and the evidence for it. Evidence that conflicts settles nothing."""
    for form in FORMS.values():
        if _is_called(form, stem, len(items)):
            return form, "the items' names"
    families, evidence = _find_families(index, items, stem)
    is_binary = numeric_scale(index, items) == [0, 1] or (
        are_yes_or_no(index, items) and total_counts_yeses(index, items)
    )
    forms = [
        form
        for form in RECOGNISABLE.values()
        if len(form.keys) == len(items) and not (is_binary and form.instrument.max_points > 1)
    ]
    if len(families) == 1:
        forms = [form for form in forms if form.family in families]
    elif families or not (is_binary and has_plain_stem(stem) and len(items) == 10):
        return None
    if len({f.instrument.age_months for f in RECOGNISABLE.values() if f.family in families}) == 1:
        return (forms[0], evidence) if forms else None
    return _by_age(index, forms, stem, evidence)


def _find_families(index: ColumnIndex, items: Sequence[str], stem: str) -> tuple[set[str], str]:
    if families := family_named(stem):
        return families, "the items' names"
    for form in RECOGNISABLE.values():
        # Many questionnaires may share one scale, but not a run of different ones.
        could_be = has_plain_stem(stem) or len({key.answers for key in form.keys}) > 1
        if could_be and len(form.keys) == len(items) and _has_answers_of(form, index, items):
            return {form.family}, "the answers' words"
    if not has_plain_stem(stem):
        return set(), ""
    naming = [name for name in index.names if index.is_numeric(name) and family_named(name)]
    naming = [name for name in naming if name in items or _could_add_up(index, name, items)]
    return set().union(*map(family_named, naming)), "the total's name" if naming else ""


def _has_answers_of(form: Form, index: ColumnIndex, items: Sequence[str]) -> bool:
    if share_in_words(index, items, form.keys) < LEAST_SHARE:
        return False
    answers = " ".join(fold(str(answer)) for name in items for answer in index.labelled(name))
    return _SIGNS[form.instrument.id].telling_word in answers


def _could_add_up(index: ColumnIndex, name: str, items: Sequence[str]) -> bool:
    """Rule out the score of some other questionnaire, where the items are plainly points."""
    if numeric_scale(index, items) != [0, 1]:
        return True
    total = sum(levels.by_row(levels.numbers) for levels in map(index.levels, items))
    return bool((index.frame[name] == total).mean() >= 0.25)


def _by_age(
    index: ColumnIndex, forms: Sequence[Form], stem: str, evidence: str
) -> tuple[Form, str] | None:
    """Tell apart the forms of one length. Without other evidence, ages alone prove nothing."""
    named = {name for name in RECOGNISABLE if "-" in name and name.rpartition("-")[2][:4] in stem}
    found, clue = named or _described_ages(index), "" if named else "the age description"
    if not found and (evidence or stem == _ASDTESTS_STEM):
        found, clue = _fitting_ages(index, forms), "the ages"
    if len(forms) == 1 and evidence and not found and find_age(index) is None:
        return forms[0], evidence
    ages = {FORMS[name].instrument.age_months for name in found}
    fitting = [form for form in forms if form.instrument.age_months in ages]
    if len(fitting) != 1 or len(found) != 1:
        return None
    return fitting[0], " and ".join(filter(None, (evidence, clue)))


def _described_ages(index: ColumnIndex) -> set[str]:
    """Read a column that gives each row's form by its ages, such as '4-11 years'."""
    for name in index.names:
        if index.is_numeric(name) or not 0 < len(index.levels(name)) <= 5 or is_of_kin(name):
            continue
        found = [
            next((form for form, s in _SIGNS.items() if s.ages and re.fullmatch(s.ages, text)), "")
            for text in map(fold, index.levels(name).distinct)
        ]
        if all(found):
            return set(found)
    return set()


def _fitting_ages(index: ColumnIndex, forms: Sequence[Form]) -> set[str]:
    age = find_age(index)
    if age is None:
        return set()
    toddlers = {form.instrument.id for form in forms if is_for_toddlers(form.instrument)}
    if age.named_unit == "age-months" and age.could_be_toddler_months:
        return toddlers
    # A bare 18 to 36 could be toddlers' months, unless the toddlers' form is ruled out.
    is_ambiguous = not age.named_unit and age.could_be_toddler_months and age.reaches_adulthood
    if is_ambiguous and toddlers:
        return set()
    youngest, oldest = (n * (1 if age.named_unit == "age-months" else 12) for n in age.usual)
    return {
        form.instrument.id
        for form in forms
        if form.instrument.age_months[0] <= youngest
        and oldest <= (form.instrument.age_months[1] or oldest) + 1
    }
