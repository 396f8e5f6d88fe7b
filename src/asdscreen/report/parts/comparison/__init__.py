"""The leaderboard and what follows from it."""

from asdscreen.report.parts.comparison._part import PART

__all__ = ["PART"]
