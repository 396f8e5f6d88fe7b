"""Learners over many rows a person."""

from asdscreen.learners.bags._bags import Bags
from asdscreen.learners.bags._estimators import SubsetInstance, WholeSet
from asdscreen.learners.bags._rules import Rules
from asdscreen.learners.bags._tails import find_rules
from asdscreen.learners.bags._vote import KernelVote

__all__ = ["Bags", "KernelVote", "Rules", "SubsetInstance", "WholeSet", "find_rules"]
