"""A model tested on other people."""

from asdscreen.report.parts.validation._part import PART

__all__ = ["PART"]
