"""Common words for answers, whatever the instrument. Bars separate the spellings of one answer."""

from asdscreen.instruments._keys import ItemKey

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
    (
        "definitely disagree|strongly disagree",
        "slightly disagree|disagree",
        "slightly agree|agree",
        "definitely agree|strongly agree",
    ),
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
    (
        "never",
        "less than once a week",
        "a few times a week|few times a week",
        "a few times a day|few times a day",
        "many times a day",
    ),
    ("very easy", "quite easy", "quite difficult", "very difficult", "impossible"),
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
