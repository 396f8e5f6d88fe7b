"""The catalogue of learners, and the views in which they receive a fold."""

from asdscreen.learners._catalogue import make_ready
from asdscreen.learners._choose import Models, choose_learners, own_learner
from asdscreen.learners._learner import Complexity, Learner, View
from asdscreen.learners._views import FoldViews, LearningData

__all__ = [
    "Complexity",
    "FoldViews",
    "Learner",
    "LearningData",
    "Models",
    "View",
    "choose_learners",
    "make_ready",
    "own_learner",
]
