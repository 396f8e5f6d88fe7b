"""The command line's options as the fields of a form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from werkzeug.datastructures import MultiDict

from asdscreen.core import AsdscreenError, InputError
from asdscreen.instruments import FORMS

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


@dataclass(frozen=True)
class Field:
    """One option. Left blank, it is left to the library.

    Attributes
    ----------
    name
        The library's keyword, which is also what `AsdscreenError.option` holds.
    choices
        The label of each value, where the field is a list to pick from.
    blank
        What leaving it blank stands for.
    is_option
        Whether the command line has it too.
    """

    name: str
    label: str
    hint: str = ""
    kind: Literal["text", "whole", "number", "several", "switch"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    blank: str = "As the file says"
    is_option: bool = True

    def among(self, values: Iterable[str] | Mapping[str, str]) -> Self:
        """Offer these values too, which are their own labels unless they come with others."""
        labels = values if isinstance(values, Mapping) else {value: value for value in values}
        return replace(self, choices={**labels, **self.choices})

    def asked(self, problem: AsdscreenError | None, given: MultiDict[str, str]) -> Self:
        """Offer the values that would settle a problem, or those that settled an earlier one."""
        if self.choices:
            return self
        if problem and problem.option == self.name and problem.choices:
            return self.among(problem.choices)
        return self.among(given.getlist(self.name)) if self.kind == "several" else self

    def found(self, what: str | None, given: MultiDict[str, str]) -> Self:
        """Show what the library took, unless that was only what the user told it."""
        is_own_finding = what and not given.get(self.name)
        return replace(self, blank=f"As found: {what}") if is_own_finding else self

    def read(self, given: MultiDict[str, str]) -> Any:
        texts = tuple(text for text in given.getlist(self.name) if text.strip())
        if not texts:
            return None
        if self.kind == "several":
            return texts
        try:
            return {"text": str, "whole": int, "number": float, "switch": bool}[self.kind](texts[0])
        except ValueError:
            wanted = "a whole number" if self.kind == "whole" else "a number, such as 0.3"
            raise InputError(f"'{texts[0]}' is not {wanted}.", self.name) from None


def read_options(fields: Iterable[Field], given: MultiDict[str, str]) -> dict[str, Any]:
    """Give the keywords for the fields that were filled in."""
    values = {each.name: each.read(given) for each in fields}
    return {name: value for name, value in values.items() if value is not None}


LISTING = Field(
    "listing",
    "Children and outcomes are in",
    choices={".": "The names of the folders"},
    is_option=False,
)
OUTCOME = Field("outcome", "Outcome", "The column that says who is a case.")
POSITIVE = Field("positive", "Positive class", "The outcome's value for the cases.", "several")
OUTCOME_SOURCE = Field("outcome_source", "Outcome's source", "Such as 'clinical diagnosis'.")
PERSON = Field(
    "person",
    "Person",
    "The column that says whose row it is.",
    choices={"none": "None: each row is another person"},
)
CHILD = Field(
    "person",
    "Children",
    "Whose each recording is.",
    choices={"none": "None: each file is another child"},
    blank="As the folders say",
)
INSTRUMENT = Field(
    "instrument",
    "Instrument",
    "The questionnaire that was used.",
    choices={key: form.instrument.name for key, form in FORMS.items()},
)
ITEMS = Field("items", "Item columns", "In the form's order: A,B,C or FIRST..LAST.")
CODING = Field(
    "coding",
    "What numbers stand for",
    "Needed only where answers are numbers.",
    choices={
        "points": "points: what each item scored",
        "positions": "positions: the answer's place, from 1",
        "positions0": "positions0: the answer's place, from 0",
    },
)
FEATURES = Field(
    "features",
    "What models see",
    choices={"items": "The items only", "all": "Also other columns that pass the audit"},
    blank="The items, if there are any",
)
DROP = Field("drop", "Leave out", kind="several")
KEEP = Field("keep", "Bring back", kind="several")
CUTOFF = Field("cutoff", "Cut-off", "Refer at this score or more, not the published one.", "whole")
FILE_FORMAT = (
    Field("sheet", "Sheet", "Of a workbook with several."),
    Field(
        "encoding",
        "Text encoding",
        "How a text file was saved, if not as UTF-8.",
        choices={name: f"{name}: {where}" for name, where in _ENCODINGS.items()},
        blank="UTF-8",
    ),
)
NO_HEADER = Field("no_header", "The first row is data", kind="switch")
ANALYSIS = (
    Field("already_cut", "Each recording is one cry", kind="switch"),
    Field("band", "Frequencies to describe", "In Hz. Usually 200-3400."),
)
YOUNGER_THAN = Field(
    "younger_than", "Hold apart children under", "In months. Usually 18; 0 for nobody.", "whole"
)
PLAN = (
    Field("prevalence", "Prevalence", "Where the screen would be used, such as 2%."),
    Field("target_sensitivity", "Target sensitivity", "The share of cases to find, such as 90%."),
    Field("target_specificity", "Target specificity", "The same for other people."),
    Field("threshold", "Threshold", "A probability such as 0.5. Blank is Youden's index."),
    Field("subgroup", "Subgroups", "Columns to give results by, beside sex and age."),
    Field("models", "Models", "Such as lr,cart,rf. Blank is the usual set."),
    Field("save_model", "Model to save", "Such as lr. Blank saves the recommended one."),
    Field("prepare", "Preparations", "Such as factors,top-5."),
    Field("folds", "Folds", "Of cross-validation. Usually 10.", "whole"),
    Field("repeats", "Repeats", "Of cross-validation. Usually 10.", "whole"),
    Field("holdout", "Hold-out share", "Test once on this share instead, such as 0.3.", "number"),
    Field("seed", "Seed", "The same seed gives the same figures.", "whole"),
)
FACTORS = Field("factors", "Number of factors", "Blank leaves it to parallel analysis.", "whole")
EXTERNAL = (
    Field("external_outcome", "Its outcome", "The column's name, if that differs."),
    Field("external_positive", "Its positive class", "If that differs.", "several"),
    replace(CODING, name="external_coding", label="Its numbers"),
)
