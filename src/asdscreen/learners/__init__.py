"""The catalogue of learners, their preparations, and fitting them on a training set."""

from asdscreen.learners._as_in_weka import WEKA_IDS
from asdscreen.learners._catalogue import DEFAULT_IDS
from asdscreen.learners._choose import Models, choose_learners, own_learner
from asdscreen.learners._choose_preparations import default_preparations, with_preparations
from asdscreen.learners._encoding import filled, medians
from asdscreen.learners._features import Features
from asdscreen.learners._learner import Complexity, Learner, View
from asdscreen.learners._points import Scorecard
from asdscreen.learners._preparation import Preparation
from asdscreen.learners._sum import SumRule, youden_threshold
from asdscreen.learners._training import FittedLearner, Training
from asdscreen.learners._views import FittedView, Inputs, LearningData, Sample
from asdscreen.learners._warm_up import make_ready
from asdscreen.learners.bags import Bags, KernelVote, Rules, find_rules

__all__ = [
    "DEFAULT_IDS",
    "WEKA_IDS",
    "Bags",
    "Complexity",
    "Features",
    "FittedLearner",
    "FittedView",
    "Inputs",
    "KernelVote",
    "Learner",
    "LearningData",
    "Models",
    "Preparation",
    "Rules",
    "Sample",
    "Scorecard",
    "SumRule",
    "Training",
    "View",
    "choose_learners",
    "default_preparations",
    "filled",
    "find_rules",
    "make_ready",
    "medians",
    "own_learner",
    "with_preparations",
    "youden_threshold",
]
