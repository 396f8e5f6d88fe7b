"""The leaderboard and what follows from it."""

from asdscreen.report.parts.comparison._part import PART
from asdscreen.report.parts.comparison._words import verdicts

__all__ = ["PART", "verdicts"]
