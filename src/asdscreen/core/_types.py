"""Names for arrays, and for how long work reports its progress."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. Raising from it cancels."""


def no_progress(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
