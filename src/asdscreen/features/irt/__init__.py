"""Item response theory on arrays: the graded-response model, and its tests across groups."""

from asdscreen.features.irt._dif import Contrast, GroupModel
from asdscreen.features.irt._estimation import STEEPEST
from asdscreen.features.irt._graded import (
    Categories,
    GradedFit,
    GradedItems,
    Residuals,
    fit_graded,
    residuals,
)
from asdscreen.features.irt._likelihood import NODES

__all__ = [
    "NODES",
    "STEEPEST",
    "Categories",
    "Contrast",
    "GradedFit",
    "GradedItems",
    "GroupModel",
    "Residuals",
    "fit_graded",
    "residuals",
]
