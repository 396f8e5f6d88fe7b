"""A study of cries. It is imported by its own name, since it loads the audio libraries."""

from asdscreen.study.cries._cohort import holds_features
from asdscreen.study.cries._conduct import CITATION, SSI, conduct_cry_study
from asdscreen.study.cries._result import Cries
from asdscreen.study.cries._spectrogram import RANGE_DB, TOP_HZ, Spectrogram, make_spectrogram
from asdscreen.study.cries._units import CryUnits, listed_children, measure_units, read_units
from asdscreen.study.cries._younger import hold_apart

__all__ = [
    "CITATION",
    "RANGE_DB",
    "SSI",
    "TOP_HZ",
    "Cries",
    "CryUnits",
    "Spectrogram",
    "conduct_cry_study",
    "hold_apart",
    "holds_features",
    "listed_children",
    "make_spectrogram",
    "measure_units",
    "read_units",
]
