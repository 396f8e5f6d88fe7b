"""Fitted learners as plain arrays, which is what a model file holds."""

from asdscreen.learners.forms._checks import check_predictor, require
from asdscreen.learners.forms._export import export
from asdscreen.learners.forms._predictor import STORED_TYPES, Predictor

__all__ = ["STORED_TYPES", "Predictor", "check_predictor", "export", "require"]
