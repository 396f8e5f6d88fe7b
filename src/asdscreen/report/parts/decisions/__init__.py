"""Figures for a decision, with their subgroups and the TRIPOD+AI checklist."""

from asdscreen.report.parts.decisions._part import PART
from asdscreen.report.parts.decisions._words import per_1000

__all__ = ["PART", "per_1000"]
