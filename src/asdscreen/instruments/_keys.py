"""One item's key, and how an answer in any spelling becomes points."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Floats

Codes = str | tuple[str, ...]
"""One of `CODINGS`, or the file's own value for each answer in printed order."""
MOST_ANSWERS = 7
_LETTERS = "abcdefg"
# With Hebrew's and Arabic's optional vowels, and what gives a symbol its colour.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05c7\u064b-\u0652\ufe0e\ufe0f]")
_TICKS = str.maketrans(dict.fromkeys("✓✔✅☑", " yes ") | dict.fromkeys("✗✘❌", " no "))
_LIST_MARK = re.compile(r"^[a-g0-9] | [0-9]$")


def fold(text: str) -> str:
    """Reduce text to lower-case words, without accents or punctuation."""
    if text.isascii():
        return " ".join(re.findall("[a-z0-9]+", text.lower()))
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_TICKS)))
    # The marks that are left are parts of words, such as the vowels of Hindi and Thai.
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain).split()
    )


def fold_joined(text: str) -> str:
    """Fold text into one word, so that 'Q-CHAT 10' is 'qchat10'."""
    return fold(text).replace(" ", "")


@dataclass(frozen=True, eq=False)
class ItemKey:
    """The points for each answer in printed order, and for each folded spelling of an answer."""

    points: tuple[int, ...]
    words: Mapping[str, int]
    answers: tuple[str, ...] = ()
    """The usual spelling of each answer, in printed order."""

    @classmethod
    def of(cls, answers: Sequence[str], points: Iterable[int]) -> "ItemKey":
        """Pair answers with their points. Bars separate the spellings of one answer."""
        return cls.spelt([answer.split("|") for answer in answers], tuple(points))

    @classmethod
    def spelt(cls, answers: Sequence[Sequence[str]], points: tuple[int, ...]) -> "ItemKey":
        pairs = zip(answers, points, strict=True)
        words = {fold(word): n for spellings, n in pairs for word in spellings}
        return cls(points, words, tuple(spellings[0] for spellings in answers))

    def of_word(self, answer: str) -> int | None:
        """Score a spelt-out answer, with or without a mark such as 'B.' or '(1)'."""
        word = fold(answer)
        return self.words.get(word, self.words.get(_LIST_MARK.sub("", word)))

    def score(self, answer: float | str, coding: Codes | None) -> int | None:
        """Give an answer's points, or None if the item has no such answer."""
        if isinstance(coding, tuple):
            return dict(zip(map(_as_cell, coding), self.points, strict=False)).get(_as_cell(answer))
        if isinstance(answer, str):
            if (by_word := self.of_word(answer)) is not None:
                return by_word
            return dict(zip(_LETTERS, self.points, strict=False)).get(fold(answer))
        if coding and not any(self.points):
            return 0
        if coding == "points":
            return int(answer) if answer in self.points else None
        if coding is None:
            return None
        points = sorted(self.points) if coding.startswith("keyed") else self.points
        by_position: dict[float, int] = dict(enumerate(points, 0 if coding.endswith("0") else 1))
        return by_position.get(answer)


def _as_cell(value: float | str) -> float | str:
    try:
        return float(value)
    except ValueError:
        return fold(str(value)) or value


def to_points(answers: Iterable[float | str], key: ItemKey, coding: Codes | None) -> Floats:
    """Score a column's distinct answers, giving NaN for any that the item does not have."""
    return np.array([key.score(answer, coding) for answer in answers], dtype=float)
