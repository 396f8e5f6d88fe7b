"""How one part of a study shows in every view."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import pandas as pd
from rich.console import RenderableType

from asdscreen.audit import Audit
from asdscreen.study import Study

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas


Tone = Literal["critical", "warning", "plain"]


@dataclass(frozen=True)
class Statement:
    """A label of two or three words, and the plain sentences that follow it.

    In a whole study, an aside is no part of the first screen, whatever its tone.
    """

    label: str
    text: str
    tone: Tone = "plain"
    is_aside: bool = False

    @property
    def is_alarm(self) -> bool:
        """Whether it belongs on a whole study's first screen, beside the verdict."""
        return self.tone != "plain" and not self.is_aside

    def as_data(self) -> dict[str, str]:
        return {"label": self.label, "text": self.text, "tone": self.tone}


@dataclass(frozen=True)
class Grid:
    """A table of text, whose first `n_words` columns are words and the rest figures."""

    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    n_words: int = 1

    @property
    def is_wide(self) -> bool:
        """Whether each interval needs a line of its own."""
        return len(self.headers) > 5


@dataclass(frozen=True)
class Picture:
    """`name` is its file's, in `figures/`."""

    name: str
    caption: str
    draw: Callable[[], Canvas]


Exhibit = Statement | Grid | Picture
"""What the body of a report is made of, so that the page and the Word file hold the same."""


class Chapter(Enum):
    PEOPLE = "Who took part"
    ACCURACY = "How well the screen works"
    GROUPS = "For whom"
    MODELS = "Whether a model adds anything"
    ITEMS = "The items"


Result = TypeVar("Result")


@dataclass(frozen=True)
class Section:
    """A piece of the page. Its body is `templates/sections/<name>.html`, given `context`."""

    name: str
    title: str
    context: Mapping[str, Any] = field(default_factory=dict)
    is_appendix: bool = False
    exhibits: Sequence[Exhibit] = ()
    """A section that has these needs no template of its own."""


class Part(Generic[Result]):
    """The views of `result`, one of a study's attributes. A part overrides those that it has."""

    chapter: ClassVar[Chapter | None] = None
    """Where its statements go in a whole study's report. Without one, only in the appendix."""

    def __init__(self, study: Study, result: Result) -> None:
        self.study = study
        self.result = result

    @property
    def audit(self) -> Audit:
        """Of the people whom this part's figures show."""
        return self.study.audit

    def alarms(self) -> Iterable[Statement]:
        """What undermines everything else, and so is said before it."""
        return ()

    def statements(self) -> Iterable[Statement]:
        """Its answers, in the summary."""
        return ()

    def exhibits(self) -> Iterable[tuple[Chapter, Exhibit]]:
        """What it adds to the body of a whole study's report. Its `sections` are the appendix."""
        return [(self.chapter, each) for each in self.statements()] if self.chapter else ()

    def blocks(self) -> Iterable[RenderableType]:
        """What the terminal shows after the summary."""
        return ()

    def data(self) -> Mapping[str, Any]:
        """Keys of the JSON. DataFrames and arrays become lists."""
        return {}

    def tables(self) -> Mapping[str, pd.DataFrame]:
        """The files of `tables/`."""
        return {}

    def sections(self) -> Iterable[Section]:
        return ()

    def figures(self) -> Mapping[str, Canvas]:
        """The figures. Import their modules in here, since Matplotlib is slow to load."""
        return {}

    def methods(self) -> Iterable[str]:
        """Sentences of the methods paragraph."""
        return ()

    def references(self) -> Mapping[str, str]:
        """The works that `methods` may cite, keyed by the citation as it is written there."""
        return {}
