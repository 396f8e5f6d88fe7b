"""Factor analysis."""

from asdscreen.report.parts.factors._part import PART

__all__ = ["PART"]
