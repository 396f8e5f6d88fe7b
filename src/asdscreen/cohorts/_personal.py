"""Columns of names and addresses. These point to people however often each value recurs."""

import re

from asdscreen.cohorts._columns import ColumnIndex, some_rows, vocabulary, words_of
from asdscreen.cohorts.items._scale import is_in_answer_words

_CONTACT = vocabulary(
    "surname firstname lastname fullname forename initials apellido apellidos nazwisko imie "
    "nachname vorname prenom cognome email telephone address street postcode postcodes postal "
    "postalcode zip zipcode plz postleitzahl pincode eircode pocztowy"
)
_ROLES = vocabulary(
    "parent parents mother father mum mom dad guardian caregiver carer informant respondent "
    "clinician doctor gp physician paediatrician pediatrician psychologist psychiatrist nurse "
    "therapist examiner assessor evaluator rater coder tester interviewer researcher teacher "
    "referrer provider consultant practitioner visitor staff family by"
)
_NAME = vocabulary("name names nombre nome nom naam")
_OF_A_NAME = vocabulary(
    "s of the first last full given maiden primary main referring treating assessing lead health "
    "child patient participant seen assessed referred completed entered diagnosed rated signed "
    "del de la du padre madre"
)
_PLAIN_WORDS = _ROLES | vocabulary(
    "self other others both none unknown relative member sibling grandparent grandmother "
    "grandfather health care professional school clinic hospital team service male female m f "
    "single married"
)
"""What such a column holds where it says who someone is to the child, and names nobody."""
_OF_GROUPS = vocabulary(
    "ethnicity ethnic race country nationality region state county city town residence res site "
    "centre center clinic hospital school language religion education occupation employment "
    "status relation relationship diagnosis dx comorbidity condition group type category "
    "medication treatment therapy intervention test device source setting level"
)
"""Their values may be in capitals, as 'Middle Eastern' is, without being anyone's name."""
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
_MOST = 0.7
_LEAST_POSTCODE = 100
_HOLDS = "it holds names, addresses or contact details"


def why_personal(index: ColumnIndex, name: str) -> str | None:
    """Say why a column's values could point to someone, going by its name or by their form."""
    words = words_of(name)
    is_contact = bool(words & _CONTACT) or words >= {"post", "code"}
    if index.is_numeric(name):
        return _HOLDS if is_contact and index.frame[name].max() >= _LEAST_POSTCODE else None
    levels = index.levels(name)
    values = levels.distinct[some_rows(len(levels), 200)].tolist()
    if not values or (len(levels) < 200 and is_in_answer_words(levels)):
        return None
    if is_contact or _mostly(values, _UNMISTAKABLE):
        return _HOLDS
    if sum(words_of(value) <= _PLAIN_WORDS for value in values) >= len(values) / 2:
        return None
    if words & (_ROLES | _NAME) and words <= _ROLES | _NAME | _OF_A_NAME:
        return _HOLDS
    if not words & _OF_GROUPS and _mostly(values, _FULL_NAME):
        return "its values look like people's names"
    return None


def _mostly(values: list[str], pattern: str) -> bool:
    return sum(bool(re.fullmatch(pattern, value)) for value in values) >= _MOST * len(values)
