"""Learners that give WEKA's answers at its defaults, and their plain fitted forms."""

from asdscreen.learners.weka._branching_tree import Branch, BranchingTree
from asdscreen.learners.weka._c45 import C45
from asdscreen.learners.weka._linear import LinearModel, Terms, WekaLogistic, WekaSMO
from asdscreen.learners.weka._naive_bayes import BayesModel, WekaNaiveBayes
from asdscreen.learners.weka._neighbours import Neighbours, WekaIBk

__all__ = [
    "C45",
    "BayesModel",
    "Branch",
    "BranchingTree",
    "LinearModel",
    "Neighbours",
    "Terms",
    "WekaIBk",
    "WekaLogistic",
    "WekaNaiveBayes",
    "WekaSMO",
]
