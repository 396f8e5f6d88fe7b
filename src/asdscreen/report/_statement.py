"""One answer of a summary."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["critical", "warning", "plain"]


@dataclass(frozen=True)
class Statement:
    """A label of two or three words, and the plain sentences that follow it.

    An aside waits until after a whole study's first screen.
    """

    label: str
    text: str
    tone: Tone = "plain"
    is_aside: bool = False

    def as_data(self) -> dict[str, str]:
        return {"label": self.label, "text": self.text, "tone": self.tone}
