"""The catalogue of learners, their preparations, and fitting them on a training set."""

from asdscreen.learners._catalogue import make_ready
from asdscreen.learners._choose import Models, choose_learners, own_learner
from asdscreen.learners._choose_preparations import with_preparations
from asdscreen.learners._features import Features
from asdscreen.learners._learner import Complexity, Learner, View
from asdscreen.learners._preparation import Preparation
from asdscreen.learners._training import FittedLearner, Training
from asdscreen.learners._views import FittedView, Inputs, LearningData, Sample

__all__ = [
    "Complexity",
    "Features",
    "FittedLearner",
    "FittedView",
    "Inputs",
    "Learner",
    "LearningData",
    "Models",
    "Preparation",
    "Sample",
    "Training",
    "View",
    "choose_learners",
    "make_ready",
    "own_learner",
    "with_preparations",
]
