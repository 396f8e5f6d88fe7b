"""The catalogue for a cohort that is taken as WEKA takes it."""

from dataclasses import replace

import pandas as pd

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
    # Its form does not widen ranges, so a saved model would score otherwise.
    six["weka-ibk"] = replace(
        six["weka-ibk"], build=lambda _: weka.WekaIBk(widen_ranges=True), export=None
    )
    six["rf"] = replace(
        six["rf"], build=lambda seed: trees.RandomForest(max_features=share, random_state=seed)
    )
    if _is_first_class_positive(cohort, cohort.written):
        six = {name: _flagging_ties(learner) for name, learner in six.items()}
    return CATALOGUE | six


def _is_first_class_positive(cohort: Cohort, written: pd.DataFrame) -> bool:
    """WEKA gives a tie to the first class in the header."""
    classes = written[cohort.outcome.column].loc[cohort.frame.index]
    return bool(cohort.is_case[classes.array.argsort()[0]])


def _flagging_ties(learner: Learner) -> Learner:
    return learner.flagging_from(learner.flags_above or 0.0)
