"""Where a field differs from its option: it has no syntax to explain, and may be a list."""

from typing import Any

from asdscreen.core import Option, options_of

_UPLOADED = ("join", "external", "settings")
_ENCODINGS = {
    "utf-16": "Excel's Unicode text, Qualtrics",
    "cp1252": "western Europe, the Americas",
    "cp1250": "central Europe",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic, Persian",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "simplified Chinese",
    "cp950": "traditional Chinese",
    "mac-roman": "older Macs",
}
_CODING = {
    "hint": "If the answers are numbers, what does a number mean?",
    "choices": {
        "points": "The points that the item scored",
        "positions": "The answer's place on the form, from 1",
        "positions0": "The answer's place on the form, from 0",
        "keyed": "Its rank from 1, with backward items turned",
        "keyed0": "Its rank from 0, with backward items turned",
    },
}
_NONE = {"none": "None"}

ON_THE_PAGE: dict[str, dict[str, Any]] = {
    "outcome": {"hint": "Which column says who is a case?"},
    "positive": {"label": "Who counts as a case", "hint": "The rest are compared with them."},
    "person": {
        "hint": "Which column says whose row or recording it is?",
        "choices": {"none": "None: each is another person"},
    },
    "instrument": {"label": "Questionnaire", "hint": "Which one was used?", "kind": "instrument"},
    "items": {
        "hint": "Each column that holds answers has its item's number on the form. Change the "
        "numbers if they are wrong, and leave the other columns empty.",
        "kind": "items",
    },
    "coding": _CODING,
    "answers": {
        "hint": "If the file has its own codes or words, which one stands for each answer?",
        "kind": "ordered",
    },
    "long": {
        "hint": "Only for exports with a row for every answer, as from Gorilla or PsychoPy.",
        "kind": "ordered",
        "slots": ("The column that names the item", "The column that holds the answer"),
        "choices": {"none": "None: each row is a whole form"},
    },
    "missing": {"hint": "Which other values mean no answer? Put commas between, as in 9, refused."},
    "encoding": {
        "hint": "Only for a text file whose accents cannot be read. Where was it saved?",
        "choices": {name: f"{name}: {where}" for name, where in _ENCODINGS.items()},
        "blank": "UTF-8",
    },
    "sheet": {"hint": "Which sheet of the workbook holds the data?"},
    "tier": {"blank": "The only one"},
    "features": {
        "hint": "Tick one of the first two, or the columns that you want.",
        "kind": "several",
        "choices": {"items": "The items", "all": "All that passes the audit"},
        "blank": "With none ticked, the items are taken if there are any",
    },
    "totals": {"hint": "Which columns hold the total score of a screen?", "choices": _NONE},
    "only": {"hint": "With nothing ticked, everyone is studied.", "kind": "conditions"},
    "site": {"hint": "Which column says where each person was recruited?", "choices": _NONE},
    "family": {
        "hint": "Which column do relatives share? They are kept together.",
        "choices": _NONE,
    },
    "weight": {"hint": "Which column holds the survey's weights?", "choices": _NONE},
    "join": {
        "hint": "Another table on the same people, such as their diagnoses. It is matched on "
        "their id."
    },
    "settings": {
        "label": "Saved choices",
        "hint": "A file that you saved here, or the settings.toml of earlier results.",
    },
    "cutoff": {"hint": "Refer at this score or more.", "kind": "cutoffs", "slots": ("",)},
    "models": {
        "hint": "The sum of any items is always compared.",
        "kind": "several",
        "blank": "With none ticked, the usual ones are tried",
    },
    "prepare": {
        "hint": "Each model is compared with and without these.",
        "kind": "several",
        "choices": {
            "none": "None",
            "factors": "Factor scores",
            "impute": "Blanks filled in",
            "top-5": "The best five by chi-squared",
            "top-5-f": "The best five by ANOVA F",
            "top-5-correlation": "The best five by correlation",
            "corr-0.25": "Those that correlate 0.25 or more",
        },
        "blank": "With none ticked, factor scores are tried if the items allow",
    },
    "dif": {
        "hint": "Do the items work alike across these?",
        "kind": "several",
        "choices": _NONE,
        "blank": "With none ticked, sex is taken",
    },
    "subgroup": {"kind": "several", "blank": ""},
    "save_model": {"hint": "Which model should the download hold?", "blank": "The recommended one"},
    "baseline": {"hint": "A model to mark the others better or worse than.", "blank": "None"},
    "split": {"hint": "How well does it carry to a new site?", "blank": "People, at random"},
    "holdout": {"hint": "Test once on this share instead, such as 30% or 0.3.", "kind": "share"},
    "prevalence": {
        "hint": "The share of cases where the screen would be used, such as 2% or 0.02.",
        "kind": "share",
    },
    "target_sensitivity": {"hint": "The share of cases to find, such as 90%.", "kind": "share"},
    "target_specificity": {"kind": "share"},
    "threshold": {
        "hint": "Flag above this probability, such as 50%. Left empty, sensitivity and "
        "specificity count alike.",
        "kind": "share",
    },
    "external": {
        "hint": "A table of other people, with the same items and an outcome. People who are in "
        "both files are left out of the test."
    },
    "external_outcome": {"hint": "Which column says who is a case?"},
    "external_positive": {"label": "Who counts as a case there", "hint": ""},
    "external_coding": _CODING,
    "external_answers": {"hint": "Which value stands for each answer?", "kind": "ordered"},
}


def offered(command: str) -> list[Option]:
    """Give those of a command's options that the page has a field for."""
    options = options_of(command).values()
    return [each for each in options if each.is_on_page or each.name in _UPLOADED]
