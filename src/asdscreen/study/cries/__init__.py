"""What is particular to a study of cries. It loads the audio libraries, so import it late."""

from asdscreen.study.cries._cohort import hold_apart, holds_features, most_folds
from asdscreen.study.cries._results import CITATION, SSI, Cries, examine_ssi, with_ssi
from asdscreen.study.cries._review import review_order
from asdscreen.study.cries._spectrogram import (
    RANGE_DB,
    TOP_HZ,
    Spectrogram,
    make_spectrogram,
    spectrogram_levels,
)
from asdscreen.study.cries._units import CryUnits, listed_children, measure_units, read_units

__all__ = [
    "CITATION",
    "RANGE_DB",
    "SSI",
    "TOP_HZ",
    "Cries",
    "CryUnits",
    "Spectrogram",
    "examine_ssi",
    "hold_apart",
    "holds_features",
    "listed_children",
    "make_spectrogram",
    "measure_units",
    "most_folds",
    "read_units",
    "review_order",
    "spectrogram_levels",
    "with_ssi",
]
