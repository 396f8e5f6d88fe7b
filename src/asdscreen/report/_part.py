"""How one part of a study shows in every view."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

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

    In a whole study, an aside is shown below the first screen.
    """

    label: str
    text: str
    tone: Tone = "plain"
    is_aside: bool = False

    def as_data(self) -> dict[str, str]:
        return {"label": self.label, "text": self.text, "tone": self.tone}


Result = TypeVar("Result")


@dataclass(frozen=True)
class Section:
    """A piece of the page. Its body is `templates/sections/<name>.html`, given `context`."""

    name: str
    title: str
    context: Mapping[str, Any] = field(default_factory=dict)
    is_appendix: bool = False


class Part(Generic[Result]):
    """The views of `result`, one of a study's attributes. A part overrides those that it has."""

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
        """Answers for the first screen."""
        return ()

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
