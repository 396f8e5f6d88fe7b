"""The command line's options as the fields of a form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from werkzeug.datastructures import MultiDict

from asdscreen.api.presentation import FORMS
from asdscreen.core import READING_OPTIONS, AsdscreenError, InputError, Option, options_of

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

_ON_THE_PAGE: dict[str, dict[str, Any]] = {
    "outcome": {"hint": "The column that says who is a case."},
    "person": {"choices": {"none": "None: each is another person"}},
    "instrument": {
        "hint": "The questionnaire that was used.",
        "choices": {key: form.instrument.name for key, form in FORMS.items()},
        "is_closed": True,
    },
    "tier": {"blank": "The only one"},
    "features": {"blank": "The items, if there are any"},
    "encoding": {
        "choices": {name: f"{name}: {where}" for name, where in _ENCODINGS.items()},
        "blank": "UTF-8",
    },
}
"""Where a field offers more than its option declares."""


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
    is_closed
        Whether other values than the `choices` are refused, as they must be where a path would do.
    is_option
        Whether the command line has it too.
    """

    name: str
    label: str
    hint: str = ""
    kind: Literal["text", "whole", "number", "several", "switch"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    blank: str = "As the file says"
    is_closed: bool = False
    is_option: bool = True

    @classmethod
    def of(cls, option: Option) -> Self:
        assert option.type.control
        field = cls(option.name, option.label, option.help, option.type.control, option.choices)
        if option.name not in READING_OPTIONS:
            field = replace(field, blank="The default")
        return replace(field, **_ON_THE_PAGE.get(option.name, {}))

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
        if self.is_closed and texts[0] not in self.choices:
            raise InputError(f"Choose the {self.label.lower()} from the list.", self.name)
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


def fields_of(command: str) -> dict[str, Field]:
    """Give a field for each of a command's options that the page can offer."""
    return {name: Field.of(each) for name, each in options_of(command).items() if each.is_on_page}
