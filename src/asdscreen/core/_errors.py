"""The errors that asdscreen raises on purpose, and the questions that a file can leave open."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeVar

from asdscreen.core._words import as_flag

OPTION = "{option}"
"""Stands for a question's own option in its wording for the command line."""

_ASKS = {
    "items": "which columns hold the answers, in the form's order",
    "instrument": "which questionnaire the answers are to",
    "coding": "what the answers' numbers stand for",
    "outcome": "which column holds the outcome",
    "positive": "which of the outcome's values mark a case",
    "long": "which column names each row's item, and which holds its answer",
    "weight": "which column holds the survey's weights",
    "person": "which column gives each row's person",
}
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Question:
    """What a file leaves open. It holds only strings, so `asdict` gives JSON that makes it again.

    Attributes
    ----------
    source
        The file's name.
    option
        The keyword that settles it, or "" where only a change to the file can.
    problem
        Sentences that mention no option. The first begins in lower case, to follow the file's name.
    remedy
        What the command line says next, with `OPTION` for the option.
    restated
        The command line's own wording of the problem, where that mentions the option.
    choices, meanings
        The answers that the file allows, where they are few, and what each would mean, if known.
    asks
        What the answer says, as a clause to follow "Say". By default, the option's usual one.
    """

    source: str
    option: str
    problem: str
    remedy: str = ""
    restated: str = ""
    choices: tuple[str, ...] = ()
    meanings: tuple[str, ...] = ()
    asks: str = ""

    def __post_init__(self) -> None:
        # JSON gives lists back.
        object.__setattr__(self, "choices", tuple(self.choices))
        object.__setattr__(self, "meanings", tuple(self.meanings))
        object.__setattr__(self, "asks", self.asks or _ASKS.get(self.option, ""))

    @property
    def message(self) -> str:
        """The wording for the command line and the library."""
        flag = as_flag(self.option)
        restated, remedy = (text.replace(OPTION, flag) for text in (self.restated, self.remedy))
        return f"{self.source}: {restated or self.problem} {remedy}".rstrip()


class AsdscreenError(Exception):
    """The root of every error that is shown to the user as one message."""

    def __init__(
        self, message: str, option: str | None = None, choices: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.option = option
        """The option that would settle the matter, as the library spells it."""
        self.choices = tuple(choices)
        """The values that the file offers for that option, where they are few."""
        self.question: Question | None = None
        """What the message asks, if it is a question, for an interface to word in its own way."""

    @classmethod
    def asking(cls, question: Question) -> Self:
        error = cls(question.message, question.option or None, question.choices)
        error.question = question
        return error

    def as_data(self) -> dict[str, Any]:
        """Give the error as JSON can hold it, for `from_data` in another process."""
        if self.question:
            return {"question": asdict(self.question)}
        return {"message": str(self), "option": self.option, "choices": self.choices}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls.asking(Question(**data["question"])) if "question" in data else cls(**data)


class InputError(AsdscreenError, ValueError):
    """A file or an option cannot be used. The message gives the place and the remedy."""


class OutputError(AsdscreenError):
    """Results could not be written. Whatever was there before is still whole."""


def settled(found: _Value | Question) -> _Value:
    """Give what was found, or raise the question that came in its place."""
    if isinstance(found, Question):
        raise InputError.asking(found)
    return found
