"""The command line's options as the fields of a form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal, Self, TypeAlias

from werkzeug.datastructures import MultiDict

from asdscreen.core import (
    OPTIONS,
    READING_OPTIONS,
    AsdscreenError,
    InputError,
    Option,
    split_names,
)
from asdscreen.web._field_words import ON_THE_PAGE, offered
from asdscreen.web._workspace import workspace

Given: TypeAlias = MultiDict[str, str]
"""What the user chose, by field. An uploaded file is there by its key."""
Kind: TypeAlias = Literal[
    "text", "lines", "whole", "number", "share", "switch", "one", "several",
    "ordered", "items", "conditions", "cutoffs", "instrument", "file",
]  # fmt: skip

_NUMBER = re.compile(r"(?P<figure>-?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:e-?\d\d?)?)\s*(?P<share>%)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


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
    slots
        The label of each place in an ordered list, or the total that each cut-off is for.
    is_option
        Whether the command line has it too.
    """

    name: str
    label: str
    hint: str = ""
    kind: Kind = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    blank: str = "As the file says"
    slots: Sequence[str] = ()
    is_option: bool = True

    @classmethod
    def of(cls, option: Option) -> Self:
        kind: Kind = option.type.control or "file"
        field = cls(option.name, option.label, option.help, kind, option.choices)
        if option.name.removeprefix("external_") not in READING_OPTIONS:
            field = replace(field, blank="The default")
        return replace(field, **ON_THE_PAGE.get(option.name, {}))

    def among(self, values: Iterable[str] | Mapping[str, str]) -> Self:
        """Offer these values too, which are their own labels unless they come with others."""
        labels = values if isinstance(values, Mapping) else {value: value for value in values}
        more = {value: label for value, label in labels.items() if value not in self.choices}
        return replace(self, choices={**self.choices, **more})

    def asked(self, problem: AsdscreenError | None) -> Self:
        """Offer the values that would settle a problem, by what they mean if that is known."""
        if not (problem and problem.option == self.name and problem.choices):
            return self
        meanings = problem.question.meanings if problem.question else ()
        if not meanings:
            return self if self.choices else self.among(problem.choices)
        offered = {
            value: meaning[:1].upper() + meaning[1:]
            for value, meaning in zip(problem.choices, meanings, strict=True)
        }
        is_listed = self.kind in ("items", "instrument")
        return replace(self, choices=offered, kind=self.kind if is_listed else "one")

    def showing(self, given: Given) -> Self:
        """Offer what was chosen before, so that sending the form again does not drop it."""
        is_list = self.choices or self.kind in ("several", "ordered")
        return self.among(self.chosen(given)) if is_list else self

    def found(self, what: str | None, given: Given) -> Self:
        """Show what the library took, unless that was only what the user told it."""
        is_own_finding = what and not given.get(self.name)
        return replace(self, blank=f"As found: {what}") if is_own_finding else self

    def chosen(self, given: Given) -> tuple[str, ...]:
        texts = tuple(text for text in given.getlist(self.name) if text.strip())
        return split_names(texts) if self.kind == "ordered" and len(texts) == 1 else texts

    def cutoffs_for(self, total: str, given: Given) -> str:
        pairs = (text.rpartition("=") for text in self.chosen(given))
        return " ".join(number for name, _, number in pairs if name == total)

    def in_words(self, given: Given) -> str:
        texts = self.chosen(given)
        if self.kind == "file":
            texts = tuple(workspace.find(key).name for key in texts)
        labels = ((text, self.choices.get(text, text)) for text in texts)
        # Some labels are the value itself, with figures after it.
        words = ", ".join(
            t if label.startswith((f"{t}:", f"{t} (")) else label for t, label in labels
        )
        return words and f"{self.label}: {words}"

    def read(self, given: Given) -> Any:
        """Give the value as the library takes it, or None if there is none."""
        if not (texts := self.chosen(given)):
            return None
        match self.kind:
            case "file":
                return str(workspace.find(texts[0]))
            case "instrument":
                return self._instrument(texts[0])
            case "conditions":
                return _by_column(texts)
            case "whole" | "number" | "share":
                return self.number(texts[0])
            case "cutoffs":
                pairs = (text.rpartition("=") for text in texts)
                return tuple(f"{name}{sign}{self.number(n):g}" for name, sign, n in pairs)
            case "several" if OPTIONS[self.name].type.in_shell is str:
                return ",".join(texts)
            case "several" | "ordered" | "items":
                return texts
        return self.kind == "switch" or texts[0]

    def number(self, text: str) -> float:
        """Take a decimal comma too, and a percentage where a share is wanted."""
        found = _NUMBER.fullmatch(text.strip())
        if found and _THOUSANDS.fullmatch(found["figure"]):
            raise InputError(f"'{text}' can be read in two ways. Leave out its comma.", self.name)
        if found and (self.kind == "share" or not found["share"]):
            value = Decimal(found["figure"].replace(",", ".")) / (100 if found["share"] else 1)
            if value == int(value):
                return int(value)
            if self.kind != "whole":
                return float(value)
        wanted = {"whole": "a whole number", "share": "a share, such as 30% or 0.3"}
        raise InputError(f"'{text}' is not {wanted.get(self.kind, 'a number')}.", self.name)

    def _instrument(self, key: str) -> str:
        # Anything else would be taken for a path.
        if key != "none" and key not in workspace.forms:
            raise InputError("Choose the questionnaire from the list.", self.name)
        return key if key == "none" else workspace.instrument(key)


def _by_column(conditions: Iterable[str]) -> tuple[str, ...]:
    """Ticks on one column are alternatives, where the library wants every condition met."""
    values: dict[str, list[str]] = {}
    for column, _, value in (each.partition("=") for each in conditions):
        values.setdefault(column, []).append(value)
    return tuple(f"{column}={','.join(each)}" for column, each in values.items())


MODEL = Field(
    "model", "Saved model", "An .asdmodel file from a study of answers.", "file", is_option=False
)


def read_options(fields: Iterable[Field], given: Given) -> dict[str, Any]:
    """Give the keywords for the fields that were filled in."""
    values = {each.name: each.read(given) for each in fields}
    return {name: value for name, value in values.items() if value is not None}


def fields_of(command: str) -> dict[str, Field]:
    """Give a field for each of a command's options that the page can offer."""
    return {each.name: Field.of(each) for each in offered(command)}
