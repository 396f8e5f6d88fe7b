"""The terms in which the parts of a predictor check what a model file gave them."""

from typing import Any

import numpy as np

from asdscreen.core import Ints


def require(holds: Any, what: str) -> None:
    """Raise a ValueError that names the part at fault, unless this holds throughout."""
    if not np.all(holds):
        raise ValueError(f"{what} are not valid")


def require_arrays(part: object, **shapes: tuple[Any, ...]) -> None:
    """Require each of the fields named to have its shape, and only finite numbers."""
    for name, shape in shapes.items():
        array = getattr(part, name)
        require(array.shape == shape, f"the sizes of '{name}'")
        require(np.isfinite(array), f"the numbers in '{name}'")


def require_within(positions: Any, size: int | Ints) -> None:
    positions = np.asarray(positions)
    require((positions >= 0) & (positions < size), "some positions")
