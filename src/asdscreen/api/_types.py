"""The types that users name, and those of what they pass."""

import os
from typing import TypeAlias

import pandas as pd

from asdscreen.core import AsdscreenError, Cohort, InputError, OutputError

__all__ = ["AsdscreenError", "Cohort", "Data", "File", "InputError", "OutputError"]

File: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Data: TypeAlias = File | Cohort
