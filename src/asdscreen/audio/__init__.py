"""Recordings to cry units and their features."""

from asdscreen.audio._analyse import Rejection, Units, analyse_file, analyse_samples
from asdscreen.audio._decode import Cause, read_samples
from asdscreen.audio._extract import CryFeatures, extract_features
from asdscreen.audio._facts import FACT_NAMES, Facts
from asdscreen.audio._features import feature_names
from asdscreen.audio._listing import Recordings, is_table, list_recordings
from asdscreen.audio._manifest import names_recordings
from asdscreen.audio._resume import forget_finished, unfinished_folder, with_fingerprint
from asdscreen.audio._settings import RATE, SETTINGS_COLUMN, CrySettings, settings_in
from asdscreen.audio._simulate import simulate_crying, simulate_recordings
from asdscreen.audio._suffixes import is_recording

__all__ = [
    "FACT_NAMES",
    "RATE",
    "SETTINGS_COLUMN",
    "Cause",
    "CryFeatures",
    "CrySettings",
    "Facts",
    "Recordings",
    "Rejection",
    "Units",
    "analyse_file",
    "analyse_samples",
    "extract_features",
    "feature_names",
    "forget_finished",
    "is_recording",
    "is_table",
    "list_recordings",
    "names_recordings",
    "read_samples",
    "settings_in",
    "simulate_crying",
    "simulate_recordings",
    "unfinished_folder",
    "with_fingerprint",
]
