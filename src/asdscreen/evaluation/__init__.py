"""Splitters, the one evaluation loop, and the figures computed from its predictions."""

from asdscreen.evaluation._comparison import Comparison, compare
from asdscreen.evaluation._loop import predict_out_of_fold
from asdscreen.evaluation._performance import N_DRAWS, Performance, Resampling
from asdscreen.evaluation._predictions import Failure, Predictions, Trials
from asdscreen.evaluation._selection import (
    TOLERABLE_LOSS,
    Contrast,
    Recommendation,
    Selection,
    contrast_family,
)
from asdscreen.evaluation._splitters import (
    N_INNER_FOLDS,
    CrossValidation,
    Fold,
    GivenSplit,
    HoldOut,
    LeaveSiteOut,
    OwnSplitter,
    SklearnSplits,
    Splitter,
    inner_folds,
)
from asdscreen.evaluation._thresholds import OWN_BOUNDARY
from asdscreen.evaluation._weka_folds import WekaFolds

__all__ = [
    "N_DRAWS",
    "N_INNER_FOLDS",
    "OWN_BOUNDARY",
    "TOLERABLE_LOSS",
    "Comparison",
    "Contrast",
    "CrossValidation",
    "Failure",
    "Fold",
    "GivenSplit",
    "HoldOut",
    "LeaveSiteOut",
    "OwnSplitter",
    "Performance",
    "Predictions",
    "Recommendation",
    "Resampling",
    "Selection",
    "SklearnSplits",
    "Splitter",
    "Trials",
    "WekaFolds",
    "compare",
    "contrast_family",
    "inner_folds",
    "predict_out_of_fold",
]
