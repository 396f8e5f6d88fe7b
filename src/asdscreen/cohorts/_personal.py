"""Columns and labels that could point to a person, and so stay out of reports."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, Levels, shown, some_rows, vocabulary, words_of
from asdscreen.cohorts.items._scale import is_in_answer_words
from asdscreen.core import Bools
from asdscreen.instruments import fold

_CONTACT = vocabulary(
    "surname firstname lastname fullname forename initials apellido apellidos nazwisko imie "
    "nachname vorname prenom cognome email telephone address street postcode postcodes postal "
    "postalcode zip zipcode plz postleitzahl pincode eircode pocztowy"
)
_PERSONS = vocabulary(
    "parent mother father mum mom dad guardian caregiver carer informant respondent person child "
    "patient participant clinician doctor gp physician paediatrician pediatrician psychologist "
    "psychiatrist psych nurse therapist slt examiner assessor administrator evaluator rater coder "
    "tester interviewer researcher teacher referrer provider consultant practitioner visitor staff "
    "keyworker worker lead contact family by padre madre arzt "
    "untersucher untersucherin therapeut diagnostiker evaluador examinador medico medecin"
)
_NAME = r"(?:names?|nombre|nome|nom|naam)"
_PERSON = rf"(?:{'|'.join(sorted(_PERSONS))})s?"
_ASKS_WHO = re.compile(
    rf"\b{_PERSON}(?: s)?(?: ?\d+)?(?: (?:first|last|full|given|maiden))?(?: ?{_NAME}| id)?$"
    rf"|^(?:\w+ )?{_NAME}(?: (?:of|de|del|du)\b.*\b{_PERSON}\b.*)?$"
)
"""A header that ends in a person or a name: 'school teacher', and not 'teacher rating'."""
_ORDINARY = _PERSONS | vocabulary(
    "self other others both none not no unknown relative member sibling grandparent grandmother "
    "grandfather health care professional school clinic hospital team service male female m f "
    "single married very somewhat slightly low middle high primary secondary north south east "
    "british american african asian european"
)
"""Words of categories, which name nobody even in capitals."""
_OF_GROUPS = vocabulary(
    "ethnicity ethnic race country nationality region state county city town residence res site "
    "centre center clinic hospital school language religion education occupation employment "
    "status relation relationship diagnosis dx comorbidity condition group type category "
    "medication treatment therapy intervention test device source setting level"
)
"""Their values may be in capitals, as 'Middle Eastern' is, without being anyone's name."""
_OF_A_PLACE = (_ORDINARY | _OF_GROUPS) - _PERSONS | vocabulary(
    "new san santa sao st saint los las la le el rio tel hong buenos cape port fort mount lake "
    "west central upper lower great greater royal general united university college institute "
    "medical children community street road park bay valley lab cohort study sample"
)
_CAPITALISED = r"[A-ZÀ-ÞĄĆČĘŁŃŘŚŠŹŻŽА-Я](?:[^\W\d_A-Z][\w'’-]*|['’][\w-]+|\.?)"
_FULL_NAME = rf"{_CAPITALISED}(?:,? (?:[a-z]{{2,3}} )*{_CAPITALISED}){{1,3}}"
_UNMISTAKABLE = "|".join(
    (
        r"(?i:dr|dra|mr|mrs|ms|miss|prof)\b[. ]+\w.*",
        r"\S+@\S+\.\w+",
        # British, Canadian, Dutch, Polish and long American postcodes.
        r"(?i:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] \d[a-z]\d|\d{4} ?[a-z]{2})",
        r"[0-9]{2}-(?!\d00)\d{3}|\d{5}-\d{4}",
    )
)
_LEAST_MATCHING = 0.7
_LEAST_NAMED_SITES = 0.5
_LEAST_POSTCODE = 100
_IS_PERSONAL = "it holds names, addresses or contact details"


def why_personal(index: ColumnIndex, name: str) -> str | None:
    """Say why a column's values could point to someone, going by its name or by their form.

    Names and addresses do so however often each recurs.
    """
    words = words_of(name)
    is_contact = bool(words & _CONTACT) or words >= {"post", "code"}
    is_labelled = name in index.value_labels and any(
        isinstance(label, str) for label in index.labelled(name)
    )
    if index.is_numeric(name) and not is_labelled:
        return _IS_PERSONAL if is_contact and index.frame[name].max() >= _LEAST_POSTCODE else None
    levels = index.levels(name)
    if is_labelled:  # Reports show the labels.
        levels = Levels(levels.codes, pd.Index([*map(shown, index.labelled(name))]))
    values = levels.distinct[some_rows(len(levels), 200)].tolist()
    if not values or (len(levels) < 200 and is_in_answer_words(levels)):
        return None
    if is_contact or _mostly(values, _UNMISTAKABLE):
        return _IS_PERSONAL
    if sum(bool(words_of(value) & _ORDINARY) for value in values) >= len(values) / 2:
        return None
    header = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    if _ASKS_WHO.search(header) and (words & _PERSONS or not words & _OF_GROUPS):
        return _IS_PERSONAL
    if not words & _OF_GROUPS and _mostly(values, _FULL_NAME):
        return "its values look like people's names"
    return None


def _mostly(values: list[str], pattern: str) -> bool:
    return sum(bool(re.fullmatch(pattern, value)) for value in values) >= _LEAST_MATCHING * len(
        values
    )


def could_name_people(index: ColumnIndex, name: str, labels: Sequence[str]) -> Bools:
    """Mark those of a site column's labels that could be someone's name or address.

    One word, such as Leeds or Okafor, can be told only by its header.
    """
    is_full_name = [
        bool(re.fullmatch(_FULL_NAME, label)) and not words_of(label) & _OF_A_PLACE
        for label in labels
    ]
    if why_personal(index, name) or np.mean(is_full_name) >= _LEAST_NAMED_SITES:
        return np.ones(len(labels), bool)
    return np.array([bool(re.fullmatch(_UNMISTAKABLE, label)) for label in labels])
