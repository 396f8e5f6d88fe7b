"""The types from lower layers that users name."""

from asdscreen.core import AsdscreenError, Cohort, InputError, OutputError

__all__ = ["AsdscreenError", "Cohort", "InputError", "OutputError"]
