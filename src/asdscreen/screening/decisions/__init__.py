"""The figures that a decision rests on: probabilities, thresholds, benefit and subgroups."""

from asdscreen.screening.decisions._benefit import EVERYONE, at_prevalence, decision_curves
from asdscreen.screening.decisions._decisions import Decisions, Probabilities, Strategy, decide
from asdscreen.screening.decisions._groupings import FEWEST_NAMED, Groupings, choose_groupings
from asdscreen.screening.decisions._operating import OperatingPoint, operating_point
from asdscreen.screening.decisions._plan import DecisionPlan
from asdscreen.screening.decisions._rule import DecisionRule, Targets, Zone, fit_rule, zones_of
from asdscreen.screening.decisions._scores import N_INNER_FOLDS
from asdscreen.screening.decisions._size import CAUTIOUS_R2, HOPEFUL_R2, Requirement, SampleSize
from asdscreen.screening.decisions._subgroups import FEWEST_TO_JUDGE, Subgroup, by_subgroup

__all__ = [
    "CAUTIOUS_R2",
    "EVERYONE",
    "FEWEST_NAMED",
    "FEWEST_TO_JUDGE",
    "HOPEFUL_R2",
    "N_INNER_FOLDS",
    "DecisionPlan",
    "DecisionRule",
    "Decisions",
    "Groupings",
    "OperatingPoint",
    "Probabilities",
    "Requirement",
    "SampleSize",
    "Strategy",
    "Subgroup",
    "Targets",
    "Zone",
    "at_prevalence",
    "by_subgroup",
    "choose_groupings",
    "decide",
    "decision_curves",
    "fit_rule",
    "operating_point",
    "zones_of",
]
