"""The whole study: audit, description, ranking and comparison."""

from asdscreen.study._conduct import Part, Plan, conduct
from asdscreen.study._description import FEWEST_IN_CATEGORY, Description
from asdscreen.study._study import Run, Study

__all__ = ["FEWEST_IN_CATEGORY", "Description", "Part", "Plan", "Run", "Study", "conduct"]
