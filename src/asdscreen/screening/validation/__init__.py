"""Testing a finished model on other people."""

from asdscreen.screening.validation._external import Basis, External, read_external
from asdscreen.screening.validation._validate import Validation, validate

__all__ = ["Basis", "External", "Validation", "read_external", "validate"]
