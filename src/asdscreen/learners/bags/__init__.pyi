from ._estimators import SubsetInstance as SubsetInstance
from ._estimators import WholeSet as WholeSet
from ._forms import Bags as Bags
from ._forms import KernelVote as KernelVote
from ._forms import ThresholdRules as ThresholdRules
from ._rule_search import find_rules as find_rules
