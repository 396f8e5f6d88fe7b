"""The six questionnaires. They belong to the Autism Research Centre; no item's wording is here.

Sources: Baron-Cohen et al. 2001 with its erratum (AQ-50); Allison et al. 2008 and 2021
(Q-CHAT-25); Allison et al. 2012 (the short forms); Waldren et al. 2021 (the AQ-10's cut-off).
"""

from collections.abc import Collection
from dataclasses import dataclass

import asdscreen.instruments._scales as scales
from asdscreen.core import InputError, Instrument, suggestion
from asdscreen.instruments._keys import ItemKey, fold


@dataclass(frozen=True, eq=False)
class Form:
    """An instrument with its keys.

    Attributes
    ----------
    long_form, long_items
        The id of the form that this one was drawn from, and each item's number there.
    point_from
        An item gives one point at this many of the long form's points or more.
    """

    instrument: Instrument
    keys: tuple[ItemKey, ...]
    long_form: str | None = None
    long_items: tuple[int, ...] = ()
    point_from: int | None = None


def _aq_keys(n_items: int, agree_scores_on: Collection[int]) -> tuple[ItemKey, ...]:
    agree = ItemKey.of(scales.AGREEMENT, (1, 1, 0, 0))
    disagree = ItemKey.of(scales.AGREEMENT, (0, 0, 1, 1))
    return tuple(agree if n in agree_scores_on else disagree for n in range(1, n_items + 1))


def _aq10(who: str, age_months: tuple[int, int | None], topics: str) -> Instrument:
    return Instrument(f"aq10-{who}", f"AQ-10 {who}", 10, 1, 6, age_months, _split(topics))


def _split(topics: str) -> tuple[str, ...]:
    return tuple(topics.split(", "))


_AQ50_AGREE = (
    2, 4, 5, 6, 7, 9, 12, 13, 16, 18, 19, 20, 21, 22, 23, 26, 33, 35, 39, 41, 42, 43, 45, 46,
)  # fmt: skip
_QCHAT_REVERSED = (3, 7, 8, 11, 12, 13, 16, 18, 20, 22, 23, 24, 25)
_QCHAT_SHORT = (1, 2, 5, 6, 9, 10, 15, 17, 19, 25)
_QCHAT_POINT_FROM = 2
_QCHAT_SCALES = {
    **dict.fromkeys((1, 3, 13, 15, 21, 24), scales.HOW_USUALLY),
    **dict.fromkeys((2, 14), scales.HOW_EASY),
    **dict.fromkeys((5, 6, 9, 10, 11, 12, 16, 18, 19, 20, 23, 25), scales.HOW_OFTEN),
    4: scales.HOW_USUALLY_IF_SPEAKING,
    7: scales.UP_TO_HOURS,
    8: scales.WORD_COUNT,
    17: scales.HOW_TYPICAL,
    22: scales.UP_TO_A_DAY,
}


def _qchat_points(number: int) -> list[int]:
    rising = [min(place, 4) for place in range(len(_QCHAT_SCALES[number]))]
    return rising[::-1] if number in _QCHAT_REVERSED else rising


_FORMS = (
    Form(
        _aq10(
            "adult",
            (192, None),
            "sound sensitivity, global versus detail, divided attention, task resumption, "
            "implied meaning, listener engagement cues, fictional motives, "
            "cataloguing interests, facial cues, inferring motives",
        ),
        _aq_keys(10, (1, 7, 8, 10)),
        long_form="aq50",
        long_items=(5, 28, 32, 37, 27, 31, 20, 41, 36, 45),
    ),
    Form(
        _aq10(
            "adolescent",
            (144, 191),
            "pattern spotting, global versus detail, following group talk, task resumption, "
            "sustaining dialogue, small talk, early make-believe play, perspective taking, "
            "social ease, forming friendships",
        ),
        _aq_keys(10, (1, 5, 8, 10)),
    ),
    Form(
        _aq10(
            "child",
            (48, 143),
            "sound sensitivity, global versus detail, following group talk, activity switching, "
            "sustaining dialogue, small talk, fictional motives, early make-believe play, "
            "facial cues, forming friendships",
        ),
        _aq_keys(10, (1, 5, 7, 10)),
    ),
    Form(Instrument("aq50", "AQ-50", 50, 1, 32, (192, None), ()), _aq_keys(50, _AQ50_AGREE)),
    Form(
        Instrument(
            "qchat10",
            "Q-CHAT-10",
            10,
            1,
            3,
            (18, 24),
            _split(
                "name response, mutual gaze, request pointing, sharing by pointing, "
                "make-believe play, gaze following, response to distress, early speech, "
                "gesture use, unfocused gaze"
            ),
        ),
        tuple(
            ItemKey.of(_QCHAT_SCALES[n], (int(p >= _QCHAT_POINT_FROM) for p in _qchat_points(n)))
            for n in _QCHAT_SHORT
        ),
        long_form="qchat25",
        long_items=_QCHAT_SHORT,
        point_from=_QCHAT_POINT_FROM,
    ),
    Form(
        Instrument("qchat25", "Q-CHAT-25", 25, 4, 39, (18, 24), (), cutoff_is_official=False),
        tuple(ItemKey.of(_QCHAT_SCALES[n], _qchat_points(n)) for n in range(1, 26)),
    ),
)

FORMS = {form.instrument.id: form for form in _FORMS}


def find_form(name: str) -> Form:
    """Give the form with this id, in any case or punctuation."""
    for form_id, form in FORMS.items():
        if fold(form_id).replace(" ", "") == fold(name).replace(" ", ""):
            return form
    raise InputError(
        f"--instrument '{name}' is not known. {suggestion(name, FORMS)}", option="instrument"
    )
