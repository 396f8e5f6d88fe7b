"""Answer scales in printed order. Bars separate the spellings of one answer."""

from asdscreen.instruments._keys import ItemKey

_NOT_SPEAKING = (
    "not speaking|does not speak|doesn't speak|my child does not speak|my child doesn't speak"
)

# The AQ scores both strengths of an answer alike, so a bare "agree" can be scored too.
AGREEMENT = (
    "definitely agree|strongly agree",
    "slightly agree|agree",
    "slightly disagree|disagree",
    "definitely disagree|strongly disagree",
)
HOW_USUALLY = ("always", "usually", "sometimes", "rarely", "never")
HOW_USUALLY_IF_SPEAKING = (*HOW_USUALLY, _NOT_SPEAKING)
HOW_EASY = ("very easy", "quite easy", "quite difficult", "very difficult", "impossible")
HOW_OFTEN = (
    "many times a day",
    "a few times a day|few times a day",
    "a few times a week|few times a week",
    "less than once a week",
    "never",
)
HOW_TYPICAL = ("very typical", "quite typical", "slightly unusual", "very unusual", _NOT_SPEAKING)
_DURATIONS = (
    "most of the day",
    "several hours",
    "half an hour",
    "ten minutes|10 minutes",
    "a couple of minutes|a few minutes",
    "less than a minute",
)
UP_TO_A_DAY = _DURATIONS[:-1]
UP_TO_HOURS = _DURATIONS[1:]
WORD_COUNT = (
    "none|none - s/he has not started speaking yet|not speaking",
    "less than 10 words|fewer than 10 words",
    "10-50 words",
    "51-100 words",
    "over 100 words|more than 100 words",
)

YES = (
    "yes|y|true|sí|sim|oui|ja|tak|igen|evet|да|так|ναι|כן|نعم|بله|हाँ|हां|"  # noqa: RUF001
    "是|はい|예|네|wahr|vrai|verdadero|verdadeiro|vero|prawda|waar|истина"
)
NO = (
    "no|n|false|não|non|nein|nee|nej|nei|nie|nem|hayır|hayir|нет|не|ні|"  # noqa: RUF001
    "όχι|לא|لا|خیر|नहीं|否|いいえ|아니요|아니오|falsch|faux|falso|fałsz|onwaar|ложь"
)
"""Yes and no in common languages, with the words that their Excel writes for true and false."""

YES_OR_NO = ItemKey.of((f"{NO}|absent|unchecked", f"{YES}|present|checked"), (0, 1))
SEXES = ItemKey.of(("female|f|girl|woman", "male|m|boy|man"), (0, 1))

_NEUTRAL = "neutral|neither agree nor disagree|neither|undecided"
_RISING = (
    (NO, "sometimes|somewhat", YES),
    ("disagree", "agree"),
    ("disagree", _NEUTRAL, "agree"),
    AGREEMENT[::-1],
    (
        "strongly disagree|definitely disagree",
        "disagree|somewhat disagree|slightly disagree",
        _NEUTRAL,
        "agree|somewhat agree|slightly agree",
        "strongly agree|definitely agree",
    ),
    (
        "strongly disagree",
        "disagree",
        "somewhat disagree|slightly disagree",
        _NEUTRAL,
        "somewhat agree|slightly agree",
        "agree",
        "strongly agree",
    ),
    (
        "never|nunca|jamais|nie|niemals|mai|nooit|nigdy",
        "rarely|seldom|almost never|rara vez|casi nunca|raramente|rarement|selten|zelden|rzadko",
        "sometimes|occasionally|a veces|algunas veces|às vezes|parfois|quelquefois|manchmal|"
        "a volte|qualche volta|soms|czasami|czasem",
        "often|frequently|a menudo|frecuentemente|frequentemente|souvent|oft|häufig|spesso|vaak|"
        "często",
        "usually|very often|almost always|casi siempre|quase sempre|très souvent|sehr oft|"
        "meistens|quasi sempre|meestal|zwykle",
        "always|siempre|sempre|toujours|immer|altijd|zawsze",
    ),
    HOW_OFTEN[::-1],
    HOW_EASY,
    (
        "not true",
        "somewhat true|sometimes true",
        "often true",
        "certainly true|very true|almost always true",
    ),
    ("not at all", "a little|slightly", "somewhat|moderately", "quite a bit", "a lot|very much"),
    ("none", "mild", "moderate", "severe"),
    ("pass", "fail"),
    tuple("abcdefg"),
    tuple(f"a{n}|ao0{n}" for n in range(1, 8)),  # LimeSurvey's codes.
)

ORDERED_SCALES = (YES_OR_NO, *(ItemKey.of(scale, range(len(scale))) for scale in _RISING))
"""Common answers in rising order, for questionnaires whose key we do not hold."""
