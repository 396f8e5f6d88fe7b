"""The learners of a comparison on a cohort that is taken as WEKA takes it."""

import math
from dataclasses import replace

from asdscreen.core import Cohort
from asdscreen.learners import trees, weka
from asdscreen.learners._learner import Learner

WEKA_IDS = ("weka-nb", "weka-logistic", "weka-ibk", "c45", "weka-smo", "rf")
"""The six that Radzi et al. (2022) ran at WEKA's defaults."""


def as_in_weka(learner: Learner, cohort: Cohort) -> Learner:
    """Give a catalogue learner the habits of WEKA's that we would not otherwise copy."""
    if learner.id == "weka-ibk":
        learner = replace(learner, build=lambda _: weka.WekaIBk(widen_ranges=True))
    if learner.id == "rf":
        # WEKA tries this share of attributes, however many indicators a nominal one becomes here.
        share = len(cohort.features).bit_length() / len(cohort.features)
        learner = replace(
            learner, build=lambda seed: trees.RandomForest(max_features=share, random_state=seed)
        )
    if learner.flags_above is not None and learner.id in WEKA_IDS and case_is_first(cohort):
        learner = replace(learner, flags_above=math.nextafter(learner.flags_above, -math.inf))
    return learner


def case_is_first(cohort: Cohort) -> bool:
    """Whether a tie goes to the positive class, as it does under `--weka` if that comes first."""
    if cohort.written is None:
        return False
    classes = cohort.written[cohort.outcome.column][cohort.frame.index]
    return bool(cohort.is_case[classes.array.argsort()[0]])
