"""The accuracy of each sum and total as it stands: at every cut-off, and site by site."""

from asdscreen.screening.accuracy._scores import (
    Accuracy,
    ScoreAccuracy,
    given_cutoffs,
    judge_scores,
)
from asdscreen.screening.accuracy._sites import Site, Sites

__all__ = ["Accuracy", "ScoreAccuracy", "Site", "Sites", "given_cutoffs", "judge_scores"]
