from ._bags import Bags as Bags
from ._estimators import SubsetInstance as SubsetInstance
from ._estimators import WholeSet as WholeSet
from ._kernel_vote import KernelVote as KernelVote
from ._rules import ThresholdRules as ThresholdRules
from ._tails import find_rules as find_rules
