"""Recordings to cry units and their features."""

from asdscreen.audio._decode import FACT_NAMES, Cause, Facts, read_samples
from asdscreen.audio._extract import (
    CryFeatures,
    Rejection,
    Units,
    analyse_file,
    analyse_samples,
    extract_features,
    forget_finished,
    unfinished_folder,
)
from asdscreen.audio._features import feature_names
from asdscreen.audio._listing import (
    Recordings,
    is_recording,
    is_table,
    list_recordings,
    names_recordings,
    with_fingerprint,
)
from asdscreen.audio._settings import RATE, SETTINGS_COLUMN, CrySettings, settings_in
from asdscreen.audio._simulate import simulate_crying, simulate_recordings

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
