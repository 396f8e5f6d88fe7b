"""SSI's rules and the rest of a study of cries."""

from asdscreen.report.parts.cries._part import PART

__all__ = ["PART"]
