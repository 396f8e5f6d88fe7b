"""One answer on the report's first screen."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["critical", "warning", "plain"]


@dataclass(frozen=True)
class Statement:
    """A label of two or three words, and the plain sentences that follow it."""

    label: str
    text: str
    tone: Tone = "plain"
