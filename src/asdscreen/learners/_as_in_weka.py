"""The catalogue for a cohort that is taken as WEKA takes it."""

import math
from dataclasses import replace

from asdscreen.core import Cohort
from asdscreen.learners import trees, weka
from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.learners._learner import Learner

WEKA_IDS = ("weka-nb", "weka-logistic", "weka-ibk", "c45", "weka-smo", "rf")
"""The six that Radzi et al. (2022) ran at WEKA's defaults."""


def catalogue_for(cohort: Cohort) -> dict[str, Learner]:
    """Give the catalogue, which under `--weka` takes on more of WEKA's habits."""
    if cohort.written is None:
        return CATALOGUE
    # WEKA's forest tries this share of the attributes, however many indicators each becomes here.
    share = len(cohort.features).bit_length() / len(cohort.features)
    six = {name: CATALOGUE[name] for name in WEKA_IDS}
    six["weka-ibk"] = replace(six["weka-ibk"], build=lambda _: weka.WekaIBk(widen_ranges=True))
    six["rf"] = replace(
        six["rf"], build=lambda seed: trees.RandomForest(max_features=share, random_state=seed)
    )
    if _ties_are_flagged(cohort):
        six = {name: _flagging_ties(learner) for name, learner in six.items()}
    return CATALOGUE | six


def _ties_are_flagged(cohort: Cohort) -> bool:
    """Under `--weka` a tie goes to the first class in the header, which may be the positive one."""
    if cohort.written is None:
        return False
    classes = cohort.written[cohort.outcome.column].loc[cohort.frame.index]
    return bool(cohort.is_case[classes.array.argsort()[0]])


def _flagging_ties(learner: Learner) -> Learner:
    return replace(learner, flags_above=math.nextafter(learner.flags_above or 0.0, -math.inf))
